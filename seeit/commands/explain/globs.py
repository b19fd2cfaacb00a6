"""Advice for a rule that waits for a matching file, when the project has none."""

from collections.abc import Iterator

from seeit.assistants.base import Resolver
from seeit.changes.states import WorkTree, git_if_any
from seeit.commands.check.project import Extent, Project
from seeit.commands.check.rules.instructions import unmatched_globs
from seeit.core.config import Config
from seeit.core.errors import SeeitError
from seeit.core.file_list import FileList
from seeit.core.model import Advice


def matching_nothing(path: str, resolver: Resolver) -> Iterator[Advice]:
    """It asks the rule of `check`, so that the two cannot disagree."""
    workspace = resolver.workspace
    try:
        state = workspace.cached(("work tree",), lambda: WorkTree(workspace.fresh(), git_if_any(workspace)))
    except SeeitError:
        return
    project = Project(state, Config(), [resolver.assistant], Extent(focus=FileList.of([path])))
    for hit in unmatched_globs.find(project):
        yield Advice(f"It never applies as it stands: {hit.detail.removeprefix(f'{path}: ')}.")
