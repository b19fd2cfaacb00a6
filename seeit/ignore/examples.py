"""Invented paths that a pattern matches, for faults that do not depend on a file being there."""

import re
import string
from collections import deque
from collections.abc import Iterator
from functools import lru_cache

from seeit.ignore.matching.dialects import NPM_IGNORE
from seeit.ignore.matching.glob import Glob
from seeit.ignore.matching.pattern import ANY_FOLDERS, CONCEALED, Pattern
from seeit.ignore.matching.syntax import Bracket, Token, Wild, tokenize
from seeit.workspace.secret_names import looks_secret, may_be_secret

# Two unlike names, so that no narrower pattern happens to match both.
FILLERS = ("example", "zz9")
# Between them they turn `.env*`, `.env.*` and `*.pem` into names that people really use.
_SECRET_FILLERS = ("", "local", ".local", "production", ".production")
_DEEPER = "any/folder"


def examples(pattern: Pattern, fillers: tuple[str, ...] = FILLERS, *, deep: bool = True) -> list[str]:
    """Paths relative to the pattern's folder, the shallowest first. A folder's ends in `/`."""
    return list(dict.fromkeys(_examples(pattern, fillers, deep)))


@lru_cache(maxsize=2**14)
def secret_examples(pattern: Pattern) -> list[str]:
    """The secret-looking paths that a pattern spells out."""
    candidates = examples(pattern, _SECRET_FILLERS, deep=False) if may_be_secret(pattern.text) else ()
    return [path for path in candidates if ".." not in path and not path.endswith(".") and looks_secret(path)]


def _examples(pattern: Pattern, fillers: tuple[str, ...], deep: bool) -> Iterator[str]:
    if not pattern.segments or pattern.text == CONCEALED:
        return
    depths = ("", _DEEPER) if deep else ("",)
    for folders in depths:
        for filler in fillers:
            names = [
                folders if each == ANY_FOLDERS else _name(each, filler) or FILLERS[0]
                for each in pattern.segments
            ]
            path = "/".join(filter(None, names))
            if not {".", ".."}.intersection(path.split("/")):
                yield path + pattern.ending


def _name(glob: str, filler: str) -> str:
    if not ("?" in glob or "[" in glob or "\\" in glob):
        return glob.replace("*", filler)
    return "".join(_text(token, filler) for token, _ in tokenize(glob))


def _text(token: Token, filler: str) -> str:
    if isinstance(token, Bracket):
        candidates = (
            string.ascii_letters + string.digits + token.members + "".join(first for first, _ in token.ranges)
        )
        return next(
            (each for each in candidates if _is_in(each, token) != token.negated and each != "/"), "_"
        )
    if isinstance(token, str):
        return token
    return filler if token is Wild.RUN else "x"


def _is_in(character: str, bracket: Bracket) -> bool:
    return character in bracket.members or any(first <= character <= last for first, last in bracket.ranges)


def as_file(path: str) -> str:
    """An example itself or, if it is a folder, a file in it."""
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
        for start in dict.fromkeys([kept, kept + (second[kept : kept + 1] == (ANY_FOLDERS,))]):
            if (above := common_path(first[:-1], second[:start])) is not None:
                below = (_name(each, FILLERS[0]) for each in second[start:] if each != ANY_FOLDERS)
                return (*above, *below)
    return None


def _common_name(first: str, second: str) -> str | None:
    """The shortest name that two globs match, found by stepping through both at once."""
    for name, glob in ((first, second), (second, first)):
        if not re.search(r"[*?\[\\]", name):
            return name if _compiled(glob).matches(name) else None
    one, other = ([token for token, _ in tokenize(glob)] for glob in (first, second))
    pending, seen = deque([(0, 0, "")]), set()
    while pending:
        i, j, name = pending.popleft()
        if (i, j) == (len(one), len(other)) and name.strip("."):
            return name
        if (state := (i, j, bool(name.strip(".")))) in seen:
            continue
        seen.add(state)
        a, b = one[i : i + 1], other[j : j + 1]
        pending.extendleft([(i + 1, j, name)] * (a == [Wild.RUN]) + [(i, j + 1, name)] * (b == [Wild.RUN]))
        for character in (_text(token, "x") for token in a + b) if a and b else ():
            if _accepts(a[0], character) and _accepts(b[0], character):
                pending.append((i + (a != [Wild.RUN]), j + (b != [Wild.RUN]), name + character))
    return None


@lru_cache(maxsize=2**12)
def _compiled(glob: str) -> Glob:
    return Glob(glob, NPM_IGNORE)


def _accepts(token: Token, character: str) -> bool:
    if isinstance(token, Bracket):
        return _is_in(character, token) != token.negated
    return isinstance(token, Wild) or token.lower() == character.lower()
