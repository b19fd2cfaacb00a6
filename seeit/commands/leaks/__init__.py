"""`seeit leaks`: the keys, and the blocked or secret files, whose text got into a chat."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, groupby
from typing import NamedTuple

from seeit.assistants import open_history
from seeit.assistants.base import Assistant
from seeit.assistants.chats.chat import Chat, JsonLinesChat, LooseFile
from seeit.assistants.chats.history import NO_CHAT, History
from seeit.assistants.chats.text.keys import KeyIndex
from seeit.assistants.settings import reads_own_settings
from seeit.commands.leaks.copies import keys_in_copies
from seeit.commands.leaks.handled import fingerprints_for, still_open
from seeit.commands.leaks.keys import as_one, keys_to_rotate
from seeit.commands.leaks.projects import Projects
from seeit.commands.leaks.reading import ChatResult
from seeit.commands.leaks.records import Leak, LeakedKey, Leaks
from seeit.commands.leaks.removed import chats_in_gone_folders, is_ours
from seeit.core import progress
from seeit.core.model import SeeitError
from seeit.core.processes import map_on_all_cores
from seeit.core.records import grouped
from seeit.core.workspace import Workspace
from seeit.presence.conversation import ChatChoice
from seeit.secrets.fingerprints import Fingerprints

_MOST_IN_A_BATCH = 20


class Sweep(NamedTuple):
    """Which chats to search."""

    choice: ChatChoice = ChatChoice()
    after: float | None = None
    # The names, fingerprints or files that the user has dealt with. They are recorded.
    handled: Sequence[str] = ()


Results = dict[str | None, list[ChatResult]]


class _Reach(NamedTuple):
    """The chats that were read, by project, and those that were not."""

    results: Results
    closed_stores: list[str]
    too_old: int
    left_out: int


def find_leaks(workspace: Workspace, assistants: Sequence[Assistant], sweep: Sweep) -> Leaks | None:
    """Searches the chats. Returns None if there is no store, so that this is not taken for "no leaks"."""
    assistants = [assistant for assistant in assistants if assistant.chatting.stores]
    if not assistants or sweep.choice.chat == NO_CHAT:
        return None
    history = open_history(workspace, assistants, sweep.choice.store_file)
    chosen = _chosen(history, sweep.choice.chat)
    projects = Projects(history, assistants)
    is_everything = sweep.choice == ChatChoice() and reads_own_settings(workspace)
    left_out = 0
    if is_everything and not workspace.spans_the_machine:
        removed, left_out = _of_removed_worktrees(workspace, assistants, chosen, projects)
        chosen += removed
    chats = [chat for chat in chosen if not _ended_before(sweep.after, chat, history)]
    stores = [source for source in workspace.sources.values() if source.role == "chat store"]
    if not chats and all(source.status == "absent" for source in stores):
        return None
    opened = {workspace.label(chat.store) for chat in chats}
    closed = [store.path for store in stores if store.status == "unreadable" and store.path not in opened]
    projects.sort_out(chats)
    results = _read_all(projects, workspace, sweep)
    fingerprints = Fingerprints(workspace)
    keys = list(_keys_of(results, projects, workspace, fingerprints))
    if is_everything and not workspace.names_only:
        keys += _in_copies(history, projects, keys, fingerprints)
    keys = sorted(map(as_one, grouped((key.fingerprint, key) for key in keys).values()), key=_by_place)
    leaks = list(_leaks_of(results))
    if sweep.handled:
        meant = (fingerprints_for(typed, keys, leaks, fingerprints) for typed in sweep.handled)
        fingerprints.mark_as_handled(list(chain.from_iterable(meant)))
        workspace.add_notice(f"the handled keys are listed in {fingerprints.settings_file}")
    reach = _Reach(results, closed, too_old=len(chosen) - len(chats), left_out=left_out)
    return _summed_up(workspace, assistants, reach, keys, leaks, fingerprints)


def _ended_before(time: float | None, chat: Chat, history: History) -> bool:
    if time is None:
        return False
    last_active = history.ask(chat, chat.last_active, fallback=None)
    return (last_active or time) < time


def _of_removed_worktrees(
    workspace: Workspace, assistants: Sequence[Assistant], listed: Sequence[Chat], projects: Projects
) -> tuple[list[Chat], int]:
    """The chats in folders that are gone and seem to be this project's, and the number of the others."""
    history = chats_in_gone_folders(workspace, assistants, listed)
    gone = history.with_children()
    if not gone:
        return [], 0
    keys = KeyIndex(key for key in projects.own_keys() if not key.is_weak)
    ours = [chat for chat in gone if is_ours(chat, history, keys)]
    return ours, len(gone) - len(ours)


def _chosen(history: History, wanted: str | None) -> list[Chat]:
    if wanted is None:
        return history.with_other_files()
    return history.parts_of(chat) if (chat := history.current(wanted)) else []


