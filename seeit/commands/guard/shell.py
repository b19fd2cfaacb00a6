"""Running an assistant's command with its output masked. It ends when, and as, the command does."""

import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import BinaryIO

from seeit.core.environment import Environment
from seeit.core.pipes import batches

_STDOUT, _STDERR = 1, 2
_WITHHELD = "\nseeit's guard withheld the rest of this output, after an error of its own ({}).\n"


def run_masked(folder: str, command: Sequence[str]) -> int:
    """Runs a command, and gives its exit code. The command starts first, so that it waits for no import."""
    if sys.platform == "win32":
        raise OSError("commands are not filtered on Windows")
    reading, sink = _new_terminal() if os.isatty(_STDOUT) else os.pipe()
    child = os.posix_spawn(
        command[0],
        list(command),
        os.environ,
        file_actions=[(os.POSIX_SPAWN_DUP2, sink, _STDOUT), (os.POSIX_SPAWN_DUP2, sink, _STDERR)],
        # Python ignores these, and the command would inherit that.
        setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),
    )
    os.close(sink)
    # A terminal sends Ctrl-C to the command as well, which decides what it means.
    for number in (signal.SIGINT, signal.SIGQUIT):
        signal.signal(number, signal.SIG_IGN)
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: os.kill(child, received))
    statuses: list[int] = []

    def has_ended(options: int = os.WNOHANG) -> bool:
        if not statuses and (waited := os.waitpid(child, options))[0]:
            statuses.append(waited[1])
            for number in (signal.SIGTERM, signal.SIGHUP):
                signal.signal(number, signal.SIG_DFL)
        return bool(statuses)

    # What the command has left running still writes to the pipe, and a copy of this process stays for it.
    with open(reading, "rb", buffering=0) as source:
        if not _pass_on(source, folder, has_ended) and os.fork() == 0:
            _pass_on(source, folder, is_over=bool)
            os._exit(0)
    has_ended(0)
    code = os.waitstatus_to_exitcode(statuses[0])
    if code < 0:
        with suppress(OSError):
            signal.signal(-code, signal.SIG_DFL)
        os.kill(os.getpid(), -code)
    return code


def _new_terminal() -> tuple[int, int]:
    """A terminal of the same size, so that the command behaves as it would in the real one."""
    import termios
    import tty

    source, sink = os.openpty()
    tty.setraw(sink)
    termios.tcsetwinsize(sink, termios.tcgetwinsize(_STDOUT))
    return source, sink


def _pass_on(source: BinaryIO, folder: str, is_over: Callable[[], bool]) -> bool:
    """Copies the output, and says whether it has ended. After an error, the rest of it is withheld."""
    try:
        from seeit.commands.guard.answering import key_map_around
        from seeit.secrets.guard.masks import NOTE
        from seeit.secrets.guard.stream import MaskingStream

        stream = MaskingStream(key_map_around(folder, Environment.current(folder)))
        for batch in batches(source, is_over, stream.patience):
            _write(stream.masked(batch.data, is_last=batch.is_last))
        if stream.has_masked:
            _write(f"\n{NOTE}\n".encode())
    except Exception as error:
        # An exception's own message could quote the output.
        _write(_WITHHELD.format(type(error).__name__).encode())
        batch = deque(batches(source, is_over), maxlen=1).pop()
    return batch.has_ended


def _write(data: bytes) -> None:
    # The assistant may have stopped reading, which is no reason to stop the command.
    with suppress(OSError):
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
