"""Protobuf, read without a schema."""

from seeit.core.files import UnreadableError

_VARINT, _LENGTH_PREFIXED = 0, 2
_FIXED_SIZES = {1: 8, 5: 4}
_MALFORMED = "a blob is malformed"


class Message:
    """One message's fields, by number. Malformed data raises `UnreadableError`."""

    def __init__(self, data: bytes) -> None:
        self._fields: dict[int, list[int | bytes]] = {}
        position = 0
        while position < len(data):
            tag, position = _varint(data, position)
            value, position = _value(data, position, wire_type=tag & 7)
            if tag >> 3 == 0:
                raise UnreadableError(_MALFORMED)
            self._fields.setdefault(tag >> 3, []).append(value)

    def blobs(self, field: int) -> list[bytes]:
        return [value for value in self._fields.get(field, ()) if isinstance(value, bytes)]

    def blob(self, field: int) -> bytes:
        return (self.blobs(field) or [b""])[-1]

    def messages(self, *path: int) -> list["Message"]:
        """Every message at the end of a path of field numbers."""
        messages = [self]
        for field in path:
            messages = [Message(blob) for message in messages for blob in message.blobs(field)]
        return messages

    def text(self, field: int) -> str:
        return self.blob(field).decode("utf-8", "replace")

    def number(self, field: int) -> int | None:
        numbers = [value for value in self._fields.get(field, ()) if isinstance(value, int)]
        return numbers[-1] if numbers else None


def _value(data: bytes, position: int, wire_type: int) -> tuple[int | bytes, int]:
    if wire_type == _VARINT:
        return _varint(data, position)
    size = _FIXED_SIZES.get(wire_type)
    if wire_type == _LENGTH_PREFIXED:
        size, position = _varint(data, position)
    if size is None or position + size > len(data):
        raise UnreadableError(_MALFORMED)
    body = data[position : position + size]
    value = body if wire_type == _LENGTH_PREFIXED else int.from_bytes(body, "little")
    return value, position + size


def _varint(data: bytes, position: int) -> tuple[int, int]:
    value = 0
    for index, byte in enumerate(data[position : position + 10]):
        value |= (byte & 0x7F) << (7 * index)
        if byte < 0x80:
            return value, position + index + 1
    raise UnreadableError(_MALFORMED)
