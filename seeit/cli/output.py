"""Results go to stdout and notices to stderr, whatever state those are in."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import TextIO

from seeit.model import SeeitError
from seeit.report.terminal import Row, Terminal, row
from seeit.workspace.files import cause_of


def terminal_for(stream: TextIO | None, colour: str = "auto") -> Terminal:
    is_terminal = stream is not None and stream.isatty()
    variables = os.environ
    if colour != "auto":
        coloured = colour == "always"
    elif variables.get("FORCE_COLOR"):
        coloured = True
    else:
        coloured = is_terminal and not variables.get("NO_COLOR") and variables.get("TERM") != "dumb"
    width = int(variables["COLUMNS"]) if variables.get("COLUMNS", "").isdecimal() else None
    if not width and stream and is_terminal:
        with suppress(OSError):
            width = os.get_terminal_size(stream.fileno()).columns
    encoding = getattr(stream, "encoding", None) or "utf-8"
    return Terminal(coloured, width or None, ascii_only=not encoding.lower().startswith("utf"))


def show(lines: Iterable[Row], colour: str) -> None:
    write(terminal_for(sys.stdout, colour).render(lines))


def write(chunks: Iterable[str], *, raw: bool = False) -> None:
    """`raw` keeps a name's own bytes. A reader that goes away early is no error, and changes no exit code."""
    try:
        _write(sys.stdout, chunks, raw)
    except OSError as error:
        # Python flushes once more at exit, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise SeeitError(f"cannot write the output: {cause_of(error)}") from None


def _write(stream: TextIO | None, chunks: Iterable[str], raw: bool = False) -> None:
    if stream is None:
        return
    for chunk in chunks:
        stream.buffer.write(os.fsencode(chunk) if raw else chunk.encode(stream.encoding, "backslashreplace"))
    stream.buffer.flush()


def notify(messages: Iterable[str], kind: str = "note") -> None:
    lines = (row(f"seeit: {kind}: {message}") for message in messages)
    with suppress(OSError):
        _write(sys.stderr, Terminal().render(lines))
