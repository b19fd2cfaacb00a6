"""Chats kept as one JSON record on each line."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import Any, BinaryIO

from seeit.chats.chat import Chat
from seeit.chats.events import UnreadableRecord
from seeit.parsers.records import parse_record
from seeit.workspace import limits
from seeit.workspace.files import READ_FLAGS, UnreadableError, cause_of, modified, names_in, regular_size

_RECORDS_TO_TELL_BY = 200
_EDGE_BYTES = 64 * 1024
_BUFFER_BYTES = 64 * 1024


class JsonLinesChat(Chat):
    def __init__(self, path: str, *, is_child: bool = False) -> None:
        name = os.path.basename(path).removesuffix(".jsonl")
        super().__init__(name, path, modified(path), is_child=is_child)


def records_in(path: str) -> Iterator[dict[str, Any] | UnreadableRecord]:
    with _opened(path) as file:
        lines = iter(partial(file.readline, limits.CHAT_RECORD_BYTES + 1), b"")
        for number, line in enumerate(lines, start=1):
            if len(line) > limits.CHAT_RECORD_BYTES:
                raise UnreadableError(f"a record is over the limit of {limits.CHAT_RECORD_BYTES >> 20} MB")
            record = parse_record(line)
            if isinstance(record, dict):
                yield record
            elif line.strip():
                yield UnreadableRecord(f"line {number} of the chat is not JSON")


def first_records(path: str) -> Iterator[dict[str, Any]]:
    return (record for record in islice(records_in(path), _RECORDS_TO_TELL_BY) if isinstance(record, dict))


def last_records_with(path: str, *keys: str) -> Iterator[dict[str, Any]]:
    """The records that hold one of some keys, last first. Of a long file, only its two ends are read."""
    with _opened(path) as file:
        head = file.read(_EDGE_BYTES)
        file.seek(max(file.seek(0, os.SEEK_END) - _EDGE_BYTES * 2, 0))
        edges = head + b"\n" + file.read(_EDGE_BYTES * 2)
    quoted = [f'"{key}"'.encode() for key in keys]
    for line in reversed(edges.split(b"\n")):
        if any(key in line for key in quoted) and isinstance(record := parse_record(line), dict):
            yield record


def starts_with_key(path: str, key: str) -> bool:
    """Whether one of a file's first records has a key, which tells the layouts apart."""
    return any(key in record for record in first_records(path))


@contextmanager
def _opened(path: str) -> Iterator[BinaryIO]:
    if regular_size(path) is None:
        raise UnreadableError("it is gone")
    try:
        with open(os.open(path, READ_FLAGS), "rb", _BUFFER_BYTES) as file:
            yield file
    except OSError as error:
        raise UnreadableError(cause_of(error)) from None


def json_lines_in(folder: str) -> list[str]:
    return [os.path.join(folder, name) for name in names_in(folder) if name.endswith(".jsonl")]
