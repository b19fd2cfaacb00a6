"""Masking a stream. Text is held back only while it may be the start of a key."""

import re
import string
import time

from seeit.secrets.guard.key_map import KeyMap
from seeit.secrets.guard.masker import Masker
from seeit.secrets.guard.masks import spans_in, with_masks

# No key is longer, so no more is held back.
_LONGEST_KEY = 16 * 1024
# This much of what has been passed on is searched again, since it may name the key that follows.
_CONTEXT = 500
_LONGEST_WAIT = 0.2
_IN_A_TOKEN = string.ascii_letters + string.digits + "_+/=.~%-\\&"


class MaskingStream:
    def __init__(self, key_map: KeyMap) -> None:
        self._masker = Masker(key_map)
        # The command may print a secret file, and delete it before its output is looked at.
        self._masker.refresh()
        self._passed = self._held = ""
        self.has_masked = False
        self._seconds_to_refresh = 0.0

    def patience(self) -> float:
        """How long to wait for more data, so that the looks for new secret files stay a small share."""
        return min(3 * self._seconds_to_refresh, _LONGEST_WAIT)

    def masked(self, data: bytes, *, is_last: bool = False) -> bytes:
        """What can be passed on, now that some more data has come."""
        # With one character for each byte, any data comes out as it went in, and the search is quickest.
        text = self._passed + self._held + data.decode("latin-1")
        start = len(self._passed)
        if len(text) == start:
            return b""
        # The command that prints a key may have made its file a moment before.
        began = time.monotonic()
        masker = self._masker
        masker.refresh()
        self._seconds_to_refresh = time.monotonic() - began
        end = len(text) if is_last else max(start, _start_of_the_unfinished(text, masker))
        spans = spans_in(text, masker.keys_in(text))
        if crossing := next((span for span in spans if span.start < end < span.end), None):
            is_endless = len(text) - crossing.start > 2 * _LONGEST_KEY
            end = crossing.end if is_endless else max(start, crossing.start)
        spans = [span for span in spans if start < span.end <= end]
        self.has_masked = self.has_masked or bool(spans)
        self._passed, self._held = text[max(end - _CONTEXT, 0) : end], text[end:]
        return with_masks(text[:end], spans, start).encode("latin-1")


def _start_of_the_unfinished(text: str, masker: Masker) -> int:
    """Where the part of a text starts that more text could turn into a key."""
    tail = text[-_LONGEST_KEY:]
    lengths = [_unfinished_word(tail), _unfinished_private_key(tail)]
    # A known key may have any character in it, and even a line break.
    lengths += (_overlap(tail, sign) for sign in masker.every_sign())
    return len(text) - max(lengths)


def _unfinished_word(tail: str) -> int:
    """The length of the last word, if it may be a key. A question such as `Go on?` has to get through."""
    word = tail.rsplit(None, 1)[-1] if tail and not tail[-1].isspace() else ""
    if "=" in word or "://" in word:
        return len(word)
    run = word[len(word.rstrip(_IN_A_TOKEN)) :]
    # Dots show a test's progress.
    return len(run.lstrip("."))


def _unfinished_private_key(tail: str) -> int:
    begin = tail.rfind("-----BEGIN")
    is_private = begin >= 0 and re.match(r"-----BEGIN[A-Z ]*(?:\Z|PRIVATE KEY)", tail[begin:])
    return len(tail) - begin if is_private and not re.search(r"-----END[A-Z ]*-----", tail[begin:]) else 0


def _overlap(tail: str, sign: str) -> int:
    """The length of the longest start of a sign with which a text ends."""
    position = tail.find(sign[0], max(len(tail) - len(sign) + 1, 0))
    while position >= 0 and not sign.startswith(tail[position:]):
        position = tail.find(sign[0], position + 1)
    return len(tail) - position if position >= 0 else 0
