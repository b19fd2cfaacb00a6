"""The files that git tracks or would add, with their verdicts."""

from collections.abc import Iterator, Mapping, Set
from functools import cached_property

from seeit.ignore.access import AccessResolver
from seeit.ignore.evaluator import Folder
from seeit.ignore.git import GITIGNORE
from seeit.ignore.match_chain import MatchChain
from seeit.ignore.walk import Batch, batch_of, walk
from seeit.model import SeeitError
from seeit.workspace.repository import repository_at
from seeit.workspace.tree import split
from seeit.workspace.workspace import Workspace

Tracked = Mapping[str, Set[str]]
_GIT = frozenset([".git"])


class GitFiles:
    """The files that git tracks or would add, in batches by folder.

    `tracked` has the names in each folder. Batches leave out the untracked, git-ignored files.
    """

    def __init__(self, resolver: AccessResolver, tracked: Tracked) -> None:
        self.tracked = tracked
        self._workspace = resolver.workspace
        self.batches = [self._kept(batch) for batch in walk(resolver.evaluator, "", self._enters)]
        for source in self._workspace.unreadable():
            if source.role == "folder":
                raise SeeitError(f"cannot read the folder {source.path}: {source.detail}")
        # Tracked files count even if a sparse checkout leaves them off the disk.
        for folder in sorted(tracked.keys() - {batch.folder.path for batch in self.batches}):
            self.batches.append(batch_of(resolver.evaluator.folder(folder), list(tracked[folder])))

    def _enters(self, folder: Folder) -> bool:
        if folder.path in self.tracked:
            return True
        if GITIGNORE in folder.chain.excluded_by:
            return False
        # A nested repository's files are its own.
        self._workspace.disk.preload(folder.path)
        if ".git" not in self._workspace.tree.among(folder.path, _GIT):
            return True
        return repository_at(self._workspace.absolute(folder.path)) is None

    def _kept(self, batch: Batch) -> Batch:
        tracked = self.tracked.get(batch.folder.path, frozenset())
        if batch.matched or GITIGNORE in batch.folder.chain.excluded_by:
            kept = [
                name
                for name in batch.files
                if name in tracked or GITIGNORE not in batch.chain(name).excluded_by
            ]
            batch = batch._replace(files=kept)
        # A submodule is tracked as a file, and is a folder on the disk.
        if (missing := tracked - set(batch.files)) and (
            missing := missing - set(self._workspace.tree.listing(batch.folder.path).folders)
        ):
            absent = batch_of(batch.folder, sorted(missing))
            batch = batch._replace(files=batch.files + absent.files, matched=batch.matched | absent.matched)
        return batch

    def paths(self) -> Iterator[str]:
        return (batch.folder.path + name for batch in self.batches for name in batch.files)

    @cached_property
    def excluded(self) -> list[tuple[str, MatchChain]]:
        """The files that are not findable."""
        return [
            (batch.folder.path + name, chain)
            for batch in self.batches
            if batch.matched or batch.folder.chain.decider
            for name in batch.files
            if (chain := batch.matched.get(name, batch.folder.chain)).decider
        ]

    def is_tracked(self, path: str) -> bool:
        folder, name = split(path)
        return name in self.tracked.get(folder, ())


def tracked_files(workspace: Workspace) -> Tracked:
    """The index's files below the root, with an empty entry for each folder that only leads to some."""
    if workspace.repository is None:
        return {}
    from seeit.workspace.git import Git, GitMissingError

    try:
        paths = Git(workspace).tracked()
    except GitMissingError:
        workspace.add_notice(
            "git is not installed, so files that are tracked despite .gitignore are not judged"
        )
        return {}
    if prefix := workspace.prefix:
        paths = [path[len(prefix) :] for path in paths if path.startswith(prefix)]
    tracked: dict[str, set[str]] = {}
    current, names = None, set[str]()
    for path in paths:
        folder, _, name = path.rpartition("/")
        if folder != current:
            current, names = folder, tracked.setdefault(folder and f"{folder}/", set())
        names.add(name)
    for folder in list(tracked):
        while folder and (folder := split(folder[:-1])[0]) not in tracked:
            tracked[folder] = set()
    return tracked
