"""Reading one file, and searching it for keys."""

from itertools import chain
from typing import NamedTuple

from seeit.core import limits
from seeit.core.files import UnreadableError
from seeit.core.text import BINARY_PROBE_BYTES, PIECE_BYTES, decode_in_pieces
from seeit.core.tree import Tree
from seeit.secrets.key import Key
from seeit.secrets.keys import keys_in_pieces
from seeit.secrets.origins import origin_of

_UNREAD = "these files cannot be read, so they were not searched for keys"
_CUT = f"only the first {limits.SEARCHED_FOR_KEYS_BYTES >> 20} MB of these files were searched for keys"
_TOO_MANY = f"only the first {limits.KEYS_IN_A_FILE:,} keys of each of these files were taken"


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


def search(path: str, contents: Contents, *, is_secret_file: bool) -> tuple[list[Key], str]:
    """A file's keys and samples; and why there may be more, if there may."""
    if not contents.data:
        return [], contents.gap
    pieces = decode_in_pieces(contents.data)
    first = next(pieces)
    origin = origin_of(path, first, is_secret_file=is_secret_file)
    keys, is_whole = keys_in_pieces(chain([first], pieces), origin)
    return keys, contents.gap or ("" if is_whole else _TOO_MANY)
