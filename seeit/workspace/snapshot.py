"""A commit as a tree, read without checking it out."""

import os
import posixpath
from collections.abc import Collection, Iterable, Set

from seeit.workspace.files import UnreadableError
from seeit.workspace.git import Git
from seeit.workspace.tree import Kind, Listing, is_outside, label_of, split
from seeit.workspace.workspace import Workspace

# Plain files have lower modes, and submodules a higher one.
_LINK_MODE = "120000"
_MOST_LINKS = 40


class RevisionTree:
    """A `commit` of None is the empty tree. A submodule's files are its own, and are left out."""

    def __init__(self, workspace: Workspace, git: Git, commit: str | None) -> None:
        assert workspace.repository
        self._workspace = workspace
        self._git = git
        self._top = workspace.repository.top
        self._prefix = workspace.prefix
        # By folder from the repository's top, and then by name: `mode type id`.
        self._files: dict[str, dict[str, str]] = {"": {}}
        self._subfolders: dict[str, list[str]] = {}
        self._links: dict[str, list[str]] = {}
        current, files = "", self._files[""]
        records = git.tree(commit) if commit else []
        for record in records:
            details, _, path = record.partition("\t")
            folder, _, name = path.rpartition("/")
            if folder != current:
                current, files = folder, self._add_folder(folder and f"{folder}/")
            if details < _LINK_MODE:
                files[name] = details
            elif details.startswith(_LINK_MODE):
                files[name] = details
                self._links.setdefault(folder and f"{folder}/", []).append(name)

    def _add_folder(self, label: str) -> dict[str, str]:
        folder = label
        while folder not in self._files:
            self._files[folder] = {}
            folder, name = split(folder[:-1])
            self._subfolders.setdefault(folder, []).append(name)
        return self._files[label]

    def files(self) -> dict[str, Set[str]]:
        """The names in each folder of the root."""
        start = len(self._prefix)
        return {
            folder[start:]: names.keys()
            for folder, names in self._files.items()
            if folder.startswith(self._prefix)
        }

    def _from_top(self, label: str) -> str:
        return (
            label_of(self._top, self._workspace.absolute(label))
            if is_outside(label)
            else self._prefix + label
        )

    def _details(self, path: str) -> str:
        folder, name = split(path)
        return self._files.get(folder, {}).get(name, "")

    def read(self, path: str) -> bytes | None:
        if self.kind(path) is None:
            return None
        target = self._follow(self._from_top(path))
        if not (details := self._details(target or "")):
            raise UnreadableError("it is a folder, not a file" if target else "it is a symlink to nothing")
        return self._blob(details, path)

    def _blob(self, details: str, path: str) -> bytes:
        return self._git.blob(details.rpartition(" ")[2], path)

    def kind(self, path: str) -> Kind | None:
        path = self._from_top(path).rstrip("/")
        if details := self._details(path):
            return "link" if details.startswith(_LINK_MODE) else "file"
        return "folder" if not path or f"{path}/" in self._files else None

    def among(self, folder: str, names: frozenset[str]) -> Collection[str]:
        return names.intersection(self._files.get(self._prefix + folder, ()))

    def links(self, folder: str, names: Collection[str]) -> Iterable[str]:
        return [name for name in self._links.get(self._prefix + folder, ()) if name in names]

    def listing(self, folder: str) -> Listing:
        folder = self._prefix + folder
        return Listing(
            list(self._files.get(folder, ())), self._subfolders.get(folder, []), self._links.get(folder, [])
        )

    def resolve(self, path: str) -> str | None:
        target = self._follow(self._from_top(path))
        if target is None:
            return None
        absolute = os.path.normpath(os.path.join(self._top, target))
        # A target that the commit does not hold may be untracked, so it is taken as it is written.
        return self._workspace.label(absolute)

    def _follow(self, path: str) -> str | None:
        """A path from the top with its symlinks followed, or None for a loop."""
        resolved, pending = "", path.split("/")[::-1]
        hops = 0
        while pending:
            step = posixpath.normpath(posixpath.join(resolved, pending.pop()))
            if not (details := self._details(step)).startswith(_LINK_MODE):
                resolved = step
            elif (hops := hops + 1) > _MOST_LINKS:
                return None
            else:
                target = os.fsdecode(self._blob(details, step))
                resolved = "/" if target.startswith("/") else resolved
                pending += target.split("/")[::-1]
        return resolved
