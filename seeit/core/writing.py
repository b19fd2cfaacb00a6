"""The one place where seeit writes: whole files, all or none, and never through a link of the project."""

import os
import signal
import stat
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple

from seeit.core.errors import SeeitError
from seeit.core.files import UnreadableError, cause_of, read_file
from seeit.core.tree import is_outside
from seeit.core.words import listed
from seeit.core.workspace import Workspace

_STOPPING_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")
_STOPPING_SIGNALS = [getattr(signal, name) for name in _STOPPING_NAMES if hasattr(signal, name)]
_WAIT_TIMEOUT = 0x102


class Proposal(NamedTuple):
    """An edit that has not been made. `before` is None for a new file, and `after` for one that goes."""

    file: str
    before: bytes | None
    after: bytes | None


def merge_into(proposals: dict[str, Proposal], later: Proposal) -> None:
    """Two edits of one file become one, from the first old text to the last new one."""
    proposals[later.file] = proposals.get(later.file, later)._replace(after=later.after)


def is_writable_place(workspace: Workspace, file: str) -> bool:
    path = workspace.absolute(file)
    return not is_outside(workspace.label(path)) and os.path.realpath(path) == path


class NotWrittenError(SeeitError):
    """A failed write. `cause` is true whatever else the command wrote; the message is about this write."""

    def __init__(self, cause: str, changed: Sequence[str] = ()) -> None:
        self.cause = f"{cause}, and {listed(changed)} could not be put back" if changed else cause
        super().__init__(self.cause if changed else f"{cause}, so nothing was changed")


def write_files(
    workspace: Workspace,
    proposals: Sequence[Proposal],
    models: Mapping[str, str] = {},
    *,
    may_leave_the_root: bool = False,
) -> None:
    """Nothing is replaced until all the new text is on the disk, and each file is seen to be as it was.

    A file keeps its mode and owner. A new one takes those of the file that `models` names.
    """
    paths = {file: _path_to_write(workspace, file, may_leave_the_root) for file, _, _ in proposals}
    changed: list[str] = []
    # Each loop below leaves the file that it is working on here, for the error to name.
    file = ""

    def put_back(file: str, before: bytes | None) -> None:
        with suppress(OSError), ExitStack() as cleanup:
            if before is None:
                os.remove(paths[file])
            else:
                os.replace(_stage(paths[file], before, paths[file], cleanup), paths[file])
            changed.remove(file)

    try:
        with _signals_put_off(), ExitStack() as cleanup, ExitStack() as undo:
            staged = {}
            for file, _, after in proposals:
                if after is not None:
                    path = paths[file]
                    _make_folder(os.path.dirname(path), cleanup)
                    model = path if os.path.exists(path) else workspace.absolute(models.get(file, file))
                    staged[file] = _stage(path, after, model, cleanup)
            for file, before, _ in proposals:
                if read_file(paths[file]) != before:
                    raise NotWrittenError(f"{file} was changed while seeit ran (run it again)")
            for file, before, after in sorted(proposals, key=lambda proposal: proposal.after is None):
                if after is None:
                    os.remove(paths[file])
                else:
                    os.replace(staged[file], paths[file])
                changed.append(file)
                undo.callback(put_back, file, before)
            undo.pop_all()
    except (OSError, UnreadableError) as error:
        cause = cause_of(error) if isinstance(error, OSError) else error
        raise NotWrittenError(f"{file} cannot be written ({cause})", changed) from None


def _path_to_write(workspace: Workspace, file: str, may_leave_the_root: bool) -> str:
    if may_leave_the_root and is_outside(file):
        # People keep their own settings in a repository of dotfiles, and link to them.
        return os.path.realpath(workspace.absolute(file))
    if not is_writable_place(workspace, file):
        raise NotWrittenError(f"{file} is a symlink, or outside the root")
    return workspace.absolute(file)


@contextmanager
def _signals_put_off() -> Iterator[None]:
    """Delays Ctrl-C and SIGTERM until the block ends. It uses handlers, as Windows cannot mask signals."""
    received: list[int] = []
    try:
        with ExitStack() as handlers:
            # Only the main thread may set a handler.
            with suppress(ValueError):
                for stopping in _STOPPING_SIGNALS:
                    old = signal.signal(stopping, lambda number, _: received.append(number))
                    handlers.callback(signal.signal, stopping, signal.SIG_DFL if old is None else old)
            yield
    finally:
        for number in received:
            signal.raise_signal(number)


def _make_folder(folder: str, cleanup: ExitStack) -> None:
    if not os.path.isdir(folder):
        _make_folder(os.path.dirname(folder), cleanup)
        os.mkdir(folder)
        cleanup.callback(_discard, os.rmdir, folder, harmless=OSError)
        with suppress(PermissionError):
            _give_owner(folder, os.path.dirname(folder))


def _stage(path: str, data: bytes, model: str, cleanup: ExitStack) -> str:
    """Writes a temporary file beside `path`, with the mode and the owner of `model` if that exists."""
    folder = os.path.dirname(path)
    has_model = os.path.exists(model)
    temporary = os.path.join(folder, f".seeit-{os.urandom(8).hex()}")
    mode = stat.S_IMODE(os.stat(model).st_mode) if has_model else 0o666
    with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        cleanup.callback(_discard, os.remove, temporary, harmless=FileNotFoundError)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    if has_model:
        _give_owner(temporary, model)
        os.chmod(temporary, mode)
    else:
        # Under sudo, a new file is still the project owner's.
        with suppress(PermissionError):
            _give_owner(temporary, folder)
    return temporary


def _give_owner(path: str, model: str) -> None:
    actual, wanted = os.stat(path), os.stat(model)
    if (actual.st_uid, actual.st_gid) != (wanted.st_uid, wanted.st_gid):
        try:
            os.chown(path, wanted.st_uid, wanted.st_gid)
        except PermissionError as error:
            raise PermissionError(error.errno, "its owner cannot be kept") from None


def _discard(remove: Callable[[str], None], path: str, harmless: type[OSError]) -> None:
    with suppress(harmless):
        remove(path)


@contextmanager
def write_lock(before_waiting: Callable[[], None]) -> Iterator[None]:
    """The lock for writing. Each user has one, since runs with different roots can edit the same file."""
    with ExitStack() as cleanup:
        is_taken = _lock(cleanup)
        if is_taken():
            before_waiting()
            while is_taken():
                time.sleep(0.05)
        yield


def _lock(cleanup: ExitStack) -> Callable[[], bool]:
    """A function that tries to take the lock, and says whether another run has it."""
    if sys.platform == "win32":
        import ctypes

        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateMutexW.restype = ctypes.c_void_p
        mutex = ctypes.c_void_p(kernel.CreateMutexW(None, False, "seeit-write-lock"))
        cleanup.callback(kernel.CloseHandle, mutex)
        cleanup.callback(kernel.ReleaseMutex, mutex)
        return lambda: kernel.WaitForSingleObject(mutex, 0) == _WAIT_TIMEOUT

    import fcntl

    def is_taken() -> bool:
        # A home folder may be missing, or on a network disk that cannot lock a folder.
        for folder in (os.path.expanduser("~"), os.path.dirname(__file__)):
            with ExitStack() as attempt:
                try:
                    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
                    attempt.callback(os.close, descriptor)
                    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    return True
                except OSError:
                    continue
                cleanup.push(attempt.pop_all())
                break
        return False

    return is_taken
