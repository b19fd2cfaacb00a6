"""The pieces of a file by which it can be recognized."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from seeit.assistants.chats.events import ranges_of
from seeit.core.model import LineRanges
from seeit.secrets.randomness import random_words

_SHORTEST = 8
_SHORTEST_SETTING = 16
_LONG_LINE = 24
_LONGEST = 200
_FRAGMENT = 8
_LEAST_DATA = 5
_COMMENT = re.compile(r"(?:#|//|;)[#/;\s]*")
_SETTING = re.compile(
    r"""(?x)(?<![\w.-]) (?P<key>[A-Za-z_][\w.-]*+) ["']? \s*+ [=:] (?!//) \s*+
    (?: "(?P<double>(?:[^"\\]|\\.)*+)" | '(?P<single>[^']*+)' | (?P<bare>[^\s{\[].*) )"""
)
_ONLY_A_KEY = re.compile(
    r"""(?:export\s+|-\s+)?["']?[\w.-]+["']?\s*[=:]\s*[{\[|>]?-?|\[[^\]]*\]|-----.*-----"""
)
_IN_ANY_PROGRAM = re.compile(r"(?:import|using|package|use|#include|if __name__)\b|from \S+ import ")
# This is wider than `secrets.roles`, which decides what is a key. Here the file is already known to be
# guarded, so the value of a `PIN`, a `PASSWORD_HASH` or a `GPG_KEY` shows that its text has leaked.
_SECRET_KEY = re.compile(
    r"(?i)passw|secret(?![_.-]?(?:name|path|file|id))"
    r"|(?:pass|pwd|token|key|credentials?|salt|auth|(?<![a-z])p(?:w|in))\d*$"
)
_NOT_A_SECRET = re.compile(r"(?i)true|false|null|none|yes|no|on|off|\d{0,3}|\$\{?\w+\}?")
_PLAIN_URL = re.compile(r"\w+://[\w.:-]*(?:/[a-z0-9._-]{0,12})*")
# Words, numbers, versions, hosts and paths.
_PLAIN_VALUE = re.compile(r"[A-Za-z][a-z]*|[A-Z]+|\d{1,5}|[a-z0-9]*[.:/_ -][a-z0-9.:/_ -]*|")
_PASSWORD_IN_A_URL = re.compile(r"://[^/:@\s]*:([^/@\s]+)@")
_WORD = re.compile(r"[^\W_]+")


class Needle(NamedTuple):
    """Text to look for. A strong needle proves its file. A weak one needs a second, or the file's name."""

    text: str
    is_strong: bool
    # A whole line is looked for at the end of a line. Anything else is a value, and may stand anywhere.
    is_line: bool = False


class FileText:
    """One file's lines and needles.

    A secret-looking file is known by its values, so its key names and comments prove nothing. Any other file
    is known by its lines, and a blocked one by its values as well.
    """

    def __init__(
        self, text: str, *, is_secret: bool, has_values: bool, is_code: bool, is_whole: bool
    ) -> None:
        self.is_secret = is_secret
        self.is_whole = is_whole
        self._text = text
        self.lines = [line.strip() for line in text.removesuffix("\n").split("\n")]
        self.numbers: dict[Needle, list[int]] = {}
        # The two ends of each secret value, which show when it was printed only in part.
        self._fragments: set[str] = set()
        for number, line in enumerate(self.lines, start=1):
            needles = list(_of_a_secret(line) if is_secret else _of_a_line(line))
            if is_secret or has_values:
                needles += self._values(line, in_settings=not is_code)
            for needle in dict.fromkeys(needles):
                self.numbers.setdefault(needle._replace(text=needle.text[-_LONGEST:]), []).append(number)
        self._is_data = is_secret or (has_values and not is_code)

    def _values(self, line: str, *, in_settings: bool) -> Iterator[Needle]:
        secrets = _PASSWORD_IN_A_URL.findall(line)
        keys = ""
        if in_settings:
            for key, value in _settings(line):
                keys += f" {key}"
                if _is_secret_setting(key, value):
                    secrets.append(value)
                elif self.is_secret and len(value) >= _SHORTEST_SETTING and _is_telling(value):
                    yield Needle(value, is_strong=False)
        random = [word for word in random_words(line) if word not in keys]
        for value in [*secrets, *random]:
            self._fragments.update(_squeezed(end) for end in (value[: _FRAGMENT * 2], value[-_FRAGMENT:]))
            is_mixed = len(value) >= _SHORTEST + 2 and not value.isalpha() and not value.isdigit()
            if value in random or len(value) >= _SHORTEST_SETTING or is_mixed:
                yield Needle(value, is_strong=True)

    @cached_property
    def _words(self) -> tuple[set[str], set[str]]:
        """Returns all the file's words, and then only the words that are data and not keys or comments."""
        data: list[str] = []
        for line in self.lines:
            if settings := list(_settings(line)):
                data += (value for key, value in settings if self._is_worth_hiding(key, value))
            elif not (_ONLY_A_KEY.fullmatch(line) or _COMMENT.match(line)):
                data.append(line)
        return set(_WORD.findall(self._text)), set(_WORD.findall(" ".join(data)))

    def _is_worth_hiding(self, key: str, value: str) -> bool:
        return not self.is_secret or _is_secret_setting(key, value) or _is_telling(value)

    def holds(self, needle: Needle) -> bool:
        """Whether this file has another file's needle. A value in an ordinary file does not count."""
        return needle in self.numbers or (needle.is_line and needle.text in self._text)

    def may_be_partly_in(self, lines: list[str]) -> bool:
        """Whether some lines hold a piece of a secret, or are made of this file's data, as `cut` gives it."""
        squeezed = list(map(_squeezed, lines))
        joined = "".join(squeezed)
        for fragment in self._fragments:
            # A short fragment counts only as a whole line.
            if fragment in (joined if len(fragment) >= _FRAGMENT else squeezed):
                return True
        if not self._is_data:
            return False
        every_word, data = self._words
        for words in map(_WORD.findall, lines):
            is_mostly_ours = 2 * sum(word in every_word for word in words) > len(words)
            if is_mostly_ours and sum(len(word) for word in words if word in data) >= _LEAST_DATA:
                return True
        return False

    def lines_in(self, text: str, needles: set[Needle]) -> LineRanges:
        """The lines that hold the needles, and the lines next to those that the text has too."""
        places = [self.numbers[needle] for needle in needles]
        unique = {numbers[0] for numbers in places if len(numbers) == 1}
        seeds = unique or {numbers[0] for numbers in places}
        shown = set(seeds)
        ended = text.replace("\r", "") + "\n"
        # A line that the file repeats counts only as often as the text has it.
        spare: dict[str, int] = {}
        for seed in sorted(seeds):
            for step in (-1, 1):
                number = seed + step
                while number not in shown and 1 <= number <= len(self.lines):
                    line = self.lines[number - 1]
                    spare[line] = (spare[line] if line in spare else ended.count(f"{line}\n")) - 1
                    if spare[line] < 0:
                        break
                    shown.add(number)
                    number += step
        return tuple(self._without_blank_ends(first, last) for first, last in ranges_of(shown))

    def _without_blank_ends(self, first: int, last: int) -> tuple[int, int]:
        """A blank line is in any text, so it counts only between others or at the file's edge."""
        while first > 1 and not self.lines[first - 1]:
            first += 1
        while last < len(self.lines) and not self.lines[last - 1]:
            last -= 1
        return first, last


