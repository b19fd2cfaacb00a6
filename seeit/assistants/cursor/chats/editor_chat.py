"""One chat in the editor's `state.vscdb`."""

import binascii
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from seeit.assistants.cursor.chats.conversation_state import ConversationState
from seeit.assistants.cursor.chats.editor_messages import (
    Bubble,
    file_events_in,
    is_damaged,
    is_turn,
    mode_of,
    recorded_folder,
)
from seeit.assistants.cursor.chats.editor_summaries import fates_of, undecodable
from seeit.chats.chat import Chat, Log, seconds
from seeit.chats.events import Event, Turn, UnreadableRecord
from seeit.model import ChatInfo
from seeit.parsers.records import items, mapping, number, parse_record, text, texts
from seeit.parsers.sqlite import Database
from seeit.workspace.files import UnreadableError
from seeit.workspace.text import as_text

RECORDS = "cursorDiskKV"
_MISSING = "seeit:missing"


class EditorChat(Chat):
    def __init__(self, database: Database, chat_id: str, header: dict[str, Any]) -> None:
        updated = seconds(header.get("lastUpdatedAt")) or seconds(header.get("createdAt"))
        is_child = bool(header.get("isSubagent") or header.get("subagentInfo"))
        super().__init__(chat_id, database.path, updated, is_child=is_child)
        self._database = database
        self._header = header

    @cached_property
    def _record(self) -> dict[str, Any]:
        return mapping(self._database.json(RECORDS, f"composerData:{self.id}"))

    def is_draft(self) -> bool:
        record = self._record
        lists = [record.get("fullConversationHeadersOnly"), record.get("conversation")]
        return [] in lists and not any(lists) and not number(record, "headerLog", "count")

    def is_child(self) -> bool:
        return super().is_child() or bool(self._record.get("subagentInfo"))

    def children(self) -> Sequence[Chat]:
        ids = texts(self._record, "subagentComposerIds")
        return [EditorChat(self._database, child, {"isSubagent": True}) for child in ids]

    def info(self) -> ChatInfo:
        record = self._header | self._record
        mode = text(record, "unifiedMode").replace("chat", "ask") or None
        updated = self.updated or seconds(record.get("lastUpdatedAt"))
        used, limit = number(record, "contextTokensUsed"), number(record, "contextTokenLimit")
        return ChatInfo(self.id, text(record, "name"), self.store, "editor", updated, mode, used, limit)

    def _rows(self) -> dict[str, object]:
        """The chat's message rows by id, those of discarded branches too."""
        prefix = f"bubbleId:{self.id}:"
        query = f"SELECT key, value FROM {RECORDS} WHERE key >= ? AND key < ?"
        rows = self._database.rows(query, [prefix, f"{prefix[:-1]};"])
        return {as_text(key).removeprefix(prefix): value for key, value in rows}

    def read(self) -> Log:
        bubbles = self._with_seed(self._bubbles())
        try:
            window = fates_of(self._record, bubbles, self._state)
        except UnreadableError as error:
            window = undecodable(bubbles, str(error))
        events: list[Event] = list(window.summaries.get(-1, ()))
        for index, bubble in enumerate(bubbles):
            if is_turn(bubble):
                events.append(Turn(mode_of(bubble)))
            if file_events := file_events_in(bubble):
                fate, time = window.fates.get(index), seconds(bubble.get("createdAt"))
                events += (event._replace(fate=fate, time=time) for event in file_events)
            elif _MISSING in bubble or is_damaged(bubble):
                events.append(UnreadableRecord("a message's row is missing or malformed"))
            events += window.summaries.get(index, ())
        events += [UnreadableRecord(window.doubt)] if window.doubt else []
        # The newest builds keep the live list in a row whose encoding is not known.
        opaque = not window.fates and self._database.value(RECORDS, f"composerConversationState:{self.id}")
        folder = next(filter(None, map(recorded_folder, bubbles)), "")
        return Log(events, folder, "estimated" if opaque else "observed")

    def _bubbles(self) -> list[Bubble]:
        """The messages in order. Rows of discarded branches stay behind, so only the list counts."""
        headers = self._headers()
        if not headers:
            if not isinstance(self._record.get("conversation"), list) and not self.is_draft():
                lost = "list of messages" if self._record else "record"
                raise UnreadableError(f"the {lost} of chat {self.id} is missing or malformed")
            return [mapping(bubble) or {_MISSING: True} for bubble in items(self._record, "conversation")]
        bubbles, rows = [], self._rows()
        for header in headers:
            row = rows.get(text(header, "bubbleId"))
            fields = mapping(parse_record(row)) or {_MISSING: True}
            bubbles.append(mapping(header) | fields)
        return bubbles

    def _headers(self) -> list[Any]:
        chunk_count = number(self._record, "headerLog", "chunkCount")
        if not chunk_count:
            return items(self._record, "fullConversationHeadersOnly")
        headers = []
        for index in range(chunk_count):
            chunk = self._database.json(RECORDS, f"composerConvHeaders:{self.id}:{index:06}")
            if not isinstance(chunk, list):
                raise UnreadableError(
                    f"part of the list of messages of chat {self.id} is missing or malformed"
                )
            headers += chunk
        return headers[: number(self._record, "headerLog", "count")]

    def _with_seed(self, own: list[Bubble]) -> list[Bubble]:
        """A side chat starts with some of its parent's turns, which its own list may omit."""
        turns = number(self._record, "subagentInfo", "sideChatSeedTurnCount") or 0
        if turns <= 0:
            return own
        listed = {text(bubble, "bubbleId") for bubble in own}
        seed = []
        for bubble in EditorChat(
            self._database, text(self._record, "subagentInfo", "parentComposerId"), {}
        )._bubbles():
            turns -= is_turn(bubble)
            if turns < 0:
                break
            # The seed comes along whatever mode the side chat is in.
            seed += [] if text(bubble, "bubbleId") in listed else [bubble | {"unifiedMode": None}]
        return seed + own

    def _state(self) -> ConversationState | None:
        encoded = text(self._record, "conversationState")
        try:
            if encoded.startswith("~"):
                data = binascii.a2b_base64(encoded[1:].replace("-", "+").replace("_", "/") + "==")
            else:
                data = bytes.fromhex(encoded)
        except ValueError:
            raise UnreadableError("its conversation state is neither base64 nor hex") from None
        return ConversationState(data, lambda blob: self._database.value(RECORDS, f"agentKv:blob:{blob}"))
