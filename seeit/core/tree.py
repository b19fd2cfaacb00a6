"""Where ignore files come from: the disk, or the disk with edits that have not been made yet.

A *label* names a path: relative to the root with `/`, or absolute if it is outside. A folder's label ends
in `/`, and the root's is empty.
"""

import errno
import os
import stat
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import accumulate
from typing import Literal, NamedTuple, Protocol

from seeit.core.files import UnreadableError, cause_of, is_link_status, read_file
from seeit.core.names import SKIPPED_FOLDERS
from seeit.core.records import grouped

Kind = Literal["file", "folder", "link"]
_IS_WINDOWS = os.name == "nt"
# This bounds the memory that the listings of a very large tree take.
_MOST_NAMES_KEPT = 150_000


class Listing(NamedTuple):
    """The names in a folder. A symlink is among `files`, as it is for git, and in `links` too."""

    files: list[str]
    folders: list[str]
    links: list[str]


class Tree(Protocol):
    """The files of a workspace, by label."""

    def __hash__(self) -> int: ...

    def read(self, path: str, first: int | None = None) -> bytes | None:
        """A file's bytes, or its `first` ones; None if it is absent. Raises `UnreadableError`."""

    def kind(self, path: str) -> Kind | None:
        """What is at a path, without following a final symlink."""

    def among(self, folder: str, names: frozenset[str]) -> Collection[str]:
        """The `names` that may exist in a folder."""

    def links(self, folder: str, names: Collection[str]) -> Collection[str]:
        """The `names` that are symlinks in a folder."""

    def listing(self, folder: str) -> Listing:
        """Lists a folder. Raises `UnreadableError` if that fails."""

    def resolve(self, path: str) -> str | None:
        """A path with its symlinks followed, or None if they lead nowhere."""


def label_of(root: str, absolute: str) -> str:
    prefix = root.rstrip(os.sep) + os.sep
    if os.path.normcase(absolute + os.sep).startswith(os.path.normcase(prefix)):
        absolute = absolute[len(prefix) :]
    elif _IS_WINDOWS:
        # A drive's letter is written in either case, and a file has one label.
        absolute = absolute[:1].upper() + absolute[1:]
    return absolute.replace(os.sep, "/")


def is_outside(label: str) -> bool:
    return label[:1] == "/" or (_IS_WINDOWS and label[1:2] == ":")


def is_inside(folder: str, path: str) -> bool:
    """Whether one absolute path is inside another. A folder is inside itself."""
    return not is_outside(label_of(folder, path))


def split(path: str) -> tuple[str, str]:
    """A path's folder label and its name."""
    cut = path.rfind("/") + 1
    return path[:cut], path[cut:]


def folders_above(path: str) -> list[str]:
    """The labels of the folders that lead to a path, from the top down."""
    return list(accumulate((f"{name}/" for name in path.split("/")[:-1]), initial=""))


def listing_if_possible(tree: Tree, folder: str) -> Listing:
    with suppress(UnreadableError):
        return tree.listing(folder)
    return Listing([], [], [])


def shallowest_first(tree: Tree, starts: Collection[str]) -> Iterator[tuple[str, Listing]]:
    """Lists some folders, and then the folders below them, except those of git and of dependencies."""
    pending = deque(starts)
    while pending:
        folder = pending.popleft()
        listing = listing_if_possible(tree, folder)
        yield folder, listing
        below = (f"{folder}{name}/" for name in sorted(listing.folders) if name not in SKIPPED_FOLDERS)
        pending += (subfolder for subfolder in below if subfolder not in starts)


