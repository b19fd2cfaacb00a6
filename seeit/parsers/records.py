"""Reading undocumented records, in which any field may be missing or of another type."""

import json
from collections.abc import Iterator
from typing import Any

from seeit.workspace.text import decode_utf8


def field(record: Any, *keys: str) -> Any:
    for key in keys:
        if not isinstance(record, dict):
            return None
        record = record.get(key)
    return record


def text(record: Any, *keys: str) -> str:
    value = field(record, *keys)
    return value if isinstance(value, str) else ""


def first_text(record: Any, *alternatives: str) -> str:
    if not isinstance(record, dict):
        return ""
    for key in alternatives:
        if (value := record.get(key)) and isinstance(value, str):
            return value
    return ""


def number(record: Any, *keys: str) -> int | None:
    value = field(record, *keys)
    return int(value) if type(value) in (int, float) and abs(value) < 2**63 else None


def items(record: Any, *keys: str) -> list[Any]:
    value = field(record, *keys)
    return value if isinstance(value, list) else []


def texts(record: Any, *keys: str) -> list[str]:
    return [item for item in items(record, *keys) if isinstance(item, str)]


def mapping(record: Any, *keys: str) -> dict[str, Any]:
    value = field(record, *keys)
    return value if isinstance(value, dict) else {}


def parse_record(data: object) -> Any:
    """A JSON record, or None if it is missing or is not JSON."""
    if not isinstance(data, bytes | str) or not data:
        return None
    try:
        return json.loads(decode_utf8(data) if isinstance(data, bytes) else data)
    except (ValueError, RecursionError):
        return None


def strings_in(value: Any) -> Iterator[tuple[str, str]]:
    """Every string in a value, with its key. A string that holds JSON is looked into."""
    pending = [("", value)]
    while pending:
        key, value = pending.pop()
        if isinstance(value, str) and value.startswith(("{", "[")):
            value = parse_record(value) or value
        if isinstance(value, dict):
            pending += reversed(value.items())
        elif isinstance(value, list):
            pending += ((key, item) for item in reversed(value))
        elif isinstance(value, str):
            yield key, value
