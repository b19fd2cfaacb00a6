"""The chat that a question is about: the recorded one, with whatever the user stated on top."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from seeit.assistants import ALL, assistants_named, open_history, writer_of
from seeit.assistants.base import Assistant, Resolver
from seeit.assistants.chats.chat import Chat, Log
from seeit.assistants.chats.events import Entry, FileEvent, Timeline
from seeit.assistants.chats.history import LATEST, NO_CHAT, History
from seeit.assistants.extensions import Extension
from seeit.assistants.instructions import Instruction
from seeit.core import limits
from seeit.core.files import identity_of
from seeit.core.model import Evidence, SeeitError
from seeit.core.tree import is_outside, split
from seeit.core.typed_paths import label_for, tidy
from seeit.core.workspace import Workspace
from seeit.ignore.access import AccessResult
from seeit.presence.next_turn import MentionResolver, WhatIf, with_what_if

if TYPE_CHECKING:
    from seeit.assistants.chats.text import TextEvidence

_BY_NAME = ("mention", "selection", "attachment", "read", "search", "edit")


class ChatChoice(NamedTuple):
    """`--chat` and `--chat-store`."""

    chat: str | None = None
    store_file: str | None = None


class Elsewhere(NamedTuple):
    """A file's entry outside the window. `chat_id` is set if that chat can be mentioned."""

    entry: Entry
    where: str
    chat_id: str = ""


class Conversation:
    """One assistant's chat as a timeline, with what the later steps need in order to ask about it."""

    def __init__(
        self,
        resolver: Resolver,
        history: History | None,
        chat: Chat | None,
        what_if: WhatIf,
        asked: Sequence[str],
    ) -> None:
        self.resolver = resolver
        self.workspace = resolver.workspace
        self.assistant = assistant = resolver.assistant
        self.what_if = what_if
        self._history = history
        self._chat = chat
        self._by_file: dict[Timeline, dict[object, list[Entry]]] = {}
        self._others: dict[Chat, Timeline] = {}
        self._asked = asked
        log = history.log(chat, self._text_evidence) if history and chat else Log([])
        if what_if.mode and not assistant.chatting.modes:
            resolver.workspace.add_notice(
                f"{assistant.title} has no modes that seeit knows of, so --mode changes nothing"
            )
            what_if = what_if._replace(mode=None)
        mentioned = MentionResolver(resolver, asked).file_events(what_if)
        mentioned += (event for chat_id in what_if.mentioned_chats for event in self._from_chat(chat_id))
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

    @cached_property
    def _text_evidence(self) -> "TextEvidence":
        from seeit.assistants.chats.text import TextEvidence

        # Without asked paths, the question is about every file of the chat.
        return TextEvidence(self.resolver, self._asked, all_named=not self._asked)

    def moved_to(self, workspace: Workspace, asked: Sequence[str]) -> "Conversation":
        """The same chat, seen from another folder of its window."""
        whole = self.workspace
        mentions = (
            whole.absolute(label_for(tidy(each, whole.environment, whole.root), whole))
            for each in self.what_if.mentions
        )
        what_if = self.what_if._replace(mentions=tuple(mentions))
        history = self._history and self._history.seen_from(workspace)
        return Conversation(self.assistant.resolver(workspace), history, self._chat, what_if, asked)

    def _from_chat(self, chat_id: str) -> Iterator[FileEvent]:
        """What a mentioned chat still holds. How much of it comes along is not documented."""
        if not self.assistant.chatting.mentions_chats:
            raise SeeitError(f"{self.assistant.title} has no way to mention a chat")
        chat = self._history.current(chat_id) if self._history and chat_id else None
        if chat is None:
            raise SeeitError(f"the chat {chat_id} cannot be read: `seeit chats` lists them")
        timeline = self._timeline_of(chat)
        for entry in timeline.entries:
            may_have_entered = entry.event.outcome in ("entered", "requested", "possible")
            if may_have_entered and entry.fate in ("kept", "summarized"):
                yield entry.event._replace(via="chat", evidence="estimated", fate=entry.fate)

    def _timeline_of(self, chat: Chat) -> Timeline:
        assert self._history
        if chat not in self._others:
            self._others[chat] = Timeline(self._history.log(chat, self._text_evidence).events)
        return self._others[chat]

    def why_not_compared(self, path: str, access: AccessResult) -> str | None:
        """Why a file's text may be in the chat without having been found."""
        if self.absence_evidence == "stated" or not self._chat or not self._text_evidence.is_used:
            return None
        if not self.resolver.secrets.may_open(path, access):
            return "--names-only does not let seeit open it"
        if (access.target or path) in self._text_evidence.skipped:
            return "it is too large or not readable, or too many files were asked about"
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
        own = self._by_file[timeline].get(self._identity(path), ())
        return sorted((each for each in own if each.fate != "discarded"), key=lambda each: each.position)

    def _identity(self, path: str) -> object:
        return identity_of(self.workspace.disk.absolute(path)) or path

    @cached_property
    def in_context(self) -> list[str]:
        """The files that the assistant knows to be in the window, and that can bring in instruction files."""
        kept = (entry.event for entry in self.timeline.entries if entry.fate == "kept")
        return list(
            dict.fromkeys(each.path for each in kept if each.via in _BY_NAME and _counts_as_held(each))
        )

    def instruction(self, path: str) -> Instruction | None:
        if path in self.instructions_in_play or not path.endswith((".md", ".mdc")):
            return self.instructions_in_play.get(path)
        return self.resolver.instructions.for_paths([path]).get(path)

    def listing_of(self, path: str) -> Extension | None:
        """For a skill, command or subagent, its entry in every request, or why it has none."""
        is_likely = path.endswith((".md", ".toml")) and re.search(
            "/(?:skills|agents|commands|plugins)/", path
        )
        return self.resolver.instructions.extensions.get(self.resolver.real_path(path)) if is_likely else None

    def importers_of(self, path: str) -> list[str]:
        """The instruction files that import a file which does not exist."""
        return [
            file
            for file, each in self.resolver.instructions.for_paths([path]).items()
            if path in each.missing
        ]

    def brought_by(self, path: str) -> tuple[str, ...]:
        """The rules and instruction files that are sent once a file is in the window."""
        triggers = self.resolver.instructions.triggers_in("" if is_outside(path) else split(path)[0])
        return tuple(sorted({real for other, real, fits in triggers if other != path and fits(path)}))

    @cached_property
    def instructions_in_play(self) -> dict[str, Instruction]:
        return self.resolver.instructions.for_paths(self.in_context)

    @cached_property
    def _latest_other_chats(self) -> list[Chat]:
        """One more than are searched, to tell whether any is left out."""
        history, current = self._history, self._chat
        if not (history and current):
            return []
        others = (chat for chat in history.chats() if chat.id != current.id)
        return list(islice(others, limits.OTHER_CHATS + 1))

    @property
    def has_unsearched_chats(self) -> bool:
        return len(self._latest_other_chats) > limits.OTHER_CHATS

    @cached_property
    def _other_chats(self) -> list[Chat]:
        children = self._history.children(self._chat) if self._history and self._chat else ()
        return [*children, *self._latest_other_chats[: limits.OTHER_CHATS]]

    def elsewhere(self, path: str) -> Elsewhere | None:
        """The file's entry in a child or in one of the latest other chats."""
        for chat in self._other_chats:
            assert self._history
            for entry in reversed(self.entries(path, self._timeline_of(chat))):
                if entry.event.outcome in ("entered", "requested"):
                    kind = "a subagent" if self._history.ask(chat, chat.is_child, False) else "another chat"
                    kind = "a side chat" if self._history.ask(chat, chat.is_side_chat, False) else kind
                    name = self._history.info(chat).name
                    where = f'in {kind}, "{name}"' if name else f"in {kind}, {chat.id}"
                    helps = (
                        self.assistant.chatting.mentions_chats
                        and kind != "a subagent"
                        and entry.fate == "kept"
                    )
                    return Elsewhere(entry, where, chat.id if helps else "")
        return None


