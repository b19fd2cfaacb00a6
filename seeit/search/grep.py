"""A whole-word search, as `git grep -I -w -F` does it."""

import os
from collections.abc import Sequence

from seeit.workspace.files import BINARY_PROBE_BYTES, READ_FLAGS
from seeit.workspace.processes import map_on_all_cores

_WORD_BYTES = frozenset(b"0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
# Small enough for the allocator to reuse its memory.
_BLOCK_BYTES = 120 * 1024
_FILES_FOR_A_WORKER = 4000


def words_in(file: str, words: Sequence[bytes], *, any_case: bool = False) -> set[bytes]:
    """Those of `words` that a text file holds. It is read in blocks, so its size does not matter."""
    found: set[bytes] = set()
    if not words:
        return found
    try:
        descriptor = os.open(file, READ_FLAGS)
    except (OSError, ValueError):
        return found
    try:
        overlap = max(map(len, words)) + 1
        size, start = _BLOCK_BYTES + overlap, 0
        while True:
            block = os.read(descriptor, size)
            if not start and block.find(0, 0, BINARY_PROBE_BYTES) >= 0:
                return found
            text, is_last = block.lower() if any_case else block, len(block) < size
            for word in words:
                if _holds(text, word, start, len(text) - (not is_last)):
                    found.add(word)
            if is_last:
                return found
            # Read the end again, for a word that straddles the edge and the byte before it.
            os.lseek(descriptor, -overlap, os.SEEK_CUR)
            start = 1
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
    held = map_on_all_cores(
        lambda path: words_in(prefix + path, words) or None, paths, least_for_a_core=_FILES_FOR_A_WORKER
    )
    return {path: found for path, found in zip(paths, held, strict=True) if found}
