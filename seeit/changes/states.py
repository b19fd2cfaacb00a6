"""A repository at one moment (the work tree, the index or a commit), and what differs between two such."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property

from seeit.assistants import DEFAULT, assistant_named
from seeit.assistants.base import Assistant, Resolver
from seeit.assistants.in_use import assistants_in_use
from seeit.core import limits
from seeit.core.config import Config
from seeit.core.file_list import FileList, by_folder, id_in
from seeit.core.files import TooLargeError, UnreadableError, repository_at
from seeit.core.git import Difference, Git
from seeit.core.git_runner import GitMissingError
from seeit.core.model import SeeitError
from seeit.core.records import grouped
from seeit.core.snapshot import LINK_MODE, SUBMODULE_MODE, Snapshot, SparseTree
from seeit.core.tree import EditedTree, split
from seeit.core.workspace import Workspace
from seeit.core.writing import Proposal
from seeit.ignore.evaluator import Folder
from seeit.ignore.tools import GITIGNORE
from seeit.ignore.walk import Batch, is_worth_entering, walk
from seeit.secrets import secrets_of

_GIT = frozenset([".git"])


class State:
    """A repository at one moment. `files` are those that git tracks or would add."""

    def __init__(self, workspace: Workspace, files: FileList, tracked: FileList | None = None) -> None:
        self.workspace = workspace
        self.files = files
        self.tracked = files if tracked is None else tracked
        # In a work tree: what git ignores, without going into such a folder; and the repositories inside it.
        self.ignored: list[str] = []
        self.nested_repositories: list[str] = []
        self.edited_files: frozenset[str] = frozenset()
        self._resolvers: dict[str, Resolver] = {}

    def resolver(self, assistant: Assistant | None = None) -> Resolver:
        assistant = assistant or assistant_named(DEFAULT)
        if assistant.name not in self._resolvers:
            self._resolvers[assistant.name] = assistant.resolver(self.workspace)
        return self._resolvers[assistant.name]

    @property
    def config(self) -> Config:
        """The configuration in this state. Empty if it cannot be read."""
        return secrets_of(self.workspace).config

    def is_git_ignored(self, path: str) -> bool:
        return path not in self.tracked and GITIGNORE in self.resolver().chain(path).excluded_by

    @cached_property
    def links(self) -> list[str]:
        return self.files.with_details(LINK_MODE)

    @cached_property
    def submodules(self) -> list[str]:
        return [f"{path}/" for path in self.files.with_details(SUBMODULE_MODE)]

    def edited(self, proposals: Iterable[Proposal]) -> "State":
        """The state as it would be after some edits."""
        contents = {file: after for file, _, after in proposals}
        listed = {
            file: None if data is None else self.files.details(file) or "" for file, data in contents.items()
        }
        workspace = self.workspace.with_tree(EditedTree(self.workspace.tree, contents))
        state = State(workspace, self.files.changing(listed), self.tracked)
        state.ignored = [path for path in self.ignored if path not in contents]
        state.nested_repositories = self.nested_repositories
        state.edited_files = self.edited_files.union(contents)
        return state


def all_files(workspace: Workspace) -> State:
    """Every file on the disk, git-ignored ones too, except in the excluded folders of dependencies."""
    state = State(workspace, FileList())
    batches = state.resolver().searchable.with_excluded
    links = {batch.folder.path + name: LINK_MODE for batch in batches for name in batch.links}
    files = FileList.of(batch.folder.path + name for batch in batches for name in batch.files)
    state.files = files.changing(links)
    state.ignored = [folder.path for batch in batches for folder in batch.not_entered]
    return state


def snapshot_state(workspace: Workspace, git: Git, whole: FileList) -> State:
    """The state of a commit or of the index. `whole` lists its files from the repository's top."""
    tree = Snapshot(workspace, git, whole)
    return State(workspace.with_tree(tree), tree.files)


