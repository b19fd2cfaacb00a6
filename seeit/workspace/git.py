"""Running git, and what it says of the index, the work tree and the text of files.

Only commands that read are run, with every setting that could start another program or fetch switched off.
"""

import os
import subprocess
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from threading import Thread
from typing import IO, NamedTuple, cast

from seeit.model import SeeitError
from seeit.workspace import limits
from seeit.workspace.file_list import FileList
from seeit.workspace.files import TooLargeError, cause_of
from seeit.workspace.repository import Repository, repository_around
from seeit.workspace.workspace import Workspace

_OPTIONS = ("core.fsmonitor=false", "protocol.allow=never")
_VARIABLES = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}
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


class Result(NamedTuple):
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
        self.repository = workspace.repository
        self.variables = {
            **workspace.environment.variables,
            **_VARIABLES,
            **_hook_variables(workspace, self.repository),
        }

    def command(self, *arguments: str, options: Sequence[str] = ()) -> list[str]:
        settings = (word for option in (*_OPTIONS, *options) for word in ("-c", option))
        return [self._program, *settings, *arguments]

    def _start(self, *arguments: str, options: Sequence[str] = ()) -> subprocess.Popen[bytes]:
        try:
            process = subprocess.Popen(
                self.command(*arguments, options=options),
                cwd=self.repository.top,
                env=self.variables,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        except OSError as error:
            raise SeeitError(f"git cannot be run: {cause_of(error)}") from None
        # It lives as long as this object, which a pending result holds on to.
        weakref.finalize(self, _stop, process)
        return process

    def _begin(self, *arguments: str, options: Sequence[str] = ()) -> Callable[[], Result]:
        """Git works while the caller does, until its result is asked for."""
        return partial(self._finish, self._start(*arguments, options=options))

    def _finish(self, process: subprocess.Popen[bytes]) -> Result:
        """`communicate` would keep a listing in small pieces, and so take twice its memory for good."""
        errors: list[bytes] = []
        with process:
            reader = Thread(target=lambda: errors.append(cast(IO[bytes], process.stderr).read()), daemon=True)
            reader.start()
            output = cast(IO[bytes], process.stdout).read()
            reader.join()
        return Result(process.returncode, output, os.fsdecode(errors[0]))

    def _run(self, *arguments: str) -> Result:
        return self._begin(*arguments)()

    def head(self) -> str | None:
        """None before the first commit."""
        done = self._run("rev-parse", "--verify", "--quiet", "HEAD^{commit}")
        return None if done.status == 1 else output_of(done).decode().strip()

    def index(self) -> FileList:
        return FileList(output_of(self._run("ls-files", "-z", "--stage")))

    def unwatched(self) -> Unwatched:
        records = output_of(self._run("ls-files", "-z", "-v"))
        if records.count(b"\0H ") + records.startswith(b"H ") == records.count(b"\0"):
            return Unwatched(set(), set())
        tagged = [each for each in os.fsdecode(records).split("\0") if each[:1] in ("S", "s", "h")]
        return Unwatched({each[2:] for each in tagged}, {each[2:] for each in tagged if each[0] != "h"})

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
            return _parse_differences(os.fsdecode(output_of(done)))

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
        process = self._start("check-attr", "-z", "--stdin", *names, options=options)
        output, errors = process.communicate(b"".join(os.fsencode(path) + b"\0" for path in paths))
        done = Result(process.returncode, output, os.fsdecode(errors))
        fields = iter(os.fsdecode(output_of(done)).split("\0"))
        for path, name, value in zip(fields, fields, fields, strict=False):
            if value != "unspecified":
                yield path, name, value not in ("unset", "false")

    @cached_property
    def _objects(self) -> tuple[IO[bytes], IO[bytes]]:
        process = self._start("cat-file", "--batch")
        return cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)

    def blob(self, object_id: str, path: str, first: int | None = None) -> bytes:
        requests, replies = self._objects
        try:
            requests.write(f"{object_id}\n".encode())
            requests.flush()
            size = int(replies.readline().split()[2])
        except (IndexError, OSError):
            # Git may have given up, and the next file needs another process.
            del self._objects
            raise SeeitError(f"{path} is not in this partial clone: fetch without --filter") from None
        data = replies.read(min(size, limits.FILE_BYTES if first is None else first))
        for start in range(len(data), size + 1, _SKIPPED_AT_ONCE):
            replies.read(min(size + 1 - start, _SKIPPED_AT_ONCE))
        if first is None and size > limits.FILE_BYTES:
            raise TooLargeError(path)
        return data


def _stop(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:
        process.kill()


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


def output_of(done: Result) -> bytes:
    if done.status:
        raise failure_of(done)
    return done.output


def failure_of(done: Result) -> SeeitError:
    """Git's first line, and the command that it gives as a remedy."""
    first, *rest = (line.strip() for line in done.errors.strip().split("\n"))
    remedies = "".join(f"; git suggests `{line}`" for line in rest if line.startswith("git "))
    return SeeitError(f"git cannot read this repository: {first.removeprefix('fatal: ')}{remedies}")
