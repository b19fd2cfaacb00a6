"""The index and revisions, through GitPython. It is slow to import, so only `check` and `diff` get here.

Only plumbing commands run, with every setting that could start another program or fetch switched off.
"""

import os

from seeit.model import SeeitError
from seeit.workspace import limits
from seeit.workspace.files import TooLargeError
from seeit.workspace.repository import Repository, repository_around
from seeit.workspace.workspace import Workspace

# Without this, importing GitPython fails where git is not installed.
os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")
import git

_OPTIONS = ["core.fsmonitor=false", "protocol.allow=never"]
_VARIABLES = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0"}


class GitMissingError(SeeitError):
    def __init__(self) -> None:
        super().__init__("git is not installed, and is needed to read revisions")


class Git:
    """Paths are relative to the top of the repository."""

    def __init__(self, workspace: Workspace) -> None:
        if workspace.repository is None:
            raise SeeitError(f"{workspace.root} is not in a git repository, so it has no revisions")
        self._repository = workspace.repository
        self._blobs: dict[str, bytes] = {}
        self._git = git.Git(self._repository.top)
        self._git.set_persistent_git_options(c=_OPTIONS)
        self._git.update_environment(**_VARIABLES, **_hook_variables(workspace, self._repository))

    def _run(self, command: str, *arguments: str) -> tuple[int, str, str]:
        try:
            status, output, errors = getattr(self._git, command)(
                *arguments, with_extended_output=True, with_exceptions=False, stdout_as_string=False
            )
        except git.GitCommandNotFound:
            raise GitMissingError from None
        return status, os.fsdecode(output), errors

    def _records(self, command: str, *arguments: str) -> list[str]:
        status, output, errors = self._run(command, "-z", *arguments)
        if status:
            raise SeeitError(f"git cannot read this repository: {_first_line(errors)}")
        return output.split("\0")[:-1]

    def tracked(self) -> list[str]:
        return self._records("ls_files")

    def tree(self, commit: str) -> list[str]:
        """Each file as `mode type id<TAB>path`."""
        return self._records("ls_tree", "-r", "--full-tree", commit)

    def blob(self, object_id: str, path: str) -> bytes:
        if object_id not in self._blobs:
            try:
                _, _, size, stream = self._git.stream_object_data(object_id)
            except (ValueError, OSError):
                raise SeeitError(f"{path} is not in this partial clone: fetch without --filter") from None
            if size > limits.FILE_BYTES:
                raise TooLargeError(path)
            self._blobs[object_id] = stream.read(size)
        return self._blobs[object_id]

    def commit(self, revision: str) -> str | None:
        """A revision's commit, or None for `HEAD` before the first commit."""
        if not revision or revision.startswith("-") or "\0" in revision:
            raise SeeitError(f"{revision!r} is not a revision")
        status, output, errors = self._run("rev_parse", "--verify", "--quiet", f"{revision}^{{commit}}")
        if status == 0 and output.strip().isalnum():
            return output.strip()
        if status > 1 and "@{" not in revision:
            raise SeeitError(f"git cannot read this repository: {_first_line(errors)}")
        if revision == "HEAD":
            return None
        raise SeeitError(f"unknown revision {revision}{self._how_to_fetch()}")

    def merge_base(self, first: str, second: str) -> str:
        status, output, _ = self._run(
            "merge_base", self.commit(first) or first, self.commit(second) or second
        )
        if status:
            raise SeeitError(f"{first} and {second} have no common ancestor{self._how_to_fetch()}")
        return output.strip()

    def _how_to_fetch(self) -> str:
        if not os.path.exists(os.path.join(self._repository.common_dir, "shallow")):
            return ""
        return " in this shallow clone: run `git fetch --unshallow`, or check out with `fetch-depth: 0`"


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


def _first_line(errors: str) -> str:
    return errors.strip().partition("\n")[0].removeprefix("fatal: ")
