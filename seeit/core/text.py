"""Bytes as text, and back. A byte that is not UTF-8 survives both ways."""

import codecs
import io
import json
from collections.abc import Iterator

# A NUL among this many first bytes makes a file binary.
BINARY_PROBE_BYTES = 8192
# Enough for a byte order mark, or for the first NUL of UTF-16.
FIRST_BYTES = 4
# A huge text takes up to four times its bytes in memory, so it is decoded in pieces.
PIECE_BYTES = 1 << 20


def decode(data: bytes) -> str:
    """Text as editors and shells save it: UTF-8, UTF-16 or UTF-32, with or without a byte order mark."""
    return data.decode(*_codec_of(data))


def decode_in_pieces(data: bytes, size: int = PIECE_BYTES) -> Iterator[str]:
    """The same text as `decode` gives, made of `size` bytes at a time. There is at least one piece."""
    encoding, errors = _codec_of(data)
    decoder = codecs.getincrementaldecoder(encoding)(errors)
    for start in range(0, len(data) + 1, size):
        yield decoder.decode(data[start : start + size], final=start + size > len(data))


def _codec_of(data: bytes) -> tuple[str, str]:
    encoding = json.detect_encoding(data)
    return encoding, "surrogateescape" if encoding.startswith("utf-8") else "replace"


def decode_utf8(data: bytes) -> str:
    """Text as git and the assistants read it: UTF-8 alone, with or without a byte order mark."""
    return as_text(data.removeprefix(codecs.BOM_UTF8))


def encode_like(original: bytes | None, text: str) -> bytes:
    """The edited text of a file, with the byte order mark that the file had."""
    has_mark = original is not None and original.startswith(codecs.BOM_UTF8)
    return text.encode("utf-8-sig" if has_mark else "utf-8", "surrogateescape")


def as_text(data: bytes) -> str:
    """Bytes as a string that `as_bytes` turns back exactly. It is for names, keys and diffs."""
    return data.decode("utf-8", "surrogateescape")


def as_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def is_binary(data: bytes) -> bool:
    return data.find(0, 0, BINARY_PROBE_BYTES) >= 0


def line_at(text: str, position: int) -> int:
    """The number of the line that holds a position. It is 1 for the -1 of a failed `find`."""
    return text.count("\n", 0, max(position, 0)) + 1


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Unlike `str.splitlines`, only a line feed ends one."""
    return io.StringIO(text, newline="\n").readlines()


def newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def append_line(text: str, line: str) -> str:
    """Add a line, with the line ends that the text already has."""
    newline = newline_of(text)
    if text and not text.endswith("\n"):
        text += newline
    return text + line + newline
