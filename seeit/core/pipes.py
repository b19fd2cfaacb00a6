"""Reading a pipe in batches that are large when there is much to read, and prompt when there is little."""

import errno
import os
import select
import sys
import time
from collections.abc import Callable, Iterator
from typing import BinaryIO, NamedTuple

_BATCH_BYTES = 8 * 1024 * 1024
_READ_BYTES = 1024 * 1024
_POLL_SECONDS = 0.05


class Batch(NamedTuple):
    data: bytes
    is_last: bool
    # Nothing can write to the pipe any more.
    has_ended: bool


def batches(
    source: BinaryIO, patience: Callable[[], float], is_over: Callable[[], bool] = lambda: False
) -> Iterator[Batch]:
    """A pipe's data until it ends, or until all has come that was written before `is_over`.

    After the first byte of a batch, it waits for more as long as `patience` says.
    """
    while True:
        was_over = is_over()
        data, has_ended = _batch(source, 0 if was_over else patience())
        if data or has_ended or was_over:
            yield Batch(data, is_last=has_ended or was_over, has_ended=has_ended)
        if has_ended or was_over:
            return


def _batch(source: BinaryIO, seconds: float) -> tuple[bytes, bool]:
    """What comes within some seconds of the first byte, and whether the source has ended."""
    if source.seekable():
        data = source.read(_BATCH_BYTES)
        return data, not data
    if sys.platform == "win32":
        data = _read(source)
        return data, not data
    batch, deadline = bytearray(), 0.0
    while len(batch) < _BATCH_BYTES:
        timeout = max(deadline - time.monotonic(), 0) if batch else _POLL_SECONDS
        if not select.select([source], [], [], timeout)[0]:
            break
        if not (data := _read(source)):
            return bytes(batch), True
        deadline = deadline or time.monotonic() + seconds
        batch += data
    return bytes(batch), False


def _read(source: BinaryIO) -> bytes:
    try:
        return os.read(source.fileno(), _READ_BYTES)
    except OSError as error:
        # On Linux, this is how a terminal ends.
        if error.errno == errno.EIO:
            return b""
        raise
