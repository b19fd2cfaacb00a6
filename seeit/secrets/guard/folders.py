"""Which of a project's folders have changed. A new file changes its folder, so no walk is needed."""

import os
import time
from array import array
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import partial

from seeit.core import limits
from seeit.core.files import UnreadableError
from seeit.core.names import BUILD_FOLDERS, SKIPPED_FOLDERS, VENDORED_FOLDERS
from seeit.core.processes import map_on_all_cores
from seeit.core.workspace import Workspace

# Some folders, each with the names of its files.
Listings = list[tuple[str, list[str]]]
_SECOND = 10**9
_NOT_OWN = BUILD_FOLDERS | VENDORED_FOLDERS
_SHARE_BYTES = 32_000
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


def is_own_file(path: str) -> bool:
    """Whether a file is the project's own, and neither built nor another project's."""
    return _NOT_OWN.isdisjoint(path.split("/")[:-1])


class Folders:
    """The label and the stamp of each folder. A hook loads them all, so they are kept as plain bytes."""

    def __init__(self, labels: bytes = b"", stamps: bytes = b"") -> None:
        # Each label ends with a NUL.
        self._labels, self._stamps = labels, array("q", stamps)

    @classmethod
    def loaded(cls, data: bytes, number: int) -> "Folders":
        """Undoes `as_bytes`. Raises `ValueError` if the data is not that of `number` folders."""
        size = number * array("q").itemsize
        folders = cls(data[size:], data[:size])
        if not number == len(folders) == folders._labels.count(0):
            raise ValueError("the list of folders is damaged")
        return folders

    def as_bytes(self) -> bytes:
        return self._stamps.tobytes() + self._labels

    def __len__(self) -> int:
        return len(self._stamps)

    def __contains__(self, label: str) -> bool:
        wanted = os.fsencode(label) + b"\0"
        return self._labels.startswith(wanted) or b"\0" + wanted in self._labels

    def labels(self) -> list[str]:
        return os.fsdecode(self._labels).split("\0")[:-1]

    def changed(self, workspace: Workspace) -> Listings:
        """The folders that are new or have changed, each with its files. It takes their new stamps."""
        # In a large project, this is most of the time that a hook takes.
        current, shares = array("q"), list(self._shares())
        for share in map_on_all_cores(partial(_stamps_of, workspace.root), shares, least_for_a_core=5):
            current += share
        if self._labels and current == self._stamps:
            return []
        stamps = dict(zip(self.labels(), self._stamps, strict=True))
        stale = [label for label, stamp in zip(stamps, current, strict=True) if stamp != stamps[label]]
        listings = list(_listed(stale or [""], workspace, stamps))
        self._labels = os.fsencode("\0".join([*stamps, ""]))
        self._stamps = array("q", stamps.values())
        return listings

    def _shares(self) -> Iterator[memoryview]:
        start = 0
        while start < len(self._labels):
            end = self._labels.find(0, start + _SHARE_BYTES) + 1 or len(self._labels)
            yield memoryview(self._labels)[start:end]
            start = end


def _stamps_of(root: str, share: memoryview) -> "array[int]":
    labels = bytes(share).split(b"\0")[:-1]
    if os.stat in os.supports_dir_fd:
        # This is quicker than `stamp_of`. It fails if a folder has gone.
        with suppress(OSError), ExitStack() as cleanup:
            top = os.open(root, os.O_RDONLY)
            cleanup.callback(os.close, top)
            return array("q", [os.stat(label or b".", dir_fd=top).st_ctime_ns for label in labels])
    return array("q", [stamp_of(os.path.join(root, os.fsdecode(label))) for label in labels])


def _listed(
    stale: Sequence[str], workspace: Workspace, stamps: dict[str, int]
) -> Iterator[tuple[str, list[str]]]:
    """Lists some folders and the new ones below them, the shallowest first, and updates their `stamps`."""
    pending = deque(stale)
    while pending:
        folder = pending.popleft()
        stamps[folder] = settled_stamp_of(workspace.disk.absolute(folder))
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
