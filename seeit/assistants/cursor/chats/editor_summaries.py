"""Which of the editor's messages the model still has. Three schemes say so, from most to least direct."""

from collections.abc import Callable
from typing import NamedTuple

from seeit.assistants.cursor.chats.conversation_state import (
    ConversationState,
    PromptMessage,
    is_from_user,
    parts,
)
from seeit.assistants.cursor.chats.editor_messages import Bubble, is_turn
from seeit.chats.events import Fate, Summary
from seeit.chats.tool_calls import text_of
from seeit.parsers.records import field, mapping, parse_record, text

_SUMMARY_CAPABILITY = 22


class MessageFates(NamedTuple):
    """Both are by a message's index. A summary stands after the last message that it replaced."""

    fates: dict[int, Fate]
    summaries: dict[int, list[Summary]]
    doubt: str = ""


def fates_of(
    chat: Bubble, bubbles: list[Bubble], state: Callable[[], ConversationState | None]
) -> MessageFates:
    live = state()
    if live and live.has_list:
        return _from_live_list(bubbles, live)
    return _from_truncation_points(chat, bubbles) or _from_markers(bubbles)


def undecodable(bubbles: list[Bubble], cause: str) -> MessageFates:
    return MessageFates(dict.fromkeys(range(len(bubbles)), "unknown"), {}, cause)


def _from_live_list(bubbles: list[Bubble], state: ConversationState) -> MessageFates:
    live, archives = state.live(), state.archives()
    kept = _indexes_in(live, bubbles)
    replaced = [_indexes_in(archive, bubbles) - kept for archive in archives]
    fates: dict[int, Fate] = {index: "summarized" for indexes in replaced for index in indexes}
    last_replaced, first_kept = max(fates, default=-1), min(kept, default=len(bubbles))
    last_turn = max((index for index, bubble in enumerate(bubbles) if is_turn(bubble)), default=-1)
    for index, bubble in enumerate(bubbles):
        # An attachment has no id to look up, but a summary always takes the oldest messages.
        if index in kept or bubble.get("toolFormerData"):
            fates.setdefault(index, "kept" if index in kept else "unknown")
        elif index < last_replaced:
            fates[index] = "summarized"
        elif index > first_kept or index == last_turn:
            fates.setdefault(index, "kept")
        elif archives:
            fates.setdefault(index, "unknown")
    summaries: dict[int, list[Summary]] = {}
    for indexes in replaced:
        summaries.setdefault(max(indexes, default=-1), []).append(Summary())
    is_whole = all(message is not None for window in (live, *archives) for message in window)
    return MessageFates(
        fates, summaries, "" if is_whole else "a blob of its conversation state is missing or malformed"
    )


def _indexes_in(messages: list[PromptMessage], bubbles: list[Bubble]) -> set[int]:
    """The tool calls that have a result among some prompt messages, and the turns typed in them."""
    results = {text(part, "toolCallId") for message in messages for part in parts(message, "tool-result")}
    contents = (text_of(field(message, "content")) for message in messages if is_from_user(message))
    queries = {
        (each.partition("<user_query>")[2].partition("</user_query>")[0] or each).strip() for each in contents
    }
    typed: dict[str, list[int]] = {}
    found = set()
    for index, bubble in enumerate(bubbles):
        if is_turn(bubble):
            typed.setdefault(text(bubble, "text").strip(), []).append(index)
        elif (call := text(bubble, "toolFormerData", "toolCallId")) and call in results:
            found.add(index)
    return found | {indexes[0] for query, indexes in typed.items() if query in queries and len(indexes) == 1}


def _from_truncation_points(chat: Bubble, bubbles: list[Bubble]) -> MessageFates | None:
    index_of = {
        text(bubble, key): index
        for index, bubble in enumerate(bubbles)
        for key in ("serverBubbleId", "bubbleId")
    }
    records: list[tuple[object, int, int | None]] = []
    turn = 0
    for index, bubble in enumerate(bubbles):
        turn += is_turn(bubble)
        records.append((bubble.get("conversationSummary"), index, turn))
    records.append((field(chat, "latestConversationSummary", "summary"), len(bubbles), None))
    window = MessageFates({}, {})
    for record, made_at, made_on_turn in records:
        if not record:
            continue
        last = text(mapping(record) or parse_record(record), "truncationLastBubbleIdInclusive")
        if last and last in index_of:
            window.summaries.setdefault(index_of[last], [Summary(turn=made_on_turn)])
        else:
            window.fates.update(dict.fromkeys(range(made_at), "unknown"))
            window = window._replace(doubt="a summary ends at a message that is not in the chat")
    for index in range(max(window.summaries, default=-1) + 1):
        window.fates.pop(index, None)
    return window if window.summaries or window.doubt else None


def _from_markers(bubbles: list[Bubble]) -> MessageFates:
    summaries = {}
    turn = 0
    for index, bubble in enumerate(bubbles):
        turn += is_turn(bubble)
        if bubble.get("capabilityType") == _SUMMARY_CAPABILITY and not bubble.get("summarizationAborted"):
            summaries[index] = [Summary("estimated", turn)]
    return MessageFates({}, summaries)
