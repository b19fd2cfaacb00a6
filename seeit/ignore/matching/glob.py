"""A glob for one name. pathspec translates and matches it, unless `fallback.py` has to."""

import re
from functools import lru_cache
from itertools import product

from seeit.ignore.matching.dialects import Dialect
from seeit.ignore.matching.fallback import needs_fallback, translate
from seeit.ignore.matching.prefilter import needle_of
from seeit.ignore.matching.syntax import tokenize
from seeit.workspace.text import as_bytes

_MOST_SPELLINGS = 16


class Glob:
    """One level of a pattern. `word` and `needle` are its keys in a `Prefilter`."""

    __slots__ = ("_dialect", "_literal", "_regex", "_text", "needle", "word")

    def __init__(self, text: str, dialect: Dialect) -> None:
        self._text = text
        self._dialect = dialect
        self._regex: re.Pattern[str] | None = None
        pieces = dialect.fold(_with_wildcards_as_slashes(text)).split("/")
        self._literal = pieces[0] if len(pieces) == 1 and "\\" not in text else None
        self.word, self.needle = needle_of(pieces)

    def matches(self, name: str) -> bool:
        dialect = self._dialect
        if self._literal is not None:
            return dialect.fold(name) == self._literal
        if self._regex is None:
            self._regex = _compile(self._text, dialect)
        if not dialect.unicode:
            name = _byte_by_byte(dialect.fold(name))
        return self._regex.match(f"{name}/") is not None


def _with_wildcards_as_slashes(text: str) -> str:
    if "[" in text or "\\" in text:
        return "".join(token if isinstance(token, str) else "/" for token, _ in tokenize(text))
    return text.replace("*", "/").replace("?", "/")


def _byte_by_byte(text: str) -> str:
    """One character for each byte, since for git a `?` or a bracket stands for one byte."""
    return text if text.isascii() else as_bytes(text).decode("latin-1")


@lru_cache(maxsize=4096)
def _compile(glob: str, dialect: Dialect) -> re.Pattern[str]:
    """Most globs never get past the prefilter, so most answers never import pathspec."""
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    if not dialect.unicode:
        glob = _byte_by_byte(glob)
    if needs_fallback(glob, dialect):
        regex = translate(glob, dialect)
    else:
        # Between slashes, a leading `!` or `#` and white space at either end are part of the name.
        line = f"/{dialect.fold(glob) if dialect.folds_as_git else glob}/"
        regex = str(GitIgnoreSpecPattern.pattern_to_regex(line)[0])
    return re.compile(regex, re.IGNORECASE if dialect.ignores_case and dialect.unicode else 0)


def spell_out(text: str, dialect: Dialect) -> list[str]:
    """`*.py[co]` as `*.pyc` and `*.pyo`, which the prefilter tells from `a.py`."""
    if "[" not in text or "\\" in text:
        return [text]
    parts = re.split(r"\[([0-9A-Za-z]+)\]", text.replace("[0-9]", "[0123456789]"))
    if any("[" in part for part in parts):
        return [text]
    if dialect.folds_as_git:
        # Git compares the lowered name with a bracket's members as they are written.
        parts[1::2] = [re.sub("[A-Z]", "", members) for members in parts[1::2]]
    choices = [list(part) if index % 2 else [part] for index, part in enumerate(parts)]
    spellings = 1
    for choice in choices:
        spellings = min(spellings * len(choice), _MOST_SPELLINGS + 1)
    return [text] if spellings > _MOST_SPELLINGS else ["".join(chosen) for chosen in product(*choices)]
