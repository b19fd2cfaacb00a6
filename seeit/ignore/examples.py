"""Invented paths that a pattern matches, for faults that do not depend on a file being there."""

import string
from collections.abc import Iterator
from functools import lru_cache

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
