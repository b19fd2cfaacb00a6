"""Which commit a result is about, and the edits that take a project's rules back to that commit."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from seeit.core.config import config_if_readable
from seeit.core.errors import SeeitError
from seeit.core.files import UnreadableError
from seeit.core.git import Git
from seeit.core.tree import folders_above, is_outside, label_of
from seeit.core.workspace import Workspace
from seeit.core.writing import Proposal


class Revision(NamedTuple):
    # Empty without git, and before the first commit.
    commit: str = ""
    # One for each ignore or settings file that the commit lacks, or has with other lines.
    undoing: Sequence[Proposal] = ()

    @property
    def uncommitted(self) -> list[str]:
        return sorted(proposal.file for proposal in self.undoing)


def revision_of(workspace: Workspace) -> Revision:
    """Call it once the workspace has read its sources."""
    with suppress(SeeitError):
        git = Git(workspace)
        if commit := git.head():
            return Revision(commit, list(_undoing(workspace, git, commit)))
    return Revision()


def _undoing(workspace: Workspace, git: Git, commit: str) -> Iterator[Proposal]:
    committed = git.files(commit)
    changed = {change.old_path: change.old_details for change in git.differences(commit, moves=False)()}
    roles = ("ignore file", "settings", "hooks")
    sources = [source.path for source in workspace.sources.values() if source.role in roles]
    for path in filter(None, {config_if_readable(workspace).file, *sources}):
        name = label_of(git.repository.top, workspace.absolute(path))
        if is_outside(name) or name.startswith(".git/") or path in workspace.edits:
            continue
        if name in committed and name not in changed:
            continue
        is_in_a_submodule = any(folder.rstrip("/") in committed for folder in folders_above(name))
        # Tools put a `.gitignore` into each of their own cache folders.
        if is_in_a_submodule or (name not in committed and path.endswith("/.gitignore")):
            continue
        with suppress(UnreadableError):
            now = workspace.tree.read(path)
            details = changed.get(name)
            then = git.blob(details.split()[1], name) if details else None
            # Git also lists a file that has only been touched.
            if (now or b"").splitlines() != (then or b"").splitlines():
                yield Proposal(path, now, then)
