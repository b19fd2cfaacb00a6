"""Cursor's transcripts. They keep requests, but no results or modes, so they are a fallback."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import chain

from seeit.assistants.chats import events
from seeit.assistants.chats.chat import Chat, JsonLinesChat, Log, json_lines_in, mentions_in, records_in
from seeit.assistants.chats.events import Event, FileEvent, Resolve, SentText, Summary, Turn
from seeit.assistants.chats.tool_calls import ToolCall, parts_in
from seeit.assistants.cursor import RESERVED_MENTIONS
from seeit.assistants.cursor.chats.conversation_state import content_of, is_typed, split_query
from seeit.assistants.cursor.chats.tools import tool_events
from seeit.core.files import UnreadableError
from seeit.core.model import ChatInfo
from seeit.core.records import field, text


class Transcript(JsonLinesChat):
    layout = "transcript"
    rank = 2

    def info(self) -> ChatInfo:
        return super().info()._replace(caveat="from a transcript, which keeps no results")

    def children(self) -> Sequence[Chat]:
        subagents = json_lines_in(os.path.join(os.path.dirname(self.store), "subagents"))
        return [Transcript(path, self.folder(), is_child=True) for path in subagents]

    def read(self, resolve: Resolve) -> Log:
        log: list[Event] = []
        turns = 0
        open_query = None
        for record in records_in(self.store):
            if not isinstance(record, dict):
                log += record.events(resolve)
            elif record.get("type") == "turn_ended":
                open_query = None
            elif record.get("role") == "user":
                message = content_of(field(record, "message"))
                query = split_query(message)[0]
                if not is_typed(message):
                    log += resolve([SentText(message, "attachment")], None)
                elif query == open_query:
                    # A summary shows only as the same prompt again, before its turn has ended.
                    log.append(Summary("estimated", turns))
                else:
                    turns += 1
                    open_query = query
                    log += [Turn(), *resolve([SentText(message, "paste"), *_mentions(query)], None)]
            else:
                parts = parts_in(record.get("message"), "tool_use")
                calls = (ToolCall(text(part, "name"), part.get("input"), "requested", None) for part in parts)
                log += resolve(chain.from_iterable(map(tool_events, calls)), None)
        if not log:
            raise UnreadableError("it holds no message")
        return Log(list(map(_as_an_estimate, log)), "estimated")


def _as_an_estimate(event: Event) -> Event:
    if isinstance(event, FileEvent) and event.outcome != "entered":
        return event._replace(evidence="estimated")
    return event


def _mentions(query: str) -> Iterator[FileEvent]:
    for mention in mentions_in(query, RESERVED_MENTIONS):
        path = re.sub(r":\d+(-\d+)?$", "", mention)
        # A prompt's text is never printed, so a mention counts only if it is a file's name.
        if not path.endswith("/"):
            yield FileEvent(path, "mention", "requested", lines=events.WHOLE_FILE, guess="if it exists")
