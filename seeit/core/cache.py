"""The user's cache folder. Nothing in it holds a key or a file's text, and all of it may be deleted."""

import os
import time
from contextlib import suppress

from seeit.core.environment import Environment
from seeit.core.files import modified, names_if_possible

_KEPT_SECONDS = 60 * 24 * 3600


def cache_path(environment: Environment, *names: str) -> str:
    return os.path.join(environment.folder("XDG_CACHE_HOME", ".cache"), "seeit", *names)


def append_to(path: str, data: bytes) -> None:
    """Adds to a file that only the user can read. Several processes may do so at once."""
    os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
    with open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(data)


def save(path: str, data: bytes) -> bool:
    """Replaces a file in one step, and says whether that worked. In a sandbox, it does not."""
    temporary = f"{path}.{os.urandom(8).hex()}"
    try:
        append_to(temporary, data)
        os.replace(temporary, path)
    except OSError:
        return False
    return True


def remove_old_files(folder: str) -> None:
    for name in names_if_possible(folder):
        path = os.path.join(folder, name)
        if (modified(path) or 0) < time.time() - _KEPT_SECONDS:
            with suppress(OSError):
                os.remove(path)
