"""One seeit at a time plans and makes edits. The system holds the lock, so a killed run leaves no file."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

_WAIT_TIMEOUT = 0x102


@contextmanager
def write_lock(before_waiting: Callable[[], None]) -> Iterator[None]:
    """It is one lock for each user, since runs with different roots can edit the same file."""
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
