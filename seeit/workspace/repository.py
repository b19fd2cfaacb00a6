"""Finding a git repository from its files alone, which is quick, and works without git."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from seeit.workspace.files import read_if_possible


class Repository(NamedTuple):
    """`git_dir` is this work tree's own; `common_dir` is the one that linked worktrees share."""

    top: str
    git_dir: str
    common_dir: str


def upwards(folder: str) -> Iterator[str]:
    """A folder, then each folder above it."""
    while True:
        yield folder
        parent = os.path.dirname(folder)
        if parent == folder:
            return
        folder = parent


def repository_at(folder: str) -> Repository | None:
    git_dir = os.path.join(folder, ".git")
    if os.path.isfile(git_dir):
        pointer = _first_line(git_dir)
        if not pointer.startswith("gitdir: "):
            return None
        git_dir = os.path.normpath(os.path.join(folder, pointer.removeprefix("gitdir: ")))
    elif not os.path.lexists(os.path.join(git_dir, "HEAD")):
        return None
    common_dir = os.path.normpath(os.path.join(git_dir, _first_line(os.path.join(git_dir, "commondir"))))
    return Repository(folder, git_dir, common_dir)


def repository_around(folder: str) -> Repository | None:
    return next(filter(None, map(repository_at, upwards(folder))), None)


def is_bare(folder: str) -> bool:
    return all(os.path.exists(os.path.join(folder, name)) for name in ("HEAD", "objects", "refs"))


def _first_line(path: str) -> str:
    return os.fsdecode(read_if_possible(path, 4096).partition(b"\n")[0].partition(b"\0")[0].strip())
