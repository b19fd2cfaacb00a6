"""The one evaluator: top-down, once for each folder, over any tree.

A single path, a scan, a revision in git and a proposed edit all go through it.
"""

from collections.abc import Collection
from typing import NamedTuple

from seeit.ignore.layers import layers_of, read_source
from seeit.ignore.match_chain import Trail
from seeit.ignore.policy import Policy, RuleSource, Stage
from seeit.ignore.scope import Scope
from seeit.workspace.tree import split
from seeit.workspace.workspace import Workspace


class Folder(NamedTuple):
    """`marks` names the folder at each level of `trail`."""

    path: str
    scope: Scope
    trail: Trail
    marks: tuple[str, ...]
    stages: tuple[Stage, ...]

    def file(self, name: str) -> Trail:
        return self.trail.extended(self.scope.match_file(name))

    def child(self, name: str) -> "Folder":
        """A subfolder, before its own ignore files are read."""
        path = f"{self.path}{name}/"
        matches, scope = self.scope.match_folder(name)
        marks = (*self.marks, path) if matches else self.marks
        return Folder(path, scope, self.trail.extended(matches), marks, self.stages)

    def unmatched_child(self, name: str) -> "Folder":
        """`child`, for a name that is not among the scope's suspects."""
        return Folder(f"{self.path}{name}/", self.scope.below, self.trail, self.marks, self.stages)


class Evaluator:
    def __init__(self, workspace: Workspace, policy: Policy, *, with_variants: bool = True) -> None:
        self._with_variants = with_variants
        self.workspace = workspace
        self.policy = policy
        self._anchored: dict[str, list[RuleSource]] = {}
        for source in policy.sources:
            self._anchored.setdefault(source.folder, []).append(source)
        self.watched = frozenset(stage.file_name for stage in policy.stages if stage.nested) | {".git"}
        self._start = Trail(policy)
        self._folders: dict[str, Folder] = {}
        above = self.folder(workspace.root.replace("\\", "/").rstrip("/") + "/", outside=True)
        root = above._replace(path="")
        at_root = [stage.file_name for stage in policy.stages if stage.file_name]
        self._folders[""] = self._with_sources(root, self._read(root, at_root))

    def folder(self, path: str, *, outside: bool = False) -> Folder:
        """A folder with its ignore files read. Outside the root, only anchored sources apply."""
        pending = []
        while path not in self._folders:
            parent, name = split(path[:-1])
            if outside and not parent:
                top = Folder(path, Scope(), self._start, (), self.policy.stages)
                self._folders[path] = self._with_sources(top, [])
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
        if found or folder.path in self._anchored:
            folder, sources = self._restart(folder) if ".git" in found else (folder, [])
            folder = self._with_sources(folder, sources + self._read(folder, found))
        self._folders[folder.path] = folder
        return folder

    def _restart(self, folder: Folder) -> tuple[Folder, list[RuleSource]]:
        """In a nested repository, the outer one's rules stop."""
        scope, stages, sources = folder.scope, [], []
        for stage in folder.stages:
            if stage.restart and (start := stage.restart(folder.path)):
                scope, stage = scope.without(stage.kind), start.stage
                sources += start.sources
            stages.append(stage)
        return folder._replace(scope=scope, stages=tuple(stages)), sources

    def _read(self, folder: Folder, names: Collection[str]) -> list[RuleSource]:
        sources = []
        for stage in folder.stages:
            if stage.file_name in names and (stage.nested or not folder.path):
                sources += read_source(self.workspace, stage, folder.path + stage.file_name, folder.path)
        return sources

    def _with_sources(self, folder: Folder, read: list[RuleSource]) -> Folder:
        sources = [*self._anchored.get(folder.path, ()), *read]
        if not self._with_variants:
            sources = [source._replace(stage=source.stage._replace(variants=())) for source in sources]
        layers = [layer for source in sources for layer in layers_of(source, folder.trail.excluded_by)]
        return folder._replace(scope=folder.scope.adding(layers)) if layers else folder