class WorkTree(State):
    """The disk. Without git, or outside a repository, every file counts as untracked."""

    def __init__(self, workspace: Workspace, git: Git | None) -> None:
        self.index = git.index() if git else FileList()
        self.assumed_unchanged: set[str] = set()
        if git:
            self.assumed_unchanged, sparse = git.unwatched()
            if sparse:
                left_out = self.index.changing(dict.fromkeys(set(self.index.below("")) - sparse))
                workspace = workspace.with_tree(
                    SparseTree(workspace.tree, Snapshot(workspace, git, left_out))
                )
        super().__init__(workspace, self.index.under(workspace.prefix))
        self._names = _joined_names(self.tracked)
        self.untracked: dict[str, str] = {}
        for batch in walk(self.resolver().evaluator, "", self._enters):
            self._sort_out(batch)
        self._names.clear()
        self.files = self.tracked.changing(self.untracked)
        for source in workspace.unreadable("folder"):
            if self.tracked.has_folder(source.path):
                raise SeeitError(f"cannot read the folder {source.path}: {source.detail}")

    def _enters(self, folder: Folder) -> bool:
        if folder.path in self._names:
            return True
        if GITIGNORE in folder.chain.excluded_by or not is_worth_entering(folder):
            self.ignored.append(folder.path)
            return False
        self.workspace.disk.preload(folder.path)
        has_git = ".git" in self.workspace.tree.among(folder.path, _GIT)
        if has_git and repository_at(self.workspace.absolute(folder.path)):
            self.nested_repositories.append(folder.path)
            return False
        return True

    def _sort_out(self, batch: Batch) -> None:
        folder = batch.folder.path
        for name in sorted(set(batch.files).difference(self._names.pop(folder, "").split("/"))):
            if GITIGNORE in batch.chain(name).excluded_by:
                self.ignored.append(folder + name)
            else:
                self.untracked[folder + name] = LINK_MODE if name in batch.links else ""


def _joined_names(files: FileList) -> dict[str, str]:
    """Each folder's names as one text, which takes a fraction of the memory of a set."""
    names: dict[str, str] = {}
    for folder, own in by_folder(files.below("")):
        names[folder] = "/".join([names.get(folder, ""), *own])
        while folder and (folder := split(folder[:-1])[0]) not in names:
            names[folder] = ""
    return names


def git_if_any(workspace: Workspace) -> Git | None:
    try:
        return Git(workspace) if workspace.repository else None
    except GitMissingError:
        workspace.add_notice(
            "git is not installed, so files that are tracked despite .gitignore are not judged"
        )
        return None


class Comparison:
    """Two states. `origins` gives the old path of each touched file, or None for a new file."""

    def __init__(
        self, new: State, git: Git, whole: FileList, differences: Iterable[Difference] | None
    ) -> None:
        """`whole` lists the new side from the repository's top. Before the first commit, all of it is new."""
        self.new = new
        if differences is None:
            differences = [Difference(path, None, None) for path in whole.below("")]
        differences = list(differences)
        undone: dict[str, str | None] = {each.path: None for each in differences if each.path}
        undone |= {each.old_path: each.old_details for each in differences if each.old_path}
        self.old = snapshot_state(new.workspace, git, whole.changing(undone))
        prefix = new.workspace.prefix

        def inside(path: str | None) -> str | None:
            return path[len(prefix) :] if path and path.startswith(prefix) else None

        pairs = [(inside(each.path), inside(each.old_path)) for each in differences]
        self.origins = {path: origin for path, origin in pairs if path}
        # The old paths that are no more.
        self.gone = {origin for _, origin in pairs if origin and origin not in self.origins}

    def is_changed(self, path: str) -> bool:
        """Whether a file's text really changed. Git also lists files that were only touched."""
        old, new = (state.workspace.tree for state in (self.old, self.new))
        with suppress(UnreadableError, TooLargeError):
            return old.read(path) != new.read(path)
        return True

    @cached_property
    def assistants(self) -> list[Assistant]:
        """The assistants that are in use on either side."""
        return assistants_in_use([self.old.workspace, self.new.workspace])

    @cached_property
    def kept(self) -> FileList:
        """The files that the new side really has."""
        return self.new.files.changing(dict.fromkeys(self.gone)) if self.gone else self.new.files

    @cached_property
    def copies(self) -> dict[str, list[str]]:
        """For each file that is new to git, the old ones with the same text."""
        old, new, tree = self.old.files, self.new.files, self.new.workspace.tree
        added = (
            path for path, origin in self.origins.items() if origin is None and tree.kind(path) == "file"
        )
        ids = {path: found for path in added if (found := id_in(new.details(path) or ""))}
        alike = old.with_ids(ids.values()) if ids and old else ()
        twins = grouped((id_in(old.details(path) or ""), path) for path in alike)
        return {path: twins[found] for path, found in ids.items() if found in twins}


