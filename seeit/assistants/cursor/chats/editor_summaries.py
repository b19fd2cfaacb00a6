"""Which messages of a chat in the editor were summarized."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from seeit.assistants.chats.events import Fate, Summary
from seeit.assistants.cursor.chats.editor_messages import EditorMessage
from seeit.assistants.cursor.chats.live_list import LIVE, LiveList
from seeit.core.records import grouped


class MessageFates(NamedTuple):
    """What became of the messages, by index. A summary stands after the last message that it replaced."""

    fates: dict[int, Fate]
    summaries: dict[int, list[Summary]]
    doubt: str = ""


def fates_of(
    messages: list[EditorMessage], live: LiveList | None, latest_summary_end: str | None
) -> MessageFates:
    if live:
        return _from_live_list(messages, live)
    return _from_summary_ends(messages, latest_summary_end) or _from_markers(messages)


def all_unknown(messages: list[EditorMessage], cause: str) -> MessageFates:
    return MessageFates(dict.fromkeys(range(len(messages)), "unknown"), {}, cause)


def _from_live_list(messages: list[EditorMessage], live: LiveList) -> MessageFates:
    archives = _archives_of(messages, live)
    fates: dict[int, Fate] = {
        index: "kept" if each == LIVE else "summarized" for index, each in archives.items()
    }
    last_replaced = max((index for index, fate in fates.items() if fate == "summarized"), default=-1)
    first_kept = min((index for index, fate in fates.items() if fate == "kept"), default=len(messages))
    last_turn = max((index for index, message in enumerate(messages) if message.turn is not None), default=-1)
    for index, message in enumerate(messages):
        # An attachment has no id to look up, but a summary always takes the oldest messages.
        if index in fates or message.call_id is not None:
            fates.setdefault(index, "unknown")
        elif index < last_replaced:
            fates[index] = "summarized"
        elif index > first_kept or index == last_turn:
            fates[index] = "kept"
        elif live.summaries:
            fates[index] = "unknown"
    ends = {archive: index for index, archive in archives.items()}
    summaries = grouped((ends.get(archive, -1), Summary()) for archive in range(live.summaries))
    return MessageFates(
        fates, summaries, "" if live.is_whole else "a blob of its conversation state is missing or malformed"
    )


def _archives_of(messages: list[EditorMessage], live: LiveList) -> dict[int, int]:
    """Where the list has each tool call, and each turn whose text was typed only once."""
    times_typed = Counter(message.query for message in messages if message.turn is not None)
    archives = {}
    for index, message in enumerate(messages):
        place = live.results.get(message.call_id) if message.call_id else None
        if message.turn is not None and times_typed[message.query] == 1:
            place = live.queries.get(message.query)
        if place:
            archives[index] = place.archive
    return archives


def _from_summary_ends(messages: list[EditorMessage], latest: str | None) -> MessageFates | None:
    index_of = {each: index for index, message in enumerate(messages) for each in message.ids if each}
    ends: list[tuple[str | None, int, int | None]] = [
        (message.summary_end, index, turn) for index, (message, turn) in enumerate(_with_turns(messages))
    ]
    found = MessageFates({}, {})
    for end, made_at, made_on_turn in [*ends, (latest, len(messages), None)]:
        if end in index_of:
            found.summaries.setdefault(index_of[end], [Summary(turn=made_on_turn)])
        elif end is not None:
            found.fates.update(dict.fromkeys(range(made_at), "unknown"))
            found = found._replace(doubt="a summary ends at a message that is not in the chat")
    for index in range(max(found.summaries, default=-1) + 1):
        found.fates.pop(index, None)
    return found if found.summaries or found.doubt else None


def _from_markers(messages: list[EditorMessage]) -> MessageFates:
    numbered = enumerate(_with_turns(messages))
    return MessageFates(
        {},
        {
            index: [Summary("estimated", turn)]
            for index, (message, turn) in numbered
            if message.marks_a_summary
        },
    )


def _with_turns(messages: list[EditorMessage]) -> Iterator[tuple[EditorMessage, int]]:
    return zip(messages, accumulate(int(message.turn is not None) for message in messages), strict=True)
