"""The secrets on the disk that `protect` is about. Git-ignored files count too, as most secrets are there."""

from collections.abc import Sequence
from typing import NamedTuple

from seeit.assistants import DEFAULT, assistants_named
from seeit.assistants.base import Assistant
from seeit.changes.states import State
from seeit.checks.project import Project
from seeit.checks.rules.exposed_secret import git_ignored_secrets
from seeit.checks.spared import is_spared
from seeit.ignore.examples import as_file, examples
from seeit.ignore.matcher import Matcher
from seeit.ignore.matching.dialects import GIT
from seeit.ignore.matching.pattern import parse_patterns
from seeit.ignore.searchable import SearchableFiles
from seeit.model import Secret
from seeit.workspace.config import Config
from seeit.workspace.file_kinds import is_template
from seeit.workspace.file_list import FileList
from seeit.workspace.snapshot import LINK_MODE
from seeit.workspace.workspace import Workspace


class Survey(NamedTuple):
    project: Project
    to_block: dict[str, Secret]
    # They hold a key, and the work needs them.
    left_readable: dict[str, Secret]
    # The project wants them left alone.
    spared: list[str]
    # This clone does not have them, and `.gitignore` or `[secrets] add` tells of them.
    to_come: list[str]
    files_looked_at: int


def survey(workspace: Workspace, config: Config, assistants: Sequence[Assistant]) -> Survey:
    state = State(workspace, FileList())
    resolver = state.resolver()
    resolver.secrets.start_searching()
    batches = SearchableFiles(resolver).with_excluded
    links = {batch.folder.path + name: LINK_MODE for batch in batches for name in batch.links}
    state.files = FileList.of(batch.folder.path + name for batch in batches for name in batch.files).changing(
        links
    )
    state.ignored = [folder.path for batch in batches for folder in batch.not_entered]
    found = dict(
        sorted(resolver.secrets.in_folders([(each.folder.path, each.files) for each in batches]).items())
    )
    for link in sorted(links.keys() & found.keys()):
        _follow(link, found, state)

    project = Project(state, config, assistants_named(DEFAULT, *(each.name for each in assistants)))
    spared = [path for path, each in found.items() if each.by != "policy" and is_spared(project, path)]
    for path in spared:
        del found[path]
    left_readable = {path: each for path, each in found.items() if resolver.stays_readable(path, each)}
    told_of = [path for *_, paths in git_ignored_secrets(project) for path in paths if path not in found]
    added = Matcher(config.add)
    present = {entry.text for path in found if (entry := added.covering(path))}
    for entry in parse_patterns(enumerate(config.add), GIT):
        if not (entry.negated or entry.text in present):
            told_of += filter(added.covering, map(as_file, examples(entry, deep=False)[:1]))
    return Survey(
        project=project,
        to_block={path: each for path, each in found.items() if path not in left_readable},
        left_readable=left_readable,
        spared=spared,
        to_come=[path for path in told_of if not is_spared(project, path)],
        files_looked_at=sum(len(batch.files) for batch in batches),
    )


def _follow(link: str, found: dict[str, Secret], state: State) -> None:
    """Some assistants go by a link's target alone, so that takes the link's place if it is in the project."""
    target = state.resolver().real_path(link)
    if is_template(target) or target == link or not state.workspace.disk.kind(target):
        del found[link]
    elif target in state.files:
        found.setdefault(target, found.pop(link)._replace(by="contents", what=f"the text of {link}"))
