"""Which commit a result is about, for someone who reads it elsewhere or later."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from seeit.core.config import config_if_readable
from seeit.core.files import TooLargeError, read_if_possible
from seeit.core.git import Git
from seeit.core.model import SeeitError
from seeit.core.tree import is_outside, label_of
from seeit.core.workspace import Workspace


class Revision(NamedTuple):
    # Empty without git, and before the first commit.
    commit: str = ""
    # The ignore files and settings that were read, and that the commit lacks or has with other lines.
    uncommitted: Sequence[str] = ()


def revision_of(workspace: Workspace) -> Revision:
    """Call it once the workspace has read its sources."""
    try:
        git = Git(workspace)
        commit = git.head()
        return Revision(commit, sorted(_uncommitted(workspace, git, commit))) if commit else Revision()
    except (SeeitError, TooLargeError):
        return Revision()


def _uncommitted(workspace: Workspace, git: Git, commit: str) -> Iterator[str]:
    committed = git.files(commit)
    changed = {change.old_path: change.old_details for change in git.differences(commit, moves=False)()}
    config = config_if_readable(workspace).file
    for path in filter(None, [config, *workspace.found("ignore file", "settings", "hooks")]):
        name = label_of(git.repository.top, workspace.absolute(path))
        if is_outside(name) or name.startswith(".git/"):
            continue
        if name not in committed:
            # Tools put one into each of their own cache folders.
            if not path.endswith("/.gitignore"):
                yield path
        elif details := changed.get(name):
            # Git also lists a file that has only been touched.
            _, blob, _ = details.split()
            on_the_disk = read_if_possible(workspace.absolute(path)) or b""
            if git.blob(blob, name).splitlines() != on_the_disk.splitlines():
                yield path
