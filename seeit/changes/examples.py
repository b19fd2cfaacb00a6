"""Invented paths. They stand for the files that this clone lacks, and for those that will be added later."""

import string
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import product, takewhile

from seeit.core.errors import SeeitError
from seeit.core.records import grouped
from seeit.core.tree import folders_above
from seeit.core.workspace import Workspace
from seeit.ignore.dialects import NPM_IGNORE
from seeit.ignore.glob import glob_for
from seeit.ignore.pattern import ANY_FOLDERS, CONCEALED, Pattern
from seeit.ignore.syntax import Bracket, Token, Wild, escape, is_literal, tokenize
from seeit.secrets.names import looks_secret, may_be_secret

# Two unlike names, so that no narrower pattern happens to match both.
FILLERS = ("example", "zz9")
# Between them they turn `.env*`, `.env.*` and `*.pem` into names that people really use.
_SECRET_FILLERS = ("", "local", ".local", "production", ".production")
_DEEPER = "any/folder"
ANY_FILE = f"{FILLERS[1]}/{FILLERS[1]}"
UNUSUAL_ENV_FILE = ".env.qa"
# Taken to be in each dependency folder, which rules out `*.pem`: a sandbox that denied this file would
# break every download in Python.
CERTIFICATES = "cacert.pem"
# Comparing this many pairs of patterns takes about half a minute.
MOST_PAIRS = 2_000_000

# A pattern, and the label of the folder at which it is anchored.
Anchored = tuple[str, Pattern]
# A pattern's globs from the file system's root, and then `/` if it matches only folders, or else "".
_Levels = tuple[str, ...]


class TooManyPairsError(SeeitError):
    def __init__(self) -> None:
        super().__init__(f"there are over {MOST_PAIRS:,} pairs of a `!` and another pattern to compare")


def examples(pattern: Pattern, fillers: tuple[str, ...] = FILLERS, *, deep: bool = True) -> list[str]:
    """Paths that a pattern matches, relative to its folder, shallowest first. A folder's ends in `/`."""
    if not pattern.segments or pattern.text == CONCEALED:
        return []
    depths = ("", _DEEPER) if deep else ("",)
    paths = []
    for folders, filler in product(depths, fillers):
        names = (
            folders if segment == ANY_FOLDERS else _name(segment, filler) or FILLERS[0]
            for segment in pattern.segments
        )
        path = "/".join(filter(None, names))
        if {".", ".."}.isdisjoint(path.split("/")):
            paths.append(path + pattern.ending)
    return list(dict.fromkeys(paths))


@lru_cache(maxsize=2**14)
def secret_examples(pattern: Pattern) -> list[str]:
    """The secret-looking paths that a pattern spells out."""
    candidates = examples(pattern, _SECRET_FILLERS, deep=False) if may_be_secret(pattern.text) else ()
    return [path for path in candidates if ".." not in path and not path.endswith(".") and looks_secret(path)]


def _name(glob: str, filler: str) -> str:
    if not ("?" in glob or "[" in glob or "\\" in glob):
        return glob.replace("*", filler)
    return "".join(_text(token, filler) for token, _ in tokenize(glob))


def _text(token: Token, filler: str) -> str:
    if isinstance(token, Bracket):
        range_starts = "".join(first for first, _ in token.ranges)
        candidates = (string.ascii_letters + string.digits + token.members + range_starts).replace("/", "")
        return next((character for character in candidates if _accepts(token, character)), "_")
    if isinstance(token, str):
        return token
    return filler if token is Wild.RUN else "x"


def first_example(pattern: Pattern) -> list[str]:
    """A list with one path that the pattern matches. Empty if the pattern matches nothing."""
    return examples(pattern, deep=False)[:1]


def files_matching(patterns: Iterable[Anchored]) -> Iterator[str]:
    """Files that the patterns match, at the top and deeper down, and their neighbours on the way."""
    for start, pattern in patterns:
        yield from (start + path for path in _with_neighbours(pattern))


@lru_cache(maxsize=2**12)
def _with_neighbours(pattern: Pattern) -> list[str]:
    found: list[str] = []
    for path in (*examples(pattern, (*FILLERS, "")), *secret_examples(pattern)):
        found.append(as_file(path))
        found += (folder + name for folder in folders_above(path) for name in (FILLERS[1], ANY_FILE))
    return list(dict.fromkeys(found))


