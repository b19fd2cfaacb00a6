"""The chat that a question is about: the recorded one, with whatever the user stated on top."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from seeit.assistants import ALL, assistants_named, open_history
from seeit.assistants.base import Assistant, Instruction
from seeit.assistants.instructions import InstructionFiles
from seeit.chats.chat import Chat, Log
from seeit.chats.history import NO_CHAT, History
from seeit.chats.text.evidence import TextEvidence
from seeit.chats.timeline import Entry, Timeline
from seeit.ignore.access import AccessResolver, AccessResult, is_guarded
from seeit.ignore.walk import SearchableFiles
from seeit.model import Evidence
from seeit.presence.next_turn import MentionResolver
from seeit.presence.what_if import WhatIf, with_what_if
from seeit.workspace.files import identity_of
from seeit.workspace.workspace import Workspace

_OTHER_CHATS = 10
_BY_NAME = ("mention", "selection", "attachment", "read", "search", "edit")


class ChatChoice(NamedTuple):
    """`--chat` and `--chat-store`."""

    chat: str | None = None
    store_file: str | None = None


class Conversation:
    """One assistant's chat as a timeline, with what the later stages need in order to ask about it."""

    def __init__(
        self,
        resolver: AccessResolver,
        assistant: Assistant,
        history: History | None,
        chat: Chat | None,
        what_if: WhatIf,
        asked: Sequence[str] = (),
    ) -> None:
        self.resolver = resolver
        self.searchable = SearchableFiles(resolver)
        self.assistant = assistant
        self.what_if = what_if
        self._instruction_files = InstructionFiles(resolver, assistant.instructions)
        self._history = history
        self._chat = chat
        self._by_file: dict[Timeline, dict[object, list[Entry]]] = {}
        self._others: dict[Chat, Timeline] = {}
        # Without asked paths, the question is about every file of the chat.
        self._text_evidence = TextEvidence(resolver, asked, all_named=not asked)
        log = history.log(chat, self._text_evidence) if history and chat else Log([])
        if what_if.mode and not assistant.modes:
            resolver.workspace.add_notice(
                f"{assistant.title} has no modes that seeit knows of, so --mode changes nothing"
            )
            what_if = what_if._replace(mode=None)
        mentioned = MentionResolver(resolver, assistant, self.searchable, asked).file_events(what_if)
        self.info = history.info(chat) if history and chat else None
        events, is_fresh = with_what_if(log.events, what_if, asked, mentioned, self.info and self.info.mode)
        self.timeline = Timeline(events)
        # The evidence that a file which is not in the timeline is absent; None if there is none.
        self.absence_evidence: Evidence | None = log.evidence if chat else None
        if what_if.new_chat or (is_fresh and chat):
            self.absence_evidence = "stated"
        self.failures = history.failures() if history and not chat else []
        self.is_unknown = not (
            self.timeline.entries or self.timeline.unreadable or self.absence_evidence or self.failures
        )
        if self.info and self.timeline.mode and not is_fresh:
            self.info = self.info._replace(mode=self.timeline.mode)

    def why_not_compared(self, path: str, access: AccessResult) -> str | None:
        """Why a file's text may be in the chat without having been found."""
        if self.absence_evidence == "stated" or not self._text_evidence.is_used:
            return None
        if self.resolver.workspace.names_only and is_guarded(path, access):
            return "--names-only leaves it unopened"
        if (access.target or path) in self._text_evidence.skipped:
            return "it is too large or closed to seeit, or too many files were asked about"
        return None

    @cached_property
    def records_instructions(self) -> bool:
        """Whether the chat itself says which instruction files are in the window."""
        entries = () if self.what_if.has_next_turn else self.timeline.entries
        return any(entry.event.via == "instructions" and entry.fate == "kept" for entry in entries)

    def entries(self, path: str, timeline: Timeline | None = None) -> list[Entry]:
        """Everything about one file, under whichever symlink it came up."""
        timeline = timeline or self.timeline
        if not timeline.entries:
            return []
        if timeline not in self._by_file:
            by_file = self._by_file[timeline] = {}
            for name, entries in timeline.by_path.items():
                by_file.setdefault(self._identity(name), []).extend(entries)
        found = (
            entry
            for entry in self._by_file[timeline].get(self._identity(path), ())
            if entry.fate != "discarded"
        )
        return sorted(found, key=lambda entry: entry.position)

    def _identity(self, path: str) -> object:
        return identity_of(self.resolver.workspace.disk.absolute(path)) or path

    @cached_property
    def in_context(self) -> list[str]:
        """The files that the assistant knows to be in the window, and that can bring in instruction files."""
        kept = (
            entry.event
            for entry in self.timeline.entries
            if entry.fate == "kept" and entry.event.via in _BY_NAME
        )
        return list(dict.fromkeys(each.path for each in kept if each.outcome in ("entered", "requested")))

    def instruction(self, path: str) -> Instruction | None:
        if path in self.instructions_in_play or not path.endswith((".md", ".mdc")):
            return self.instructions_in_play.get(path)
        return self._instruction_files.for_paths([path]).get(path)

    @cached_property
    def instructions_in_play(self) -> dict[str, Instruction]:
        return self._instruction_files.for_paths(self.in_context)

    @cached_property
    def _other_chats(self) -> list[tuple[Chat, str]]:
        history, current = self._history, self._chat
        if not (history and current):
            return []
        children = [(child, "a subagent") for child in history.children(current)]
        others = (chat for chat in history.chats() if chat.id != current.id)
        return [*children, *((chat, "another chat") for chat in islice(others, _OTHER_CHATS))]

    def elsewhere(self, path: str) -> tuple[Entry, str] | None:
        """The file's entry in a child or in one of the latest other chats, and which one that is."""
        for chat, kind in self._other_chats:
            assert self._history
            if chat not in self._others:
                self._others[chat] = Timeline(self._history.log(chat, self._text_evidence).events)
            for entry in reversed(self.entries(path, self._others[chat])):
                if entry.event.outcome in ("entered", "requested"):
                    if kind != "a subagent" and self._history.is_child(chat):
                        kind = "a subagent or side chat"
                    name = self._history.info(chat).name
                    return entry, f'in {kind}, "{name}"' if name else f"in {kind}, {chat.id}"
        return None


def open_conversation(
    workspace: Workspace,
    assistant: Assistant,
    choice: ChatChoice,
    what_if: WhatIf,
    asked: Sequence[str] = (),
    *,
    own_chats_only: bool = False,
) -> Conversation:
    resolver = assistant.resolver(workspace)
    if choice.chat == NO_CHAT or not assistant.stores:
        return Conversation(resolver, assistant, None, None, what_if, asked)
    history = open_history(workspace, [assistant], choice.store_file)
    current = history.current(choice.chat)
    own_layouts = (*(store.layout for store in assistant.stores), "unreadable")
    if current and choice.store_file and history.info(current).layout not in own_layouts:
        if own_chats_only:
            return Conversation(resolver, assistant, None, None, what_if, asked)
        layout = history.info(current).layout
        writer = next(
            each for each in assistants_named(ALL) if layout in (store.layout for store in each.stores)
        )
        workspace.add_notice(
            f"that chat is {writer.title}'s, but {assistant.title}'s rules are applied: "
            f"add --assistant {writer.name}"
        )
    return Conversation(resolver, assistant, history, current, what_if, asked)