def _counts_as_held(event: FileEvent) -> bool:
    return event.outcome != "refused" if event.via == "mention" else event.outcome in ("entered", "requested")


def writer_of_current(
    workspace: Workspace, assistants: Sequence[Assistant], choice: ChatChoice
) -> Assistant | None:
    """Which of the assistants wrote the chosen chat. Without a choice, it is whoever chatted last."""
    if choice.chat == NO_CHAT:
        return None
    groups = [assistants] if choice.chat or choice.store_file else [[each] for each in assistants]
    chats = (open_history(workspace, group, choice.store_file).current(choice.chat) for group in groups)
    latest = max(filter(None, chats), key=lambda chat: chat.updated or 0, default=None)
    return writer_of(latest.layout, assistants) if latest else None


def choices_for(
    workspace: Workspace, assistants: Sequence[Assistant], choice: ChatChoice
) -> list[tuple[Assistant, ChatChoice]]:
    """The chat to use for each assistant. If the user names a chat, the other assistants get none."""
    if len(assistants) == 1 or (choice.store_file is None and choice.chat in (None, LATEST, NO_CHAT)):
        return [(_with_own_stores(each, assistants), choice) for each in assistants]
    writer = writer_of_current(workspace.with_tree(workspace.tree), assistants, choice) or assistants[0]
    return [(each, choice if each is writer else ChatChoice(NO_CHAT)) for each in assistants]


def _with_own_stores(assistant: Assistant, assistants: Sequence[Assistant]) -> Assistant:
    """Drops an assistant's shared stores, if the assistant that they belong to is asked too."""
    taken = [each.chatting.stores[0] for each in assistants if each.chatting.stores and each is not assistant]
    stores = tuple(store for store in assistant.chatting.stores if store not in taken)
    return assistant._replace(chatting=assistant.chatting._replace(stores=stores))


def what_if_for(assistant: Assistant, assistants: Sequence[Assistant], what_if: WhatIf) -> WhatIf:
    """The what-if options for one assistant, without those that only the other assistants support."""
    if not assistant.chatting.modes and any(each.chatting.modes for each in assistants):
        what_if = what_if._replace(mode=None)
    if not assistant.chatting.mentions_chats and any(each.chatting.mentions_chats for each in assistants):
        what_if = what_if._replace(mentioned_chats=())
    return what_if


def open_conversation(
    workspace: Workspace, assistant: Assistant, choice: ChatChoice, what_if: WhatIf, asked: Sequence[str] = ()
) -> Conversation:
    resolver = assistant.resolver(workspace)
    if choice.chat == NO_CHAT or not assistant.chatting.stores:
        return Conversation(resolver, None, None, what_if, asked)
    history = open_history(workspace, [assistant], choice.store_file)
    current = history.current(choice.chat)
    writer = current and (
        writer_of(current.layout, [assistant]) or writer_of(current.layout, assistants_named(ALL))
    )
    if writer and writer is not assistant:
        workspace.add_notice(
            f"that chat is {writer.title}'s, but {assistant.title}'s ignore files are applied: "
            f"add --assistant {writer.name}"
        )
    return Conversation(resolver, history, current, what_if, asked)
