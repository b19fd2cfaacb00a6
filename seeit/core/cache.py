"""The user's cache folder. Nothing in it holds a key or a file's text, and all of it may be deleted."""

import os
import time
from contextlib import suppress

from seeit.core.environment import Environment
from seeit.core.files import modified, names_if_possible

_KEPT_SECONDS = 60 * 24 * 3600


def cache_path(environment: Environment, *names: str) -> str:
    return os.path.join(environment.folder("XDG_CACHE_HOME", ".cache"), "seeit", *names)


def append_to(path: str, data: bytes) -> bool:
    """Adds to a file that only the user can read, and says whether that worked. In a sandbox, it does not."""
    try:
        os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
        with open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(data)
    except OSError:
        return False
    return True


def save(path: str, data: bytes) -> bool:
    """Replaces a file in one step, and says whether that worked."""
    temporary = f"{path}.{os.urandom(8).hex()}"
    with suppress(OSError):
        if append_to(temporary, data):
            os.replace(temporary, path)
            return True
        os.remove(temporary)
    return False


def remove_old_files(folder: str) -> None:
    for name in names_if_possible(folder):
        path = os.path.join(folder, name)
        if (modified(path) or 0) < time.time() - _KEPT_SECONDS:
            with suppress(OSError):
                os.remove(path)
