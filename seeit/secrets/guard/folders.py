"""Which of a project's folders have changed. A new file changes its folder, so no walk is needed."""

import os
import time
from collections import deque
from collections.abc import Iterator

from seeit.core import limits
from seeit.core.files import UnreadableError
from seeit.core.names import SKIPPED_FOLDERS
from seeit.core.workspace import Workspace

_SECOND = 10**9
_GONE = -1
# What is remembered with this stamp is looked at again.
UNSETTLED = 0


def stamp_of(path: str) -> int:
    """A number that changes whenever a file or a folder does. No program can set it back."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return _GONE
    # On Windows, the first is the time of its creation.
    return max(status.st_ctime_ns, status.st_mtime_ns) if os.name == "nt" else status.st_ctime_ns


def settled_stamp_of(path: str) -> int:
    """The stamp to remember. A second change within one tick of the disk's clock would get the same one."""
    stamp = stamp_of(path)
    tick = _SECOND // 50 if stamp % _SECOND else 2 * _SECOND
    return stamp if abs(time.time_ns() - stamp) > tick else UNSETTLED


def changed_folders(workspace: Workspace, stamps: dict[str, int]) -> Iterator[tuple[str, list[str]]]:
    """The folders that are new or have changed, each with its files. It brings the `stamps` up to date."""
    top = workspace.disk.absolute("")
    pending = deque(folder for folder, stamp in stamps.items() if stamp_of(top + folder) != stamp)
    if not stamps:
        pending.append("")
    while pending:
        folder = pending.popleft()
        stamps[folder] = settled_stamp_of(top + folder)
        if stamps[folder] == _GONE:
            del stamps[folder]
            continue
        try:
            listing = workspace.disk.listing(folder)
        except UnreadableError:
            # It may be closed only inside a sandbox.
            stamps[folder] = UNSETTLED
            continue
        # Below the home folder lies every project that the user has.
        for name in () if workspace.is_home else sorted(set(listing.folders) - SKIPPED_FOLDERS):
            below = f"{folder}{name}/"
            if below not in stamps and len(stamps) < limits.GUARDED_FOLDERS:
                stamps[below] = UNSETTLED
                pending.append(below)
        yield folder, listing.files
