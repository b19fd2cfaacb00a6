"""Which parts of a program are strings and comments. Lexing is slow, so ask only about likely keys."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cache

from seeit.core.names import extension_of

# The lexer starts at most this far before a position. Few strings are longer.
_RUN_UP = 10_000


class Strings:
    """Reads the parts of a program that it is asked about."""

    def __init__(self, file_name: str, text: str) -> None:
        self._file_name = file_name
        self._text = text
        self._read_from(0)

    def hold(self, position: int) -> bool:
        """Whether a position is in a string or a comment. It is, for all we know, in an unknown language."""
        if not self._starts[0] <= position <= self._starts[-1] + _RUN_UP:
            start = max(position - _RUN_UP, 0)
            line_break = self._text.find("\n", start, position) if start else -1
            self._read_from(max(start, line_break + 1))
        while self._starts[-1] <= position and (token := next(self._tokens, None)):
            self._starts.append(token[0])
            self._is_text.append(token[1])
        return self._is_text[bisect_right(self._starts, position) - 1]

    def _read_from(self, start: int) -> None:
        self._tokens = self._tokens_from(start)
        self._starts, self._is_text = [start], [True]

    def _tokens_from(self, start: int) -> Iterator[tuple[int, bool]]:
        from pygments.lexers import get_lexer_by_name
        from pygments.token import Comment, Other, String, is_token_subtype

        if language := _language_of(extension_of(self._file_name)):
            for offset, kind, _ in get_lexer_by_name(language).get_tokens_unprocessed(self._text[start:]):
                yield start + offset, any(is_token_subtype(kind, text) for text in (String, Comment, Other))


@cache
def _language_of(extension: str) -> str:
    """Pygments' own search by file name compiles a pattern for each of its languages, which is slow."""
    from pygments.lexers import get_all_lexers

    lexers = get_all_lexers(plugins=False)
    names = [name for _, aliases, files, _ in lexers if f"*.{extension}" in files for name in aliases]
    return extension if extension in names else next(iter(names), "")
