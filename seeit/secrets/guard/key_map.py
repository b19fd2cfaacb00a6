"""Where the keys of a project and of the machine are. The cache has paths and positions, and no value."""

import json
import os
import time
import zlib
from collections.abc import Collection, Iterator
from copy import copy
from typing import TYPE_CHECKING, Any

from seeit.core import cache, limits
from seeit.core.environment import Environment
from seeit.core.files import modified, read_if_possible
from seeit.core.names import is_guide
from seeit.core.records import mapping, parse_record
from seeit.core.text import as_bytes, decode
from seeit.core.tree import is_outside, split
from seeit.core.workspace import Workspace
from seeit.secrets.guard.entries import Entry, Place
from seeit.secrets.guard.folders import Folders, Listings, is_own_file, settled_stamp_of, stamp_of
from seeit.secrets.guard.masks import Hidden
from seeit.secrets.machine import credential_files

if TYPE_CHECKING:
    from seeit.secrets.guard.searching import Searcher

# How long the files with ordinary names are searched: in a sweep, and in the other calls.
_SWEEP_SECONDS, _CALL_SECONDS = 8.0, 0.2
_LARGEST_MAP = 256 * 1024 * 1024
_CONFIGURATION_FILES = ("seeit.toml", "pyproject.toml")
# A disk's clock may lag this far behind the system's.
_LAG = 2 * 10**9
# Each installation of seeit starts afresh, since its detector may find other keys.
_VERSION = modified(__file__)


