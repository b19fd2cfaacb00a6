"""The entry point, and the one place where exceptions become exit codes."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import NoReturn

from seeit.cli import CANNOT_ANSWER, INTERRUPTED

_ASKING_FOR_HELP = {"-h", "--help", "--version"}
_WRITING = {"--write", "--fix"}


def main() -> NoReturn:
    # A run is short and makes few cycles, so collecting them only costs time.
    gc.disable()
    _use_utf_8_for_names()
    if sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ:
        # Into a pipe, Python would use a code page that few names fit.
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.reconfigure(encoding="utf-8")
    status = CANNOT_ANSWER
    # Tearing Python down takes a twentieth of a short run. All output is flushed, and this handler runs last.
    atexit.register(lambda: os._exit(status))
    sys.exit(status := run(sys.argv[1:]))


def _use_utf_8_for_names() -> None:
    """Makes Python read file names as UTF-8 in any locale, as editors do."""
    if sys.getfilesystemencoding() != "utf-8" and not sys.flags.utf8_mode and sys.executable:
        os.environ.setdefault("PYTHONIOENCODING", getattr(sys.stdout, "encoding", "ascii"))
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def run(arguments: Sequence[str]) -> int:
    try:
        return _run(arguments)
    except KeyboardInterrupt:
        return INTERRUPTED


def _alone_if_writing(arguments: Sequence[str]) -> AbstractContextManager[None]:
    """Takes the write lock for the whole run, so that two runs do not both add the same lines."""
    if _WRITING.isdisjoint(arguments) or "--dry-run" in arguments:
        return nullcontext()
    from seeit.cli.streams import notify
    from seeit.core.writing import write_lock

    return write_lock(lambda: notify(["another seeit is editing files, so this one waits for it to finish"]))


def _run(arguments: Sequence[str]) -> int:
    import click

    from seeit.cli.group import seeit
    from seeit.cli.streams import drop_stdout, is_reader_gone, notify
    from seeit.core.model import SeeitError

    try:
        with _alone_if_writing(arguments):
            status = seeit.main(list(arguments), "seeit", standalone_mode=False, windows_expand_args=False)
        return int(status or 0)
    except click.Abort:
        return INTERRUPTED
    except click.ClickException as error:
        message = " ".join(error.format_message().split())
    except SeeitError as error:
        message = str(error)
    except SystemExit as stop:
        # Click exits by itself after a completion, and with 1 if the pipe closes on its help.
        return 0 if stop.code in (None, 0, 1) else CANNOT_ANSWER
    except Exception as error:
        if isinstance(error, OSError) and is_reader_gone(error) and _ASKING_FOR_HELP.intersection(arguments):
            # Click writes the help itself, and does not know the error that Windows gives.
            drop_stdout()
            return 0
        if os.environ.get("SEEIT_DEBUG"):
            raise
        # An exception's own message could quote a chat or a file.
        message = (
            f"internal error ({type(error).__name__}); set SEEIT_DEBUG=1 for the traceback, and report it"
        )
    notify([message], "error")
    return CANNOT_ANSWER
