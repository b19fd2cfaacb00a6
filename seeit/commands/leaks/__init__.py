"""`seeit leaks`: the keys, and the blocked or secret files, whose text got into a chat."""

import gc
import os
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import groupby
from typing import NamedTuple

from seeit.assistants import open_history
from seeit.assistants.base import Assistant
from seeit.assistants.chats.chat import Chat, JsonLinesChat, LooseFile
from seeit.assistants.chats.history import NO_CHAT, History
from seeit.assistants.chats.locate import plain_path, relation_of
from seeit.commands.leaks.keys import keys_to_rotate
from seeit.commands.leaks.reading import ChatResult, Leak, LeakedKey, Leaks, ProjectReader
from seeit.core.files import repository_around
from seeit.core.model import SeeitError, Source
from seeit.core.processes import map_on_all_cores
from seeit.core.records import grouped
from seeit.core.workspace import Workspace
from seeit.presence.conversation import ChatChoice
from seeit.secrets.fingerprints import Fingerprints

_MOST_IN_A_BATCH = 20


class Sweep(NamedTuple):
    """Which chats to search. `on_progress` is told how many have been begun, and how many there are."""

    choice: ChatChoice = ChatChoice()
    after: float | None = None
    on_progress: Callable[[int, int], None] = lambda done, total: None


def project_of(folder: str, workspace: Workspace) -> str | None:
    """The main work tree around the folder where a chat ran, or else that folder, which may be gone."""
    if relation_of(folder, workspace) is None:
        return None
    path = os.path.realpath(os.path.join(os.sep, plain_path(folder, workspace.environment)))
    repository = repository_around(path)
    if repository is None or repository.top == workspace.environment.home:
        return path
    above, name = os.path.split(repository.common_dir)
    return os.path.realpath(above) if name == ".git" else repository.top


class Projects:
    """Keeps the reader of one project at a time, since each holds that project's secrets and file names."""

    def __init__(self, history: History, assistants: Sequence[Assistant], chats: Sequence[Chat]) -> None:
        self._history = history
        self._assistants = assistants
        self.chats: dict[str | None, list[Chat]] = {}
        workspace = history.workspace
        project_around = cache(partial(project_of, workspace=workspace))
        for chat in chats:
            project = (
                project_around(history.folder_of(chat)) if workspace.spans_the_machine else workspace.root
            )
            self.chats.setdefault(project, []).append(chat)
        self._last: tuple[str | None, ProjectReader] | None = None

    def reader_of(self, project: str | None) -> ProjectReader:
        if self._last is None or self._last[0] != project:
            history = self._history
            if history.workspace.spans_the_machine:
                self._last = None
                # The command line switches the collector off, which suits only a run in one project.
                gc.collect(0)
                history = history.seen_from(self._workspace_of(project))
            self._last = project, ProjectReader(history, self._assistants, project)
        return self._last[1]

    def _workspace_of(self, project: str | None) -> Workspace:
        machine = self._history.workspace
        workspace = machine.for_another_project(project or machine.environment.home, machine.environment)
        for chat in self.chats[project]:
            workspace.record(Source(workspace.label(chat.store), "chat store", "found"))
        return workspace


def find_leaks(workspace: Workspace, assistants: Sequence[Assistant], sweep: Sweep) -> Leaks | None:
    """Searches the chats. Returns None if there is no store, so that this is not taken for "no leaks"."""
    assistants = [assistant for assistant in assistants if assistant.stores]
    if not assistants or sweep.choice.chat == NO_CHAT:
        return None
    history = open_history(workspace, assistants, sweep.choice.store_file)
    chosen, after = _chosen(history, sweep.choice.chat), sweep.after
    chats = [
        chat
        for chat in chosen
        if after is None or (history.ask(chat, chat.last_active, None) or after) >= after
    ]
    stores = [source for source in workspace.sources.values() if source.role == "chat store"]
    if not chats and all(source.status == "absent" for source in stores):
        return None
    own_stores = {workspace.label(chat.store) for chat in chats}
    closed = [each.path for each in stores if each.status == "unreadable" and each.path not in own_stores]
    projects = Projects(history, assistants, chats)
    results = _read_all(projects, workspace, sweep)
    return _summed_up(workspace, assistants, projects, results, closed, len(chosen) - len(chats))


def _chosen(history: History, wanted: str | None) -> list[Chat]:
    if wanted is None:
        return history.with_other_files()
    return history.parts_of(chat) if (chat := history.current(wanted)) else []


