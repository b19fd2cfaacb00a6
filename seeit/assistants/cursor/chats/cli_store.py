"""The Cursor CLI's `store.db`: one chat, as blobs that hang from a conversation state."""

import os
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from seeit.assistants.cursor.chats.conversation_state import (
    ConversationState,
    PromptMessage,
    UserTurn,
    from_hex_or_raw,
    is_from_user,
    parts,
)
from seeit.assistants.cursor.chats.tools import file_events_of
from seeit.chats.chat import Chat, Log, seconds
from seeit.chats.events import WHOLE_FILE, Event, Fate, FileEvent, Summary, Turn, UnreadableRecord
from seeit.chats.tool_calls import ToolCall, text_of
from seeit.model import ChatInfo
from seeit.parsers.records import field, parse_record, text
from seeit.parsers.sqlite import Database
from seeit.workspace.files import UnreadableError, modified


class CliChat(Chat):
    rank = 1

    def __init__(self, path: str) -> None:
        updated = max(modified(path) or 0, modified(f"{path}-wal") or 0)
        super().__init__(os.path.basename(os.path.dirname(path)), path, updated)

    @cached_property
    def _database(self) -> Database:
        return Database(self.store)

    @cached_property
    def _meta(self) -> dict[str, Any]:
        meta = parse_record(from_hex_or_raw(self._database.value("meta", "0") or b""))
        if not isinstance(meta, dict):
            raise UnreadableError("its `meta` row is missing or malformed")
        return meta

    @cached_property
    def _state(self) -> ConversationState:
        root = self._blob(text(self._meta, "latestRootBlobId"))
        if root is None:
            raise UnreadableError("its root blob is missing")
        return ConversationState(from_hex_or_raw(root), self._blob)

    def _blob(self, blob_id: str) -> bytes | None:
        found = self._database.rows("SELECT data FROM blobs WHERE id = ?", [blob_id])
        return found[0][0] if found and isinstance(found[0][0], bytes) else None

    def is_draft(self) -> bool:
        return not text(self._meta, "latestRootBlobId")

    def info(self) -> ChatInfo:
        meta, state = self._meta, self._state
        mode = state.mode or text(meta, "mode").replace("default", "agent") or None
        updated = self.updated or seconds(meta.get("createdAt"))
        chat_id, name = text(meta, "agentId") or self.id, text(meta, "name")
        return ChatInfo(chat_id, name, self.store, "cli", updated, mode, state.tokens_used, state.token_limit)

    def read(self) -> Log:
        if not self._state.has_list:
            raise UnreadableError("its root blob lists no messages")
        archives = self._state.archives()
        windows = [*archives, self._state.live()]
        calls = {
            text(part, "toolCallId"): part
            for window in windows
            for message in window
            for part in parts(message, "tool-call")
        }
        # The list of turns and the list of messages end together.
        turns = self._state.turns()
        typed = sum(_is_turn(message) for window in windows for message in window)
        pending = iter([*[UserTurn(None, [], [])] * typed, *turns][len(turns) :])
        events: list[Event] = []
        for window in windows:
            fate: Fate = "kept" if window is windows[-1] else "summarized"
            for message in window:
                found = _turn(next(pending)) if _is_turn(message) else _results(message, calls)
                events += (
                    each._replace(fate=fate) if isinstance(each, FileEvent) else each for each in found
                )
            events += [Summary()] if fate == "summarized" else []
        return Log(events)


def _is_turn(message: PromptMessage) -> bool:
    content = text_of(field(message, "content")).lstrip()
    is_preamble = content.startswith(("<user_info>", "<system_reminder>")) and "<user_query>" not in content
    return is_from_user(message) and not is_preamble


def _turn(turn: UserTurn | None) -> Iterator[Event]:
    yield Turn(turn.mode if turn else None)
    if turn is None:
        yield UnreadableRecord("the blob of a turn is missing or malformed")
        return
    yield from (FileEvent(path, "mention", lines=WHOLE_FILE) for path in turn.files if path)
    yield from (FileEvent(path, "folder", "named") for path in turn.folders if path)


def _results(message: PromptMessage, calls: dict[str, dict[str, Any]]) -> Iterator[Event]:
    if message is None:
        yield UnreadableRecord("the blob of a message is missing or malformed")
    for part in parts(message, "tool-result"):
        result = part.get("result")
        output = text_of(result)
        failed = (
            part.get("isError")
            or field(result, "error")
            or field(message, "providerOptions", "cursor", "highLevelToolCallResult", "isError")
            or output.lstrip()
            .lower()
            .startswith(("error:", "error reading", "permission denied", "rejected"))
        )
        call = calls.get(text(part, "toolCallId"))
        name = text(part, "toolName") or text(call, "toolName")
        yield from file_events_of(
            ToolCall(name, field(call, "args"), "refused" if failed else "entered", result, output)
        )