def files_matching_both(
    some: Sequence[Anchored], others: Sequence[Anchored], workspace: Workspace
) -> Iterator[str]:
    """For each pair of patterns that overlap, a file that both match. Raises `TooManyPairsError`."""
    if not some or not others:
        return

    @cache
    def names_above(folder: str) -> tuple[str, ...]:
        return tuple(filter(None, escape(workspace.from_top(folder)).split("/")))

    def levels_of(side: Iterable[Anchored]) -> dict[_Levels, None]:
        usable = ((folder, pattern) for folder, pattern in side if pattern.segments)
        return {(*names_above(folder), *pattern.segments, pattern.ending): None for folder, pattern in usable}

    for first, second in _pairs_that_nest(levels_of(some), levels_of(others)):
        if names := common_path(first[:-1], second[:-1]):
            path = as_file(workspace.top_folder() + "/".join(names) + (first[-1] or second[-1]))
            yield workspace.label(workspace.absolute(path))


def _pairs_that_nest(some: Iterable[_Levels], others: Iterable[_Levels]) -> Iterator[tuple[_Levels, _Levels]]:
    """The pairs in which one pattern starts in or below the other's folder. No other pair can overlap."""
    firsts = grouped((_plain_start(levels), levels) for levels in some)
    seconds = grouped((_plain_start(levels), levels) for levels in others)
    starts = [(start, start[:depth]) for start in firsts for depth in range(len(start) + 1)]
    starts += [(start[:depth], start) for start in seconds for depth in range(len(start))]
    groups = [(firsts[one], seconds[other]) for one, other in starts if one in firsts and other in seconds]
    if sum(len(left) * len(right) for left, right in groups) > MOST_PAIRS:
        raise TooManyPairsError
    for left, right in groups:
        yield from product(left, right)


def _plain_start(levels: _Levels) -> _Levels:
    """The names with which every matching path starts, without regard to letter case."""
    return tuple(name.casefold() for name in takewhile(is_literal, levels[:-1]))


def as_file(path: str) -> str:
    """An example as a file. For a folder, this is an invented file inside it."""
    return f"{path}{FILLERS[0]}.txt" if path.endswith("/") else path


def common_path(first: tuple[str, ...], second: tuple[str, ...]) -> tuple[str, ...] | None:
    """The names of a path that the segments of two patterns both match, if there is one."""
    if ANY_FOLDERS not in first[-1:] + second[-1:]:
        if not (first and second):
            return None if first or second else ()
        name = _common_name(first[-1], second[-1])
        above = None if name is None else common_path(first[:-1], second[:-1])
        return None if name is None or above is None else (*above, name)
    if first[-1:] != (ANY_FOLDERS,):
        first, second = second, first
    # The `**` stands for the last few levels of the other pattern.
    for kept in range(len(second), -1, -1):
        # If the next of those is a `**` too, it may also stand for levels above.
        for start in (kept, kept + 1) if second[kept : kept + 1] == (ANY_FOLDERS,) else (kept,):
            if (above := common_path(first[:-1], second[:start])) is not None:
                below = (_name(segment, FILLERS[0]) for segment in second[start:] if segment != ANY_FOLDERS)
                return (*above, *below)
    return None


def _common_name(first: str, second: str) -> str | None:
    """The shortest name that two globs match, found by stepping through both at once."""
    for name, glob in ((first, second), (second, first)):
        if is_literal(name):
            return name if glob_for(glob, NPM_IGNORE).matches(name) else None
    left = [token for token, _ in tokenize(first)]
    right = [token for token, _ in tokenize(second)]
    # Each step has a position in either glob, and the name so far.
    pending, seen = deque([(0, 0, "")]), set()
    while pending:
        i, j, name = pending.popleft()
        is_a_name = bool(name.strip("."))
        if (i, j) == (len(left), len(right)) and is_a_name:
            return name
        if (i, j, is_a_name) in seen:
            continue
        seen.add((i, j, is_a_name))
        left_is_a_star, right_is_a_star = left[i : i + 1] == [Wild.RUN], right[j : j + 1] == [Wild.RUN]
        # A star may stand for nothing. That adds no character, so it is tried first.
        if left_is_a_star:
            pending.appendleft((i + 1, j, name))
        if right_is_a_star:
            pending.appendleft((i, j + 1, name))
        if i == len(left) or j == len(right):
            continue
        following = (i if left_is_a_star else i + 1, j if right_is_a_star else j + 1)
        for character in (_text(left[i], "x"), _text(right[j], "x")):
            if _accepts(left[i], character) and _accepts(right[j], character):
                pending.append((*following, name + character))
    return None


def _accepts(token: Token, character: str) -> bool:
    if isinstance(token, Bracket):
        is_in_range = any(first <= character <= last for first, last in token.ranges)
        return (is_in_range or character in token.members) != token.negated
    return isinstance(token, Wild) or token.lower() == character.lower()
