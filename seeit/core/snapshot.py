"""A commit or the index as a tree, read without checking it out."""

import os
import posixpath
from collections.abc import Collection
from functools import cached_property

from seeit.core.file_list import FileList, id_in
from seeit.core.files import UnreadableError
from seeit.core.git import Git
from seeit.core.records import grouped
from seeit.core.tree import Kind, Listing, Tree, is_outside, label_of, split
from seeit.core.workspace import Workspace

LINK_MODE, SUBMODULE_MODE = "120000", "160000"
_MOST_LINKS = 40


class Snapshot:
    """The tree of a commit. `whole` lists its files from the top, without those of submodules.

    `later` is the tree that it is compared with, which may know that a symlink leads nowhere.
    """

    def __init__(self, workspace: Workspace, git: Git, whole: FileList, later: Tree | None = None) -> None:
        assert workspace.repository
        self._workspace = workspace
        self._git = git
        self._top = workspace.repository.top
        self._prefix = workspace.prefix
        self._whole = whole
        self._later = later
        self.files = whole.under(self._prefix)
        self._holders: dict[frozenset[str], dict[str, list[str]]] = {}

    def _from_top(self, label: str) -> str:
        if is_outside(label):
            return label_of(self._top, self._workspace.absolute(label))
        return self._prefix + label

    def read(self, path: str, first: int | None = None) -> bytes | None:
        target = self._follow(self._from_top(path)) if self._all_links else self._from_top(path)
        details = self._whole.details(target or "")
        if details and not details.startswith(SUBMODULE_MODE):
            return self._git.blob(id_in(details), path, first)
        if self.kind(path) is None:
            return None
        is_folder = target is not None and self._kind(target) == "folder"
        raise UnreadableError("it is a folder, not a file" if is_folder else "it is a symlink to nothing")

    def kind(self, path: str) -> Kind | None:
        return self._kind(self._from_top(path).rstrip("/"))

    def _kind(self, path: str) -> Kind | None:
        if details := self._whole.details(path):
            kinds: dict[str, Kind] = {LINK_MODE: "link", SUBMODULE_MODE: "folder"}
            return kinds.get(details.partition(" ")[0], "file")
        return "folder" if not path or self._whole.has_folder(f"{path}/") else None

    def among(self, folder: str, names: frozenset[str]) -> Collection[str]:
        if names not in self._holders:
            candidates = map(split, self.files.named(*names))
            self._holders[names] = grouped((holder, name) for holder, name in candidates if name in names)
        return self._holders[names].get(folder, ())

    @cached_property
    def _all_links(self) -> frozenset[str]:
        return frozenset(self._whole.with_details(LINK_MODE))

    @cached_property
    def _links(self) -> dict[str, list[str]]:
        return grouped(map(split, sorted(self._all_links)))

    def links(self, folder: str, names: Collection[str]) -> Collection[str]:
        return [name for name in self._links.get(self._prefix + folder, ()) if name in names]

    def listing(self, folder: str) -> Listing:
        folder = self._from_top(folder).rstrip("/") + "/" if is_outside(folder) else self._prefix + folder
        names = [label[len(folder) :] for label in self._whole.children(folder)]
        files = [name for name in names if not name.endswith("/")]
        folders = [name[:-1] for name in names if name.endswith("/")]
        return Listing(files, folders, links=self._links.get(folder, []))

    def resolve(self, path: str) -> str | None:
        target = self._follow(self._from_top(path))
        later = self._later
        if target and later and not self._kind(target) and later.kind(path) and later.resolve(path) is None:
            return None
        # A target that the commit does not hold may be untracked, so it is taken as it is written.
        return target and self._workspace.label(os.path.normpath(os.path.join(self._top, target)))

    def _follow(self, path: str) -> str | None:
        """A path from the top with its symlinks followed, or None for a loop."""
        pending = path.split("/")[::-1]
        resolved = ""
        hops = 0
        while pending:
            step = posixpath.normpath(posixpath.join(resolved, pending.pop()))
            if step not in self._all_links:
                resolved = step
            elif (hops := hops + 1) > _MOST_LINKS:
                return None
            else:
                target = os.fsdecode(self._git.blob(id_in(self._whole.details(step) or ""), step))
                resolved = "/" if target.startswith("/") else resolved
                pending += target.split("/")[::-1]
        return resolved


class SparseTree:
    """The disk, with the files that a sparse checkout leaves off it taken from the index."""

    def __init__(self, disk: Tree, left_out: Snapshot) -> None:
        self._disk = disk
        self._left_out = left_out

    def read(self, path: str, first: int | None = None) -> bytes | None:
        holder = self._disk if self._disk.kind(path) else self._left_out
        return holder.read(path, first)

    def kind(self, path: str) -> Kind | None:
        return self._disk.kind(path) or self._left_out.kind(path)

    def among(self, folder: str, names: frozenset[str]) -> Collection[str]:
        return {*self._disk.among(folder, names), *self._left_out.among(folder, names)}

    def links(self, folder: str, names: Collection[str]) -> Collection[str]:
        return {*self._disk.links(folder, names), *self._left_out.links(folder, names)}

    def listing(self, folder: str) -> Listing:
        pairs = zip(self._disk.listing(folder), self._left_out.listing(folder), strict=True)
        return Listing(*(list(dict.fromkeys(on_disk + left_out)) for on_disk, left_out in pairs))

    def resolve(self, path: str) -> str | None:
        return self._disk.resolve(path) or self._left_out.resolve(path)
