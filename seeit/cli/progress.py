"""One line on a terminal that says what a slow command is doing. It is erased before anything is printed."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import monotonic

from seeit.cli.output.terminal import printable
from seeit.core.progress import listening

_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN_UPDATES = 0.25
_BAR_CELLS = 20
_USUAL_COLUMNS = 80


class _Line:
    def __init__(self) -> None:
        self.process = os.getpid()
        self.due = monotonic() + _QUIET_SECONDS
        self.is_drawn = False

    def update(self, activity: str, done: int, total: int) -> None:
        # A forked child inherits this listener, and has to stay silent.
        if monotonic() < self.due or os.getpid() != self.process:
            return
        self.due = monotonic() + _SECONDS_BETWEEN_UPDATES
        self.is_drawn = True
        said = f": {done:,}" if done else "..."
        if total:
            bar = "#" * (_BAR_CELLS * min(done, total) // total)
            said = f": [{bar:-<{_BAR_CELLS}}] {done:,} of {total:,}"
        _draw(printable(activity) + said)


_line = _Line()


@contextmanager
def progress_shown() -> Iterator[None]:
    """Shows what the work inside reports, if stderr is a terminal that can redraw a line."""
    global _line
    if sys.stderr is None or not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield
        return
    _line = _Line()
    try:
        with listening(_line.update):
            yield
    finally:
        erase_progress()


def erase_progress() -> None:
    if _line.is_drawn:
        _line.is_drawn = False
        _draw("")


def _draw(text: str) -> None:
    """Overwrites the whole line with plain characters, as the old Windows console knows no escape codes."""
    with suppress(OSError):
        # Writing in the last column would start a new line on some terminals.
        width = (os.get_terminal_size(sys.stderr.fileno()).columns or _USUAL_COLUMNS) - 1
        print(f"\r{text[:width]:<{width}}\r", end="", file=sys.stderr, flush=True)
