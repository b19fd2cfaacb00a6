"""Looking for the needles of many files at once, in time that does not grow with their number."""

import re
import string
from collections.abc import Iterable, Iterator

from seeit.chats.text.needles import Needle

_ENDING = 8
_WORD_BYTES = (string.ascii_letters + string.digits).encode() + bytes(range(128, 256))
_ONLY_WORDS = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in range(256))
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_ESCAPES = {"n": "\n", "r": "", "t": "\t"}


class NeedleIndex:
    """A value is filed under a word; a line under its ending, since tools put names and numbers before it."""

    def __init__(self, needles: Iterable[Needle]) -> None:
        self._lengths: dict[str, set[int]] = {}
        self._lines: dict[str, Needle] = {}
        self._values: dict[bytes, list[Needle]] = {}
        for needle in needles:
            if needle.is_line:
                self._lines[needle.text] = needle
                self._lengths.setdefault(needle.text[-_ENDING:], set()).add(len(needle.text))
            elif words := _words(needle.text):
                self._values.setdefault(max(words, key=len), []).append(needle)
        self._words = frozenset(self._values)

    def found_in(self, text: str) -> set[Needle]:
        found: set[Needle] = set()
        if self._values:
            for word in self._words.intersection(_words(text)):
                found.update(needle for needle in self._values[word] if needle.text in text)
        if self._lines:
            endings = self._lengths
            for line in [line for line in map(str.rstrip, text.split("\n")) if line[-_ENDING:] in endings]:
                found.update(self._ending(line))
        return found

    def _ending(self, line: str) -> Iterator[Needle]:
        for length in self._lengths[line[-_ENDING:]]:
            if needle := self._lines.get(line[-length:]):
                yield needle


def _words(text: str) -> list[bytes]:
    return text.encode("utf-8", "replace").translate(_ONLY_WORDS).split()


def as_printed(text: str) -> str:
    """A text without its colours, and followed by what its escaped strings, as in JSON, stand for."""
    # UTF-16, as `cat` prints it.
    text = text.replace("\0", "")
    if "\x1b" in text:
        text = _COLOUR.sub("", text)
    if "\\" not in text:
        return text
    escaped = "\n".join([line for line in text.split("\n") if "\\" in line])
    return f"{text}\n" + re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), escaped)
