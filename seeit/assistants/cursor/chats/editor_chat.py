"""One chat in the editor's `state.vscdb`."""

import binascii
from collections.abc import Callable, Container, Iterator, Sequence
from functools import cached_property
from typing import Any

from seeit.assistants.chats.chat import Chat, Log, seconds
from seeit.assistants.chats.database import Database, key_range
from seeit.assistants.chats.events import Event, Resolve, Turn, UnreadableRecord, outside_the_chat, with_fate
from seeit.assistants.cursor.chats import editor_messages
from seeit.assistants.cursor.chats.conversation_state import ConversationState, LiveList
from seeit.assistants.cursor.chats.editor_messages import EditorMessage, MessageFates, message_of
from seeit.assistants.cursor.chats.tools import READ_TOOLS
from seeit.core.files import UnreadableError
from seeit.core.model import ChatInfo
from seeit.core.records import first_text, items, mapping, number, parse_record, text, texts

RECORDS = "cursorDiskKV"
# What listing a chat needs of its record, which may also hold every message.
_LISTED_FIELDS = (
    "name",
    "unifiedMode",
    "createdAt",
    "lastUpdatedAt",
    "isArchived",
    "subagentInfo",
    "subagentComposerIds",
    "gitWorktree",
    "contextTokensUsed",
    "contextTokenLimit",
    "promptTokenBreakdown",
)
_TELLING_FIELDS = {"toolFormerData", "conversationSummary"}
# The intact messages of the model that end no summary, each with its tool call if it has one. SQLite parses
# them faster than Python, and alike unless a key is repeated or escaped, which `JSON.stringify` never does.
# It would stop at a NUL, so `printf`, which stops there too, makes sure that there is none.
_REPLIES = f"""
    SELECT key, json_type(bubble, '$.toolFormerData'),
        json_extract(bubble, '$.toolFormerData.name', '$.toolFormerData.params')
    FROM (SELECT key, CAST(value AS TEXT) AS bubble FROM {RECORDS} WHERE key >= ? AND key < ?)
    WHERE json_valid(bubble) AND printf('%s', bubble) = bubble
        AND json_extract(bubble, '$.type', '$.conversationSummary') = '[2,null]'
"""