def _read_all(projects: Projects, workspace: Workspace, sweep: Sweep) -> Results:
    tasks = [(project, chat) for project, chats in projects.chats.items() for chat in chats]
    # A database's connection must stay in the process that opened it, so those chats come first.
    tasks.sort(key=lambda task: _is_a_file(task[1]))

    def read(number: int) -> ChatResult:
        project, chat = tasks[number]
        progress.report("Searching chats", number, len(tasks))
        try:
            return projects.reader_of(project).read(chat)
        except SeeitError as error:
            # One project's broken file must not end the search of the others.
            if not workspace.spans_the_machine:
                raise
            return ChatResult("", "unreadable", not_searched=[f"chat {chat.id}"], notices=[str(error)])

    # At least one chat is read here, so that the other processes start with the scanner's rules loaded.
    in_databases = sum(not _is_a_file(chat) for _, chat in tasks)
    results = [read(number) for number in range(min(in_databases or 1, len(tasks)))]
    # Each process that takes a chat of a project reads that project's files, so its chats go in batches.
    size = min(len(tasks) // 32 + 1, _MOST_IN_A_BATCH)
    runs = (list(run) for _, run in groupby(range(len(results), len(tasks)), lambda number: tasks[number][0]))
    batches = [run[start : start + size] for run in runs for start in range(0, len(run), size)]
    for done in map_on_all_cores(lambda batch: list(map(read, batch)), batches, least_for_a_core=4):
        results += done
    by_project = grouped((project, result) for (project, _), result in zip(tasks, results, strict=True))
    return {project: by_project[project] for project in sorted(by_project, key=lambda name: name or "~")}


def _is_a_file(chat: Chat) -> bool:
    return isinstance(chat, JsonLinesChat | LooseFile)


def _keys_of(
    results: Results, projects: Projects, workspace: Workspace, fingerprints: Fingerprints
) -> Iterator[LeakedKey]:
    for project, chat_results in results.items():
        if sightings := [sighting for result in chat_results for sighting in result.sightings]:
            reader = projects.reader_of(project)
            evidence = reader.evidence_of(reader.writer_of(projects.chats[project][0]))
            notify = partial(_add_notice, workspace, project)
            yield from keys_to_rotate(sightings, evidence, project, fingerprints, notify)


def _in_copies(
    history: History, projects: Projects, leaked: Sequence[LeakedKey], fingerprints: Fingerprints
) -> list[LeakedKey]:
    known = [] if history.workspace.spans_the_machine else projects.own_keys()
    known += (leaked_key.key for leaked_key in leaked)
    sought = KeyIndex(key for key in known if not key.is_weak)
    return [
        LeakedKey(key, fingerprints.of(key.value), project=None, places=[], sendings=[], stored_in=[path])
        for key, path in keys_in_copies(history, sought)
    ]


def _leaks_of(results: Results) -> Iterator[Leak]:
    for chat_results in results.values():
        leaks = (leak for result in chat_results for leak in result.leaks)
        yield from sorted(leaks, key=lambda leak: (leak.certainty != "certain", leak.path))


def _summed_up(
    workspace: Workspace,
    assistants: Sequence[Assistant],
    reach: _Reach,
    keys: list[LeakedKey],
    all_leaks: list[Leak],
    fingerprints: Fingerprints,
) -> Leaks:
    not_compared: set[str] = set()
    not_searched = dict.fromkeys(reach.closed_stores)
    for project, results in reach.results.items():
        shown = partial(_shown, project if workspace.spans_the_machine else None)
        for result in results:
            not_compared.update(map(shown, result.not_compared))
            not_searched |= dict.fromkeys(map(shown, result.not_searched))
            for notice in result.notices:
                _add_notice(workspace, project, notice)
    results = list(chain.from_iterable(reach.results.values()))
    states = Counter(result.state for result in results)
    read_by = Counter(result.assistant for result in results if result.state not in ("unreadable", "no chat"))
    waiting = [key for key in keys if key.fingerprint not in fingerprints.handled]
    unproven = [key for key in waiting if key.sendings and not key.was_sent]
    leaks = still_open(all_leaks, fingerprints)
    in_doubt = {key.key.value for key in unproven}
    return Leaks(
        keys=[key for key in waiting if key.was_sent],
        found=[leak for leak in leaks if leak.certainty != "unproven"],
        unproven_keys=unproven,
        unproven=[leak for leak in leaks if leak.certainty == "unproven" and _is_in_doubt(leak, in_doubt)],
        handled_keys=[key for key in keys if key.fingerprint in fingerprints.handled],
        stored_keys=[key for key in waiting if not key.sendings],
        chats_read={assistant.name: read_by[assistant.name] for assistant in assistants},
        chats_incomplete=states["incomplete"] + states["damaged"],
        chats_unreadable=states["unreadable"] + len(reach.closed_stores),
        chats_too_old=reach.too_old,
        chats_left_out=reach.left_out,
        other_files=states["no chat"],
        by_contents=not workspace.names_only,
        not_compared=sorted(not_compared),
        not_searched=list(not_searched),
        projects=len(reach.results) if workspace.spans_the_machine else None,
        handled_leaks=len(all_leaks) - len(leaks),
    )


def _is_in_doubt(leak: Leak, unproven_values: set[str]) -> bool:
    """A key that is only stored in one chat is in doubt unless another chat shows that it was sent."""
    return leak.via != "store" or all(key.value in unproven_values for key in leak.keys)


def _add_notice(workspace: Workspace, project: str | None, notice: str) -> None:
    workspace.add_notice(f"{project}: {notice}" if workspace.spans_the_machine and project else notice)


def _by_place(key: LeakedKey) -> tuple[str, bool, str, int, str]:
    path, line = (key.places[0].path, key.places[0].line) if key.places else ("", 0)
    return key.project or "~", not key.places, path, line, key.key.name


def _shown(project: str | None, name: str) -> str:
    return os.path.join(project, name) if project and not name.startswith("chat ") else name
