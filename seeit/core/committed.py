"""Whether git holds a file's text. No block keeps `git show` from printing that."""

import os
import re
import subprocess
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache
from typing import Literal

from seeit.core.errors import SeeitError
from seeit.core.file_list import FileList
from seeit.core.files import Repository, UnreadableError, regular_size, repository_around
from seeit.core.git import Git
from seeit.core.git_runner import output_of, quoted
from seeit.core.names import is_template
from seeit.core.records import grouped
from seeit.core.snapshot import Snapshot
from seeit.core.tree import folders_above, label_of
from seeit.core.workspace import Workspace

InGit = Literal["tracked", "in history", "under another name", "unknown"]

HISTORY_SECONDS = 3
# Git tries each name on each path, so with more names it is quicker to have it list everything.
_MOST_NAMES = 200
_INDEX = ("ls-files", "-z")
# Stashes, amended commits, side branches and files that a merge brought in all count.
_LOG = (
    *("log", "-z", "--all", "--reflog", "--full-history", "--root"),
    *("--format=", "--no-renames", "--no-show-signature"),
)
_HISTORY = (*_LOG, "-c", "--name-only")
# A file of keys is small, and a blocked file can be huge.
_MOST_HASHED_BYTES = 2**20


def tracked_files(workspace: Workspace) -> FileList:
    """The files below the root that git's index lists. There are none if git cannot say."""

    def read_index() -> FileList:
        with suppress(SeeitError):
            return Git(workspace).index()
        return FileList()

    return workspace.cached(("index", workspace.repository), read_index).under(workspace.prefix)


def tracked_with_a_name(workspace: Workspace, names: Iterable[str]) -> list[str]:
    """The tracked files that have one of some names, or lie in a folder that has."""
    prefix, patterns = workspace.prefix, (f"--exclude={name}" for name in names)
    with suppress(SeeitError):
        command = (*_INDEX, "--cached", "--ignored", *patterns)
        paths = _files_listed(Git(workspace), command, [prefix] if prefix else [], None)
        return sorted(path.removeprefix(prefix) for path in paths if path)
    return []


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


def no_longer_tracked(workspace: Workspace) -> list[str] | None:
    """The paths below the root that only git's history has. None if git cannot say in time."""
    if workspace.repository is None:
        return []
    prefix = workspace.prefix
    try:
        ever = _files_listed(Git(workspace), _HISTORY, [prefix] if prefix else [], HISTORY_SECONDS)
    except (SeeitError, subprocess.TimeoutExpired):
        return None
    below_the_root = {path.removeprefix(prefix) for path in ever if path}
    return sorted(below_the_root.difference(tracked_files(workspace).below("")))


def _look_up(
    workspace: Workspace, repository: Repository, names: set[str], *, with_history: bool
) -> dict[str, InGit]:
    found: dict[str, InGit] = {}
    try:
        git = Git(workspace, repository)
        found |= dict.fromkeys(_listed_by(git, _INDEX, names), "tracked")
        if with_history and (others := names.difference(found)):
            found |= dict.fromkeys(_listed_by(git, _HISTORY, others, HISTORY_SECONDS), "in history")
            if not workspace.names_only:
                renamed = _with_a_committed_text(git, names.difference(found))
                found |= dict.fromkeys(renamed, "under another name")
    except (SeeitError, subprocess.TimeoutExpired):
        found |= dict.fromkeys(names.difference(found), "unknown")
    return found


def _listed_by(git: Git, command: Iterable[str], names: set[str], timeout: float | None = None) -> set[str]:
    files = _files_listed(git, command, sorted(names) if len(names) <= _MOST_NAMES else [], timeout)
    parents = {file[: file.rfind("/") + 1] for file in files}
    folders = {folder[:-1] for parent in parents for folder in folders_above(parent)}
    return names & (files | folders)


def _files_listed(git: Git, command: Iterable[str], wanted: list[str], timeout: float | None) -> set[str]:
    arguments = ["--literal-pathspecs", *command, "--", *wanted]
    output = output_of(git.begin(*arguments, options=["log.follow=false"], timeout=timeout)())
    return set(os.fsdecode(output).split("\0"))


def _with_a_committed_text(git: Git, names: Iterable[str]) -> list[str]:
    """The files whose very text was committed, as after a rename. A copy of a template does not count."""
    files = [name for name in names if _is_worth_hashing(os.path.join(git.repository.top, name))]
    if not files:
        return []
    lines = b"".join(quoted(name) + b"\n" for name in files)
    hashes = output_of(git.finish(git.start("hash-object", "--no-filters", "--stdin-paths"), lines))
    states = output_of(git.finish(git.start("cat-file", "--batch-check"), hashes)).decode()
    stored = set(re.findall(r"(\w+) blob ", states))
    if not stored:
        return []
    finding = [f"--find-object={blob}" for blob in stored] if len(stored) <= _MOST_NAMES else []
    log = output_of(git.begin(*_LOG, "--raw", "--no-abbrev", *finding, timeout=HISTORY_SECONDS)())
    written = re.findall(r" (\w+) [AMT]\0([^\0]+)", os.fsdecode(log))
    committed = {blob for blob, path in written if not is_template(path)}
    return [name for name, blob in zip(files, hashes.decode().split(), strict=True) if blob in committed]


def _is_worth_hashing(file: str) -> bool:
    with suppress(UnreadableError):
        return 0 < (regular_size(file) or 0) <= _MOST_HASHED_BYTES and os.access(file, os.R_OK)
    return False
