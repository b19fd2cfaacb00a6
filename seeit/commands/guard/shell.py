"""Running an assistant's command with its output masked. It ends when, and as, the command does."""

import os
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import BinaryIO

from seeit.commands.guard.answering import key_map_around
from seeit.core.environment import Environment
from seeit.core.pipes import Batch, batches
from seeit.secrets.guard.masks import NOTE
from seeit.secrets.guard.stream import MaskingStream

_STDOUT, _STDERR = 1, 2
_WITHHELD = "\nseeit's guard withheld the rest of this output, after an error of its own ({}).\n"


def run_masked(folder: str, command: Sequence[str]) -> int:
    """Runs a command, and gives its exit code."""
    if sys.platform == "win32":
        raise OSError("commands are not filtered on Windows")
    output = _Output(folder)
    reading, sink = _new_terminal() if os.isatty(_STDOUT) else os.pipe()
    child = _Child(command, sink)
    os.close(sink)
    with open(reading, "rb", buffering=0) as source:
        # What the command has left running still writes to the pipe, and a copy of this process stays for it.
        if not output.pass_on(source, child.has_ended) and os.fork() == 0:
            output.pass_on(source, is_over=lambda: False)
            os._exit(0)
    code = child.exit_code()
    if code < 0:
        with suppress(OSError):
            signal.signal(-code, signal.SIG_DFL)
        os.kill(os.getpid(), -code)
    return code


class _Child:
    """The command. It gets the variables and the signals that it would have got without seeit."""

    def __init__(self, command: Sequence[str], sink: int) -> None:
        variables = dict(os.environ)
        # Python sets LC_CTYPE if the locale is plain C.
        if variables.pop("SEEIT_LC_CTYPE", None) == "":
            variables.pop("LC_CTYPE", None)
        self._status: int | None = None
        self._id = os.posix_spawn(
            command[0],
            list(command),
            variables,
            file_actions=[(os.POSIX_SPAWN_DUP2, sink, _STDOUT), (os.POSIX_SPAWN_DUP2, sink, _STDERR)],
            # Python ignores these, and the command would inherit that.
            setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),
        )
        # A terminal sends Ctrl-C to the command as well, which decides what it means.
        for number in (signal.SIGINT, signal.SIGQUIT):
            signal.signal(number, signal.SIG_IGN)
        for number in (signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda received, _: self._hand_on(received))

    def _hand_on(self, number: int) -> None:
        if self._status is None:
            os.kill(self._id, number)
        else:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)

    def has_ended(self) -> bool:
        if self._status is None and (waited := os.waitpid(self._id, os.WNOHANG))[0]:
            self._status = waited[1]
        return self._status is not None

    def exit_code(self) -> int:
        """Waits for it. The code is negative if a signal has ended it."""
        if self._status is None:
            self._status = os.waitpid(self._id, 0)[1]
        return os.waitstatus_to_exitcode(self._status)


def _new_terminal() -> tuple[int, int]:
    """A terminal of the same size, so that the command behaves as it would in the real one."""
    import termios
    import tty

    source, sink = os.openpty()
    tty.setraw(sink)
    termios.tcsetwinsize(sink, termios.tcgetwinsize(_STDOUT))
    return source, sink


class _Output:
    """The command's output. After an error, the rest of it is withheld, and the command goes on."""

    def __init__(self, folder: str) -> None:
        self._stream: MaskingStream | None = None
        try:
            self._stream = MaskingStream(key_map_around(folder, Environment.current(folder)))
        except Exception as error:
            _write(self._withheld(error))

    def pass_on(self, source: BinaryIO, is_over: Callable[[], bool]) -> bool:
        """Copies a pipe until `is_over`. Says whether its writers or its reader have gone."""
        for batch in batches(source, lambda: self._stream.patience() if self._stream else 0, is_over):
            if not _write(self._masked(batch)) or batch.has_ended:
                return True
        return False

    def _masked(self, batch: Batch) -> bytes:
        if self._stream is None:
            return b""
        try:
            data = self._stream.masked(batch.data, is_last=batch.is_last)
        except Exception as error:
            return self._withheld(error)
        return data + f"\n{NOTE}\n".encode() if batch.is_last and self._stream.has_masked else data

    def _withheld(self, error: Exception) -> bytes:
        self._stream = None
        # An exception's own message could quote the output.
        return _WITHHELD.format(type(error).__name__).encode()


def _write(data: bytes) -> bool:
    with suppress(OSError):
        while data:
            data = data[os.write(_STDOUT, data) :]
    return not data
