"""What `seeit PATH` answers for every file of a project."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from seeit.assistants.base import Assistant, Resolver
from seeit.commands.explain import Question, answers_for
from seeit.commands.scan import Scan
from seeit.core.git_runner import wait_for_git_config
from seeit.core.model import Answer
from seeit.core.processes import map_on_all_cores, usable_cores
from seeit.core.records import grouped
from seeit.core.workspace import Workspace
from seeit.ignore.walk import is_worth_entering, walk
from seeit.presence.conversation import Conversation
from seeit.presence.next_turn import WhatIf

# It stands in an answer that many paths share.
_ANY_PATH = "this path"
_PATHS_FOR_A_CORE = 1000
# One for each assistant.
_Answers = tuple[Answer, ...]


class FileMap(NamedTuple):
    # The names of the files in each folder that was listed.
    listings: dict[str, list[str]]
    # The dependency folders that every assistant excludes.
    left_out: list[str]
    unreadable: list[str]
    # Those that differ.
    answers: list[_Answers]
    # For each file, and each folder that was not listed, its place in `answers`.
    number_of: dict[str, int]
    notices: list[str]


def file_map(workspace: Workspace, scans: Sequence[Scan]) -> FileMap:
    """Answers without a chat and without advice, since trying an edit for each file would take hours."""
    listings, left_out = _listings(scans)
    unreadable = [folder.path for folder in workspace.unreadable("folder")]
    left_out = [folder for folder in left_out if folder not in unreadable]
    paths = [folder + name for folder, names in listings.items() for name in names] + left_out + unreadable
    # Each share has to ask git, so there are no more of them than cores.
    size = max(len(paths) // usable_cores() + 1, _PATHS_FOR_A_CORE)
    shares = [paths[start : start + size] for start in range(0, len(paths), size)]
    assistants = [result.assistant for result in scans]
    # Git's answers come through a pipe, which processes cannot share.
    wait_for_git_config(workspace)
    done = map_on_all_cores(partial(_answered, workspace, assistants), shares, least_for_a_core=1)
    numbers: dict[_Answers, int] = {}
    number_of: dict[str, int] = {}
    for answers, alike in chain.from_iterable(groups.items() for groups, _ in done):
        number_of |= dict.fromkeys(alike, numbers.setdefault(answers, len(numbers)))
    notices = [notice for _, own in done for notice in own]
    return FileMap(listings, left_out, unreadable, list(numbers), number_of, notices)


def _listings(scans: Sequence[Scan]) -> tuple[dict[str, list[str]], list[str]]:
    """The files of each folder, and the folders that are left out. A scan stops at any excluded folder."""
    folders = [folder for result in scans for folder in result.tally.folders]
    listings = {folder.path: folder.files for folder in folders}
    excluded = {path for folder in folders for path in folder.not_entered}.difference(listings)
    evaluator = scans[0].resolver.evaluator
    for path in sorted(excluded):
        if is_worth_entering(evaluator.folder(path)):
            for batch in walk(evaluator, path, is_worth_entering):
                listings[batch.folder.path] = batch.files
                excluded.update(folder.path for folder in batch.not_entered)
    return {path: sorted(listings[path]) for path in sorted(listings)}, sorted(excluded.difference(listings))


def _answered(
    workspace: Workspace, assistants: Sequence[Assistant], paths: list[str]
) -> tuple[dict[_Answers, list[str]], list[str]]:
    """The paths that have each answer, and the notices."""
    # Each has its own record of sources, since one's unreadable file casts no doubt on another.
    resolvers = [assistant.resolver(workspace.fresh()) for assistant in assistants]
    columns = (_answers(resolver, paths) for resolver in resolvers)
    groups = grouped(zip(map(_shared, zip(*columns, strict=True)), paths, strict=True))
    return groups, [notice for resolver in resolvers for notice in resolver.workspace.notices()]


def _answers(resolver: Resolver, paths: list[str]) -> Iterator[Answer]:
    conversation = Conversation(resolver, history=None, chat=None, what_if=WhatIf(), asked=paths)
    yield from answers_for(paths, conversation, Question(lines={}, wants_advice=False))


def _shared(answers: _Answers) -> _Answers:
    """The answers in a form that other paths can share. How a rule's are shown depends on its path."""
    path = answers[0].path if any(answer.loading for answer in answers) else _ANY_PATH
    # The counts of a folder that was not listed would be those of its top level alone.
    return tuple(answer._replace(path=path, counts=None) for answer in answers)
