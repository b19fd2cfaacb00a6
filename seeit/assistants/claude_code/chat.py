"""Claude Code's chats: a tree of lines, of which one chain is the conversation."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from seeit.assistants.claude_code.tools import file_events_of
from seeit.chats.chat import Chat, Log, seconds
from seeit.chats.events import (
    WHOLE_FILE,
    Event,
    Fate,
    FileEvent,
    Outcome,
    Summary,
    Turn,
    UnreadableRecord,
    line_range,
)
from seeit.chats.json_lines import JsonLinesChat, json_lines_in, records_in
from seeit.chats.tool_calls import ToolCall, text_of
from seeit.model import ChatInfo
from seeit.parsers.records import field, first_text, items, mapping, number, text, texts

Record = dict[str, Any]
_NOT_TYPED = ("<command-name>", "<command-message>", "<local-command-stdout>", "[Request interrupted")
_WINDOW_FIELDS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class ClaudeChat(JsonLinesChat):
    @cached_property
    def _records(self) -> list[tuple[int, Record | None]]:
        return list(records_in(self.store))

    @cached_property
    def _lines(self) -> dict[str, Record]:
        return {
            text(record, "uuid"): record for _, record in self._records if record and text(record, "uuid")
        }

    @cached_property
    def _conversation(self) -> list[Record]:
        own = {uuid: line for uuid, line in self._lines.items() if not line.get("isSidechain")}
        return _conversation(own or self._lines)

    def is_draft(self) -> bool:
        return all(record and "uuid" not in record for _, record in self._records)

    def info(self) -> ChatInfo:
        titles = [first_text(record, "customTitle", "aiTitle") for _, record in self._records]
        usages = [mapping(line, "message", "usage") for line in self._conversation]
        sizes = [sum(number(usage, name) or 0 for name in _WINDOW_FIELDS) for usage in usages]
        name, used = next(filter(None, titles[::-1]), ""), next(filter(None, sizes[::-1]), None)
        return ChatInfo(self.id, name, self.store, "claude-code", self.updated, tokens_used=used)

    def children(self) -> Sequence[Chat]:
        folder = os.path.join(self.store.removesuffix(".jsonl"), "subagents")
        return [ClaudeChat(path, is_child=True) for path in json_lines_in(folder)]

    def read(self) -> Log:
        conversation = self._conversation
        events = list(_events(conversation, self._lines))
        if conversation and not conversation[0].get("isSidechain"):
            aside = [line for line in self._lines.values() if line.get("isSidechain")]
            seen = (event for event in _events(aside, self._lines) if isinstance(event, FileEvent))
            events += (event._replace(fate="elsewhere") for event in seen)
        events += (
            UnreadableRecord(f"line {number} of the chat is not JSON")
            for number, record in self._records
            if record is None
        )
        return Log(events, next(filter(None, (text(line, "cwd") for line in conversation)), ""))


def _parts(line: Record, kind: str) -> list[Record]:
    return [part for part in items(line, "message", "content") if text(part, "type") == kind]


def _conversation(lines: dict[str, Record]) -> list[Record]:
    """The chain back from the last line, and the parallel tool calls that branch off it."""
    order = list(lines)
    previous = dict(zip(order[1:], order, strict=False))
    chain: dict[str, Record] = {}
    uuid = next((uuid for uuid in reversed(order) if lines[uuid].get("type") != "progress"), "")
    while uuid and uuid not in chain:
        line = chain[uuid] = lines[uuid]
        parent = first_text(line, "parentUuid", "logicalParentUuid")
        is_first = not parent and line.get("subtype") != "compact_boundary"
        uuid = (
            "" if is_first else parent if parent in lines and parent not in chain else previous.get(uuid, "")
        )
    replies = {text(line, "message", "id") for line in chain.values()} - {""}
    chain |= {uuid: line for uuid, line in lines.items() if text(line, "message", "id") in replies}
    calls = {text(part, "id") for line in chain.values() for part in _parts(line, "tool_use")}
    return [
        line
        for uuid, line in lines.items()
        if uuid in chain or any(text(part, "tool_use_id") in calls for part in _parts(line, "tool_result"))
    ]


def _events(conversation: list[Record], lines: dict[str, Record]) -> Iterator[Event]:
    calls = {text(part, "id"): part for line in conversation for part in _parts(line, "tool_use")}
    trimmed = {
        call for line in conversation for call in texts(line, "microcompactMetadata", "compactedToolIds")
    }
    lost = _compacted(conversation, lines)
    turn, just_compacted = 0, False
    for line in conversation:
        if line.get("subtype") == "compact_boundary":
            just_compacted = True
            yield Summary(turn=turn)
        elif _is_turn(line):
            turn, just_compacted = turn + 1, False
            yield Turn()
        for call_id, event in _file_events(line, calls, just_compacted):
            fate: Fate = "summarized" if line["uuid"] in lost or call_id in trimmed else "kept"
            yield event._replace(fate=fate, time=seconds(line.get("timestamp")))


def _is_turn(line: Record) -> bool:
    if line.get("type") != "user" or line.get("isMeta") or line.get("isCompactSummary"):
        return False
    typed = text_of(field(line, "message", "content")).lstrip()
    return not _parts(line, "tool_result") and not typed.startswith(_NOT_TYPED)


def _compacted(conversation: list[Record], lines: dict[str, Record]) -> set[str]:
    """The lines that some compaction replaced."""
    lost: set[str] = set()
    remaining: list[str] = []
    for line in conversation:
        if line.get("subtype") == "compact_boundary":
            spared = _preserved(mapping(line, "compactMetadata"), list(lines))
            lost.update(uuid for uuid in remaining if uuid not in spared)
            remaining = [uuid for uuid in remaining if uuid in spared]
        remaining.append(line["uuid"])
    return lost


def _preserved(metadata: Record, order: list[str]) -> set[str]:
    head, tail = (text(metadata, "preservedSegment", end) for end in ("headUuid", "tailUuid"))
    segment = order[order.index(head) : order.index(tail) + 1] if head in order and tail in order else []
    return {*segment, *texts(metadata, "preservedMessages", "uuids")}


def _file_events(
    line: Record, calls: dict[str, Record], just_compacted: bool
) -> Iterator[tuple[str, FileEvent]]:
    for result in _parts(line, "tool_result"):
        call_id = text(result, "tool_use_id")
        name, arguments = text(calls.get(call_id), "name"), mapping(calls.get(call_id), "input")
        outcome: Outcome = "refused" if result.get("is_error") else "entered"
        output = text_of(result.get("content"))
        call = ToolCall(name, arguments, outcome, line.get("toolUseResult"), output, text(line, "cwd"))
        yield from ((call_id, event) for event in file_events_of(call))
    kind, path = text(line, "attachment", "type"), text(line, "attachment", "filename")
    if path and kind == "file":
        file = mapping(line, "attachment", "content", "file")
        ranges = line_range(number(file, "startLine"), number(file, "numLines")) if file else WHOLE_FILE
        total = number(file, "totalLines")
        yield "", FileEvent(path, "attachment" if just_compacted else "mention", "entered", ranges, total)
    elif path and kind in ("compact_file_reference", "opened_file_in_ide"):
        yield "", FileEvent(path, "tab" if kind == "opened_file_in_ide" else "attachment", "named")
