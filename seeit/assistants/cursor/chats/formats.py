"""The formats of Cursor's stores: SQLite, opened read-only, and protobuf without a schema."""

import os
import sqlite3
from collections.abc import Sequence
from typing import Any

from seeit.core import limits
from seeit.core.files import UnreadableError, read_file
from seeit.core.records import parse_record
from seeit.core.text import as_text

_MAGIC = b"SQLite format 3\0"
_LOCK_WAIT_SECONDS = 0.5
_WAL_VERSION = slice(18, 19)
# SQLite's own messages can quote what it stores.
_CAUSES = {
    "SQLITE_BUSY": "it is locked by another program",
    "SQLITE_LOCKED": "it is locked by another program",
    "SQLITE_CORRUPT": "it is truncated or corrupt",
    "SQLITE_NOTADB": "it is not an SQLite database",
    "SQLITE_CANTOPEN": "it cannot be opened",
    "SQLITE_TOOBIG": f"a record is over the limit of {limits.CHAT_RECORD_BYTES // 2**20} MB",
    "SQLITE_ERROR": "its tables have an unknown layout",
}


def is_database(path: str) -> bool:
    return read_file(path, first=len(_MAGIC)) == _MAGIC


class Database:
    """An open store. It may hold sign-in tokens, so rows are only selected by key or by a range of keys."""

    def __init__(self, path: str) -> None:
        self.path = path
        header = read_file(path, first=32) or b""
        if not header.startswith(_MAGIC):
            raise UnreadableError(_CAUSES["SQLITE_NOTADB"] if header else "it is empty")
        # Opening an idle WAL database read-only would leave -wal and -shm files beside it.
        idle = header[_WAL_VERSION] == b"\2" and not os.path.exists(f"{os.path.realpath(path)}-wal")
        escaped = os.path.abspath(path).replace("%", "%25").replace("?", "%3f").replace("#", "%23")
        # A share keeps both of its slashes, after an empty host.
        uri = f"file:///{escaped.replace(os.sep, '/').removeprefix('/')}?mode=ro"
        uri += "&immutable=1" if idle else ""
        try:
            self._connection = sqlite3.connect(uri, uri=True, timeout=_LOCK_WAIT_SECONDS)
        except sqlite3.Error as error:
            raise _unreadable(error) from None
        self._connection.text_factory = bytes
        self._connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, limits.CHAT_RECORD_BYTES)
        self.tables = {
            name.decode(errors="replace") for (name,) in self.rows("SELECT name FROM sqlite_master")
        }

    def __enter__(self) -> "Database":
        return self

    def __exit__(self, *exception: object) -> None:
        self._connection.close()

    def __del__(self) -> None:
        if hasattr(self, "_connection"):
            self._connection.close()

    def rows(self, query: str, parameters: Sequence[object] = ()) -> list[tuple[Any, ...]]:
        try:
            return self._connection.execute(query, parameters).fetchall()
        except (sqlite3.Error, UnicodeError) as error:
            raise _unreadable(error) from None

    def value(self, table: str, key: str) -> bytes | None:
        if table not in self.tables:
            return None
        found = self.rows(f"SELECT value FROM {table} WHERE key = ?", [key])
        return found[0][0] if found and isinstance(found[0][0], bytes) else None

    def keys_after(self, table: str, prefix: str) -> list[str]:
        """The rest of each key that starts with a prefix. Only the index is read."""
        end = prefix[:-1] + chr(ord(prefix[-1]) + 1)
        rows = self.rows(f"SELECT key FROM {table} WHERE key >= ? AND key < ?", [prefix, end])
        return [as_text(key).removeprefix(prefix) for (key,) in rows]

    def json(self, table: str, key: str) -> Any:
        return parse_record(self.value(table, key))


def _unreadable(error: Exception) -> UnreadableError:
    name = "_".join(getattr(error, "sqlite_errorname", "SQLITE_CORRUPT").split("_")[:2])
    return UnreadableError(_CAUSES.get(name, f"SQLite answers {name}"))


_VARINT, _LENGTH_PREFIXED = 0, 2
_FIXED_SIZES = {1: 8, 5: 4}


class Message:
    """One message's fields, by number. Malformed data raises `UnreadableError`."""

    def __init__(self, data: bytes) -> None:
        self._fields: dict[int, list[int | bytes]] = {}
        position = 0
        while position < len(data):
            tag, position = _varint(data, position)
            value, position = _value(data, position, wire_type=tag & 7)
            if tag >> 3 == 0:
                raise _malformed()
            self._fields.setdefault(tag >> 3, []).append(value)

    def blobs(self, field: int) -> list[bytes]:
        return [value for value in self._fields.get(field, ()) if isinstance(value, bytes)]

    def blob(self, field: int) -> bytes:
        return (self.blobs(field) or [b""])[-1]

    def messages(self, *path: int) -> list["Message"]:
        """Every message at the end of a path of field numbers."""
        found = [self]
        for field in path:
            found = [Message(blob) for message in found for blob in message.blobs(field)]
        return found

    def text(self, field: int) -> str:
        return self.blob(field).decode("utf-8", "replace")

    def number(self, field: int) -> int | None:
        return next(
            (value for value in reversed(self._fields.get(field, [])) if isinstance(value, int)), None
        )


def _value(data: bytes, position: int, wire_type: int) -> tuple[int | bytes, int]:
    if wire_type == _VARINT:
        return _varint(data, position)
    if wire_type == _LENGTH_PREFIXED:
        size, position = _varint(data, position)
    elif wire_type in _FIXED_SIZES:
        size = _FIXED_SIZES[wire_type]
    else:
        raise _malformed()
    if position + size > len(data):
        raise _malformed()
    body = data[position : position + size]
    return body if wire_type == _LENGTH_PREFIXED else int.from_bytes(body, "little"), position + size


def _varint(data: bytes, position: int) -> tuple[int, int]:
    value = 0
    for index, byte in enumerate(data[position : position + 10]):
        value |= (byte & 0x7F) << (7 * index)
        if byte < 0x80:
            return value, position + index + 1
    raise _malformed()


def _malformed() -> UnreadableError:
    return UnreadableError("a blob is malformed")
