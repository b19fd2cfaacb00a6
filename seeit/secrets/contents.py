"""Reading as much of one file as may be searched for keys."""

from typing import NamedTuple

from seeit.core import limits
from seeit.core.files import UnreadableError
from seeit.core.text import BINARY_PROBE_BYTES, PIECE_BYTES, decode_in_pieces
from seeit.core.tree import Tree

_UNREAD = "these files cannot be read, so they were not searched for keys"
_CUT = f"only the first {limits.SEARCHED_FOR_KEYS_BYTES >> 20} MB of these files were searched for keys"


class Contents(NamedTuple):
    """The bytes of a text file. `gap` says why they are not all of it, if they are not."""

    data: bytes = b""
    gap: str = ""
    is_binary: bool = False


def contents_of(tree: Tree, path: str) -> Contents:
    try:
        # Most large files are binary, which their start shows.
        data = tree.read(path, PIECE_BYTES) or b""
        start = data[: 4 * BINARY_PROBE_BYTES]
        # UTF-16 and UTF-32 have NUL bytes too.
        if 0 in start and "\0" in next(decode_in_pieces(start, len(start)))[:BINARY_PROBE_BYTES]:
            return Contents(is_binary=True)
        if len(data) == PIECE_BYTES:
            data = tree.read(path, limits.SEARCHED_FOR_KEYS_BYTES + 1) or b""
    except UnreadableError:
        return Contents(gap=_UNREAD if tree.kind(path) == "file" else "")
    return Contents(data, _CUT if len(data) > limits.SEARCHED_FOR_KEYS_BYTES else "")
