"""One ignore file as a tree of name indexes, so that a path is matched one level at a time.

No pattern ever sees a whole path. That keeps `**` linear, and lets a folder's work serve all its files.
"""

from collections.abc import Iterable
from functools import lru_cache

from seeit.ignore.matching.dialects import Dialect
from seeit.ignore.matching.glob import Glob, spell_out
from seeit.ignore.matching.pattern import ANY_FOLDERS, NumberedLine, Pattern, parse_patterns

Tail = tuple[Pattern, int]


class NameIndex:
    """Branches by their needle, and those needles by their word, as a `Prefilter` takes them."""

    __slots__ = ("branches", "needles")

    def __init__(self, branches: Iterable["Branch"]) -> None:
        self.branches: dict[str, list[Branch]] = {}
        self.needles: dict[str, set[str]] = {}
        for branch in branches:
            word, needle = branch.glob.word, branch.glob.needle
            self.branches.setdefault(needle, []).append(branch)
            self.needles.setdefault(word, set()).add(needle)


class Branch:
    """The patterns that share a glob at one level: those that end with it, and those that go on."""

    __slots__ = ("_next", "ends", "glob", "tails")

    def __init__(self, glob: Glob) -> None:
        self.glob = glob
        self.ends: list[Pattern] = []
        self.tails: list[Tail] = []
        self._next: Fork | None = None

    def next(self, dialect: Dialect) -> "Fork":
        if self._next is None:
            self._next = Fork(self.tails, dialect)
        return self._next


class Fork:
    """What can match next: `here`, in the next folder only, and `deep`, at any depth below it."""

    __slots__ = ("deep", "here")

    def __init__(self, tails: Iterable[Tail], dialect: Dialect) -> None:
        here: dict[str, Branch] = {}
        deep: dict[str, Branch] = {}
        for pattern, position in tails:
            branches = here
            if pattern.segments[position] == ANY_FOLDERS:
                branches, position = deep, position + 1
            for text in spell_out(pattern.segments[position], dialect):
                branch = branches.get(text) or branches.setdefault(text, Branch(Glob(text, dialect)))
                if position + 1 == len(pattern.segments):
                    branch.ends.append(pattern)
                else:
                    branch.tails.append((pattern, position + 1))
        self.here = NameIndex(here.values()) if here else None
        self.deep = NameIndex(deep.values()) if deep else None


class PatternIndex:
    """The patterns of one list, and the fork from which matching starts."""

    __slots__ = ("dialect", "patterns", "start")

    def __init__(self, patterns: list[Pattern], dialect: Dialect) -> None:
        self.patterns = patterns
        self.dialect = dialect
        self.start = Fork(((pattern, 0) for pattern in patterns if pattern.segments), dialect)


@lru_cache(maxsize=256)
def compile_patterns(lines: tuple[NumberedLine, ...], dialect: Dialect) -> PatternIndex:
    """Cached, since a monorepo repeats its ignore files and a proposed edit leaves most of them alone."""
    return PatternIndex(parse_patterns(lines, dialect), dialect)
