"""A glob, cut into its tokens."""

import re
from collections.abc import Iterator
from enum import Enum

from seeit.ignore.brackets import Bracket, BrokenGlobError, parse_bracket


class Wild(Enum):
    RUN = "*"
    ONE = "?"


Token = str | Wild | Bracket


def tokenize(text: str) -> Iterator[tuple[Token, str]]:
    """Each token with the text that spells it. A `str` token is one literal character."""
    start = 0
    while start < len(text):
        token: Token = text[start]
        end = start + 1
        if token == "\\":
            if end == len(text):
                raise BrokenGlobError("it ends in a backslash")
            token, end = text[end], end + 1
        elif token == "[":
            token = parse_bracket(text, start)
            end = token.end
        elif token in ("*", "?"):
            token = Wild.RUN if token == "*" else Wild.ONE
        yield token, text[start:end]
        start = end


def outline(text: str) -> str | None:
    """A glob with a `?` for each bracket, which is far quicker than its tokens. None if it needs those."""
    if "[" in text:
        text = re.sub(r"\[[!^]?[^][\\/!^][^][\\/]*\]", "?", text)
    return None if "[" in text or "\\" in text else text


def escape(path: str) -> str:
    """A glob that matches this path and no other."""
    escaped = "".join(f"\\{character}" if character in "\\[]{*?" else character for character in path)
    if escaped.endswith((" ", "\t")):
        escaped = f"{escaped[:-1]}[{escaped[-1]}]"
    return escaped


def anchored(glob: str) -> str:
    """A glob as a line that matches from its own folder only. An inner slash already does that."""
    return glob if "/" in glob.rstrip("/") and glob[0] not in "!# \t" else f"/{glob}"
