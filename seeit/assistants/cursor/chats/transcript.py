"""Cursor's transcripts. They keep requests but no results, modes or summaries, so they are a fallback."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import Any

from seeit.assistants.cursor import RESERVED_MENTIONS
from seeit.assistants.cursor.chats.tools import file_events_of
from seeit.chats.chat import Chat, Log
from seeit.chats.events import WHOLE_FILE, Event, FileEvent, Turn, UnreadableRecord
from seeit.chats.json_lines import JsonLinesChat, json_lines_in, records_in
from seeit.chats.mentions import mentions_in
from seeit.chats.tool_calls import ToolCall, text_of
from seeit.model import ChatInfo
from seeit.parsers.records import field, items, text

_CAVEAT = "from a transcript, which keeps no results"


class Transcript(JsonLinesChat):
    rank = 2

    def info(self) -> ChatInfo:
        return ChatInfo(self.id, "", self.store, "transcript", self.updated, caveat=_CAVEAT)

    def children(self) -> Sequence[Chat]:
        folder = os.path.join(os.path.dirname(self.store), "subagents")
        return [Transcript(path, is_child=True) for path in json_lines_in(folder)]

    def read(self) -> Log:
        events: list[Event] = []
        for number, record in records_in(self.store):
            if record is None:
                events.append(UnreadableRecord(f"line {number} of the transcript is not JSON"))
                continue
            if record.get("role") == "user":
                events.append(Turn())
            events += (event._replace(evidence="estimated") for event in _file_events(record))
        return Log(events, evidence="estimated")


def _file_events(record: dict[str, Any]) -> Iterator[FileEvent]:
    content = field(record, "message", "content")
    if record.get("role") == "user":
        yield from mentioned_in_query(text_of(content))
    for part in items(content):
        if text(part, "type") == "tool_use":
            yield from file_events_of(ToolCall(text(part, "name"), field(part, "input"), "requested"))


def mentioned_in_query(message: str) -> Iterator[FileEvent]:
    query = message.partition("<user_query>")[2].partition("</user_query>")[0] or message
    for mention in mentions_in(query, RESERVED_MENTIONS):
        path = re.sub(r":\d+(-\d+)?$", "", mention)
        # A prompt's text is never printed, so a mention counts only if it is a file's name.
        if not path.endswith("/"):
            yield FileEvent(path, "mention", "requested", WHOLE_FILE, guess="if it exists")


def transcripts_in(folder: str) -> list[Chat]:
    nested = [os.path.join(folder, name, f"{name}.jsonl") for name in os.listdir(folder)]
    return [Transcript(path) for path in [*filter(os.path.isfile, nested), *json_lines_in(folder)]]
