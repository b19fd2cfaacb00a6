"""Which commit a result is about, and the edits that take a project's rules back to that commit."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from seeit.core.config import OWN_FILE, config_if_readable
from seeit.core.errors import SeeitError
from seeit.core.files import UnreadableError
from seeit.core.git import Git
from seeit.core.tree import folders_above, is_outside, label_of, split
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


def revision_of(workspace: Workspace, secrets: Collection[str]) -> Revision:
    """Call it once the workspace has read its sources."""
    with suppress(SeeitError):
        git = Git(workspace)
        if commit := git.head():
            return Revision(commit, list(_undoing(workspace, git, commit, secrets)))
    return Revision()


def _undoing(workspace: Workspace, git: Git, commit: str, secrets: Collection[str]) -> Iterator[Proposal]:
    committed = git.files(commit)
    changed = {change.old_path: change.old_details for change in git.differences(commit, moves=False)()}
    roles = ("ignore file", "settings", "hooks")
    sources = [source.path for source in workspace.sources.values() if source.role in roles]
    # A file that `--config` names is always the one on the disk.
    if workspace.config_file is None:
        sources += [OWN_FILE, config_if_readable(workspace).file]
    for path in filter(None, set(sources)):
        name = label_of(git.repository.top, workspace.absolute(path))
        if is_outside(name) or name.startswith(".git/") or path in workspace.edits:
            continue
        if name in committed and name not in changed:
            continue
        # A submodule's files are not in this commit.
        if any(folder.rstrip("/") in committed for folder in folders_above(name)):
            continue
        with suppress(UnreadableError):
            now = workspace.tree.read(path)
            details = changed.get(name)
            then = git.blob(details.split()[1], name) if details else None
            if then is None and _marks_a_cache(path, now, secrets):
                continue
            # Git also lists a file that has only been touched.
            if (now or b"").splitlines() != (then or b"").splitlines():
                yield Proposal(path, now, then)


def _marks_a_cache(path: str, text: bytes | None, secrets: Collection[str]) -> bool:
    """Tools give each of their own folders a `.gitignore` that takes in everything, and so itself."""
    folder, name = split(path)
    ignores_itself = name == ".gitignore" and b"*" in (text or b"").splitlines()
    return bool(folder) and ignores_itself and not any(secret.startswith(folder) for secret in secrets)
