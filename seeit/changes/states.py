"""A repository at one moment: the work tree, the index or a commit."""

from collections.abc import Callable, Iterable
from functools import cache, cached_property

from seeit.assistants.base import Assistant, Resolver
from seeit.assistants.in_use import assistants_in_use
from seeit.core import progress
from seeit.core.config import Config
from seeit.core.errors import SeeitError
from seeit.core.file_list import FileList, by_folder
from seeit.core.files import UnreadableError, repository_at
from seeit.core.git import Git
from seeit.core.git_runner import GitMissingError
from seeit.core.snapshot import LINK_MODE, SUBMODULE_MODE, Snapshot, SparseTree
from seeit.core.tree import EditedTree, Tree, split
from seeit.core.workspace import Workspace
from seeit.core.writing import Proposal
from seeit.ignore.evaluator import Evaluator, Folder
from seeit.ignore.tools import GITIGNORE, project_evaluator
from seeit.ignore.walk import is_worth_entering, walk
from seeit.secrets.decision import secrets_of
from seeit.secrets.names import is_in_a_private_folder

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
        # The folders whose names start with a dot. One of them may stand in the place of an ignore file.
        self.dot_folders: list[str] = []
        self._resolvers: dict[str, Resolver] = {}

    def resolver(self, assistant: Assistant) -> Resolver:
        if assistant.name not in self._resolvers:
            self._resolvers[assistant.name] = assistant.resolver(self.workspace)
        return self._resolvers[assistant.name]

    @cached_property
    def _evaluator(self) -> Evaluator:
        return project_evaluator(self.workspace)

    @property
    def config(self) -> Config:
        """The configuration in this state. Empty if it cannot be read."""
        return secrets_of(self.workspace).config

    def is_git_ignored(self, path: str) -> bool:
        return path not in self.tracked and GITIGNORE in self._evaluator.chain(path).excluded_by

    def keeps_private(self, path: str) -> bool:
        """Whether a file is in a folder such as `vault/`, and the project blocks it for some assistant."""
        if not is_in_a_private_folder(path) or secrets_of(self.workspace).is_cleared(path):
            return False
        chains = (self.resolver(assistant).chain(path) for assistant in assistants_in_use([self.workspace]))
        deciders = (chain.decider for chain in chains if chain.decider and chain.access == "blocked")
        return any(decider.layer.stage.name != GITIGNORE for decider in deciders)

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
        state.nested_repositories, state.dot_folders = self.nested_repositories, self.dot_folders
        return state


def _folders_to_search(workspace: Workspace) -> Callable[[Folder], bool]:
    """Passes each folder but the excluded ones of dependencies, unless a `!` shows one to an assistant."""
    resolvers = cache(lambda: [assistant.resolver(workspace) for assistant in assistants_in_use([workspace])])

    def is_reopened(path: str) -> bool:
        chains = (resolver.chain(path) for resolver in resolvers())
        levels = (level for chain in chains if chain.access == "findable" for level in chain.levels())
        return any(match.pattern.negated for level in levels for match in level.matches)

    return lambda folder: is_worth_entering(folder) or is_reopened(folder.path)


def all_files(workspace: Workspace) -> State:
    """Every file on the disk, git-ignored ones too, except in the excluded folders of dependencies."""
    batches = list(walk(project_evaluator(workspace), "", _folders_to_search(workspace)))
    links = {batch.folder.path + name: LINK_MODE for batch in batches for name in batch.links}
    files = FileList.of(batch.folder.path + name for batch in batches for name in batch.files)
    state = State(workspace, files.changing(links), tracked=FileList())
    state.ignored = [folder.path for batch in batches for folder in batch.not_entered]
    return state


def snapshot_state(workspace: Workspace, git: Git, whole: FileList, later: Tree | None = None) -> State:
    """The state of a commit or of the index. `whole` lists its files from the repository's top."""
    tree = Snapshot(workspace, git, whole, later)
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
                snapshot = Snapshot(workspace, git, left_out)
                workspace = workspace.with_tree(SparseTree(workspace.tree, snapshot))
        super().__init__(workspace, self.index.under(workspace.prefix))
        # The walk takes each folder's names out again, to free their memory.
        self._names = _joined_names(self.tracked)
        self._is_searched = _folders_to_search(workspace)
        self.untracked: dict[str, str] = {}
        pending = [""]
        while pending:
            pending += self._sort_out(pending.pop())
        self.files = self.tracked.changing(self.untracked)
        for source in workspace.unreadable("folder"):
            if self.tracked.has_folder(source.path):
                raise SeeitError(f"cannot read the folder {source.path}: {source.detail}")

    def _sort_out(self, folder: str) -> list[str]:
        """Sorts a folder's entries that git does not track. Returns the subfolders to enter."""
        progress.report("Reading folders")
        try:
            files, subfolders, links = self.workspace.tree.listing(folder)
        except UnreadableError as error:
            self.workspace.record_unreadable(folder, "folder", error)
            return []
        self.dot_folders += (folder + name for name in subfolders if name.startswith("."))
        paths = (f"{folder}{name}/" for name in sorted(subfolders, reverse=True) if name != ".git")
        entered = [path for path in paths if path in self._names or self._enter_or_record(path)]
        for name in sorted(set(files).difference(self._names.pop(folder, "").split("/"), _GIT)):
            if GITIGNORE in self._evaluator.chain(folder + name).excluded_by:
                self.ignored.append(folder + name)
            else:
                self.untracked[folder + name] = LINK_MODE if name in links else ""
        return entered

    def _enter_or_record(self, path: str) -> bool:
        """Whether to enter a folder that holds no tracked file. One that is left out is recorded as such."""
        parent, name = split(path[:-1])
        folder = self._evaluator.folder(parent).child(name)
        if GITIGNORE in folder.chain.excluded_by or not self._is_searched(folder):
            self.ignored.append(path)
            return False
        self.workspace.disk.preload(path)
        if ".git" in self.workspace.tree.among(path, _GIT) and repository_at(self.workspace.absolute(path)):
            self.nested_repositories.append(path)
            return False
        return True


def _joined_names(files: FileList) -> dict[str, str]:
    """Each folder's names as one text, which takes a fraction of the memory of a set."""
    names: dict[str, str] = {}
    for folder, own in by_folder(files.below("")):
        names[folder] = "/".join([names.get(folder, ""), *own])
        parent, _ = split(folder[:-1])
        while parent not in names:
            names[parent] = ""
            parent, _ = split(parent[:-1])
    return names


def git_if_any(workspace: Workspace) -> Git | None:
    try:
        return Git(workspace) if workspace.repository else None
    except GitMissingError:
        workspace.add_notice(
            "git is not installed, so files that are tracked despite .gitignore are not judged"
        )
        return None