class KeyMap:
    """The files that hold keys. A file is searched again when its stamp changes, and not before."""

    def __init__(self, root: str, environment: Environment) -> None:
        self.workspace = Workspace(root, environment)
        self._file = cache.cache_path(environment, "projects", f"{zlib.crc32(as_bytes(root)):08x}")
        self._searcher_in_use: Searcher | None = None
        # Whether the cache took the last change.
        self.is_saved = True
        record, _, folders = read_if_possible(self._file, _LARGEST_MAP).partition(b"\n")
        try:
            self._load(mapping(parse_record(record)), folders)
        except (KeyError, TypeError, ValueError, AttributeError):
            self._forget()

    def _forget(self) -> None:
        self.files: dict[str, Entry] = {}
        # The instruction files, and other files with such a name.
        self.guides: set[str] = set()
        self._folders = Folders()
        self._configuration: list[list[str]] = [[], []]
        self._configuration_stamps: list[int] = []
        # Each file that is older than `_swept` was searched. `_checked` is the time of the last look.
        self._swept = self._checked = 0

    def _load(self, saved: dict[str, Any], folders: bytes) -> None:
        if saved["for"] != [_VERSION, self.workspace.root]:
            raise ValueError("it is the map of another version or project")
        entries = ((path, Entry(*fields)) for path, fields in saved["files"].items())
        self.files = {
            path: entry._replace(places=[Place(*place) for place in entry.places]) for path, entry in entries
        }
        self.guides = set(saved["guides"])
        self._folders = Folders.loaded(folders, saved["folders"])
        self._configuration, self._configuration_stamps = saved["configuration"]
        self._swept, self._checked = map(int, saved["times"])

    def _save(self) -> bool:
        record = {
            "for": [_VERSION, self.workspace.root],
            "files": self.files,
            "guides": sorted(self.guides),
            "folders": len(self._folders),
            "configuration": [self._configuration, self._configuration_stamps],
            "times": [self._swept, self._checked],
        }
        return cache.save(self._file, json.dumps(record).encode() + b"\n" + self._folders.as_bytes())

    @property
    def _searcher(self) -> "Searcher":
        """It is made only when something has changed. So if there is one, the map has to be saved."""
        from seeit.secrets.guard.searching import Searcher

        self._searcher_in_use = self._searcher_in_use or Searcher(self.workspace)
        return self._searcher_in_use

    def refresh(self, named: Collection[str] = (), *, sweeps: bool = False) -> None:
        """Finds what has changed, and searches the `named` paths too. A sweep looks at every file."""
        # A workspace remembers what it has listed and read.
        self.workspace = workspace = Workspace(self.workspace.root, self.workspace.environment)
        self._searcher_in_use = None
        self._follow_the_configuration()
        # The first call sweeps, unless nothing can be saved, in which case every call would.
        sweeps = sweeps or (not self._folders and self._save())
        paths = self._swept_files() if sweeps else self._new_files()
        paths.update(path for path in map(workspace.label, named) if not self._was_swept(path))
        self._update({*paths, *self.files}, set(credential_files(workspace)))
        if self._searcher_in_use:
            self.is_saved = self._save()

    def _follow_the_configuration(self) -> None:
        paths = list(map(self.workspace.absolute, _CONFIGURATION_FILES))
        if list(map(stamp_of, paths)) != self._configuration_stamps:
            stamps = list(map(settled_stamp_of, paths))
            if self._searcher.configuration != self._configuration:
                self._forget()
            self._configuration, self._configuration_stamps = self._searcher.configuration, stamps

    def _swept_files(self) -> set[str]:
        """The files of interest in the whole project. The oldest are first, so that sweeps add up."""
        now, old_folders = time.time_ns() - _LAG, set(self._folders.labels())
        self._folders, self.guides = Folders(), set()
        self.files = {path: entry for path, entry in self.files.items() if entry.is_of_interest}
        listings = self._folders.changed(self.workspace)
        stamps = self._changed_in(listings, self._swept, old_folders)
        self._swept = self._checked = now
        return self._named_in(listings) | self._searched(
            sorted(stamps, key=stamps.__getitem__), stamps, _SWEEP_SECONDS
        )

    def _new_files(self) -> set[str]:
        """The files of interest in the folders that have changed. The newest are first."""
        now, before = time.time_ns() - _LAG, copy(self._folders)
        if not (listings := self._folders.changed(self.workspace)):
            return set()
        # Without an earlier look, all files are new, and a call has time only for their names.
        stamps = self._changed_in(listings, self._checked, set(before.labels())) if before else {}
        self._checked = now
        newest_first = sorted(stamps, key=stamps.__getitem__, reverse=True)
        return self._named_in(listings) | self._searched(newest_first, stamps, _CALL_SECONDS)

    def _changed_in(self, listings: Listings, since: int, old_folders: set[str]) -> dict[str, int]:
        """The stamps of the files to search. A file keeps its stamp if its folder is moved."""
        return {
            folder + name: stamp
            for folder, names in listings
            for name in names
            if (stamp := stamp_of(self.workspace.disk.absolute(folder + name))) >= since
            or folder not in old_folders
        }

    def _named_in(self, listings: Listings) -> set[str]:
        self.guides.update(folder + name for folder, names in listings for name in filter(is_guide, names))
        return self._searcher.named_among(listings)

    def _searched(self, paths: list[str], stamps: dict[str, int], seconds: float) -> set[str]:
        """The files with keys. Those for which there is no time are left to the next sweep."""
        with_keys, number = self._searcher.with_keys_among(paths, seconds)
        self._swept = min([self._swept, *(stamps[path] for path in paths[number:])])
        return with_keys

    def _was_swept(self, path: str) -> bool:
        is_covered = not is_outside(path) and is_own_file(path) and split(path)[0] in self._folders
        return is_covered and stamp_of(self.workspace.absolute(path)) < self._swept

    def _update(self, paths: set[str], credentials: set[str]) -> None:
        if repository := self.workspace.repository:
            paths.add(self.workspace.label(os.path.join(repository.common_dir, "config")))
        for path in paths | credentials:
            absolute = self.workspace.absolute(path)
            if path in self.files and self.files[path].stamp == stamp_of(absolute):
                continue
            if os.path.exists(absolute) and not os.path.isdir(absolute):
                self.files[path] = self._searcher.entry_for(path, is_a_credential_file=path in credentials)
            else:
                self.files.pop(path, None)

    def keys(self) -> Iterator[Hidden]:
        """The values, which are read from their files each time."""
        for path, entry in self.files.items():
            if entry.places:
                text, file = self.text_of(path), self.workspace.for_people(path)
                # A sandbox may let a file be listed and not be read.
                yield from (place.key_in(text, file) for place in entry.places if place.last <= len(text))

    def samples(self) -> str:
        """The text of the files with made-up keys."""
        return "\n".join(self.text_of(path) for path, entry in self.files.items() if entry.has_samples)

    def text_of(self, path: str) -> str:
        return decode(read_if_possible(self.workspace.absolute(path)))

    @property
    def has_every_folder(self) -> bool:
        return len(self._folders) < limits.GUARDED_FOLDERS
