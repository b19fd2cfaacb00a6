"""The index and revisions, through GitPython. It is slow to import, so a single answer never gets here.

Only commands that read are run, with every setting that could start another program or fetch switched off.
"""

import os
import subprocess
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from seeit.model import SeeitError
from seeit.workspace import limits
from seeit.workspace.file_list import FileList
from seeit.workspace.files import TooLargeError
from seeit.workspace.repository import Repository, repository_around
from seeit.workspace.workspace import Workspace

# Without this, importing GitPython fails where git is not installed.
os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")


import git

_OPTIONS = ("core.fsmonitor=false", "protocol.allow=never")
_VARIABLES = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0"}
_NO_FILE = "000000"
_SKIPPED_AT_ONCE = 1 << 20


class GitMissingError(SeeitError):
    def __init__(self) -> None:
        super().__init__("git is not installed, and is needed to read the index and revisions")


class Difference(NamedTuple):
    """A file on two sides. `path` is None if it was deleted, and the other two if it was added."""

    path: str | None
    old_path: str | None
    old_details: str | None


class Unwatched(NamedTuple):
    """The files that git does not look at on the disk; a sparse checkout may leave some of them out."""

    assumed_unchanged: set[str]
    sparse: set[str]


class _Result(NamedTuple):
    status: int
    output: bytes
    errors: str


class Git:
    """Paths are from the top of the repository. A file's details start with its mode and hold its id."""

    def __init__(self, workspace: Workspace) -> None:
        if workspace.repository is None:
            raise SeeitError(f"{workspace.root} is not in a git repository, so it has no index or revisions")
        program = workspace.environment.program("git")
        if program is None:
            raise GitMissingError
        self._program = program
        self._repository = workspace.repository
        self._git = git.Git(self._repository.top)
        self._git.update_environment(**_VARIABLES, **_hook_variables(workspace, self._repository))

    def _start(self, *arguments: str, options: Sequence[str] = (), **how: Any) -> Any:
        settings = (word for option in (*_OPTIONS, *options) for word in ("-c", option))
        return self._git.execute([self._program, *settings, *arguments], as_process=True, **how)

    def _begin(self, *arguments: str, options: Sequence[str] = ()) -> Callable[[], _Result]:
        """Git works while the caller does, until its result is asked for."""
        process = self._start(*arguments, options=options)

        def result() -> _Result:
            output, errors = process.communicate()
            return _Result(process.returncode, output, os.fsdecode(errors))

        return result

    def _run(self, *arguments: str) -> _Result:
        return self._begin(*arguments)()

    def index(self) -> FileList:
        return FileList(_output(self._run("ls-files", "-z", "--stage")))

    def unwatched(self) -> Unwatched:
        records = _output(self._run("ls-files", "-z", "-v"))
        if records.count(b"\0H ") + records.startswith(b"H ") == records.count(b"\0"):
            return Unwatched(set(), set())
        tagged = [each for each in os.fsdecode(records).split("\0") if each[:1] in ("S", "s", "h")]
        return Unwatched({each[2:] for each in tagged}, {each[2:] for each in tagged if each[0] != "h"})

    def tree(self, commit: str) -> FileList:
        return FileList(_output(self._run("ls-tree", "-z", "-r", "--full-tree", commit)))

    def differences(
        self, base: str, head: str | None = None, *, staged: bool = False, moves: bool = True
    ) -> Callable[[], list[Difference]]:
        """From a commit to another, to the index, or to the tracked files on the disk.

        On the disk, a file that has only been touched may be among them.
        """
        command = ["diff-tree", "-r", base, head] if head else ["diff-index", base]
        command += ["-z", "--no-abbrev", "--ignore-submodules=dirty", *(["--cached"] if staged else [])]
        options = [] if head or staged else self._without_filters()
        pending = self._begin(*command, "-M" if moves else "--no-renames", "--", options=options)

        def result() -> list[Difference]:
            done = pending()
            if done.status and moves:
                # A partial clone lacks the texts that tell a move with edits.
                done = self._begin(*command, "-M100%", "--", options=options)()
            return _parse_differences(os.fsdecode(_output(done)))

        return result

    def _without_filters(self) -> list[str]:
        """To compare a file on the disk, git would pass it through a program that the settings name."""
        keys = os.fsdecode(self._run("config", "-z", "--name-only", "--get-regexp", r"^filter\.").output)
        if "=" in keys:
            raise SeeitError("git's settings name a filter with `=` in it, which seeit cannot switch off")
        return [f"{key}=" for key in keys.split("\0") if key]

    def files_matching(self, patterns: Iterable[str]) -> Callable[[], set[str] | None]:
        """The tracked files on the disk with a match of some PCRE; None if this git cannot tell."""
        options = ("-lzP", "--no-textconv", "--no-recurse-submodules", "--no-color")
        pending = self._begin("grep", *options, *(f"-e{pattern}" for pattern in patterns))

        def result() -> set[str] | None:
            status, output, errors = pending()
            return None if status > 1 or errors else set(os.fsdecode(output).split("\0")[:-1])

        return result

    def attributes(self, paths: Iterable[str], names: Iterable[str]) -> Iterator[tuple[str, str, bool]]:
        """Each path and attribute that the repository's `.gitattributes` files set, or unset."""
        options = [f"core.attributesFile={os.devnull}"]
        process = self._start("check-attr", "-z", "--stdin", *names, options=options, istream=subprocess.PIPE)
        output, errors = process.communicate(b"".join(os.fsencode(path) + b"\0" for path in paths))
        fields = iter(
            os.fsdecode(_output(_Result(process.returncode, output, os.fsdecode(errors)))).split("\0")
        )
        for path, name, value in zip(fields, fields, fields, strict=False):
            if value != "unspecified":
                yield path, name, value not in ("unset", "false")

    @cached_property
    def _objects(self) -> Any:
        return self._start("cat-file", "--batch", istream=subprocess.PIPE)

    def blob(self, object_id: str, path: str, first: int | None = None) -> bytes:
        process = self._objects
        try:
            process.stdin.write(f"{object_id}\n".encode())
            process.stdin.flush()
            size = int(process.stdout.readline().split()[2])
        except (IndexError, OSError):
            # Git may have given up, and the next file needs another process.
            del self._objects
            raise SeeitError(f"{path} is not in this partial clone: fetch without --filter") from None
        data: bytes = process.stdout.read(min(size, limits.FILE_BYTES if first is None else first))
        for start in range(len(data), size + 1, _SKIPPED_AT_ONCE):
            process.stdout.read(min(size + 1 - start, _SKIPPED_AT_ONCE))
        if first is None and size > limits.FILE_BYTES:
            raise TooLargeError(path)
        return data

    def commit(self, revision: str) -> str | None:
        """A revision's commit, or None for `HEAD` before the first commit."""
        if not revision or revision.startswith("-") or "\0" in revision:
            raise SeeitError(f"{revision!r} is not a revision")
        done = self._run("rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}")
        if done.status == 0 and done.output.strip().isalnum():
            return done.output.decode().strip()
        if done.status > 1 and "@{" not in revision:
            raise _failure(done)
        if revision == "HEAD":
            return None
        raise SeeitError(f"unknown revision {revision}{self._how_to_fetch()}")

    def merge_base(self, first: str, second: str) -> str:
        done = self._run("merge-base", self.commit(first) or first, self.commit(second) or second)
        if done.status:
            raise SeeitError(f"{first} and {second} have no common ancestor{self._how_to_fetch()}")
        return done.output.decode().strip()

    def _how_to_fetch(self) -> str:
        if not os.path.exists(os.path.join(self._repository.common_dir, "shallow")):
            return ""
        return " in this shallow clone: run `git fetch --unshallow`, or check out with `fetch-depth: 0`"