class EditorChat(Chat):
    layout = "editor"
    can_skim = True

    def __init__(self, database: Database, chat_id: str, header: dict[str, Any], folder: str = "") -> None:
        updated = seconds(header.get("lastUpdatedAt")) or seconds(header.get("createdAt"))
        super().__init__(chat_id, database.path, updated, folder, is_child=bool(header.get("isSubagent")))
        self._database = database
        self._header = header
        self._bubble_prefix = f"bubbleId:{chat_id}:"

    def _record(self) -> dict[str, Any]:
        return mapping(self._database.json(RECORDS, f"composerData:{self.id}"))

    @cached_property
    def _fields(self) -> dict[str, Any]:
        record = self._record()
        listed = {key: record[key] for key in _LISTED_FIELDS if record.get(key)}
        return self._header | listed | {"is_draft": _is_draft(record)}

    def folder(self) -> str:
        return text(self._fields, "gitWorktree", "worktreePath") or self.filed_under

    def started(self) -> float | None:
        return seconds(self._fields.get("createdAt")) or self.updated

    def is_draft(self) -> bool:
        return bool(self._fields["is_draft"])

    def is_child(self) -> bool:
        return super().is_child() or bool(self._fields.get("subagentInfo"))

    def can_be_current(self) -> bool:
        if self._fields.get("isArchived"):
            return False
        return not self.is_child() or (self.is_side_chat() and self.in_focus)

    def is_side_chat(self) -> bool:
        return text(self._fields, "subagentInfo", "subagentTypeName") == "side-chat"

    def children(self) -> Sequence[Chat]:
        ids = texts(self._fields, "subagentComposerIds")
        return [EditorChat(self._database, child, {"isSubagent": True}, self.folder()) for child in ids]

    def info(self) -> ChatInfo:
        fields = self._fields
        ring = mapping(fields, "promptTokenBreakdown")
        plain = super().info()
        return plain._replace(
            name=text(fields, "name"),
            updated=self.updated or seconds(fields.get("lastUpdatedAt")),
            mode=text(fields, "unifiedMode").replace("chat", "ask") or None,
            tokens_used=number(ring, "totalUsedTokens") or number(fields, "contextTokensUsed"),
            token_limit=number(ring, "maxTokens") or number(fields, "contextTokenLimit"),
            categories=tuple(
                (first_text(category, "label", "id"), max(number(category, "estimatedTokens") or 0, 0))
                for category in items(ring, "categories")
            ),
        )

    def stored_bytes(self) -> Iterator[bytes]:
        """The chat's messages only. Other rows of the database hold sign-in tokens and keys."""
        for bubble_id in self._database.keys_after(RECORDS, self._bubble_prefix):
            yield self._database.value(RECORDS, self._bubble_prefix + bubble_id) or b""

    def skim(self, resolve: Resolve, can_skip: Callable[[str], bool]) -> Log:
        # A side chat takes from its parent the messages that it lacks, so it has to have all of its own.
        if not self.is_child():
            log = self.read(resolve, skipped=self._skippable(can_skip))
            # The summary may end at a message that was skipped.
            if UnreadableRecord(editor_messages.SUMMARY_WITHOUT_END) not in log.events:
                return log
        return self.read(resolve)

    def _skippable(self, can_skip: Callable[[str], bool]) -> set[str]:
        """The ids of the plain replies, and of the reads of paths that can be skipped."""
        try:
            replies = self._database.rows(_REPLIES, key_range(self._bubble_prefix))
        except UnreadableError:
            # Either this SQLite lacks the JSON functions, or `read` will name the damage.
            return set()
        keys = (key for key, has_call, call in replies if not has_call or _is_a_read(call, can_skip))
        return {key.decode().removeprefix(self._bubble_prefix) for key in keys if key.isascii()}

    def read(self, resolve: Resolve, skipped: Container[str] = ()) -> Log:
        record = self._record()
        try:
            live, failure = self._live_list(record), ""
        except UnreadableError as error:
            live, failure = None, str(error)
        own = list(self._messages(record, live, resolve, skipped))
        messages = self._seed(own, live, resolve) + own
        fates = editor_messages.fates_of(messages, live, record)
        if failure:
            fates = MessageFates(dict.fromkeys(range(len(messages)), "unknown"), summaries={}, doubt=failure)
        events: list[Event] = list(fates.summaries.get(-1, ()))
        for index, message in enumerate(messages):
            if message.turn is not None:
                events.append(message.turn)
            events += with_fate(message.events, fates.fates.get(index))
            events += fates.summaries.get(index, ())
        if fates.doubt:
            events.append(UnreadableRecord(fates.doubt))
        events += outside_the_chat(self._unlisted(own, resolve, skipped), "discarded")
        # The newest builds keep the live list in a row whose encoding is not known.
        is_opaque = not fates.fates and self._database.value(RECORDS, f"composerConversationState:{self.id}")
        return Log(events, "estimated" if is_opaque else "observed")

    def _messages(
        self, record: dict[str, Any], live: LiveList | None, resolve: Resolve, skipped: Container[str] = ()
    ) -> Iterator[EditorMessage]:
        """The messages that the chat lists, in order."""
        headers = self._headers(record)
        if not (headers or isinstance(record.get("conversation"), list) or _is_draft(record)):
            raise self._missing("the list of messages" if record else "the record")
        for header in headers or items(record, "conversation"):
            bubble_id = text(header, "bubbleId")
            # A header may add to its row, and the oldest chats keep whole messages in place of headers.
            if headers and bubble_id in skipped and _TELLING_FIELDS.isdisjoint(mapping(header)):
                continue
            if bubble := (self._bubble(bubble_id) if headers else mapping(header)):
                yield message_of(mapping(header) | bubble, live, resolve)
            else:
                yield editor_messages.missing_message(header)

    def _missing(self, part: str) -> UnreadableError:
        return UnreadableError(f"{part} of chat {self.id} is missing or malformed")

    def _bubble(self, bubble_id: str) -> dict[str, Any]:
        return mapping(self._database.json(RECORDS, self._bubble_prefix + bubble_id))

    def _headers(self, record: dict[str, Any]) -> list[Any]:
        chunk_count = number(record, "headerLog", "chunkCount")
        if not chunk_count:
            return items(record, "fullConversationHeadersOnly")
        headers = []
        for index in range(chunk_count):
            chunk = self._database.json(RECORDS, f"composerConvHeaders:{self.id}:{index:06}")
            if not isinstance(chunk, list):
                raise self._missing("part of the list of messages")
            headers += chunk
        return headers[: number(record, "headerLog", "count")]

    def _unlisted(
        self, messages: list[EditorMessage], resolve: Resolve, skipped: Container[str]
    ) -> Iterator[Event]:
        """The events in the rows that discarded branches leave behind."""
        listed = {bubble_id for message in messages for bubble_id in (message.id, message.server_id)}
        for bubble_id in self._database.keys_after(RECORDS, self._bubble_prefix):
            if bubble_id not in listed and bubble_id not in skipped:
                yield from message_of(self._bubble(bubble_id), None, resolve).events

    def _seed(self, own: list[EditorMessage], live: LiveList | None, resolve: Resolve) -> list[EditorMessage]:
        """The parent's turns that a side chat starts with. Its own list may omit them."""
        turns = number(self._fields, "subagentInfo", "sideChatSeedTurnCount") or 0
        if turns <= 0:
            return []
        parent = EditorChat(self._database, text(self._fields, "subagentInfo", "parentComposerId"), {})
        listed = {message.id for message in own}
        seed = []
        for message in parent._messages(parent._record(), live, resolve):
            if message.turn is not None:
                turns -= 1
                # The seed comes along whatever mode the side chat is in.
                message = message._replace(turn=Turn())
            if turns < 0:
                break
            if message.id not in listed:
                seed.append(message)
        return seed

    def _live_list(self, record: dict[str, Any]) -> LiveList | None:
        encoded = text(record, "conversationState")
        try:
            if encoded.startswith("~"):
                data = binascii.a2b_base64(encoded[1:].replace("-", "+").replace("_", "/") + "==")
            else:
                data = bytes.fromhex(encoded)
        except ValueError:
            raise UnreadableError("its conversation state is neither base64 nor hex") from None
        state = ConversationState(data, lambda blob: self._database.value(RECORDS, f"agentKv:blob:{blob}"))
        return LiveList(state) if state.has_list else None


def _is_a_read(call: bytes, of_path: Callable[[str], bool]) -> bool:
    name, params = parse_record(call) or ("", "")
    path = first_text(parse_record(params), "targetFile", "relativeWorkspacePath")
    return name in READ_TOOLS and of_path(path)


def _is_draft(record: dict[str, Any]) -> bool:
    lists = [record.get("fullConversationHeadersOnly"), record.get("conversation")]
    return [] in lists and not any(lists) and not number(record, "headerLog", "count")
