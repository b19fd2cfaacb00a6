"""What git says of revisions, the index, the work tree and the text of files."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import IO, NamedTuple, cast

from seeit.core import limits
from seeit.core.errors import SeeitError
from seeit.core.file_list import FileList
from seeit.core.files import TooLargeError
from seeit.core.git_runner import GitRunner, failure_of, output_of

_NO_FILE = "000000"
_SKIPPED_AT_ONCE = 1 << 20


class Difference(NamedTuple):
    """A changed file. `path` is None if it was deleted, and the other fields are None if it was added."""

    path: str | None
    old_path: str | None
    old_details: str | None


class Git(GitRunner):
    """Asks git about one repository. Paths are from its top. A file's details hold its mode and its id."""

    def head(self) -> str | None:
        """The commit of `HEAD`. None before the first commit."""
        done = self.run("rev-parse", "--verify", "--quiet", "HEAD^{commit}")
        return None if done.status == 1 else output_of(done).decode().strip()

    def commit(self, revision: str) -> str | None:
        """A revision's commit, or None for `HEAD` before the first commit."""
        if revision == "HEAD":
            return self.head()
        if not revision or revision.startswith("-") or "\0" in revision:
            raise SeeitError(f"{revision!r} is not a revision")
        done = self.run("rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}")
        if done.status == 0 and done.output.strip().isalnum():
            return done.output.decode().strip()
        if done.status > 1 and "@{" not in revision:
            raise failure_of(done)
        raise SeeitError(f"unknown revision {revision}{self._how_to_fetch() or self._similar_to(revision)}")

    def _similar_to(self, revision: str) -> str:
        # Without this, importing GitPython fails where git is not on the PATH. It only reads the refs here.
        os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")
        from difflib import get_close_matches

        import git

        with suppress(git.GitError, OSError, ValueError), git.Repo(self.repository.top) as repository:
            if close := get_close_matches(revision, [ref.name for ref in repository.refs], n=1):
                return f"; did you mean {close[0]}?"
        return ""

    def merge_base(self, first: str, second: str) -> str:
        done = self.run("merge-base", self.commit(first) or first, self.commit(second) or second)
        if done.status:
            raise SeeitError(f"{first} and {second} have no common ancestor{self._how_to_fetch()}")
        return done.output.decode().strip()

    def files(self, commit: str | None) -> FileList:
        """The files of a commit. There are none before the first commit."""
        if commit is None:
            return FileList()
        return FileList(output_of(self.run("ls-tree", "-z", "-r", "--full-tree", commit)))

    def _how_to_fetch(self) -> str:
        if not os.path.exists(os.path.join(self.repository.common_dir, "shallow")):
            return ""
        return " in this shallow clone: run `git fetch --unshallow`, or check out with `fetch-depth: 0`"

    def index(self) -> FileList:
        return FileList(output_of(self.run("ls-files", "-z", "--stage")))

    def unwatched(self) -> tuple[set[str], set[str]]:
        """The files that git does not look at on the disk, and those that a sparse checkout may leave out."""
        records = b"\0" + output_of(self.run("ls-files", "-z", "-v"))
        # A record is a tag, a space and a path. The tag of an ordinary file is `H`.
        tags = {os.fsdecode(path): tag for tag, path in re.findall(rb"\0([Ssh]) ([^\0]*)", records)}
        return set(tags), {path for path, tag in tags.items() if tag != b"h"}

    def differences(
        self, base: str, head: str | None = None, *, staged: bool = False, moves: bool = True
    ) -> Callable[[], list[Difference]]:
        """From a commit to another, to the index, or to the tracked files on the disk.

        On the disk, a file that has only been touched may be among them.
        """
        command = ["diff-tree", "-r", base, head] if head else ["diff-index", base]
        command += ["-z", "--no-abbrev", "--ignore-submodules=dirty"]
        if staged:
            command.append("--cached")
        renames = ["-M", "-l0"] if moves else ["--no-renames"]
        options = [] if head or staged else self._without_filters()
        pending = self.begin(*command, *renames, "--", options=options)

        def result() -> list[Difference]:
            done = pending()
            if done.status and moves:
                # A partial clone lacks the texts that tell a move with edits.
                done = self.begin(*command, "-M100%", "--", options=options)()
            return list(_parse_differences(os.fsdecode(output_of(done))))

        return result

    def _without_filters(self) -> list[str]:
        """Options that switch off filters, which are programs that git would run on a file's text."""
        keys = os.fsdecode(self.run("config", "-z", "--name-only", "--get-regexp", r"^filter\.").output)
        if "=" in keys:
            raise SeeitError("git's settings name a filter with `=` in it, which seeit cannot switch off")
        return [f"{key}=" for key in keys.split("\0") if key]

    def attributes(self, paths: Iterable[str], names: Iterable[str]) -> Iterator[tuple[str, str, bool]]:
        """Each path and attribute that the repository's `.gitattributes` files set, or unset."""
        options = [f"core.attributesFile={os.devnull}"]
        listing = b"".join(os.fsencode(path) + b"\0" for path in paths)
        done = self.finish(self.start("check-attr", "-z", "--stdin", *names, options=options), listing)
        fields = iter(os.fsdecode(output_of(done)).split("\0"))
        for path, name, value in zip(fields, fields, fields, strict=False):
            if value != "unspecified":
                yield path, name, value not in ("unset", "false")

    @cached_property
    def _objects(self) -> tuple[IO[bytes], IO[bytes]]:
        process = self.start("cat-file", "--batch")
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
        # The rest of the blob, and the line feed after it, must leave the pipe before the next request.
        for start in range(len(data), size + 1, _SKIPPED_AT_ONCE):
            replies.read(min(size + 1 - start, _SKIPPED_AT_ONCE))
        if first is None and size > limits.FILE_BYTES:
            raise TooLargeError(path)
        return data


def _parse_differences(output: str) -> Iterator[Difference]:
    fields = iter(output.split("\0")[:-1])
    for header in fields:
        old_mode, _, old_id, _, status = header[1:].split()
        old_path = next(fields)
        path = next(fields) if status[0] in "RC" else old_path
        if old_mode == _NO_FILE:
            yield Difference(path, old_path=None, old_details=None)
        else:
            yield Difference(None if status == "D" else path, old_path, f"{old_mode} {old_id} 0")
