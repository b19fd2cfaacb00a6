"""The leaks in one chat. Each chat is judged by the ignore files of the assistant that wrote it."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

from seeit.assistants import assistant_named, writer_of
from seeit.assistants.base import Assistant
from seeit.assistants.chats.chat import Chat, Log, LooseFile
from seeit.assistants.chats.events import (
    TO_THE_END,
    Event,
    FileEvent,
    KeysSent,
    Turn,
    UnreadableRecord,
    Via,
    merge_ranges,
)
from seeit.assistants.chats.history import History
from seeit.assistants.chats.text import TextEvidence
from seeit.assistants.chats.text.keys import KeyIndex, KeyWatch
from seeit.commands.leaks.records import Leak, Sending
from seeit.commands.startup import startup_items
from seeit.core.files import is_unchanged_since
from seeit.ignore.access import AccessResolver
from seeit.presence.content_limits import Certainty, certainty_of
from seeit.secrets import coverage_of, secrets_of
from seeit.secrets.key import Key


class Sighting(NamedTuple):
    """A key in one chat. `path` is the file that is known to hold it, if any."""

    key: Key
    path: str | None
    sendings: list[Sending]
    # The file of the store, if it keeps the key's text.
    store: str | None


_BEST_FIRST: tuple[Certainty, ...] = ("certain", "likely", "possible", "unproven")
# For these, a store may say which lines were sent without keeping them.
_WITH_KNOWN_LINES = ("read", "mention", "attachment", "selection", "instructions", "search")
# For each file, turn and way in, the event that shows it best.
BestEvents = dict[tuple[str, int, Via], tuple[FileEvent, Certainty]]
ChatState = Literal["whole", "incomplete", "damaged", "unreadable", "no chat"]


class ChatResult(NamedTuple):
    """The result of reading one chat. It is complete in itself, as it may come from another process."""

    assistant: str
    state: ChatState
    leaks: Sequence[Leak] = ()
    sightings: Sequence[Sighting] = ()
    not_compared: Sequence[str] = ()
    not_searched: Sequence[str] = ()
    notices: Sequence[str] = ()


class ProjectReader:
    """Reads the chats of one project, which is the history's workspace."""

    def __init__(self, history: History, assistants: Sequence[Assistant], project: str | None) -> None:
        self._history = history
        self._assistants = assistants
        self._project = project
        self.workspace = history.workspace
        self._evidence: dict[str, TextEvidence] = {}
        self._paths: dict[str, str] = {}
        self._known: KeyIndex | None = None
        self._always_sent = cache(self._secrets_always_sent)
        self._passed_on: set[str] = set()

    def evidence_for(self, chat: Chat) -> tuple[Assistant, TextEvidence]:
        assistant = writer_of(chat.layout, self._assistants) or self._assistants[0]
        return assistant, self._evidence_of(assistant)

    def _evidence_of(self, assistant: Assistant) -> TextEvidence:
        if assistant.name not in self._evidence:
            self._evidence[assistant.name] = TextEvidence(assistant.resolver(self.workspace), seeks_keys=True)
        return self._evidence[assistant.name]

    def own_keys(self) -> list[Key]:
        if self.workspace.names_only:
            return []
        known = self._known or self.known_keys(self._evidence_of(self._assistants[0]))
        return list(known.by_value.values())

    def known_keys(self, evidence: TextEvidence) -> KeyIndex:
        """The keys in the project's secrets. A key goes by a file with a secret's name, if it has one."""
        if self._known is None:
            files, secrets, keys = evidence.files, secrets_of(self.workspace), []
            for path in sorted(files.secrets, key=lambda path: secrets.by_name(path) is None):
                for key in files.keys_of(path):
                    if key.value not in self._paths:
                        self._paths[key.value] = path
                        keys.append(key)
            self._known = KeyIndex(keys)
        return self._known

    def read(self, chat: Chat) -> ChatResult:
        assistant, evidence = self.evidence_for(chat)
        watch = None if self.workspace.names_only else KeyWatch(self.known_keys(evidence))
        log = self._history.log(chat, evidence, watch)
        unrecorded = self._in_instructions(chat, log, evidence) if watch else {}
        info = cache(lambda: self._history.info(chat))
        sent: dict[Key, list[Sending]] = {}
        for turn, event in _with_turns(log):
            if isinstance(event, KeysSent):
                for key in event.keys:
                    sent.setdefault(key, []).append(
                        Sending(assistant.name, info(), turn, event.via, event.time)
                    )
        stored = {key.value: key for key in (*(watch.stored.values() if watch else ()), *sent)}

        def leak(turn: int, event: FileEvent, certainty: Certainty) -> Leak:
            access = evidence.resolver.resolve(event.path).access
            lines = tuple(each for each in event.lines if each[1] != TO_THE_END)
            where = self._project, event.path, access, assistant.name, info(), turn
            return Leak(*where, event.via, event.tool, certainty, lines, event.keys)

        leaks = []
        for (path, turn, _), (event, certainty) in (_best_events(log, evidence) | unrecorded).items():
            keys = event.keys or self._keys_on_its_lines(event, certainty, evidence)
            for key in keys:
                sent.setdefault(key, [Sending(assistant.name, info(), turn, event.via, event.time)])
            secret = evidence.secrets.of(path)
            is_a_secret = secret is not None and secret.by != "policy"
            keys = keys if is_a_secret or not evidence.resolver.blocks(path) else ()
            leaks.append(leak(turn, event._replace(keys=keys), certainty))
        sent_values = {key.value for key in sent}
        for key in (key for key in stored.values() if key.value not in sent_values and not key.is_weak):
            if (path := self._paths.get(key.value, "")) or key.is_certain:
                sent[key] = [Sending(assistant.name, info(), None, "store", None)]
            if path:
                in_the_store = FileEvent(path, "store", lines=((key.line, key.last_line),), keys=(key,))
                leaks.append(leak(0, in_the_store, "unproven"))
        sightings = [
            Sighting(
                key=key,
                path=self._paths.get(key.value),
                sendings=[each._replace(time=each.time or chat.updated) for each in sendings],
                store=chat.store if key.value in stored else None,
            )
            for key, sendings in sent.items()
        ]
        state = _state_of(log, chat)
        gaps = sorted(
            evidence.skipped.intersection(evidence.files.secrets).union(coverage_of(self.workspace).gaps)
        )
        if state in ("damaged", "unreadable"):
            gaps.append(
                self.workspace.label(chat.store) if isinstance(chat, LooseFile) else f"chat {chat.id}"
            )
        notices = [notice for notice in self.workspace.notices() if notice not in self._passed_on]
        self._passed_on.update(notices)
        return ChatResult(assistant.name, state, leaks, sightings, sorted(evidence.skipped), gaps, notices)

    def _in_instructions(self, chat: Chat, log: Log, evidence: TextEvidence) -> BestEvents:
        """The keys in files that every request starts with, for a store that does not record those files."""
        events = (event for event in log.events if isinstance(event, FileEvent))
        if chat.is_child() or not log.events or any(event.via == "instructions" for event in events):
            return {}
        found: BestEvents = {}
        for path in self._always_sent(self.evidence_for(chat)[0].name):
            started = self._history.ask(chat, chat.started, None)
            keys = tuple(evidence.files.keys_of(path))
            if keys and is_unchanged_since(self.workspace.absolute(path), started):
                event = FileEvent(path, "instructions", time=started, evidence="estimated", keys=keys)
                found[path, 1, "instructions"] = event, "likely"
        return found

    def _secrets_always_sent(self, name: str) -> list[str]:
        resolver = assistant_named(name).resolver(self.workspace)
        whole = (item.path for item in startup_items(resolver) if item.part == "whole")
        return [path for path in whole if resolver.secrets.of(path)]

    def _keys_on_its_lines(
        self, event: FileEvent, certainty: Certainty, evidence: TextEvidence
    ) -> tuple[Key, ...]:
        """The keys on the lines that were read, if the store lacks the text and the file is unchanged."""
        is_certain = certainty == "certain" and event.via in _WITH_KNOWN_LINES
        if not (is_certain and is_unchanged_since(self.workspace.absolute(event.path), event.time)):
            return ()
        keys = evidence.files.keys_of(evidence.resolver.real_path(event.path))
        return tuple(key for key in keys if any(first <= key.line <= last for first, last in event.lines))


