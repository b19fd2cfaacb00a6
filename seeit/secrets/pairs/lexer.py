"""Which parts of a program are strings and comments. Lexing is slow, so ask only about likely keys."""

from bisect import bisect_right
from collections.abc import Iterator


class Strings:
    """Reads a program as far as it is asked about."""

    def __init__(self, file_name: str, text: str) -> None:
        self._tokens = _tokens(file_name, text)
        self._starts = [-1]
        self._is_text = [True]

    def hold(self, position: int) -> bool:
        """Whether a position is in a string or a comment. It is, for all we know, in an unknown language."""
        while self._starts[-1] <= position and (token := next(self._tokens, None)):
            self._starts.append(token[0])
            self._is_text.append(token[1])
        return self._is_text[bisect_right(self._starts, position) - 1]


def _tokens(file_name: str, text: str) -> Iterator[tuple[int, bool]]:
    from pygments.lexers import find_lexer_class_for_filename
    from pygments.token import Comment, Other, String, is_token_subtype

    lexer = find_lexer_class_for_filename(file_name)
    if lexer is not None:
        for start, kind, _ in lexer().get_tokens_unprocessed(text):
            yield start, any(is_token_subtype(kind, text_kind) for text_kind in (String, Comment, Other))
