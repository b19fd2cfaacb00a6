"""Work done ahead in a second process. Python runs one thread at a time, so only a process can help."""

import marshal
import os
import sys
import threading
from collections.abc import Generator, Iterator
from contextlib import suppress
from itertools import islice
from typing import TypeVar

T = TypeVar("T")
_ITEMS_AT_ONCE = 200
_SIZE_BYTES = 8


def can_fork() -> bool:
    """Forking is sound only on Linux, and only while no other thread can hold a lock."""
    return sys.platform == "linux" and threading.active_count() == 1 and (os.cpu_count() or 1) > 1


def read_ahead(items: Iterator[T]) -> Generator[T, None, None]:
    """Some first `items`, made by a child process. They must be of types that `marshal` takes.

    It gives all of them if all goes well, and none where it cannot fork. The caller does the rest itself.
    """
    if not can_fork():
        return
    reading, writing = os.pipe()
    with open(reading, "rb") as source, open(writing, "wb") as sink:
        try:
            child = os.fork()
        except OSError:
            return
        if child == 0:
            try:
                source.close()
                while batch := list(islice(items, _ITEMS_AT_ONCE)):
                    data = marshal.dumps(batch)
                    sink.write(len(data).to_bytes(_SIZE_BYTES) + data)
                    sink.flush()
            finally:
                os._exit(0)
        sink.close()
        try:
            with suppress(EOFError):
                while size := int.from_bytes(source.read(_SIZE_BYTES)):
                    yield from marshal.loads(source.read(size))
        finally:
            source.close()
            os.waitpid(child, 0)
