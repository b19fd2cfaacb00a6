"""One root, one tree of files, and a record of everything that was looked for."""

import os
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from copy import copy
from functools import partial
from typing import Any, Literal, NamedTuple, TypeVar, cast

from seeit.core.environment import Environment
from seeit.core.files import TooLargeError, UnreadableError, regular_size, repository_around, upwards
from seeit.core.records import parse_record
from seeit.core.text import decode
from seeit.core.tree import DiskTree, EditedTree, ShiftedTree, Tree, is_inside, is_outside, label_of

T = TypeVar("T")
LINK_NOT_FOLLOWED = "it is a symlink, which git does not follow"
# What a file that seeit looks for is for. These are the values of `kind` in `seeit sources`.
Role = Literal[
    "ignore file", "git configuration", "settings", "hooks", "rule file", "chat store", "folder", "misnamed"
]


class Source(NamedTuple):
    """A file that was looked for."""

    path: str
    role: Role
    status: Literal["found", "absent", "unreadable"]
    detail: str = ""


class Records(NamedTuple):
    sources: dict[str, Source]
    notices: dict[str, None]


class Workspace:
    """The folder that the assistant has open, the options that bear on it, and what was read there."""

    def __init__(
        self,
        root: str,
        environment: Environment,
        *,
        root_is_given: bool = False,
        isolated: bool = False,
        names_only: bool = False,
        hierarchical: bool | None = None,
        global_ignore: Iterable[str] = (),
        config: str | None = None,
    ) -> None:
        self.root = root
        self.root_is_given = root_is_given
        self.environment = environment
        self.isolated = isolated
        # It is isolated so that the result holds for every clone, and not because the user asked.
        self.for_every_clone = False
        # It stands for every project, so every chat on the machine is one of its own.
        self.spans_the_machine = False
        # No blocked or secret-looking file may be opened.
        self.names_only = names_only
        self.hierarchical = hierarchical
        self.global_ignore = tuple(global_ignore)
        # As it was typed.
        self.config_file = config
        # The labels of the files that a secret scanner reported.
        self.reported_secrets: frozenset[str] = frozenset()
        self.repository = repository_around(root)
        self.disk = DiskTree(root)
        self.tree: Tree = self.disk
        # The folders of a multi-root window, each of which is judged by its own rules.
        self.folders: list[str] = []
        # For one of those folders, the whole window; and for the window, its folders that were opened.
        self.window: Workspace | None = None
        self._roots: dict[str, Workspace] = {}
        self.sources: dict[str, Source] = {}
        self._notices: dict[str, None] = {}
        self._cache: dict[Hashable, Any] = {}

    def fresh(self) -> "Workspace":
        """A copy with its own record of sources and notices, which do not reach this one's."""
        return self.with_tree(self.tree)

    def with_tree(self, tree: Tree) -> "Workspace":
        """A fresh copy of the workspace, as it would be with other files in it."""
        other = copy(self)
        other.tree = tree
        other.sources, other._notices, other._roots = {}, {}, {}
        return other

    @property
    def unedited_tree(self) -> Tree:
        """The disk or the snapshot that lies under any proposed edits."""
        return self.tree.base if isinstance(self.tree, EditedTree) else self.tree

    @property
    def edits(self) -> dict[str, bytes | None]:
        return self.tree.edits if isinstance(self.tree, EditedTree) else {}

    @property
    def can_be_shared(self) -> bool:
        """Whether several processes can read the tree. A snapshot is read through one pipe."""
        return self.unedited_tree is self.disk

    def for_another_project(self, root: str, environment: Environment) -> "Workspace":
        """A new workspace, with those of this one's options that are not about its own project."""
        return Workspace(
            root,
            environment,
            root_is_given=True,
            names_only=self.names_only,
            hierarchical=self.hierarchical,
            global_ignore=self.global_ignore,
        )

    def with_isolation(self, isolated: bool) -> "Workspace":
        other = self.fresh()
        other.isolated, other.for_every_clone = isolated, False
        return other

    def on_this_machine(self) -> "Workspace":
        """The same workspace with the user's own settings, unless the user passed `--isolated`."""
        return self.with_isolation(self.isolated and not self.for_every_clone)

    def add_folder(self, folder: str) -> None:
        if os.path.isdir(folder) and (real := os.path.realpath(folder)) not in self.folders:
            self.folders.append(real)

    def folder_holding(self, label: str) -> str:
        """The innermost folder of the window that holds a path, or else the root."""
        path = self.absolute(label)
        holders = (folder for folder in (*self.folders, self.root) if is_inside(folder, path))
        return max(holders, key=len, default=self.root)

    def at(self, root: str) -> "Workspace":
        """The same options, for one folder of the window."""
        if root not in self._roots:
            other = self._moved_to(root)
            other.tree, other._cache = other.disk, {}
            other.root_is_given, other.window = True, self
            other.reported_secrets = frozenset(other.relabelled(path, self) for path in self.reported_secrets)
            self._roots[root] = other
        return self._roots[root]

    def started_in(self, folder: str) -> "Workspace":
        """The same files and options, for an assistant that is started in a folder below the root."""
        other = self._moved_to(self.absolute(folder))
        to_base, from_base = partial(self.relabelled, source=other), partial(other.relabelled, source=self)
        other.tree = ShiftedTree(self.tree, to_base, from_base)
        return other

    def _moved_to(self, root: str) -> "Workspace":
        other = self.fresh()
        other.root, other.repository, other.disk = root, repository_around(root), DiskTree(root)
        other.folders, other.window = [], None
        return other

    def roots(self) -> "list[Workspace]":
        """Each folder of a multi-root window is judged by its own rules."""
        return list(map(self.at, self.folders)) or [self]

    def shown(self, label: str) -> str:
        """The label as the output gives it, which is from the root of the whole window."""
        return self.window.relabelled(label, self) if self.window else label

    def relabelled(self, label: str, source: "Workspace") -> str:
        """Turns a label of another workspace into a label of this one."""
        path = source.absolute(label)
        return self.folder_label(path) if label.endswith("/") else self.label(path)

    def label(self, absolute: str) -> str:
        return label_of(self.root, absolute)

    def folder_label(self, absolute: str) -> str:
        label = self.label(absolute)
        return label.rstrip("/") + "/" if label else ""

    @property
    def is_home(self) -> bool:
        """Whether the root is the home folder, or a folder above it."""
        return is_inside(self.root, self.environment.home)

    def written_folder(self, written: str) -> str:
        """The label of a folder as a setting names it: absolute, from `~`, or from the root."""
        path = os.path.join(self.root, self.environment.expand_home(written.replace("\0", "")))
        return self.folder_label(os.path.normpath(path))

    @property
    def prefix(self) -> str:
        """The root's path from the top of its repository, as a folder's label."""
        inside = label_of(self.repository.top, self.root) if self.repository else ""
        return inside and f"{inside}/"

    def home_folder(self) -> str:
        return self.folder_label(self.environment.home)

    def for_people(self, label: str) -> str:
        """A label, with `~/` for the home folder if that lies outside the root."""
        home = self.home_folder()
        return f"~/{label[len(home) :]}" if is_outside(label) and label.startswith(home) else label

    def top_folder(self) -> str:
        """The label of the file system's root."""
        return self.folder_label(os.path.splitdrive(self.root)[0] + os.sep)

    def from_top(self, label: str) -> str:
        """A path from the file system's root, with no `/` at either end."""
        return os.path.splitdrive(self.absolute(label))[1].replace(os.sep, "/").strip("/")

    def absolute(self, label: str) -> str:
        return os.path.normpath(self.disk.absolute(label))

    def ancestors(self, *, within_repository: bool = False) -> list[str]:
        """The labels of the folders above the root that may be read, from the top down."""
        folders = list(upwards(self.root))
        if within_repository or self.isolated:
            folders = folders[: folders.index(self.repository.top) + 1] if self.repository else []
        return [self.folder_label(folder) for folder in reversed(folders[1:])]

    def read(self, path: str, role: Role, *, follow_link: bool = True) -> bytes | None:
        """A source's bytes. A source that cannot be read is recorded, so that the output names it."""
        try:
            if (self.isolated or not follow_link) and self.tree.kind(path) == "link":
                self._vet_link(path, follow_link)
            data = self.tree.read(path)
        except UnreadableError as error:
            self.record_unreadable(path, role, error)
            return None
        self.record(Source(path, role, "absent" if data is None else "found"))
        return data

    def _vet_link(self, path: str, follow_link: bool) -> None:
        if not follow_link:
            raise UnreadableError(LINK_NOT_FOLLOWED)
        top = self.repository.top if self.repository else self.root
        target = self.tree.resolve(path)
        if target is not None and not is_inside(top, self.absolute(target)):
            raise UnreadableError("it is a symlink that leaves the repository")

    def record(self, source: Source) -> None:
        if not self.is_unreadable(source.path):
            self.sources[source.path] = source

    def record_unreadable(self, path: str, role: Role, cause: UnreadableError | str) -> None:
        self.record(Source(path, role, "unreadable", str(cause)))

    def is_unreadable(self, path: str) -> bool:
        return path in self.sources and self.sources[path].status == "unreadable"

    def unreadable(self, *roles: Role) -> list[Source]:
        """The sources that could not be read. If roles are given, only the sources with those roles."""
        unreadable = (source for source in self.sources.values() if source.status == "unreadable")
        return [source for source in unreadable if not roles or source.role in roles]

    def found(self, *roles: Role) -> list[str]:
        return [
            source.path
            for source in self.sources.values()
            if source.status == "found" and source.role in roles
        ]

    def add_notice(self, message: str) -> None:
        self._notices[message] = None

    def notices(self) -> list[str]:
        """What a reader must know to trust the answers."""
        failures = [f"cannot read {source.path or '.'}: {source.detail}" for source in self.unreadable()]
        inner = (notice for root in self._roots.values() for notice in root.notices())
        return list(dict.fromkeys([*failures, *self._notices, *inner]))

    @contextmanager
    def recording_apart(self) -> Iterator[Records]:
        """Collects what some work records, so that another process can pass it to `add_records`."""
        before, apart = (self.sources, self._notices), Records({}, {})
        self.sources, self._notices = apart
        try:
            yield apart
        finally:
            self.sources, self._notices = before

    def add_records(self, records: Records) -> None:
        for source in records.sources.values():
            self.record(source)
        self._notices |= records.notices

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """A fact about the machine, or about the tree that `key` names. `with_tree` copies share it."""
        if key not in self._cache:
            self._cache[key] = compute()
        return cast(T, self._cache[key])


def text_of(workspace: Workspace, path: str) -> str:
    """A file's text, or empty if it is absent. A file that exists and cannot be read gets a notice."""
    try:
        return decode(workspace.tree.read(path) or b"")
    except (UnreadableError, TooLargeError) as error:
        if workspace.tree.kind(workspace.tree.resolve(path) or "") == "file":
            workspace.add_notice(f"cannot read {path}, so what it imports or sets is not known: {error}")
        return ""


def json_of(workspace: Workspace, path: str) -> Any:
    """Parses a JSON file that does not decide access. A file that is not JSON gets a notice."""
    text = text_of(workspace, path)
    if (value := parse_record(text)) is None and text.strip():
        workspace.add_notice(f"{path} is not valid JSON, so what it sets is not known")
    return value


def size_of(workspace: Workspace, path: str) -> int:
    """A file's size, or 0 if it cannot be read. A file on the disk is not opened."""
    with suppress(UnreadableError):
        if workspace.tree is workspace.disk:
            return regular_size(workspace.absolute(path)) or 0
        return len(workspace.tree.read(path) or b"")
    return 0
