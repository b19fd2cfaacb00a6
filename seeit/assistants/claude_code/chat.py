"""Claude Code's chat files. A file is a tree of records, and one chain through it is the conversation."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from html import unescape
from itertools import pairwise
from typing import Any, NamedTuple

from seeit.assistants.chats import events, tool_calls
from seeit.assistants.chats.chat import Chat, JsonLinesChat, Log, json_lines_in, records_in, seconds
from seeit.assistants.chats.events import Event, RawEvent, Resolve, SentText, Summary, Turn, UnreadableRecord
from seeit.assistants.chats.tool_calls import ToolCall, result_text
from seeit.assistants.claude_code.stops import Stops
from seeit.assistants.claude_code.tools import attachment_events, tool_events
from seeit.core.model import ChatInfo
from seeit.core.records import first_text, mapping, number, text, texts

_NOT_TYPED = (
    "<command-name>",
    "<command-message>",
    "<local-command-stdout>",
    "<bash-",
    "<task-notification>",
    "[Request interrupted",
)
_WINDOW_FIELDS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_MISSING_CALL = ToolCall(tool_calls.UNRECORDED, arguments={}, outcome="entered", output=None)


class Node(NamedTuple):
    """A record without its text."""

    parent: str
    events: tuple[Event, ...]
    # The reply that it is a part of; for a tool's result, the reply that made the call.
    reply: str
    call_id: str
    is_sidechain: bool
    is_progress: bool
    # For a compaction: its `compactMetadata`.
    compaction: dict[str, Any] | None


def _conversation_of(nodes: dict[str, Node]) -> set[str]:
    """The ids of the chain back from the last record, and of the parallel tool calls beside it."""
    previous = {later: earlier for earlier, later in pairwise(nodes)}
    chain: set[str] = set()
    uuid = next((uuid for uuid in reversed(nodes) if not nodes[uuid].is_progress), "")
    while uuid and uuid not in chain:
        chain.add(uuid)
        node = nodes[uuid]
        if node.parent in nodes and node.parent not in chain:
            uuid = node.parent
        elif node.parent or node.compaction is not None:
            # A parent can be missing, and the record before it in the file then stands in.
            uuid = previous.get(uuid, "")
    replies = {nodes[uuid].reply for uuid in chain} - {""}
    return chain | {uuid for uuid, node in nodes.items() if node.reply in replies}


def _compacted(conversation: Iterable[str], nodes: dict[str, Node]) -> set[str]:
    """The records that some compaction replaced."""
    lost: set[str] = set()
    remaining: list[str] = []
    for uuid in conversation:
        if (metadata := nodes[uuid].compaction) is not None:
            spared = set(texts(metadata, "preservedMessages", "uuids"))
            head, tail = (text(metadata, "preservedSegment", end) for end in ("headUuid", "tailUuid"))
            if head in remaining and tail in remaining:
                spared.update(remaining[remaining.index(head) : remaining.index(tail) + 1])
            lost.update(set(remaining) - spared)
            remaining = [earlier for earlier in remaining if earlier in spared]
        remaining.append(uuid)
    return lost


class ClaudeChat(JsonLinesChat):
    layout = "claude-code"

    @cached_property
    def _start(self) -> tuple[str, bool]:
        """The first message's folder, and whether that message is a subagent's."""
        first = self.first_record_with("cwd")
        return text(first, "cwd"), bool(first.get("isSidechain"))

    def folder(self) -> str:
        return self._start[0]

    def is_child(self) -> bool:
        return super().is_child() or self._start[1]

    def is_draft(self) -> bool:
        is_message = (not isinstance(record, dict) or "uuid" in record for record in records_in(self.store))
        return not self.folder() and not any(is_message)

    def info(self) -> ChatInfo:
        titled = self.last_records_with("customTitle", "aiTitle", then_first=True)
        name = next(filter(None, (first_text(record, "customTitle", "aiTitle") for record in titled)), "")
        sizes = (
            sum(number(record, "message", "usage", field) or 0 for field in _WINDOW_FIELDS)
            for record in self.last_records_with("usage")
            if self.is_child() or not record.get("isSidechain")
        )
        return super().info()._replace(name=name, tokens_used=next(filter(None, sizes), None))

    def children(self) -> Sequence[Chat]:
        folder = os.path.join(self.store.removesuffix(".jsonl"), "subagents")
        return [ClaudeChat(path, is_child=True) for path in json_lines_in(folder)]

    def read(self, resolve: Resolve) -> Log:
        reader = _Reader(resolve)
        for record in records_in(self.store):
            if isinstance(record, dict):
                reader.stops.add(record)
                reader.add(record)
            else:
                reader.unreadable += record.events(resolve)
        reader.take_back_what_was_stopped()
        return Log([*reader.in_order(), *reader.unreadable])


class _Reader:
    """Takes the records in the order of the file, and keeps a `Node` of each."""

    def __init__(self, resolve: Resolve) -> None:
        self._resolve = resolve
        self._nodes: dict[str, Node] = {}
        # By its id, each call that has no result yet, with the reply that made it.
        self._open_calls: dict[str, tuple[ToolCall, str]] = {}
        self._trimmed_calls: set[str] = set()
        self.unreadable: list[Event] = []
        self.stops = Stops()
        self._last_reply = ""
        self._own_command = ""
        self._follows_a_summary = False

    def add(self, record: dict[str, Any]) -> None:
        uuid = record.get("uuid")
        if not isinstance(uuid, str) and record.get("type") in ("user", "assistant"):
            self.unreadable.append(UnreadableRecord("a message has no id"))
        if not isinstance(uuid, str) or uuid in self._nodes:
            return
        kind, message = record.get("type"), mapping(record, "message")
        reply, call_id, compaction = "", "", None
        resolved: list[Event] = []
        if kind == "assistant":
            reply = self._last_reply = text(message, "id") or uuid
            resolved += self._reply_events(record, reply)
        elif results := tool_calls.parts_in(message, "tool_result"):
            for result in results:
                call_id = text(result, "tool_use_id")
                call, reply = self._open_calls.pop(call_id, (_MISSING_CALL, ""))
                resolved += self._resolved(tool_events(_answered(call, result, record)), record)
            if len(results) < len(message["content"]):
                resolved += self._resolved([SentText(result_text(message["content"]), "attachment")], record)
        elif kind == "user":
            resolved = self._said(result_text(message.get("content")), record)
        elif attachment := mapping(record, "attachment"):
            raw = attachment_events(attachment, follows_a_summary=self._follows_a_summary)
            resolved += self._resolved(raw, record)
        elif record.get("subtype") == "compact_boundary":
            compaction = mapping(record, "compactMetadata")
            self._follows_a_summary = True
        elif kind in ("system", "progress"):
            self._trimmed_calls.update(texts(record, "microcompactMetadata", "compactedToolIds"))
        else:
            resolved += self._resolved([tool_calls.unknown_record(text(record, "type"), record)], record)
        self._nodes[uuid] = Node(
            parent=first_text(record, "parentUuid", "logicalParentUuid"),
            events=tuple(resolved),
            reply=reply,
            call_id=call_id,
            is_sidechain=bool(record.get("isSidechain")),
            is_progress=kind == "progress",
            compaction=compaction,
        )

    def take_back_what_was_stopped(self) -> None:
        self._resolve([events.UnsentText(self.stops.prompts)], None)
        # A record that cannot be read may be a request.
        for record in () if self.unreadable else self.stops.results:
            self._resolve([events.UnsentText(record)], None)
            self._nodes[record["uuid"]] = self._nodes[record["uuid"]]._replace(events=())

    def _reply_events(self, record: dict[str, Any], reply: str) -> list[Event]:
        message, cwd = mapping(record, "message"), text(record, "cwd")
        for part in tool_calls.parts_in(message, "tool_use"):
            # The result's record has the folder after the command, so this one is kept.
            call = ToolCall(text(part, "name"), part.get("input"), "entered", output=None, cwd=cwd)
            self._open_calls[text(part, "id")] = call, reply
        said = [*tool_calls.parts_in(message, "text"), *tool_calls.parts_in(message, "thinking")]
        return self._resolved([events.own_text(said)], record) if said else []

    def _resolved(self, raw: Iterable[RawEvent], record: dict[str, Any]) -> list[Event]:
        return list(self._resolve(raw, seconds(record.get("timestamp"))))

    def _said(self, said: str, record: dict[str, Any]) -> list[Event]:
        """The events of a user record: a prompt, a `!` command or its output, or the program's text."""
        if record.get("isCompactSummary"):
            return self._resolved([SentText(said, "attachment", tool=events.SUMMARY_TEXT)], record)
        if command := re.search(r"(?s)\A\s*<bash-input>(.*?)</bash-input>", said):
            self._own_command = command[1]
            said = said[command.end() :]
        if said.lstrip().startswith(("<bash-stdout>", "<bash-stderr>")):
            output = re.sub(r"</?bash-std(?:out|err)>", "\n", said)
            output = "\n".join(dict.fromkeys([output, unescape(output)]))
            call = ToolCall(name="", arguments={}, outcome="entered", output=output, cwd=text(record, "cwd"))
            return self._resolved(tool_calls.command_events(call, self._own_command, exit_code=None), record)
        pasted = self._resolved([SentText(said, "paste")], record)
        if command or record.get("isMeta") or said.lstrip().startswith(_NOT_TYPED):
            return pasted
        self._follows_a_summary = False
        self.stops.note_a_request()
        return [Turn(), *pasted]

    def in_order(self) -> Iterator[Event]:
        nodes = self._nodes
        # In a subagent's own file, every record is marked as a side chain.
        main = {uuid: node for uuid, node in nodes.items() if not node.is_sidechain} or nodes
        conversation = _conversation_of(main)
        lost = _compacted((uuid for uuid in main if uuid in conversation), main)
        turn = 0
        for uuid, node in nodes.items():
            if uuid not in conversation:
                yield from events.outside_the_chat(node.events, "discarded" if uuid in main else "elsewhere")
            elif node.compaction is not None:
                yield Summary(turn=turn)
            elif node.events:
                turn += isinstance(node.events[0], Turn)
                is_gone = uuid in lost or node.call_id in self._trimmed_calls
                yield from events.with_fate(node.events, "summarized" if is_gone else "kept")
        # The latest calls may still be running.
        answered = {nodes[uuid].reply for uuid in conversation} - {self._last_reply}
        open_calls = self._open_calls.values()
        yield from tool_calls.unanswered(call.name for call, reply in open_calls if reply in answered)


def _answered(call: ToolCall, result: dict[str, Any], record: dict[str, Any]) -> ToolCall:
    """A call with its result. The model got only `content`, and `toolUseResult` may hold more."""
    output = None if result.get("content") is None else result_text(result["content"])
    call = call._replace(output=output, result=record.get("toolUseResult"))
    return call._replace(outcome="refused") if result.get("is_error") else call