def _of_a_line(line: str) -> Iterator[Needle]:
    if _ONLY_A_KEY.fullmatch(line) or _IN_ANY_PROGRAM.match(line):
        return
    if sum(map(str.isalnum, line[:_LONGEST])) >= _SHORTEST:
        yield Needle(line, is_strong=len(line) >= _LONG_LINE or any(random_words(line)), is_line=True)


def _of_a_secret(line: str) -> Iterator[Needle]:
    if _ONLY_A_KEY.fullmatch(line) or len(line) < _SHORTEST:
        return
    settings = list(_settings(line))
    if any(_is_secret_setting(key, value) for key, value in settings):
        yield Needle(line.rstrip(","), is_strong=True)
    elif any(_is_telling(value) for _, value in settings) or not (settings or _COMMENT.match(line)):
        yield Needle(line.rstrip(","), is_strong=len(line) >= _LONG_LINE)


def _settings(line: str) -> Iterator[tuple[str, str]]:
    """The keys and values in a line of an env, INI, YAML, TOML or JSON file. One may be commented out."""
    if comment := _COMMENT.match(line):
        line = line[comment.end() :]
        if not re.match(r"(?:export )?\w+=", line):
            return
    for setting in _SETTING.finditer(line):
        bare = (setting["bare"] or "").partition(" #")[0].rstrip(", ")
        yield setting["key"], setting["double"] or setting["single"] or bare


def _is_secret_setting(key: str, value: str) -> bool:
    if _NOT_A_SECRET.fullmatch(value) or _PLAIN_URL.fullmatch(value):
        return False
    return _SECRET_KEY.search(key) is not None


def _is_telling(value: str) -> bool:
    """Whether a value can identify a file. `production` and `3000` are too common for that."""
    if _PLAIN_URL.fullmatch(value) or _NOT_A_SECRET.fullmatch(value):
        return False
    return len(value) >= _SHORTEST_SETTING or not _PLAIN_VALUE.fullmatch(value)


def _squeezed(text: str) -> str:
    return "".join(text.split()).lower()


_ONLY_WORDS = bytes(byte if byte > 127 or chr(byte).isalnum() else ord(" ") for byte in range(256))
_ENDING = 8
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_ESCAPES = {"n": "\n", "r": "", "t": "\t"}


def _words_in(text: str) -> list[bytes]:
    """The runs of letters and digits in a text. This is several times quicker than a regex."""
    return text.encode("utf-8", "replace").translate(_ONLY_WORDS).split()


class NeedleIndex:
    """Looks up values by a word, and lines by their ending, because tools put a prefix before a line."""

    def __init__(self, needles: Iterable[Needle]) -> None:
        self._lengths: dict[str, set[int]] = {}
        self._lines: dict[str, Needle] = {}
        self._values: dict[bytes, list[Needle]] = {}
        for needle in needles:
            if needle.is_line:
                self._lines[needle.text] = needle
                self._lengths.setdefault(needle.text[-_ENDING:], set()).add(len(needle.text))
            elif words := _words_in(needle.text):
                self._values.setdefault(max(words, key=len), []).append(needle)
        self._words = frozenset(self._values)

    def found_in(self, text: str) -> set[Needle]:
        found: set[Needle] = set()
        if self._values:
            for word in self._words.intersection(_words_in(text)):
                found.update(needle for needle in self._values[word] if needle.text in text)
        if self._lines:
            for line in map(str.rstrip, text.split("\n")):
                for length in self._lengths.get(line[-_ENDING:], ()):
                    if needle := self._lines.get(line[-length:]):
                        found.add(needle)
        return found


def as_printed(text: str) -> str:
    """A text without its colour codes, followed by the decoded form of any JSON strings in it."""
    # UTF-16, as `cat` prints it.
    text = text.replace("\0", "")
    if "\x1b" in text:
        text = _COLOUR.sub("", text)
    if "\\" not in text:
        return text
    escaped = "\n".join([line for line in text.split("\n") if "\\" in line])
    return f"{text}\n" + re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), escaped)