def _read_all(projects: Projects, workspace: Workspace, sweep: Sweep) -> dict[str | None, list[ChatResult]]:
    tasks = [(project, chat) for project, chats in projects.chats.items() for chat in chats]
    # A database's connection must stay in the process that opened it, so those chats come first.
    tasks.sort(key=lambda task: _is_a_file(task[1]))

    def read(number: int) -> ChatResult:
        project, chat = tasks[number]
        sweep.on_progress(number, len(tasks))
        try:
            return projects.reader_of(project).read(chat)
        except SeeitError as error:
            # One project's broken file must not end the search of the others.
            if not workspace.spans_the_machine:
                raise
            return ChatResult("", "unreadable", not_searched=[f"chat {chat.id}"], notices=[str(error)])

    # At least one chat is read here, so that the other processes start with the scanner's rules loaded.
    results = list(map(read, range(len(tasks))[: sum(not _is_a_file(chat) for _, chat in tasks) or 1]))
    # Each process that takes a chat of a project reads that project's files, so its chats go in batches.
    size = min(len(tasks) // 32 + 1, _MOST_IN_A_BATCH)
    runs = (list(run) for _, run in groupby(range(len(results), len(tasks)), lambda number: tasks[number][0]))
    batches = [run[start : start + size] for run in runs for start in range(0, len(run), size)]
    for done in map_on_all_cores(lambda batch: list(map(read, batch)), batches, least_for_a_core=4):
        results += done
    by_project = grouped((project, result) for (project, _), result in zip(tasks, results, strict=True))
    return dict(sorted(by_project.items(), key=lambda each: each[0] or "~"))


def _is_a_file(chat: Chat) -> bool:
    return isinstance(chat, JsonLinesChat | LooseFile)


def _summed_up(
    workspace: Workspace,
    assistants: Sequence[Assistant],
    projects: Projects,
    by_project: dict[str | None, list[ChatResult]],
    closed_stores: list[str],
    too_old: int,
) -> Leaks:
    fingerprints = Fingerprints(workspace)
    keys: dict[str, list[LeakedKey]] = {"sent": [], "unproven": [], "handled": []}
    leaks, not_compared, not_searched = list[Leak](), dict[str, None](), dict.fromkeys(closed_stores)
    for project, results in by_project.items():
        shown = partial(_shown, project if workspace.spans_the_machine else None)
        notify = partial(_add_notice, workspace, project)
        unsettled = set()
        if sightings := [each for result in results for each in result.sightings]:
            _, evidence = projects.reader_of(project).evidence_for(projects.chats[project][0])
            for key, was_sent in keys_to_rotate(sightings, evidence, project, fingerprints, notify):
                if key.fingerprint in fingerprints.handled:
                    keys["handled"].append(key)
                elif was_sent:
                    keys["sent"].append(key)
                else:
                    keys["unproven"].append(key)
                    unsettled.add(key.fingerprint)
        own = (leak for result in results for leak in result.leaks)
        leaks += sorted(
            (leak for leak in own if _still_counts(leak, fingerprints, unsettled)),
            key=lambda leak: (leak.certainty != "certain", leak.path),
        )
        for result in results:
            not_compared |= dict.fromkeys(map(shown, result.not_compared))
            not_searched |= dict.fromkeys(map(shown, result.not_searched))
            for notice in result.notices:
                notify(notice)
    results = [result for own in by_project.values() for result in own]
    states = Counter(result.state for result in results)
    read_by = Counter(result.assistant for result in results if result.state not in ("unreadable", "no chat"))
    for found in keys.values():
        found.sort(key=_by_place)
    return Leaks(
        keys=keys["sent"],
        found=[leak for leak in leaks if leak.certainty != "unproven"],
        unproven_keys=keys["unproven"],
        unproven=[leak for leak in leaks if leak.certainty == "unproven"],
        handled_keys=keys["handled"],
        chats_read={assistant.name: read_by[assistant.name] for assistant in assistants},
        chats_incomplete=states["incomplete"] + states["damaged"],
        chats_unreadable=states["unreadable"] + len(closed_stores),
        chats_too_old=too_old,
        other_files=states["no chat"],
        by_contents=not workspace.names_only,
        not_compared=sorted(not_compared),
        not_searched=list(not_searched),
        projects=len(by_project) if workspace.spans_the_machine else None,
    )


def _add_notice(workspace: Workspace, project: str | None, notice: str) -> None:
    workspace.add_notice(f"{project}: {notice}" if workspace.spans_the_machine and project else notice)


def _by_place(key: LeakedKey) -> tuple[str, bool, str, int, str]:
    return key.project or "~", key.path is None, key.path or "", key.line or 0, key.name or ""


def _shown(project: str | None, name: str) -> str:
    return os.path.join(project, name) if project and not name.startswith("chat ") else name


def _still_counts(leak: Leak, fingerprints: Fingerprints, unproven: set[str]) -> bool:
    """Whether a leak is still open. A secret's leak is closed once all of its keys are handled."""
    own = {fingerprints.of(key.value) for key in leak.keys}
    if leak.via == "store":
        return own <= unproven
    return not (own and own <= fingerprints.handled)
