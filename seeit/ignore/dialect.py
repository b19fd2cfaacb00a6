"""The few ways in which tools that all claim "gitignore syntax" differ."""

from collections.abc import Callable
from typing import NamedTuple

_ASCII_LOWER = {code: code + 32 for code in range(ord("A"), ord("Z") + 1)}


class Dialect(NamedTuple):
    ignores_case: bool = False
    # White space is dropped from a line's start, and tabs as well as spaces from its end.
    trims: bool = False
    # Text is characters, as in JavaScript. For git it is bytes, and a line ends at a NUL.
    unicode: bool = False
    # Restates a line in git's syntax, as any number of lines.
    restate: Callable[[str], list[str]] | None = None

    def fold(self, text: str) -> str:
        """The form in which names are compared."""
        if not self.ignores_case:
            return text
        if text.isascii():
            return text.lower()
        if self.unicode:
            text = "".join(map(_fold_as_javascript, text))
        return text.translate(_ASCII_LOWER)


def _fold_as_javascript(character: str) -> str:
    upper = character.upper()
    return upper if len(upper) == 1 and not upper.isascii() else character


GIT = Dialect()
NPM_IGNORE = Dialect(ignores_case=True, trims=True, unicode=True)
