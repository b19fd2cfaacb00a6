"""The secrets on the disk that `protect` is about. Git-ignored files count too, as most secrets are there."""

from collections.abc import Sequence
from typing import NamedTuple

from seeit.assistants import DEFAULT, assistants_named
from seeit.assistants.base import Assistant
from seeit.changes.examples import as_file, first_example
from seeit.changes.states import State, all_files
from seeit.checks.project import Project
from seeit.checks.rules.exposed_secret import git_ignored_secrets
from seeit.checks.spared import is_spared
from seeit.ignore.matcher import Matcher
from seeit.ignore.matching.dialects import GIT
from seeit.ignore.matching.pattern import parse_patterns
from seeit.model import Secret
from seeit.secrets import secrets_of, stays_readable
from seeit.workspace.config import Config
from seeit.workspace.file_kinds import is_template
from seeit.workspace.file_list import by_folder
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
    secrets = secrets_of(workspace)
    secrets.start_searching()
    state = all_files(workspace)
    resolver = state.resolver()
    found = secrets.in_folders(list(by_folder(state.files.below(""))))
    found = dict(sorted(found.items()))
    for link in sorted(found.keys() & state.links):
        _follow(link, found, state)

    project = Project(state, config, assistants_named(DEFAULT, *(each.name for each in assistants)))
    spared = [path for path, each in found.items() if each.by != "policy" and is_spared(project, path)]
    for path in spared:
        del found[path]
    left_readable = {path: each for path, each in found.items() if stays_readable(path, each, resolver)}
    told_of = [path for *_, paths in git_ignored_secrets(project) for path in paths if path not in found]
    added = Matcher(config.add)
    present = {entry.text for path in found if (entry := added.covering(path))}
    for entry in parse_patterns(enumerate(config.add), GIT):
        if not (entry.negated or entry.text in present):
            told_of += filter(added.covering, map(as_file, first_example(entry)))
    return Survey(
        project=project,
        to_block={path: each for path, each in found.items() if path not in left_readable},
        left_readable=left_readable,
        spared=spared,
        to_come=[path for path in told_of if not is_spared(project, path)],
        files_looked_at=sum(1 for _ in state.files.below("")),
    )


def _follow(link: str, found: dict[str, Secret], state: State) -> None:
    """Some assistants go by a link's target alone, so that takes the link's place if it is in the project."""
    target = state.resolver().real_path(link)
    if is_template(target) or target == link or not state.workspace.disk.kind(target):
        del found[link]
    elif target in state.files:
        found.setdefault(target, found.pop(link)._replace(by="contents", what=f"the text of {link}"))
