"""Revisions that the user names, through GitPython.

It is slow to import, so only `diff` and `--since` get here. A hook needs no more than `git.py`.
"""

import os

from seeit.model import SeeitError
from seeit.workspace.file_list import FileList
from seeit.workspace.git import Git, Result, failure_of, output_of

# Without this, importing GitPython fails where git is not installed.
os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")

import git as gitpython


class Revisions:
    """The history of one repository: its commits by name, and their files."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._runner = gitpython.Git(git.repository.top)

    def _run(self, *arguments: str) -> Result:
        process = self._runner.execute(
            self._git.command(*arguments), as_process=True, env=self._git.variables
        )
        output, errors = process.communicate()
        return Result(process.returncode, output, os.fsdecode(errors))

    def commit(self, revision: str) -> str | None:
        """A revision's commit, or None for `HEAD` before the first commit."""
        if revision == "HEAD":
            return self._git.head()
        if not revision or revision.startswith("-") or "\0" in revision:
            raise SeeitError(f"{revision!r} is not a revision")
        done = self._run("rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}")
        if done.status == 0 and done.output.strip().isalnum():
            return done.output.decode().strip()
        if done.status > 1 and "@{" not in revision:
            raise failure_of(done)
        raise SeeitError(f"unknown revision {revision}{self._how_to_fetch()}")

    def merge_base(self, first: str, second: str) -> str:
        done = self._run("merge-base", self.commit(first) or first, self.commit(second) or second)
        if done.status:
            raise SeeitError(f"{first} and {second} have no common ancestor{self._how_to_fetch()}")
        return done.output.decode().strip()

    def files(self, commit: str | None) -> FileList:
        """There are none before the first commit."""
        if commit is None:
            return FileList()
        return FileList(output_of(self._run("ls-tree", "-z", "-r", "--full-tree", commit)))

    def _how_to_fetch(self) -> str:
        if not os.path.exists(os.path.join(self._git.repository.common_dir, "shallow")):
            return ""
        return " in this shallow clone: run `git fetch --unshallow`, or check out with `fetch-depth: 0`"
