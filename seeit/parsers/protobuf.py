"""Just enough of the protobuf wire format to follow references, in messages that have no public schema."""

from seeit.workspace.files import UnreadableError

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