def compare_commits(
    workspace: Workspace, git: Git, base: str | None, head: str | None, files: FileList
) -> Comparison:
    """Compares two commits. `files` belong to `head`. None means "before the first commit"."""
    return _compare_snapshot(workspace, git, files, git.differences(base, head) if base and head else None)


def compare_index(workspace: Workspace, git: Git, base: str | None) -> Comparison:
    pending = git.differences(base, staged=True) if base else None
    return _compare_snapshot(workspace, git, git.index(), pending)


def _compare_snapshot(
    workspace: Workspace, git: Git, whole: FileList, pending: Callable[[], list[Difference]] | None
) -> Comparison:
    comparison = Comparison(snapshot_state(workspace, git, whole), git, whole, pending() if pending else None)
    # Git misses the move of a short file with an edit, so namesakes get a second look.
    added, deleted = _unpaired(comparison)
    names = {split(path)[1] for path in added} & {split(path)[1] for path in deleted}
    added, deleted = ([path for path in side if split(path)[1] in names] for side in (added, deleted))
    comparison.origins |= _moves(comparison, added, deleted)
    return comparison


def compare_work_tree(workspace: Workspace, git: Git, base: str | None, *, moves: bool = True) -> Comparison:
    pending = git.differences(base, moves=moves) if base else None
    new = WorkTree(workspace, git)
    comparison = Comparison(new, git, new.index, pending() if pending else None)
    origins, gone = comparison.origins, comparison.gone
    for path in (path.removeprefix(workspace.prefix) for path in new.assumed_unchanged):
        if path in new.tracked and workspace.disk.kind(path):
            origins.setdefault(path, path)
    # A file that left the index and is still on the disk has not gone.
    origins |= {path: path if path in gone else None for path in new.untracked}
    gone.difference_update(new.untracked)
    if moves:
        # Git pairs only tracked files.
        origins |= _moves(comparison, *_unpaired(comparison))
    return comparison


def _unpaired(comparison: Comparison) -> tuple[list[str], list[str]]:
    """The added files and the deleted ones."""
    added = [path for path, origin in comparison.origins.items() if origin is None]
    return added, sorted(comparison.gone.difference(comparison.origins.values()))


def _moves(comparison: Comparison, added: list[str], deleted: list[str]) -> dict[str, str]:
    """Pairs added files with deleted ones that have the same text, or the same name and half the lines."""
    if not (added and deleted):
        return {}
    old_lines = {path: _line_hashes(comparison, comparison.old, path) for path in deleted}
    candidates: dict[object, dict[str, None]] = {}
    for path, lines in old_lines.items():
        for key in ((lines, split(path)[1]), lines, split(path)[1]):
            candidates.setdefault(key, {})[path] = None
    moves: dict[str, str] = {}
    for path in added:
        lines, name = _line_hashes(comparison, comparison.new, path), split(path)[1]
        alike = (
            other
            for key in ((lines, name), lines or None, name)
            for other in candidates.get(key, ())
            if other in old_lines
            and 2 * len(lines & old_lines[other]) >= max(len(lines), len(old_lines[other]))
        )
        if origin := next(alike, None):
            moves[path] = origin
            del old_lines[origin]
    return moves


def _line_hashes(comparison: Comparison, side: State, path: str) -> frozenset[int]:
    try:
        data = side.workspace.tree.read(path, limits.FILE_BYTES + 1) or b""
    except (UnreadableError, SeeitError):
        # A partial clone may lack the text.
        return frozenset()
    if len(data) > limits.FILE_BYTES:
        comparison.new.workspace.add_notice(
            f"only the first {limits.FILE_BYTES >> 20} MB of {path} were compared with other files, "
            "so seeit may miss that it was moved"
        )
    return frozenset(map(hash, data.splitlines()))
