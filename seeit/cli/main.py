"""The entry point, and the one place where exceptions become exit codes."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from seeit.cli import CANNOT_ANSWER, COMMANDS, INTERRUPTED

_WRITING = {"--write", "--fix", "--remove"}
# An assistant runs these for each call of a tool. They load little, and handle their own errors.
_FOR_ASSISTANTS = (["guard", "--hook"], ["guard", "--run"])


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
    status = run(sys.argv[1:])
    sys.exit(status)


def _use_utf_8_for_names() -> None:
    """Makes Python read file names as UTF-8 in any locale, as editors do."""
    if sys.getfilesystemencoding() != "utf-8" and not sys.flags.utf8_mode and sys.executable:
        os.environ.setdefault("PYTHONIOENCODING", getattr(sys.stdout, "encoding", "ascii"))
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def run(arguments: Sequence[str]) -> int:
    try:
        return _run(arguments)
    except KeyboardInterrupt:
        if sys.stderr:
            # This ends the line on which the terminal has shown ^C.
            print(file=sys.stderr)
        return INTERRUPTED


def _run(arguments: Sequence[str]) -> int:
    if list(arguments[:2]) in _FOR_ASSISTANTS:
        from seeit.cli.guard_calls import run_for_an_assistant

        return run_for_an_assistant(*arguments[1:])
    # The imports are inside `run`, so that Ctrl-C during them gives no traceback.
    from seeit.cli.streams import notify
    from seeit.core.errors import SeeitError

    try:
        if _WRITING.isdisjoint(arguments) or "--dry-run" in arguments:
            return _dispatch(arguments)
        from seeit.core.writing import write_lock

        waiting = "another seeit is editing files, so this one waits for it to finish"
        # The lock is held for the whole run, so that two runs do not both add the same lines.
        with write_lock(lambda: notify([waiting])):
            return _dispatch(arguments)
    except SeeitError as error:
        message = str(error)
    except Exception as error:
        if os.environ.get("SEEIT_DEBUG"):
            raise
        # An exception's own message could quote a chat or a file.
        kind = type(error).__name__
        message = f"internal error ({kind}); set SEEIT_DEBUG=1 for the traceback, and report it"
    notify([message], "error")
    return CANNOT_ANSWER


def _dispatch(arguments: Sequence[str]) -> int:
    """Runs the command. Plain paths need no parsing, and importing click would take a quarter of the run."""
    # A name that exists is neither a mistyped command nor a wildcard to expand.
    are_paths = all(not word.startswith("-") and os.path.lexists(word) for word in arguments)
    if arguments and arguments[0] not in COMMANDS and are_paths:
        from seeit.cli.answering import answer_paths
        from seeit.cli.streams import respond

        return respond(lambda: answer_paths(arguments))
    from seeit.cli.group import run_command

    return run_command(arguments)
