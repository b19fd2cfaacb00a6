"""What `seeit PATH` answers for every file of a project."""

from collections.abc import Sequence
from typing import NamedTuple

from seeit.assistants.base import Assistant
from seeit.commands.explain import Question, answers_for
from seeit.core.git_runner import wait_for_git_config
from seeit.core.model import Answer
from seeit.core.processes import map_on_all_cores
from seeit.core.workspace import Workspace
from seeit.ignore.tally import tallies_of
from seeit.ignore.walk import is_worth_entering
from seeit.presence.conversation import Conversation
from seeit.presence.next_turn import WhatIf
from seeit.secrets.decision import secrets_of

# It stands in an answer that many paths share.
ANY_PATH = "this path"


class FileMap(NamedTuple):
    # The names of the files in each folder that was listed.
    listings: dict[str, list[str]]
    # The dependency folders that every assistant excludes.
    left_out: list[str]
    unreadable: list[str]
    # The distinct answers. Each has one item for each assistant.
    answers: list[tuple[Answer, ...]]
    # For each file, and each folder that was not listed, its place in `answers`.
    number_of: dict[str, int]


def file_map(workspace: Workspace, assistants: Sequence[Assistant]) -> FileMap:
    """Answers without a chat and without advice, since trying an edit for each file would take hours."""
    workspace = workspace.fresh()
    resolvers = [assistant.resolver(workspace) for assistant in assistants]
    tallies, _ = tallies_of(resolvers, "", is_worth_entering)
    folders = [folder for tally in tallies for folder in tally.folders]
    listings = {folder.path: sorted(folder.files) for folder in folders}
    left_out = sorted({path for folder in folders for path in folder.not_entered}.difference(listings))
    unreadable = [folder.path for folder in workspace.unreadable("folder")]
    files = [folder + name for folder, names in listings.items() for name in names]
    paths = [*files, *left_out, *unreadable]
    # Done here, these serve every assistant's process.
    secrets_of(workspace).keys_among(files)
    wait_for_git_config(workspace)
    columns = map_on_all_cores(
        lambda assistant: _column(paths, assistant, workspace.fresh()), assistants, least_for_a_core=1
    )
    distinct: dict[tuple[int, ...], int] = {}
    rows = zip(*(column.numbers for column in columns), strict=True)
    number_of = {path: distinct.setdefault(row, len(distinct)) for path, row in zip(paths, rows, strict=True)}
    answers = [
        tuple(column.answers[number] for column, number in zip(columns, row, strict=True)) for row in distinct
    ]
    return FileMap(listings, left_out, unreadable, answers, number_of)


class _Column(NamedTuple):
    """One assistant's distinct answers, and the number of each path's."""

    answers: list[Answer]
    numbers: list[int]


def _column(paths: Sequence[str], assistant: Assistant, workspace: Workspace) -> _Column:
    conversation = Conversation(
        assistant.resolver(workspace), history=None, chat=None, what_if=WhatIf(), asked=paths
    )
    distinct: dict[Answer, int] = {}
    numbers = [
        # The counts of a folder that was not listed would be those of its top level alone.
        distinct.setdefault(answer._replace(path=ANY_PATH, counts=None), len(distinct))
        for answer in answers_for(paths, conversation, Question(lines={}, wants_advice=False))
    ]
    return _Column(list(distinct), numbers)
