"""A count on stderr, if it is a terminal and the work runs long."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_QUIET_SECONDS = 0.5
_SECONDS_BETWEEN_UPDATES = 0.1


@contextmanager
def progress() -> Iterator[Callable[[int], None] | None]:
    if sys.stderr is None or not sys.stderr.isatty():
        yield None
        return
    due = time.monotonic() + _QUIET_SECONDS
    shown, parent = "", os.getpid()

    def update(files: int) -> None:
        nonlocal due, shown
        # Other processes take a share of the files, and stay quiet.
        if time.monotonic() >= due and os.getpid() == parent:
            due, shown = time.monotonic() + _SECONDS_BETWEEN_UPDATES, f"Scanning: over {files:,} files"
            print(f"\r{shown}", end="", file=sys.stderr, flush=True)

    try:
        yield update
    finally:
        if shown:
            print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)
