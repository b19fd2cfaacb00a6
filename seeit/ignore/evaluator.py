"""The one evaluator: top-down, once for each folder, over any tree.

A single path, a scan, a revision in git and a proposed edit all go through it.
"""

from collections.abc import Collection
from typing import NamedTuple

from seeit.ignore.layers import layers_of, read_ignore_file
from seeit.ignore.match_chain import MatchChain
from seeit.ignore.policy import IgnoreList, Policy, Stage
from seeit.ignore.scope import Scope
from seeit.workspace.tree import split
from seeit.workspace.workspace import Workspace


class Folder(NamedTuple):
    """A folder: what matched on the way down to it, and what can still match inside it.

    `matched_folders` names the folder at each level of `chain`.
    """

    path: str
    scope: Scope
    chain: MatchChain
    matched_folders: tuple[str, ...]
    stages: tuple[Stage, ...]

    def file(self, name: str) -> MatchChain:
        return self.chain.extended(self.scope.match_file(name))

    def child(self, name: str) -> "Folder":
        """A subfolder, before its own ignore files are read."""
        path = f"{self.path}{name}/"
        matches, scope = self.scope.match_folder(name)
        matched_folders = (*self.matched_folders, path) if matches else self.matched_folders
        return Folder(path, scope, self.chain.extended(matches), matched_folders, self.stages)

    def unmatched_child(self, name: str) -> "Folder":
        """`child`, for a name that is not among the scope's candidates."""
        return Folder(f"{self.path}{name}/", self.scope.below, self.chain, self.matched_folders, self.stages)


class Evaluator:
    """Applies one assistant's `Policy` to a tree, and remembers each folder that it has worked out."""

    def __init__(self, workspace: Workspace, policy: Policy) -> None:
        self.workspace = workspace
        self.policy = policy
        self._anchored: dict[str, list[IgnoreList]] = {}
        for ignore_list in policy.lists:
            self._anchored.setdefault(ignore_list.folder, []).append(ignore_list)
        self.watched = frozenset(stage.file_name for stage in policy.stages if stage.nested) | {".git"}
        self._start = MatchChain(policy)
        self._folders: dict[str, Folder] = {}
        above = self.folder(workspace.root.replace("\\", "/").rstrip("/") + "/", outside=True)
        root = above._replace(path="")
        at_root = [stage.file_name for stage in policy.stages if stage.file_name]
        self._folders[""] = self._with_lists(root, self._read(root, at_root))

    def folder(self, path: str, *, outside: bool = False) -> Folder:
        """A folder with its ignore files read. Outside the root, only anchored lists apply."""
        pending = []
        while path not in self._folders:
            parent, name = split(path[:-1])
            if outside and not parent:
                top = Folder(path, Scope(), self._start, (), self.policy.stages)
                self._folders[path] = self._with_lists(top, [])
                break
            pending.append(name)
            path = parent
        folder = self._folders[path]
        for name in reversed(pending):
            child = folder.child(name)
            folder = self.open(child, () if outside else self.workspace.tree.among(child.path, self.watched))
        return folder

    def open(self, folder: Folder, found: Collection[str]) -> Folder:
        """Read a subfolder's ignore files, given those of the `watched` names that it holds."""
        if folder.path in self._folders:
            return self._folders[folder.path]
        if found or folder.path in self._anchored:
            folder, lists = self._restart(folder) if ".git" in found else (folder, [])
            folder = self._with_lists(folder, lists + self._read(folder, found))
        self._folders[folder.path] = folder
        return folder

    def _restart(self, folder: Folder) -> tuple[Folder, list[IgnoreList]]:
        """In a nested repository, the outer one's patterns stop."""
        scope, stages, lists = folder.scope, [], []
        for stage in folder.stages:
            if stage.restart and (start := stage.restart(folder.path)):
                scope, stage = scope.without(stage.kind), start.stage
                lists += start.lists
            stages.append(stage)
        return folder._replace(scope=scope, stages=tuple(stages)), lists

    def _read(self, folder: Folder, names: Collection[str]) -> list[IgnoreList]:
        lists = []
        for stage in folder.stages:
            if stage.file_name in names and (stage.nested or not folder.path):
                lists += read_ignore_file(self.workspace, stage, folder.path + stage.file_name, folder.path)
        return lists

    def _with_lists(self, folder: Folder, read: list[IgnoreList]) -> Folder:
        lists = [*self._anchored.get(folder.path, ()), *read]
        layers = [
            layer for ignore_list in lists for layer in layers_of(ignore_list, folder.chain.excluded_by)
        ]
        return folder._replace(scope=folder.scope.adding(layers)) if layers else folder
