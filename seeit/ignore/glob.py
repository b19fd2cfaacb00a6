"""A glob for one name, and a quick way to find the few names that some glob may match.

pathspec translates a glob, except for the few globs that pathspec gets wrong.

Every glob has a *needle*: text that `/name/` must hold. A needle is filed under a *word* of it that lies
between dots or slashes, or else under the empty word, and is looked for only where that word occurs.
Needles ignore letter case, so the `Prefilter` may pass too many names, but never too few.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import islice, product

from seeit.core.text import as_bytes
from seeit.ignore.dialects import Dialect
from seeit.ignore.syntax import Bracket, Token, Wild, tokenize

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
            # Compiling is slow, and most names lack the needle.
            if self.needle not in f"/{name.casefold()}/":
                return False
            self._regex = _compile(self._text, dialect)
        if not dialect.unicode:
            name = _byte_by_byte(dialect.fold(name))
        return self._regex.match(f"{name}/") is not None


# Most ignore files have much the same lines, and an edit to a long one changes few of them.
glob_for = lru_cache(maxsize=2**18)(Glob)


def _with_wildcards_as_slashes(text: str) -> str:
    if "[" in text or "\\" in text:
        return "".join(token if isinstance(token, str) else "/" for token, _ in tokenize(text))
    return text.replace("*", "/").replace("?", "/")


def _byte_by_byte(text: str) -> str:
    """One character for each byte, since for git a `?` or a bracket stands for one byte."""
    return text if text.isascii() else as_bytes(text).decode("latin-1")


@lru_cache(maxsize=4096)
def _compile(glob: str, dialect: Dialect) -> re.Pattern[str]:
    """Compiles a glob. Most globs never get past the prefilter, so most answers never import pathspec."""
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
    """Expands `*.py[co]` to `*.pyc` and `*.pyo`, so that the prefilter can rule out `a.py`."""
    if "[" not in text or "\\" in text:
        return [text]
    parts = re.split(r"\[([0-9A-Za-z]+)\]", text.replace("[0-9]", "[0123456789]"))
    if any("[" in part for part in parts):
        return [text]
    if dialect.folds_as_git:
        # Git compares the lowered name with a bracket's members as they are written.
        parts[1::2] = [re.sub("[A-Z]", "", members) for members in parts[1::2]]
    choices = [list(part) if index % 2 else [part] for index, part in enumerate(parts)]
    spellings = ["".join(chosen) for chosen in islice(product(*choices), _MOST_SPELLINGS + 1)]
    return [text] if len(spellings) > _MOST_SPELLINGS else spellings


# tests/ignore/test_pathspec.py runs pathspec on each such case, and fails once pathspec gets one right.

# pathspec's regex backtracks over every star but a final one.
_MOST_STARS = 2
# In a bracket, pathspec hands these to Python's `re`, which reads them otherwise or warns.
_SPECIAL_IN_A_BRACKET = r"[\\/\[]|--|&&|\|\||~~"


def needs_fallback(glob: str, dialect: Dialect) -> bool:
    if glob.removesuffix("*").count("*") > _MOST_STARS or "**" in glob:
        return True
    if dialect.folds_as_git and ("[" in glob or "\\" in glob):
        return True
    return any(_is_odd(token, spelling) for token, spelling in tokenize(glob) if isinstance(token, Bracket))


def _is_odd(bracket: Bracket, spelling: str) -> bool:
    return bracket.has_backward_range or re.search(_SPECIAL_IN_A_BRACKET, spelling[1:]) is not None


def translate(glob: str, dialect: Dialect) -> str:
    """A regex for the name followed by `/`, as pathspec's is."""
    chunks = [""]
    for token, spelling in tokenize(glob):
        if token is Wild.RUN:
            chunks.append("")
        else:
            chunks[-1] += _one_character(token, spelling, dialect)
    if len(chunks) == 1:
        return rf"{chunks[0]}/\Z"
    # The earliest match of a middle chunk is always good enough, so an atomic group may commit to it.
    middle = "".join(f"(?>[^/]*?{chunk})" for chunk in chunks[1:-1] if chunk)
    return rf"{chunks[0]}{middle}[^/]*{chunks[-1]}/\Z"


def _one_character(token: Token, spelling: str, dialect: Dialect) -> str:
    if isinstance(token, Bracket):
        return _character_class(token, dialect)
    if isinstance(token, Wild):
        return "[^/]"
    # Git lowers the name, and the pattern only outside escapes and brackets.
    if dialect.folds_as_git and token == spelling:
        token = dialect.fold(token)
    return re.escape(token)


def _character_class(bracket: Bracket, dialect: Dialect) -> str:
    ranges = list(bracket.ranges)
    if dialect.folds_as_git:
        capitals = [(max(first, "A"), min(last, "Z")) for first, last in ranges]
        ranges += [(first.lower(), last.lower()) for first, last in capitals if first <= last]
    body = "".join(map(re.escape, bracket.members))
    body += "".join(f"{re.escape(first)}-{re.escape(last)}" for first, last in ranges)
    return f"[^{body}]" if bracket.negated else f"[{body}]"


def needle_of(pieces: list[str]) -> tuple[str, str]:
    """The word and the needle for a glob's literal pieces."""
    framed = list(pieces)
    framed[0] = f"/{framed[0]}"
    framed[-1] += "/"
    word, needle = "", max(framed, key=len)
    for piece in framed:
        for whole in _words(piece)[1:-1]:
            if len(whole) > len(word):
                word, needle = whole, piece
    return word.casefold(), needle.casefold()


def _words(text: str) -> list[str]:
    return text.replace("/", ".").split(".")


class Prefilter:
    """The needles of many globs, by word."""

    __slots__ = ("_needles",)

    def __init__(
        self, tables: Iterable[Mapping[str, tuple[str, ...]]], base: "Prefilter | None" = None
    ) -> None:
        """Each of the `tables` maps a word to its needles."""
        self._needles: dict[str, tuple[str, ...]] = dict(base._needles) if base else {}
        for table in tables:
            shared = {
                word: tuple({*table[word], *self._needles[word]})
                for word in table.keys() & self._needles.keys()
            }
            self._needles.update(table)
            self._needles.update(shared)

    def needles_in(self, framed: str) -> list[str]:
        """The needles in `framed`, which is one or more case-folded names, each between slashes."""
        by_word = self._needles
        return [
            needle for word in by_word.keys() & _words(framed) for needle in by_word[word] if needle in framed
        ]

    def candidates(self, names: list[str]) -> set[str]:
        if not names:
            return set()
        framed = f"/{'/'.join(names).casefold()}/"
        caught: set[str] = set()
        for needle in self.needles_in(framed):
            caught.update(_holding(needle, framed, names))
        return caught


def _holding(needle: str, framed: str, names: list[str]) -> Iterator[str]:
    """The names that hold a needle. Counting the slashes before a hit tells which name it is in."""
    index, counted_to = -1, 0
    at = framed.find(needle)
    while 0 <= at < len(framed) - 1:
        index += framed.count("/", counted_to, at + 1)
        counted_to = at + 1
        yield names[index]
        at = framed.find(needle, framed.index("/", counted_to))