def _parse_differences(output: str) -> list[Difference]:
    fields = iter(output.split("\0")[:-1])
    found = []
    for header in fields:
        old_mode, _, old_id, _, status = header[1:].split()
        old_path = next(fields)
        path = next(fields) if status[0] in "RC" else old_path
        if old_mode == _NO_FILE:
            found.append(Difference(path, None, None))
        else:
            found.append(Difference(None if status == "D" else path, old_path, f"{old_mode} {old_id} 0"))
    return found


def _hook_variables(workspace: Workspace, repository: Repository) -> dict[str, str]:
    """In a hook, git's variables may be relative to the current folder, or belong to another repository."""
    environment = workspace.environment
    places = {"GIT_DIR": repository.git_dir, "GIT_WORK_TREE": repository.top}
    overrides = places if places.keys() & environment.variables.keys() else {}
    if index := environment.variables.get("GIT_INDEX_FILE"):
        is_ours = repository_around(os.path.realpath(environment.cwd)) == repository
        own_index = (
            os.path.join(repository.top, index) if is_ours else os.path.join(repository.git_dir, "index")
        )
        overrides["GIT_INDEX_FILE"] = own_index
    return overrides


def _output(done: _Result) -> bytes:
    if done.status:
        raise _failure(done)
    return done.output


def _failure(done: _Result) -> SeeitError:
    """Git's first line, and the command that it gives as a remedy."""
    first, *rest = (line.strip() for line in done.errors.strip().split("\n"))
    remedies = "".join(f"; git suggests `{line}`" for line in rest if line.startswith("git "))
    return SeeitError(f"git cannot read this repository: {first.removeprefix('fatal: ')}{remedies}")
