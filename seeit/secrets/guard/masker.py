"""Which keys a text holds: those of the files and the variables, and those that its own words give away."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from seeit.secrets.guard.key_map import KeyMap
from seeit.secrets.guard.masks import Hidden
from seeit.secrets.guard.spellings import anchor_of, in_a_stream, in_utf_16, spellings_in
from seeit.secrets.names import may_be_secret
from seeit.secrets.randomness import may_be_a_token, runs_in

# These pick the lines that the detector then judges. Each starts with plain text, which makes it quick.
_A_VALUE = r"""\w{0,30}+ \\?["']? [ ]? [=:]>? [ ]* \\?["']?
    (?= [^\s"'(]{0,100} \d | [a-z+/]{20} ) [^\s"'(]{8}"""
_NAMES_A_KEY = (
    r"://[^/:@\s]{0,200}+:[^@\s]{6,200}+@",
    r"basic [a-z0-9+/]{16}",
    *(f"(?x) {word} {_A_VALUE}" for word in ("key", "secret", "token", "pass", "pwd")),
)
_AROUND_A_NAME = 1000
_LONG_RUN = 16
_LONG_TEXT = 500_000
# Up to this many keys, a search for each is quicker than cutting the text into words.
_FEW = 40
_SHORTEST_RUN_OF_A_VARIABLE = 6


class Masker:
    """Finds the keys in texts. A key that it has once known stays known, even if its file goes."""

    def __init__(self, key_map: KeyMap) -> None:
        self._map = key_map
        self._unjudged = dict(key_map.workspace.environment.variables)
        # By their signs, and each with its anchor.
        self._known: dict[str, tuple[Hidden, str]] = {}

    def refresh(self, named: Iterable[str] = ()) -> None:
        """Takes in the keys that the files have now. The `named` files are searched wherever they are."""
        self._map.refresh(list(named))
        self._add(self._map.keys())

    def _add(self, keys: Iterable[Hidden]) -> None:
        for key in keys:
            for form in [key] if key.sign.isascii() else [key, in_a_stream(key)]:
                if form.sign not in self._known:
                    self._known[form.sign] = form, anchor_of(form)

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
        known = list(self._known_in(text, words))
        # A key that is known keeps its name.
        others = {key.sign: key for key in reversed(_given_away_by(text, words, is_typed=is_typed))}
        new = [key for sign, key in others.items() if sign not in self._known]
        # A made-up key is known by the test or the manual that has it.
        samples = self._map.samples() if new else ""
        return known + [key for key in new if key.value not in samples]

    def _known_in(self, text: str, words: "_Words") -> Iterator[Hidden]:
        self._judge({name: value for name, value in self._unjudged.items() if _may_be_in(value, text, words)})
        are_few, has_nulls = len(self._known) <= _FEW, "\0" in text
        for key, anchor in self._known.values():
            if anchor in text if are_few else words.hold(anchor.encode()):
                yield from spellings_in(text, key)
            if has_nulls and (wide := in_utf_16(key)).sign in text:
                yield wide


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


def _may_be_in(value: str, text: str, words: _Words) -> bool:
    """Whether a text may hold a variable's value, or the password inside it."""
    first = value.partition(os.pathsep)[0]
    if len(value) < _SHORTEST_RUN_OF_A_VARIABLE or (os.path.isabs(first) and os.path.exists(first)):
        return False
    passwords = re.findall(r"(?i)(?::|(?:pwd|password)=)([^:@;&\s]{6,})(?:[@;&\s]|$)", value)
    runs = [run for run in runs_in(value) if len(run) >= _SHORTEST_RUN_OF_A_VARIABLE]
    return any(part in text for part in (value, *passwords)) or any(map(words.hold, runs))


def _given_away_by(text: str, words: _Words, *, is_typed: bool) -> list[Hidden]:
    """The keys that show by their shape, their name or their file. Most texts do not need the detector."""
    # For a long text, the scanner is quicker than the test of whether it is needed.
    has_a_token = len(text) > _LONG_TEXT or may_be_a_token(words.runs)
    naming = text if is_typed else _lines_that_name_a_key(text)
    paths = re.findall(r"diff --git a/(\S+)", text)
    if not (has_a_token or naming or any(map(may_be_secret, paths))):
        return []
    from seeit.secrets.guard import choosing, diffs

    own = diffs.without_samples(text) if paths else text
    if naming and len(own) < len(text):
        naming = own if is_typed else _lines_that_name_a_key(own)
    return [
        *diffs.keys_of_secret_files(text if any(map(may_be_secret, paths)) else ""),
        *(choosing.by_their_shape(text, own) if has_a_token else ()),
        *choosing.by_their_name(naming, is_typed=is_typed),
    ]


def _lines_that_name_a_key(text: str) -> str:
    """The lines with a password in a URL or a header, or with a name such as `API_KEY` and its value."""
    lowered = text.encode("latin-1", "replace").lower().decode("latin-1")
    lines: dict[str, None] = {}
    for regex in _NAMES_A_KEY:
        end = 0
        for hit in re.finditer(regex, lowered):
            if hit.start() >= end:
                before = text[max(hit.start() - _AROUND_A_NAME, 0) : hit.start()].rpartition("\n")[2]
                rest = text[hit.start() : hit.end() + 4 * _AROUND_A_NAME].partition("\n")[0]
                lines[before + rest] = None
                end = hit.start() + min(len(rest), _AROUND_A_NAME)
    return "\n".join(lines)
