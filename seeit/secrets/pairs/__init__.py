"""Finding names and their values, for `guesses.py` to judge. Each reader turns a `Text` into `Pair`s."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple


class Pair(NamedTuple):
    """A name and the value that the text gives it. Nothing is known yet about whether it is a secret."""

    name: str
    value: str
    # Where the value starts in the text.
    start: int
    # The value with what stands before it. A short value can be recognized only by this.
    context: str = ""
    # The value has no quotes, so in source code it may be an expression.
    is_bare: bool = False
    # The value only stands near the name, and may belong to something else.
    is_loose: bool = False
    # What gives the value its name, if the text has none: `a URL` or `a command`.
    place: str = ""

    def __repr__(self) -> str:
        return f"Pair(at {self.start})"

    @property
    def end(self) -> int:
        return self.start + len(self.value)


class Text:
    """Some text that is searched. A reader starts at a telling word, and looks only a short way around it."""

    def __init__(self, text: str) -> None:
        self.text = text
        # It has the same positions. ASCII is several times quicker to search.
        self.lowered = text.encode("ascii", "replace").lower().decode()

    def find(self, word: str, then: str = "") -> Iterator[re.Match[str]]:
        """Where a word stands, in any letter case, with the regex `then` after it."""
        first = self.lowered.find(word)
        return _regex(word, then).finditer(self.lowered, first) if first >= 0 else iter(())

    def matches(self, regex: str, position: int) -> re.Match[str] | None:
        return _regex("", regex).match(self.lowered, position)

    def before(self, position: int, length: int = 300) -> str:
        return self.text[max(position - length, 0) : position]

    def line_before(self, position: int) -> str:
        """The start of a position's line, or the nearest part of it if the line is long."""
        return self.before(position).rpartition("\n")[2]


@cache
def _regex(word: str, then: str) -> re.Pattern[str]:
    """Each word has its own regex, because a regex is quick only if it starts with plain text."""
    return re.compile(re.escape(word) + then, re.VERBOSE)
