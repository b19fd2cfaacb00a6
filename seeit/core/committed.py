"""Whether git holds a file's text. No block keeps `git show` from printing that."""

import os
import subprocess
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache
from typing import Literal

from seeit.core.file_list import FileList
from seeit.core.files import Repository, repository_around
from seeit.core.git import Git
from seeit.core.git_runner import output_of
from seeit.core.model import SeeitError
from seeit.core.records import grouped
from seeit.core.snapshot import Snapshot
from seeit.core.tree import folders_above, label_of
from seeit.core.workspace import Workspace

InGit = Literal["tracked", "in history", "unknown"]

HISTORY_SECONDS = 3
# Git tries each name on each path, so with more names it is quicker to have it list everything.
_MOST_NAMES = 200
_INDEX = ("ls-files", "-z")
# Stashes, amended commits, side branches and files that a merge brought in all count.
_HISTORY = (
    *("log", "-z", "--all", "--reflog", "--full-history", "--root", "-c"),
    *("--format=", "--name-only", "--no-renames", "--no-show-signature"),
)


def tracked_files(workspace: Workspace) -> FileList:
    """The files below the root that git's index lists. There are none if git cannot say."""

    def read_index() -> FileList:
        with suppress(SeeitError):
            return Git(workspace).index()
        return FileList()

    return workspace.cached(("index", workspace.repository), read_index).under(workspace.prefix)


def in_git(workspace: Workspace, paths: Collection[str]) -> dict[str, InGit]:
    """The paths that git holds, or may hold. A folder counts if a file below it does."""
    if isinstance(workspace.unedited_tree, Snapshot):
        return dict.fromkeys(filter(workspace.tree.kind, paths), "tracked")
    # Each clone has stashes and branches of its own.
    with_history = not workspace.for_every_clone
    known: dict[str, InGit | None] = workspace.cached(("in git", with_history), dict)
    files = {path: workspace.absolute(path) for path in paths}
    repository_of = cache(repository_around)
    new = grouped(
        (repository_of(os.path.dirname(file)), file) for file in files.values() if file not in known
    )
    for repository, own in new.items():
        known.update(dict.fromkeys(own))
        if repository:
            names = {label_of(repository.top, file): file for file in own}
            found = _look_up(workspace, repository, set(names), with_history=with_history)
            known.update((names[name], state) for name, state in found.items())
    return {path: state for path, file in files.items() if (state := known[file])}


def _look_up(
    workspace: Workspace, repository: Repository, names: set[str], *, with_history: bool
) -> dict[str, InGit]:
    found: dict[str, InGit] = {}
    try:
        git = Git(workspace, repository)
        found |= dict.fromkeys(_listed_by(git, _INDEX, names), "tracked")
        if with_history and (others := names.difference(found)):
            found |= dict.fromkeys(_listed_by(git, _HISTORY, others, HISTORY_SECONDS), "in history")
    except (SeeitError, subprocess.TimeoutExpired):
        found |= dict.fromkeys(names.difference(found), "unknown")
    return found


def _listed_by(git: Git, command: Iterable[str], names: set[str], timeout: float | None = None) -> set[str]:
    wanted = sorted(names) if len(names) <= _MOST_NAMES else []
    arguments = ["--literal-pathspecs", *command, "--", *wanted]
    output = output_of(git.begin(*arguments, options=["log.follow=false"], timeout=timeout)())
    files = set(os.fsdecode(output).split("\0"))
    parents = {file[: file.rfind("/") + 1] for file in files}
    folders = {folder[:-1] for parent in parents for folder in folders_above(parent)}
    return names & (files | folders)
