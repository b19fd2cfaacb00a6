"""A glob for one name. Most hold only `*`, and are matched with plain string searches."""

import re
from functools import lru_cache
from itertools import product
from typing import TYPE_CHECKING

from seeit.ignore.matching.dialects import Dialect
from seeit.ignore.matching.prefilter import needle_of
from seeit.ignore.matching.syntax import Wild, outline, tokenize

if TYPE_CHECKING:
    from seeit.ignore.matching.fallback import NamePattern

_MOST_SPELLINGS = 16


class Glob:
    """`pieces` is the literal text between wildcards; the first and the last may be empty."""

    __slots__ = ("_compiled", "_dialect", "_text", "_width", "needle", "pieces", "word")

    def __init__(self, text: str, dialect: Dialect) -> None:
        self._text = text
        self._dialect = dialect
        self._compiled: NamePattern | None = None
        # How many characters it matches besides those of its stars; None if it has no other wildcard.
        self._width: int | None = None
        if (plain := outline(text)) is None:
            tokens = [token for token, _ in tokenize(text)]
            self._width = len(tokens) - tokens.count(Wild.RUN)
            marked = "".join(token if isinstance(token, str) else "/" for token in tokens)
            self.pieces = tuple(dialect.fold(marked).split("/"))
        else:
            self._width = len(plain) - plain.count("*") if "?" in plain else None
            self.pieces = tuple(dialect.fold(plain).replace("?", "*").split("*"))
        self.word, self.needle = needle_of(self.pieces)

    def matches(self, name: str) -> bool:
        if not _holds_in_order(self._dialect.fold(name), self.pieces):
            return False
        if self._width is None:
            return True
        spare = len(name) - self._width
        if name.isascii() and (spare < 0 or (spare > 0 and "*" not in self._text)):
            return False
        if self._compiled is None:
            from seeit.ignore.matching.fallback import NamePattern

            self._compiled = NamePattern(self._text, self._dialect)
        return self._compiled.matches(name)


# A proposed edit leaves nearly all of a file's globs as they were.
glob_for = lru_cache(maxsize=2**17)(Glob)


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
    parts = re.split(r"\[([0-9A-Za-z]+)\]", text.replace("[0-9]", "[0123456789]"))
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
