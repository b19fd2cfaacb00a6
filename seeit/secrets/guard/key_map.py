"""Where the keys of a project and of the machine are. The cache has paths and positions, and no value."""

import json
import os
import time
import zlib
from collections.abc import Collection, Iterator
from functools import cached_property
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
from seeit.secrets.guard.folders import Folders, settled_stamp_of, stamp_of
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

    @cached_property
    def _searcher(self) -> "Searcher":
        from seeit.secrets.guard.searching import Searcher

        return Searcher(self.workspace)

    def refresh(self, named: Collection[str] = (), *, sweeps: bool = False) -> None:
        """Finds what has changed, and searches the `named` paths too. A sweep looks at every file."""
        # A workspace remembers what it has listed and read.
        self.workspace = workspace = Workspace(self.workspace.root, self.workspace.environment)
        vars(self).pop("_searcher", None)
        self._follow_the_configuration()
        if not self._folders:
            # Where nothing can be saved, each call would have to sweep.
            sweeps = sweeps or self._save()
        if sweeps:
            self._folders, self.guides = Folders(), set()
            self.files = {path: entry for path, entry in self.files.items() if entry.is_of_interest}
        paths = self._in_changed_folders(sweeps=sweeps)
        paths.update(path for path in map(workspace.label, named) if not self._was_swept(path))
        self._update({*paths, *self.files}, set(credential_files(workspace)))
        if "_searcher" in vars(self):
            self._save()

    def _follow_the_configuration(self) -> None:
        paths = list(map(self.workspace.absolute, _CONFIGURATION_FILES))
        if list(map(stamp_of, paths)) != self._configuration_stamps:
            stamps = list(map(settled_stamp_of, paths))
            if self._searcher.configuration != self._configuration:
                self._forget()
            self._configuration, self._configuration_stamps = self._searcher.configuration, stamps

    def _in_changed_folders(self, *, sweeps: bool) -> set[str]:
        """The files in those folders that are named like a secret, or turn out to hold keys."""
        now, is_first = time.time_ns() - _LAG, not self._folders
        listings = self._folders.changed(self.workspace)
        if not listings:
            return set()
        paths = [folder + name for folder, names in listings for name in names]
        self.guides.update(filter(is_guide, paths))
        found = self._searcher.named_among(listings)
        if sweeps or not is_first:
            stamps = {path: stamp_of(self.workspace.disk.absolute(path)) for path in paths}
            since = self._swept if sweeps else self._checked
            # A sweep takes the oldest first, so that the next one can go on where this one stops.
            new = sorted((path for path in paths if stamps[path] >= since), key=stamps.__getitem__)
            seconds = _SWEEP_SECONDS if sweeps else _CALL_SECONDS
            with_keys, searched = self._searcher.with_keys_among(new if sweeps else new[::-1], seconds)
            found |= with_keys
            if sweeps:
                self._swept = min(now, stamps[new[searched]]) if searched < len(new) else now
        self._checked = now
        return found

    def _was_swept(self, path: str) -> bool:
        is_covered = not is_outside(path) and split(path)[0] in self._folders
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
