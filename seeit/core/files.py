"""Finding a repository, and reading files that it may have replaced with a pipe, a device or a loop."""

import errno
import os
import stat
from collections.abc import Iterator
from typing import NamedTuple

from seeit.core import limits
from seeit.core.errors import SeeitError

# Without O_NONBLOCK, opening a pipe waits for a writer.
READ_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
_JUNCTION_TAG = 0xA0000003
ABSENT = (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG, errno.EINVAL)


class UnreadableError(Exception):
    """A file is there but cannot be used. The message is the cause, and never quotes the file."""


class ClosedFolderError(UnreadableError):
    def __init__(self, folder: str, error: OSError) -> None:
        super().__init__(cause_of(error))
        self.folder = folder


class TooLargeError(SeeitError):
    def __init__(self, path: str) -> None:
        super().__init__(f"{path} is over the limit of {limits.FILE_BYTES // 2**20} MB")


def cause_of(error: OSError) -> str:
    if error.errno == errno.ELOOP:
        return "it is a symlink loop"
    return (error.strerror or type(error).__name__).lower()


def regular_size(path: str) -> int | None:
    """The size of a regular file, or None if nothing is there."""
    try:
        status = os.stat(path)
    except OSError as error:
        if error.errno not in ABSENT:
            raise UnreadableError(cause_of(error)) from None
        if is_link(path):
            raise UnreadableError("it is a symlink to nothing") from None
        return None
    if not stat.S_ISREG(status.st_mode):
        kind = {stat.S_IFDIR: "a folder", stat.S_IFIFO: "a pipe", stat.S_IFSOCK: "a socket"}
        raise UnreadableError(f"it is {kind.get(stat.S_IFMT(status.st_mode), 'a device')}, not a file")
    return status.st_size


def read_file(path: str, first: int | None = None) -> bytes | None:
    """A whole file, or its `first` bytes; None if nothing is there."""
    size = regular_size(path)
    if size is None:
        return None
    if first is None and size > limits.FILE_BYTES:
        raise TooLargeError(path)
    if not size:
        return b""
    try:
        with open(os.open(path, READ_FLAGS), "rb", buffering=0) as file:
            return file.read(size + 1 if first is None else min(first, size + 1)) or b""
    except OSError as error:
        raise UnreadableError(cause_of(error)) from None


def read_if_possible(path: str, first: int | None = None) -> bytes:
    """A file's bytes, or nothing if it cannot be read. Use it only where that changes no verdict."""
    try:
        return read_file(path, first) or b""
    except (UnreadableError, TooLargeError):
        return b""


def is_link(path: str) -> bool:
    status = _status(path, follow_symlinks=False)
    return status is not None and is_link_status(status)


def is_link_status(status: os.stat_result) -> bool:
    """Whether a file is a symlink, or a Windows junction, which acts like one."""
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _JUNCTION_TAG


def may_exist(path: str) -> bool:
    """Like `os.path.lexists`, but also true behind a folder that this user may not enter."""
    try:
        os.lstat(path)
    except OSError as error:
        return error.errno not in ABSENT
    except ValueError:
        return False
    return True


def names_in(folder: str) -> list[str]:
    """The names in a folder. Empty if the folder does not exist."""
    try:
        return sorted(os.listdir(folder))
    except OSError as error:
        if error.errno in ABSENT:
            return []
        raise ClosedFolderError(folder, error) from None


def names_if_possible(folder: str) -> list[str]:
    """The names in a folder, or none on any failure. Use it only where that changes no verdict."""
    try:
        return names_in(folder)
    except ClosedFolderError:
        return []


def _status(path: str, *, follow_symlinks: bool = True) -> os.stat_result | None:
    try:
        return os.stat(path, follow_symlinks=follow_symlinks)
    except (OSError, ValueError):
        return None


def modified(path: str) -> float | None:
    return status.st_mtime if (status := _status(path)) else None


def is_unchanged_since(path: str, time: float | None) -> bool:
    """Whether a file is older than a record. The record's time may be rounded down by a second."""
    written = modified(path)
    return time is not None and written is not None and written <= time + 1


def identity_of(path: str) -> tuple[int, int] | None:
    """A file's device and inode, which all of its names share. None if the disk does not give them."""
    status = _status(path)
    return (status.st_dev, status.st_ino) if status and status.st_ino else None


class Repository(NamedTuple):
    """A git repository. `git_dir` is this worktree's own, and `common_dir` is shared by all worktrees."""

    top: str
    git_dir: str
    common_dir: str


def upwards(folder: str) -> Iterator[str]:
    """A folder, then each folder above it."""
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        folder = parent
        yield folder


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


def other_work_trees(repository: Repository) -> list[str]:
    """The tops of the main work tree and the linked ones. Git lists a deleted one until it is pruned."""
    store = os.path.join(repository.common_dir, "worktrees")
    folders = [os.path.join(store, name) for name in names_if_possible(store)]
    dot_gits = [os.path.join(folder, link) for folder in folders if (link := _first_line(f"{folder}/gitdir"))]
    if os.path.basename(repository.common_dir) == ".git":
        dot_gits.append(repository.common_dir)
    tops = (os.path.dirname(os.path.normpath(dot_git)) for dot_git in dot_gits)
    return [top for top in tops if top != repository.top]


def _first_line(path: str) -> str:
    return os.fsdecode(read_if_possible(path, 4096).partition(b"\n")[0].partition(b"\0")[0].strip())
