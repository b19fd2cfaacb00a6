"""A whole-word search, as `git grep -I -w -F` does it."""

import os
from collections.abc import Sequence

from seeit.questions.content import BINARY_PROBE_BYTES
from seeit.workspace.files import READ_FLAGS

_WORD_BYTES = frozenset(b"0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
_BLOCK_BYTES = 1 << 20


def words_in(file: str, words: Sequence[bytes], *, any_case: bool = False) -> set[bytes]:
    """Those of `words` that a text file holds. It is read in blocks, so its size does not matter."""
    found: set[bytes] = set()
    try:
        descriptor = os.open(file, READ_FLAGS)
    except (OSError, ValueError):
        return found
    try:
        block, start = os.read(descriptor, _BLOCK_BYTES), 0
        if block.find(0, 0, BINARY_PROBE_BYTES) >= 0:
            return found
        while True:
            more = os.read(descriptor, _BLOCK_BYTES) if len(block) >= _BLOCK_BYTES else b""
            text = (block.lower() if any_case else block) + more[:1]
            found.update(word for word in words if _holds(text, word, start, len(block)))
            if not more:
                return found
            # Carry over enough for a word that straddles the edge, and the byte before it.
            block, start = block[-max(map(len, words)) - 1 :] + more, 1
    except OSError:
        return found
    finally:
        os.close(descriptor)


def _holds(text: bytes, word: bytes, start: int, end: int) -> bool:
    while (at := text.find(word, start, end)) >= 0:
        after = at + len(word)
        if (at == 0 or text[at - 1] not in _WORD_BYTES) and (
            after == len(text) or text[after] not in _WORD_BYTES
        ):
            return True
        start = at + 1
    return False


def search_files(root: str, paths: Sequence[str], words: Sequence[bytes]) -> dict[str, set[bytes]]:
    """The files that hold any of the words, with those that each holds."""
    prefix = os.path.join(root, "")
    return {path: found for path in paths if (found := words_in(prefix + path, words))}
