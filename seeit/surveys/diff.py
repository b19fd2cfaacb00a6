"""`seeit diff`: two revisions, or one and the work tree."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from seeit.assistants import DEFAULT, assistant_named
from seeit.assistants.base import Assistant
from seeit.model import Change, SeeitError
from seeit.surveys.changes import changes_between
from seeit.surveys.git_files import GitFiles, tracked_files
from seeit.surveys.standing import StandingChange, standing_changes
from seeit.workspace.git import Git
from seeit.workspace.snapshot import RevisionTree
from seeit.workspace.workspace import Workspace


class DiffResult(NamedTuple):
    """`head` is None for the work tree."""

    base: str
    head: str | None
    titles: list[str]
    changes: list[Change]
    secret_names: list[Change]
    standing: list[StandingChange]
    notices: list[str]


def diff(workspace: Workspace, assistants: Sequence[Assistant], base: str, head: str | None) -> DiffResult:
    git = Git(workspace)
    if ".." in base:
        if head is not None:
            raise SeeitError(f"{base} already names both sides, so leave out {head}")
        first, dots, second = base.partition("..." if "..." in base else "..")
        base, head = first or "HEAD", second or "HEAD"
        base_commit = git.merge_base(base, head) if dots == "..." else git.commit(base)
    else:
        base_commit = git.commit(base)
    old_tree = RevisionTree(workspace, git, base_commit)
    old, new = workspace.with_tree(old_tree), workspace
    resolvers = {}
    new_files: Mapping[str, Collection[str]]
    if head is None:
        resolvers[DEFAULT] = assistant_named(DEFAULT).resolver(workspace)
        git_files = GitFiles(resolvers[DEFAULT], tracked_files(workspace))
        new_files = {batch.folder.path: batch.files for batch in git_files.batches}
    else:
        new_tree = RevisionTree(workspace, git, git.commit(head))
        new, new_files = workspace.with_tree(new_tree), new_tree.files()
    files = [old_tree.files(), new_files]
    changes, secret_names, standing = [], [], []
    for assistant in assistants:
        after = resolvers.get(assistant.name) or assistant.resolver(new)
        before = assistant.resolver(old)
        found = changes_between(before, after, files, assistant.name)
        standing += standing_changes(before, after, assistant)
        changes += found.files
        secret_names += found.secret_names
    old_notices = [f"in {base}, {notice}" for notice in old.notices() if notice not in new.notices()]
    return DiffResult(
        base,
        head,
        [each.title for each in assistants],
        changes,
        secret_names,
        standing,
        old_notices + new.notices(),
    )
