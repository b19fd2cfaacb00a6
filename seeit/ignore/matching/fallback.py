"""A pathspec pattern for one name, corrected to agree with git.

pathspec's own gitignore translation differs from git's, and each difference has a test in
tests/ignore/test_corrections.py. Matching one name at a time removes those about folders (`d/**` marking
`d`, a `!` under an excluded folder). The rest are corrected here:

- brackets take POSIX classes and escapes, and a backward range is no error;
- `?` and brackets stand for one byte, unless the dialect counts characters;
- white space is never stripped, since line parsing has already dealt with it;
- a `*` never backtracks, so time is polynomial where pathspec's is exponential.
"""

import re

from pathspec.pattern import RegexPattern

from seeit.ignore.matching.dialects import Dialect
from seeit.ignore.matching.syntax import Bracket, Token, Wild, tokenize
from seeit.workspace.text import as_bytes


class NamePattern(RegexPattern):
    __slots__ = ("_dialect",)

    def __init__(self, glob: str, dialect: Dialect) -> None:
        self._dialect = dialect
        flags = re.DOTALL | (re.IGNORECASE if dialect.ignores_case and dialect.unicode else 0)
        super().__init__(re.compile(self._translate(self._units(glob)), flags), include=True)

    def matches(self, name: str) -> bool:
        name = name if self._dialect.unicode else self._units(self._dialect.fold(name))
        return self.match_file(name) is not None

    def _units(self, text: str) -> str:
        """Text with one character for each unit that a `?` stands for."""
        return text if self._dialect.unicode or text.isascii() else as_bytes(text).decode("latin-1")

    def _translate(self, glob: str) -> str:
        chunks = [""]
        for token, spelling in tokenize(glob):
            if token is Wild.RUN:
                chunks.append("")
            else:
                chunks[-1] += self._one(token, spelling)
        if len(chunks) == 1:
            return rf"\A{chunks[0]}\Z"
        # The earliest match of a middle chunk is always good enough, so an atomic group may commit to it.
        middle = "".join(f"(?>.*?{chunk})" for chunk in chunks[1:-1] if chunk)
        return rf"\A{chunks[0]}{middle}.*{chunks[-1]}\Z"

    def _one(self, token: Token, spelling: str) -> str:
        folds_as_git = self._dialect.ignores_case and not self._dialect.unicode
        if isinstance(token, Bracket):
            return _character_class(token, folds_as_git)
        if isinstance(token, Wild):
            return "."
        # Git lowers the name, and the pattern only outside escapes and brackets.
        return re.escape(self._dialect.fold(token) if folds_as_git and token == spelling else token)


def _character_class(bracket: Bracket, folds_as_git: bool) -> str:
    ranges = list(bracket.ranges)
    if folds_as_git:
        capitals = [(max(first, "A"), min(last, "Z")) for first, last in ranges]
        ranges += [(first.lower(), last.lower()) for first, last in capitals if first <= last]
    body = "".join(map(re.escape, bracket.members))
    body += "".join(f"{re.escape(first)}-{re.escape(last)}" for first, last in ranges)
    return f"[{'^' if bracket.negated else ''}{body}]"