def _with_turns(log: Log) -> Iterator[tuple[int, Event]]:
    turn = 0
    for event in log.events:
        turn += isinstance(event, Turn)
        yield turn, event


def _best_events(log: Log, evidence: TextEvidence) -> BestEvents:
    """For each guarded file, turn and way in, the surest event, with the lines and keys of all of them."""
    best: BestEvents = {}
    for turn, event in _with_turns(log):
        if not (isinstance(event, FileEvent) and evidence.is_guarded(event.path)):
            continue
        if (certainty := _certainty(event, evidence.resolver)) != "none":
            place, new = (event.path, turn, event.via), (event, certainty)
            old = best.get(place, new)
            surest, certainty = min(old, new, key=lambda each: _BEST_FIRST.index(each[1]))
            lines = merge_ranges([*old[0].lines, *event.lines]) if old[0].lines and event.lines else ()
            keys = tuple(dict.fromkeys(old[0].keys + event.keys))
            best[place] = surest._replace(lines=lines, keys=keys), certainty
    return best


def _certainty(event: FileEvent, resolver: AccessResolver) -> Certainty:
    """How sure a leak is. If a file is secret only because of a key, its other lines are no leak."""
    access, workspace = resolver.resolve(event.path), resolver.workspace
    certainty = certainty_of(event, access, workspace)
    secrets = secrets_of(workspace)
    secret = None if secrets.is_guarded(event.path, access) else secrets.of(event.path, access.target)
    if certainty == "none" or secret is None:
        return certainty
    is_unchanged = is_unchanged_since(workspace.absolute(event.path), event.time)
    if not event.lines or any(
        a <= last and first <= b for a, b in event.lines for first, last in secret.lines
    ):
        # Unless its very text was found, the key may have been put in later.
        return certainty if is_unchanged or event.via not in ("read", "search") else "possible"
    return "none" if is_unchanged else "possible"


def _state_of(log: Log, chat: Chat) -> ChatState:
    gaps = [event for event in log.events if isinstance(event, UnreadableRecord)]
    if not all(each.is_intact for each in gaps):
        return "unreadable" if len(gaps) == len(log.events) else "damaged"
    if isinstance(chat, LooseFile):
        return "no chat"
    return "incomplete" if gaps or log.evidence == "estimated" else "whole"