class DiskTree:
    """The files on the disk.

    Listings are cached, so that asking about a name in a listed folder needs no system call.
    """

    def __init__(self, root: str) -> None:
        self._root = root
        self._prefix = root.rstrip(os.sep) + os.sep
        self._listings: dict[str, Listing] = {}
        self._spare_names = _MOST_NAMES_KEPT

    def absolute(self, path: str) -> str:
        return path if is_outside(path) else self._prefix + path

    def preload(self, folder: str) -> None:
        listing_if_possible(self, folder)

    def preload_around(self, paths: Iterable[str]) -> None:
        """List the folders of many paths and their parents, which is quicker than asking after each path."""
        folders = {split(path)[0] for path in paths}
        for folder in folders | {split(folder[:-1])[0] for folder in folders}:
            self.preload(folder)

    def read(self, path: str, first: int | None = None) -> bytes | None:
        return read_file(self.absolute(path), first)

    def kind(self, path: str) -> Kind | None:
        try:
            status = os.lstat(self.absolute(path))
        except OSError:
            return None
        if is_link_status(status):
            return "link"
        return "folder" if stat.S_ISDIR(status.st_mode) else "file"

    def kinds(self, folder: str, names: Collection[str]) -> list[Kind | None]:
        known: dict[str, Kind] = {}
        if listing := self._listings.get(folder):
            known = dict.fromkeys(listing.files, "file")
            known.update(dict.fromkeys(listing.links, "link"))
        return [known.get(name) or self.kind(folder + name) for name in names]

    def links(self, folder: str, names: Collection[str]) -> Collection[str]:
        if listing := self._listings.get(folder):
            return set(listing.links).intersection(names) if listing.links else ()
        return [name for name in names if self.kind(folder + name) == "link"]

    def among(self, folder: str, names: frozenset[str]) -> Collection[str]:
        if listing := self._listings.get(folder):
            return names.intersection(listing.files + listing.folders)
        # A trial asks about many invented folders, and one look at the folder settles all the names.
        if not self._may_exist(folder):
            return ()
        return [name for name in names if self._may_exist(folder + name)]

    def _may_exist(self, path: str) -> bool:
        try:
            os.lstat(self.absolute(path))
        except OSError as error:
            # In a folder that is closed to us an ignore file may be there; reading it will name the cause.
            return isinstance(error, PermissionError) and not path.endswith(".git")
        return True

    def listing(self, folder: str) -> Listing:
        if (listing := self._listings.get(folder)) is None:
            listing = self._list(folder)
            self._spare_names -= len(listing.files) + len(listing.folders)
            if self._spare_names > 0:
                self._listings[folder] = listing
        return listing

    def _list(self, folder: str) -> Listing:
        files, folders, links = [], [], []
        try:
            for entry in os.scandir(self.absolute(folder)):
                if is_link_status(entry.stat(follow_symlinks=False)) if _IS_WINDOWS else entry.is_symlink():
                    links.append(entry.name)
                elif entry.is_dir():
                    folders.append(entry.name)
                else:
                    files.append(entry.name)
        except OSError as error:
            if error.errno not in (errno.ENOENT, errno.ENOTDIR):
                raise UnreadableError(cause_of(error)) from None
        return Listing(files + links if links else files, folders, links)

    def resolve(self, path: str) -> str | None:
        absolute = self.absolute(path)
        try:
            os.stat(absolute)
            return label_of(self._root, os.path.realpath(absolute))
        except (OSError, RecursionError):
            return None


class EditedTree:
    """Another tree, with some files replaced, added or (as None) removed. Edits of edits are merged."""

    def __init__(self, base: Tree, edits: Mapping[str, bytes | None]) -> None:
        self.base: Tree = base.base if isinstance(base, EditedTree) else base
        self.edits: dict[str, bytes | None] = (
            {**base.edits, **edits} if isinstance(base, EditedTree) else dict(edits)
        )
        self._names = grouped(map(split, self.edits))

    def read(self, path: str, first: int | None = None) -> bytes | None:
        if path not in self.edits:
            return self.base.read(path, first)
        data = self.edits[path]
        return data and data[:first]

    def kind(self, path: str) -> Kind | None:
        if path in self.edits:
            return None if self.edits[path] is None else "file"
        return self.base.kind(path)

    def among(self, folder: str, names: frozenset[str]) -> Collection[str]:
        return {*self.base.among(folder, names), *names.intersection(self._names.get(folder, ()))}

    def links(self, folder: str, names: Collection[str]) -> Collection[str]:
        return self.base.links(folder, names)

    def listing(self, folder: str) -> Listing:
        listing = self.base.listing(folder)
        if not (edited := self._names.get(folder)):
            return listing
        kept = [name for name in sorted(edited) if self.edits[folder + name] is not None]
        return listing._replace(files=[name for name in listing.files if name not in edited] + kept)

    def resolve(self, path: str) -> str | None:
        return self.base.resolve(path)


class ShiftedTree:
    """Another tree, seen from one of its folders. The two functions turn labels there and back."""

    def __init__(self, base: Tree, to_base: Callable[[str], str], from_base: Callable[[str], str]) -> None:
        self._base = base
        self._to_base = to_base
        self._from_base = from_base

    def read(self, path: str, first: int | None = None) -> bytes | None:
        return self._base.read(self._to_base(path), first)

    def kind(self, path: str) -> Kind | None:
        return self._base.kind(self._to_base(path))

    def among(self, folder: str, names: frozenset[str]) -> Collection[str]:
        return self._base.among(self._to_base(folder or "./"), names)

    def links(self, folder: str, names: Collection[str]) -> Collection[str]:
        return self._base.links(self._to_base(folder or "./"), names)

    def listing(self, folder: str) -> Listing:
        return self._base.listing(self._to_base(folder or "./"))

    def resolve(self, path: str) -> str | None:
        target = self._base.resolve(self._to_base(path))
        return None if target is None else self._from_base(target)
