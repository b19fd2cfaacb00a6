"""Chats kept as one JSON record on each line."""

import json
import os
from collections.abc import Iterator
from itertools import islice
from typing import Any

from seeit.chats.chat import Chat
from seeit.workspace import limits
from seeit.workspace.files import READ_FLAGS, UnreadableError, cause_of, modified, names_in, regular_size
from seeit.workspace.text import decode_utf8

_RECORDS_TO_TELL_BY = 200


class JsonLinesChat(Chat):
    def __init__(self, path: str, *, is_child: bool = False) -> None:
        name = os.path.basename(path).removesuffix(".jsonl")
        super().__init__(name, path, modified(path), is_child=is_child)


def records_in(path: str) -> Iterator[tuple[int, dict[str, Any] | None]]:
    """Each line's number and its record, or None for a line that holds none."""
    for number, line in enumerate(_lines(path), start=1):
        if line.strip():
            try:
                record = json.loads(decode_utf8(line))
            except (ValueError, RecursionError):
                record = None
            yield number, record if isinstance(record, dict) else None


def _lines(path: str) -> Iterator[bytes]:
    if regular_size(path) is None:
        raise UnreadableError("it is gone")
    try:
        with open(os.open(path, READ_FLAGS), "rb") as file:
            while line := file.readline(limits.CHAT_RECORD_BYTES + 1):
                if len(line) > limits.CHAT_RECORD_BYTES:
                    raise UnreadableError(
                        f"a record is over the limit of {limits.CHAT_RECORD_BYTES >> 20} MB"
                    )
                yield line
    except OSError as error:
        raise UnreadableError(cause_of(error)) from None


def json_lines_in(folder: str) -> list[str]:
    return [os.path.join(folder, name) for name in names_in(folder) if name.endswith(".jsonl")]


def starts_with_key(path: str, key: str) -> bool:
    """Whether one of a file's first records has a key, which tells the layouts apart."""
    return any(record and key in record for _, record in islice(records_in(path), _RECORDS_TO_TELL_BY))
