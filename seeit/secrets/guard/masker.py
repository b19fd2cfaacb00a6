"""Which keys a text holds: those of the files and the variables, and those that its own words give away."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from seeit.core.text import as_bytes
from seeit.secrets.guard.key_map import KeyMap
from seeit.secrets.guard.masks import Hidden
from seeit.secrets.randomness import may_be_a_token, runs_in

# Each starts with plain text, which makes it quick. They pick the lines that the detector then judges.
_NAMES_A_KEY = (
    r"://[^/:@\s]{0,200}+:[^@\s]{6,200}+@",
    *(rf"{word}[A-Z_]{{0,30}}+(?:=|\"?: )\S{{8}}" for word in ("KEY", "SECRET", "TOKEN", "PASS")),
)
_AROUND_A_NAME = 1000
_LONG_RUN = 16
_LONG_TEXT = 500_000
# Up to this many keys, a search for each is quicker than cutting the text into words.
_FEW = 40
_SHORTEST_RUN_OF_A_VARIABLE = 6


class Masker:
    """Finds the keys in texts. Make a new one after the map has been refreshed."""

    def __init__(self, key_map: KeyMap) -> None:
        self._map = key_map
        self._unjudged = dict(key_map.workspace.environment.variables)
        self._known: dict[str, Hidden] = {}
        self._add(key_map.keys())

    def _add(self, keys: Iterable[Hidden]) -> None:
        for key in keys:
            for spelled in _spellings_of(key):
                self._known.setdefault(spelled.sign, spelled)

    def _judge(self, variables: Mapping[str, str]) -> None:
        if variables:
            from seeit.secrets.guard.choosing import in_variables

            self._add(in_variables(variables))
            self._unjudged = {name: value for name, value in self._unjudged.items() if name not in variables}

    def every_sign(self) -> list[str]:
        """The texts by which the keys of the files and the variables are known."""
        self._judge(self._unjudged)
        return list(self._known)

    def keys_in(self, text: str, *, is_typed: bool = False) -> list[Hidden]:
        """The keys in a text. If the user has typed or pasted it, any password that it names counts."""
        words = _Words(text)
        self._judge({name: value for name, value in self._unjudged.items() if _may_be_in(value, text, words)})
        are_few = len(self._known) <= _FEW
        known = [
            key for sign, key in self._known.items() if (are_few or words.may_hold(sign)) and sign in text
        ]
        if "\0" in text:
            known += (wide for key in self._known.values() if (wide := _in_utf_16(key)).sign in text)
        # For a long text, the scanner is quicker than the test of whether it is needed.
        has_a_token = len(text) > _LONG_TEXT or may_be_a_token(words.runs)
        naming = text if is_typed else _lines_that_name_a_key(text)
        if not (has_a_token or naming):
            return known
        from seeit.secrets.guard.choosing import by_their_name, by_their_shape, without_the_diffs_of_samples

        if naming and not is_typed and "diff --git" in text:
            naming = _lines_that_name_a_key(without_the_diffs_of_samples(text))
        others = [
            *(by_their_shape(text) if has_a_token else ()),
            *by_their_name(naming, only_strong=not is_typed),
        ]
        # A key that is known keeps its name. A made-up one is known by the test or the manual that has it.
        keys = {key.sign: key for key in reversed(others) if key.sign not in self._known}
        return known + [key for key in keys.values() if key.value not in self._samples]

    @cached_property
    def _samples(self) -> str:
        return self._map.samples()


class _Words:
    """The different words of a text. They are much less to search than the text, and the long ones least."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def runs(self) -> set[bytes]:
        return runs_in(self._text)

    @cached_property
    def _joined(self) -> tuple[bytes, bytes]:
        return b" ".join(self.runs), b" ".join([run for run in self.runs if len(run) >= _LONG_RUN])

    def hold(self, run: bytes) -> bool:
        """Whether a run stands anywhere, even inside a word, as it does after a colour code."""
        every_word, long_words = self._joined
        return run in (long_words if len(run) >= _LONG_RUN else every_word)

    def may_hold(self, sign: str) -> bool:
        return self.hold(max(runs_in(sign), key=len, default=b""))


def _may_be_in(value: str, text: str, words: _Words) -> bool:
    """Whether a text may hold a variable's value, or the password inside it."""
    if len(value) < _SHORTEST_RUN_OF_A_VARIABLE or os.path.exists(value.partition(os.pathsep)[0]):
        return False
    passwords = re.findall(r"(?i)(?::|(?:pwd|password)=)([^:@;&\s]{6,})(?:[@;&\s]|$)", value)
    runs = [run for run in runs_in(value) if len(run) >= _SHORTEST_RUN_OF_A_VARIABLE]
    return any(part in text for part in (value, *passwords)) or any(map(words.hold, runs))


def _spellings_of(key: Hidden) -> Iterator[Hidden]:
    """A key as it is, as a stream has its bytes, and as JSON and a URL have to write it."""
    yield key
    if not key.sign.isascii():
        before, value = (as_bytes(part).decode("latin-1") for part in (key.before, key.value))
        yield key._replace(before=before, value=value)
    if not re.fullmatch(r"[\w.~-]+", key.value, re.ASCII):
        from urllib.parse import quote, unquote

        in_json = json.dumps(key.value)[1:-1]
        in_a_url = quote(key.value, safe="", errors="replace")
        for value in (in_json, in_json.replace("/", "\\/"), in_a_url, unquote(key.value)):
            yield key._replace(value=value)


def _in_utf_16(key: Hidden) -> Hidden:
    """A key as `cat` prints it from a file that PowerShell has saved."""
    before, after = "".join(f"{letter}\0" for letter in key.before), "\0".join(["", *key.after])
    return key._replace(before=before, value="\0".join(key.value), after=after)


def _lines_that_name_a_key(text: str) -> str:
    """The lines with a password in a URL, or with a variable such as `API_KEY` and its value."""
    lines: dict[str, None] = {}
    for regex in _NAMES_A_KEY:
        end = 0
        for hit in re.finditer(regex, text):
            if hit.start() >= end:
                before = text[max(hit.start() - _AROUND_A_NAME, 0) : hit.start()].rpartition("\n")[2]
                rest = text[hit.start() : hit.end() + 4 * _AROUND_A_NAME].partition("\n")[0]
                lines[before + rest] = None
                end = hit.start() + min(len(rest), _AROUND_A_NAME)
    return "\n".join(lines)
