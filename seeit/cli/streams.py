"""Results go to stdout and notices to stderr, even if those streams are closed or redirected."""

import errno
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, TextIO

from seeit.cli import CANNOT_ANSWER
from seeit.cli.output.json_records import Record, document
from seeit.cli.output.terminal import Row, Terminal, row
from seeit.cli.progress import erase_progress, progress_shown
from seeit.core.errors import SeeitError
from seeit.core.files import cause_of

_VIRTUAL_TERMINAL = 4


def _terminal_for(stream: TextIO | None, colour: str) -> Terminal:
    is_terminal = stream is not None and stream.isatty()
    if colour != "auto":
        coloured = colour == "always"
    elif os.environ.get("FORCE_COLOR"):
        coloured = True
    else:
        coloured = is_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    if coloured and stream and is_terminal and not _switch_colour_on(stream):
        coloured = colour == "always"
    width = int(os.environ["COLUMNS"]) if os.environ.get("COLUMNS", "").isdecimal() else None
    if not width and stream and is_terminal:
        with suppress(OSError):
            width = os.get_terminal_size(stream.fileno()).columns
    return Terminal(coloured, width or None, ascii_only=not _encoding_of(stream).lower().startswith("utf"))


def _switch_colour_on(terminal: TextIO) -> bool:
    """Enables colour codes, which the old Windows console otherwise prints as text."""
    if sys.platform != "win32":
        return True
    import ctypes
    import msvcrt

    kernel = ctypes.windll.kernel32
    mode = ctypes.c_ulong()
    handle = ctypes.c_void_p(msvcrt.get_osfhandle(terminal.fileno()))
    if not kernel.GetConsoleMode(handle, ctypes.byref(mode)):
        return False
    return bool(kernel.SetConsoleMode(handle, mode.value | _VIRTUAL_TERMINAL))


class Response(NamedTuple):
    """A command's output in each format. Only the format that was asked for is computed."""

    root: str
    notices: Sequence[str]
    # For a terminal and for Markdown. With None there is no result to print, in any format.
    rows: Iterable[Row] | None = None
    # For any other format: the fields of a JSON document, or else the finished text.
    data: Callable[[], Record | Iterable[str]] = dict
    # Why the answer is missing or incomplete. The exit code is then 2, unless the response `fails`.
    failures: Sequence[str] = ()
    # The command found what it is a gate against, so the exit code is 1.
    fails: bool = False


def respond(
    command: Callable[[], Response],
    output_format: str = "text",
    colour: str = "auto",
    *,
    verbose: bool = False,
) -> int:
    """Runs a command, prints its response, and gives the exit code."""
    with progress_shown():
        response = command()
    notify(response.notices)
    if response.rows is not None:
        # Programs get UTF-8, whatever the terminal takes.
        encoding = _encoding_of(sys.stdout) if output_format == "text" else "utf-8"
        terminal = _terminal_for(sys.stdout, colour)._replace(verbose=verbose)
        write(_encoded(_rendered(response, response.rows, output_format, terminal), encoding))
    notify(response.failures, "error")
    if response.fails:
        return 1
    return CANNOT_ANSWER if response.failures else 0


def _rendered(
    response: Response, rows: Iterable[Row], output_format: str, terminal: Terminal
) -> Iterable[str]:
    if output_format == "text":
        return terminal.render(rows)
    if output_format == "markdown":
        from seeit.cli.output.markdown import as_markdown

        return as_markdown(rows)
    data = response.data()
    return document(response.root, response.notices, data) if isinstance(data, dict) else data


def write(chunks: Iterable[bytes]) -> bool:
    """Writes to stdout, and says whether it is still read. A reader that goes away early is no error."""
    try:
        _write(sys.stdout, chunks)
    except OSError as error:
        drop_stdout()
        if not is_reader_gone(error):
            raise SeeitError(f"cannot write the output: {cause_of(error)}") from None
        return False
    return True


def _encoding_of(stream: TextIO | None) -> str:
    return getattr(stream, "encoding", None) or "utf-8"


def _encoded(chunks: Iterable[str], encoding: str) -> Iterator[bytes]:
    return (chunk.encode(encoding, "backslashreplace") for chunk in chunks)


def is_reader_gone(error: OSError) -> bool:
    # Windows gives EINVAL for a pipe that has closed.
    return error.errno in (errno.EPIPE, errno.EINVAL)


def drop_stdout() -> None:
    """Discards further output. Python flushes again at exit, and would complain of a closed pipe."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _write(stream: TextIO | None, chunks: Iterable[bytes]) -> None:
    erase_progress()
    if stream is not None:
        stream.buffer.writelines(chunks)
        stream.buffer.flush()


def notify(messages: Sequence[str], kind: str = "note") -> None:
    lines = (row(f"seeit: {kind}: ", prose=message) for message in messages)
    # In a log, a notice stays one line.
    width = _terminal_for(sys.stderr, "never").width if sys.stderr and sys.stderr.isatty() else None
    with suppress(OSError):
        _write(sys.stderr, _encoded(Terminal(width=width).render(lines), _encoding_of(sys.stderr)))
