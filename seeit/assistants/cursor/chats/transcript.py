"""Cursor's transcripts. They keep requests, but no results or modes, so they are a fallback."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import Any

from seeit.assistants.chats.chat import (
    BrokenLine,
    Chat,
    JsonLinesChat,
    Log,
    json_lines_in,
    mentions_in,
    records_in,
)
from seeit.assistants.chats.events import (
    WHOLE_FILE,
    Event,
    FileEvent,
    RawEvent,
    Resolve,
    SentText,
    Summary,
    Turn,
)
from seeit.assistants.chats.tool_calls import ToolCall
from seeit.assistants.cursor import RESERVED_MENTIONS
from seeit.assistants.cursor.chats.conversation_state import content_of, is_typed, split_query
from seeit.assistants.cursor.chats.tools import tool_events
from seeit.core.files import UnreadableError
from seeit.core.model import ChatInfo
from seeit.core.records import field, items, text

_CAVEAT = "from a transcript, which keeps no results"


class Transcript(JsonLinesChat):
    layout = "transcript"
    rank = 2

    def info(self) -> ChatInfo:
        return super().info()._replace(caveat=_CAVEAT)

    def children(self) -> Sequence[Chat]:
        subagents = json_lines_in(os.path.join(os.path.dirname(self.store), "subagents"))
        return [Transcript(path, self.folder(), is_child=True) for path in subagents]

    def read(self, resolve: Resolve) -> Log:
        events: list[Event] = []
        turns = 0
        open_query = None
        for record in records_in(self.store):
            if isinstance(record, BrokenLine):
                events += record.events(resolve)
            elif record.get("type") == "turn_ended":
                open_query = None
            elif record.get("role") == "user":
                message = content_of(field(record, "message"))
                query = split_query(message)[0]
                if not is_typed(message):
                    events += resolve([SentText(message, "attachment")], None)
                elif query == open_query:
                    # A summary shows only as the same prompt again, before its turn has ended.
                    events.append(Summary("estimated", turns))
                else:
                    turns += 1
                    open_query = query
                    events += [Turn(), *resolve([SentText(message, "paste"), *_mentions(query)], None)]
            else:
                events += resolve(_requests(record), None)
        if not events:
            raise UnreadableError("it holds no message")
        return Log(list(map(_as_an_estimate, events)), "estimated")


def _as_an_estimate(event: Event) -> Event:
    if isinstance(event, FileEvent) and event.outcome != "entered":
        return event._replace(evidence="estimated")
    return event


def _requests(record: dict[str, Any]) -> Iterator[RawEvent]:
    for part in items(record, "message", "content"):
        if text(part, "type") == "tool_use":
            yield from tool_events(
                ToolCall(text(part, "name"), field(part, "input"), "requested", output=None)
            )


def _mentions(query: str) -> Iterator[FileEvent]:
    for mention in mentions_in(query, RESERVED_MENTIONS):
        path = re.sub(r":\d+(-\d+)?$", "", mention)
        # A prompt's text is never printed, so a mention counts only if it is a file's name.
        if not path.endswith("/"):
            yield FileEvent(path, "mention", "requested", lines=WHOLE_FILE, guess="if it exists")
