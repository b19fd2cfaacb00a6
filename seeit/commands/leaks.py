"""`seeit leaks`: blocked or secret-looking files whose text entered any chat of the workspace."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Literal, NamedTuple

from seeit.assistants import open_history, writer_of
from seeit.assistants.base import Assistant
from seeit.assistants.chats.chat import Chat, JsonLinesChat, Log
from seeit.assistants.chats.events import FileEvent, Turn, UnreadableRecord, Via
from seeit.assistants.chats.history import NO_CHAT, History
from seeit.assistants.chats.text import TextEvidence
from seeit.core.files import is_unchanged_since
from seeit.core.model import Access, ChatInfo
from seeit.core.processes import map_on_all_cores
from seeit.core.workspace import Workspace
from seeit.ignore.access import AccessResolver
from seeit.presence.content_limits import Certainty, certainty_of
from seeit.presence.conversation import ChatChoice
from seeit.secrets import secrets_of

BLIND_SPOTS = (
    "Tab completions",
    "deleted chats",
    "text that a script re-encoded",
    "old text of a file that no command named",
)
_CHATS_FOR_A_CORE = 20
_BEST_FIRST: tuple[Certainty, ...] = ("certain", "likely", "possible", "unproven")


class Leak(NamedTuple):
    path: str
    access: Access
    assistant: str
    chat: ChatInfo
    turn: int
    via: Via
    tool: str
    certainty: Certainty


class Leaks(NamedTuple):
    """What the chats hold, and how much was covered.

    `unproven` holds requests for blocked files whose result the store does not keep. `not_compared` are the
    files whose text was not looked for in full.
    """

    found: list[Leak]
    unproven: list[Leak]
    chats_read: dict[str, int]
    chats_incomplete: int
    chats_unreadable: int
    by_contents: bool
    not_compared: list[str]


class _ChatResult(NamedTuple):
    """All that reading one chat gives, as it may come from another process."""

    assistant: str
    leaks: list[Leak]
    state: Literal["whole", "incomplete", "unreadable"]
    not_compared: set[str]
    notices: list[str]


def find_leaks(workspace: Workspace, assistants: Sequence[Assistant], choice: ChatChoice) -> Leaks | None:
    """None if there is no store, which must not pass for a clean result."""
    assistants = [assistant for assistant in assistants if assistant.stores]
    if not assistants or choice.chat == NO_CHAT:
        return None
    history = open_history(workspace, assistants, choice.store_file)
    if choice.chat is None:
        chats = history.with_children()
    else:
        chats = history.parts_of(chosen) if (chosen := history.current(choice.chat)) else []
    stores = [source for source in workspace.sources.values() if source.role == "chat store"]
    if all(source.status == "absent" for source in stores):
        return None
    own_stores = {workspace.label(chat.store) for chat in chats}
    closed_stores = sum(source.status == "unreadable" and source.path not in own_stores for source in stores)
    read = _Reader(history, assistants).read
    # A database's connection must stay in the process that opened it.
    files = [chat for chat in chats if isinstance(chat, JsonLinesChat)]
    results = [read(chat) for chat in chats if not isinstance(chat, JsonLinesChat)]
    results += map_on_all_cores(read, files, least_for_a_core=_CHATS_FOR_A_CORE)
    for notice in chain.from_iterable(result.notices for result in results):
        workspace.add_notice(notice)
    leaks = sorted(
        chain.from_iterable(result.leaks for result in results),
        key=lambda leak: (leak.certainty != "certain", leak.path),
    )
    states = Counter(result.state for result in results)
    read_by = Counter(result.assistant for result in results if result.state != "unreadable")
    return Leaks(
        found=[leak for leak in leaks if leak.certainty != "unproven"],
        unproven=[leak for leak in leaks if leak.certainty == "unproven"],
        chats_read={assistant.name: read_by[assistant.name] for assistant in assistants},
        chats_incomplete=states["incomplete"],
        chats_unreadable=states["unreadable"] + closed_stores,
        by_contents=not workspace.names_only,
        not_compared=sorted(set[str]().union(*(result.not_compared for result in results))),
    )


class _Reader:
    """Reads each chat under the ignore files of the assistant that wrote it."""

    def __init__(self, history: History, assistants: Sequence[Assistant]) -> None:
        self._history = history
        self._assistants = assistants
        self._evidence: dict[str, TextEvidence] = {}
        self._passed_on: set[str] = set()

    def read(self, chat: Chat) -> _ChatResult:
        workspace = self._history.workspace
        assistant = writer_of(chat.layout, self._assistants) or self._assistants[0]
        if assistant.name not in self._evidence:
            self._evidence[assistant.name] = TextEvidence(assistant.resolver(workspace), seeks_keys=True)
        evidence = self._evidence[assistant.name]
        log = self._history.log(chat, evidence)
        turn, best = 0, dict[tuple[str, int, Via], tuple[FileEvent, Certainty]]()
        for event in log.events:
            turn += isinstance(event, Turn)
            if isinstance(event, FileEvent) and evidence.is_guarded(event.path):
                certainty = _certainty(event, evidence.resolver)
                if certainty != "none":
                    key, new = (event.path, turn, event.via), (event, certainty)
                    best[key] = min(best.get(key, new), new, key=lambda each: _BEST_FIRST.index(each[1]))
        info = self._history.info(chat) if best else None
        leaks = [
            Leak(
                path,
                evidence.resolver.resolve(path).access,
                assistant.name,
                info,
                turn,
                via,
                event.tool,
                certainty,
            )
            for (path, turn, via), (event, certainty) in best.items()
            if info
        ]
        notices = [notice for notice in workspace.notices() if notice not in self._passed_on]
        self._passed_on.update(notices)
        return _ChatResult(assistant.name, leaks, _state_of(log), evidence.skipped, notices)


def _certainty(event: FileEvent, resolver: AccessResolver) -> Certainty:
    """Of a file that is secret only for a key in it, other lines are no leak."""
    access, workspace = resolver.resolve(event.path), resolver.workspace
    certainty = certainty_of(event, access, workspace)
    secret = (
        None
        if secrets_of(resolver.workspace).is_guarded(event.path, access)
        else secrets_of(resolver.workspace).of(event.path, access.target)
    )
    if certainty == "none" or secret is None:
        return certainty
    is_unchanged = is_unchanged_since(workspace.absolute(event.path), event.time)
    if not event.lines or any(
        a <= last and first <= b for a, b in event.lines for first, last in secret.lines
    ):
        # Unless its very text was found, the key may have been put in later.
        return certainty if is_unchanged or event.via not in ("read", "search") else "possible"
    return "none" if is_unchanged else "possible"


def _state_of(log: Log) -> Literal["whole", "incomplete", "unreadable"]:
    unreadable = sum(isinstance(event, UnreadableRecord) for event in log.events)
    if unreadable and unreadable == len(log.events):
        return "unreadable"
    return "incomplete" if unreadable or log.evidence == "estimated" else "whole"
