"""Our own translation of a glob, for the syntax on which pathspec differs from git or blows up.

tests/ignore/test_pathspec.py runs pathspec on each such case, and fails once pathspec gets one right.
"""

import re

from seeit.ignore.matching.dialects import Dialect
from seeit.ignore.matching.syntax import Bracket, Token, Wild, tokenize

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
