"""One ignore file as a tree of name indexes, so that a path is matched one level at a time.

No pattern ever sees a whole path. That keeps `**` linear, and lets a folder's work serve all its files.
"""

from collections.abc import Iterable
from weakref import WeakValueDictionary

from seeit.ignore.dialects import Dialect
from seeit.ignore.glob import Glob, glob_for, spell_out
from seeit.ignore.pattern import ANY_FOLDERS, NumberedLine, Pattern, parse_patterns

# A pattern, and the position of its next glob.
Tail = tuple[Pattern, int]


class NameIndex:
    """Branches by their needle, and those needles by their word, as a `Prefilter` takes them."""

    __slots__ = ("branches", "needles")

    def __init__(self, tails_by_glob: dict[str, list[Tail]], dialect: Dialect) -> None:
        branches: dict[str, list[Branch]] = {}
        needles: dict[str, set[str]] = {}
        for text, tails in tails_by_glob.items():
            glob = glob_for(text, dialect)
            branches.setdefault(glob.needle, []).append(Branch(glob, tails))
            needles.setdefault(glob.word, set()).add(glob.needle)
        # A large repository has very many, mostly of one item, and tuples are the smallest.
        self.branches = {needle: tuple(group) for needle, group in branches.items()}
        self.needles = {word: tuple(group) for word, group in needles.items()}


class Branch:
    """The patterns that share a glob at one level: those that end with it, and those that go on."""

    __slots__ = ("_next", "ends", "glob", "tails")

    def __init__(self, glob: Glob, tails: list[Tail]) -> None:
        self.glob = glob
        self.ends = tuple([pattern for pattern, position in tails if position == len(pattern.segments)])
        self.tails = tuple([tail for tail in tails if tail[1] < len(tail[0].segments)])
        self._next: Fork | None = None

    def next(self, dialect: Dialect) -> "Fork":
        if self._next is None:
            self._next = Fork(self.tails, dialect)
        return self._next


class Fork:
    """What can match next: `here`, in the next folder only, and `deep`, at any depth below it."""

    __slots__ = ("deep", "here")

    def __init__(self, tails: Iterable[Tail], dialect: Dialect) -> None:
        here: dict[str, list[Tail]] = {}
        deep: dict[str, list[Tail]] = {}
        for pattern, position in tails:
            by_glob = here
            if pattern.segments[position] == ANY_FOLDERS:
                by_glob, position = deep, position + 1
            for text in spell_out(pattern.segments[position], dialect):
                by_glob.setdefault(text, []).append((pattern, position + 1))
        self.here = NameIndex(here, dialect) if here else None
        self.deep = NameIndex(deep, dialect) if deep else None


class PatternIndex:
    """The patterns of one list, and the fork from which matching starts."""

    __slots__ = ("__weakref__", "dialect", "patterns", "start")

    def __init__(self, patterns: list[Pattern], dialect: Dialect) -> None:
        self.patterns = patterns
        self.dialect = dialect
        self.start = Fork(((pattern, 0) for pattern in patterns if pattern.segments), dialect)


_IN_USE: WeakValueDictionary[tuple[tuple[NumberedLine, ...], Dialect], PatternIndex] = WeakValueDictionary()


def compile_patterns(lines: tuple[NumberedLine, ...], dialect: Dialect) -> PatternIndex:
    """Compiles a list. It is cached, as a monorepo repeats its ignore files and most do not change."""
    key = lines, dialect
    if (index := _IN_USE.get(key)) is None:
        index = _IN_USE[key] = PatternIndex(parse_patterns(lines, dialect), dialect)
    return index
