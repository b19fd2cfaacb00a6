"""The Cursor CLI's `store.db`. It holds one chat, as blobs that a conversation state refers to."""

import os
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from seeit.assistants.chats.chat import Chat, Log, seconds
from seeit.assistants.chats.database import Database
from seeit.assistants.chats.events import (
    SUMMARY_TEXT,
    Event,
    FileEvent,
    Outcome,
    RawEvent,
    Resolve,
    SentText,
    Summary,
    Turn,
    UnreadableRecord,
    with_fate,
)
from seeit.assistants.chats.tool_calls import ToolCall
from seeit.assistants.cursor.chats.conversation_state import (
    ConversationState,
    PromptMessage,
    UserTurn,
    content_of,
    from_hex_or_raw,
    is_from_user,
    is_typed,
    output_of,
    parts,
    split_query,
)
from seeit.assistants.cursor.chats.tools import mention_of, tool_events
from seeit.core.files import UnreadableError, modified
from seeit.core.model import ChatInfo
from seeit.core.records import field, parse_record, text

_REFUSALS = ("error:", "error reading", "permission denied", "rejected")


class CliChat(Chat):
    """One chat of the CLI. Its database is open only during a call, as a workspace can have hundreds."""

    layout = "cli"
    rank = 1

    def __init__(self, path: str, folder: str = "") -> None:
        updated = max(modified(path) or 0, modified(f"{path}-wal") or 0)
        super().__init__(os.path.basename(os.path.dirname(path)), path, updated, folder)

    @cached_property
    def _meta(self) -> dict[str, Any]:
        with Database(self.store) as database:
            meta = parse_record(from_hex_or_raw(database.value("meta", "0") or b""))
        if not isinstance(meta, dict):
            raise UnreadableError("its `meta` row is missing or malformed")
        return meta

    def _state(self, database: Database) -> ConversationState:
        def blob(blob_id: str) -> bytes | None:
            return database.cell("SELECT data FROM blobs WHERE id = ?", [blob_id])

        root = blob(text(self._meta, "latestRootBlobId"))
        if root is None:
            raise UnreadableError("its root blob is missing")
        return ConversationState(from_hex_or_raw(root), blob)

    def started(self) -> float | None:
        return seconds(self._meta.get("createdAt")) or self.updated

    def is_draft(self) -> bool:
        return not text(self._meta, "latestRootBlobId")

    def is_child(self) -> bool:
        return bool(self._meta.get("subagentInfo"))

    def info(self) -> ChatInfo:
        meta = self._meta
        with Database(self.store) as database:
            state = self._state(database)
        plain = super().info()
        return plain._replace(
            id=text(meta, "agentId") or self.id,
            name=text(meta, "name"),
            updated=self.updated or seconds(meta.get("createdAt")),
            mode=state.mode or text(meta, "mode").replace("default", "agent") or None,
            tokens_used=state.tokens_used,
            token_limit=state.token_limit,
        )

    def read(self, resolve: Resolve) -> Log:
        with Database(self.store) as database:
            return Log(list(_events(self._state(database), resolve)))


def _events(state: ConversationState, resolve: Resolve) -> Iterator[Event]:
    if not state.has_list:
        raise UnreadableError("its root blob lists no messages")
    lists = [*state.archives(), state.live()]
    turns = state.turns()
    typed = sum(_is_turn(state.message(reference)) for references in lists for reference in references)
    # The list of turns and the list of messages end together, so the first turns may be extra or missing.
    padded = [*[UserTurn()] * typed, *turns]
    pending = iter(padded[len(turns) :])
    calls: dict[str, dict[str, Any]] = {}
    for references in lists:
        is_live = references is lists[-1]
        for message in map(state.message, references):
            calls.update((text(part, "toolCallId"), part) for part in parts(message, "tool-call"))
            if _is_turn(message):
                turn = next(pending)
                yield Turn(turn.mode if turn else None)
                raw = _turn_events(turn, content_of(message))
            else:
                raw = _result_events(message, calls)
            yield from with_fate(resolve(raw, None), "kept" if is_live else "summarized")
        if not is_live:
            yield Summary()


def _is_turn(message: PromptMessage) -> bool:
    return is_from_user(message) and is_typed(content_of(message))


def _turn_events(turn: UserTurn | None, message: str) -> Iterator[RawEvent]:
    if turn is None:
        yield UnreadableRecord("the blob of a turn is missing or malformed")
        turn = UserTurn()
    query, context = split_query(message)
    yield SentText(query, "paste")
    yield SentText(context, "attachment", [mention_of(path) for path in turn.files], is_whole=True)
    yield from (FileEvent(path, "folder", "named") for path in turn.folders)


def _result_events(message: PromptMessage, calls: dict[str, dict[str, Any]]) -> Iterator[RawEvent]:
    if message is None:
        yield UnreadableRecord("the blob of a message is missing or malformed")
    elif text(message, "role") == "user":
        is_a_summary = not is_from_user(message)
        yield SentText(content_of(message), "attachment", tool=SUMMARY_TEXT if is_a_summary else "")
    for part in parts(message, "tool-result"):
        result, output = part.get("result"), output_of(part)
        failed = (
            part.get("isError")
            or field(result, "error")
            or field(message, "providerOptions", "cursor", "highLevelToolCallResult", "isError")
            or (output or "").lstrip()[:20].lower().startswith(_REFUSALS)
        )
        call = calls.pop(text(part, "toolCallId"), None)
        name = text(part, "toolName") or text(call, "toolName")
        outcome: Outcome = "refused" if failed else "entered"
        yield from tool_events(ToolCall(name, field(call, "args"), outcome, output=output, result=result))
