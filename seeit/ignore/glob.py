"""A glob for one name. Most hold only `*`, and are matched with plain string searches."""

import re
from itertools import product
from typing import TYPE_CHECKING

from seeit.ignore.dialect import Dialect
from seeit.ignore.tokens import tokenize

if TYPE_CHECKING:
    from seeit.ignore.corrections import NamePattern

_MOST_SPELLINGS = 16


class Glob:
    """`pieces` is the literal text between wildcards; the first and the last may be empty."""

    __slots__ = ("_compiled", "_dialect", "_stars_only", "_text", "pieces")

    def __init__(self, text: str, dialect: Dialect) -> None:
        self._text = text
        self._dialect = dialect
        self._compiled: NamePattern | None = None
        self._stars_only = not ("?" in text or "[" in text or "\\" in text)
        self.pieces = tuple(dialect.fold(text).split("*")) if self._stars_only else self._literal_pieces()

    def _literal_pieces(self) -> tuple[str, ...]:
        marked = "".join(token if isinstance(token, str) else "/" for token, _ in tokenize(self._text))
        return tuple(self._dialect.fold(marked).split("/"))

    def matches(self, name: str) -> bool:
        if not _holds_in_order(self._dialect.fold(name), self.pieces):
            return False
        if self._stars_only:
            return True
        if self._compiled is None:
            from seeit.ignore.corrections import NamePattern

            self._compiled = NamePattern(self._text, self._dialect)
        return self._compiled.matches(name)


def _holds_in_order(name: str, pieces: tuple[str, ...]) -> bool:
    if len(pieces) == 1:
        return name == pieces[0]
    position, end = len(pieces[0]), len(name) - len(pieces[-1])
    if position > end or not name.startswith(pieces[0]) or not name.endswith(pieces[-1]):
        return False
    for piece in pieces[1:-1]:
        position = name.find(piece, position, end)
        if position < 0:
            return False
        position += len(piece)
    return True


def spell_out(text: str, dialect: Dialect) -> list[str]:
    """`*.py[co]` as `*.pyc` and `*.pyo`, which a dictionary can find."""
    if "[" not in text or "\\" in text:
        return [text]
    parts = re.split(r"\[([0-9A-Za-z]+)\]", text)
    if any("[" in part for part in parts):
        return [text]
    if dialect.ignores_case and not dialect.unicode:
        # Git compares the lowered name with a bracket's members as they are written.
        parts[1::2] = [re.sub("[A-Z]", "", members) for members in parts[1::2]]
    choices = [list(part) if index % 2 else [part] for index, part in enumerate(parts)]
    spellings = 1
    for choice in choices:
        spellings = min(spellings * len(choice), _MOST_SPELLINGS + 1)
    return [text] if spellings > _MOST_SPELLINGS else ["".join(chosen) for chosen in product(*choices)]
