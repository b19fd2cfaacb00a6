"""Ignore and settings files that this checkout has, and other clones will not."""

from seeit.assistants.base import Assistant
from seeit.assistants.in_use import assistants_in_use, held_to_policy
from seeit.changes.states import State
from seeit.checks.project import Project
from seeit.workspace.snapshot import Snapshot
from seeit.workspace.tree import is_outside
from seeit.workspace.writing import Proposal

_UNTRACKED = "is not tracked: `git add` it"


def as_cloned(project: Project) -> State:
    """The state without such files, of those that have been read so far."""
    state = project.state
    if project.comparison is None or state.tracked is state.files:
        return state
    sources = (
        each for each in list(state.workspace.sources.values()) if each.role in ("ignore file", "settings")
    )
    found = (each.path for each in sources if each.status == "found" and not is_outside(each.path))
    local = [
        path
        for path in found
        if path not in state.tracked or state.resolver().real_path(path) not in state.tracked
    ]
    return state.edited(Proposal(path, None, None) for path in local) if local else state


def why_only_here(project: Project, assistant: Assistant, path: str) -> tuple[str, str] | None:
    """For a path that a clone leaves open: the file that blocks it here, and why no clone has that."""
    workspace, state = project.workspace, project.state
    resolver = state.resolver(assistant)
    if isinstance(workspace.tree, Snapshot):
        resolver = workspace.cached(
            ("on the disk", assistant.name), lambda: assistant.resolver(workspace.with_tree(workspace.disk))
        )
    access = resolver.resolve(path)
    file = access.reasons[0].file if access.is_surely_blocked else None
    if file is None or project.comparison is None:
        return None
    if file in state.tracked:
        is_link = resolver.real_path(file) not in state.tracked
        return (
            file,
            "is a symlink to a file that is not tracked" if is_link else "has changes that are not staged",
        )
    if file in project.comparison.old.files:
        return file, "has been removed from git"
    return file, "is git-ignored: `git add -f` it" if state.is_git_ignored(file) else _UNTRACKED


def will_be_added(project: Project, assistant: Assistant, entry: str, file: str, why: str) -> bool:
    """A new file goes into git with the entry that needs it; or seeit has only just written it."""
    if why != _UNTRACKED or project.comparison is None or isinstance(project.workspace.tree, Snapshot):
        return False
    committed = project.comparison.old.config
    is_new = entry not in committed.blocked or assistant not in held_to_policy(
        committed, assistants_in_use([project.comparison.old.workspace])
    )
    return is_new or file in project.state.edited_files or not project.state.tracked
