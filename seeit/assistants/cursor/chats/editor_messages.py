"""The messages of the editor's store, which calls them bubbles, and which of them were summarized."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from seeit.assistants.chats import events
from seeit.assistants.chats.chat import seconds
from seeit.assistants.chats.events import Event, Fate, FileEvent, RawEvent, SentText, Summary, Turn
from seeit.assistants.chats.tool_calls import ToolCall, all_text
from seeit.assistants.cursor.chats.conversation_state import LIVE, LiveList
from seeit.assistants.cursor.chats.tools import BINARY, DETAILS, mention_of, tool_events
from seeit.core.records import field, first_text, grouped, items, mapping, number, parse_record, text

Bubble = dict[str, Any]

# With any other status, the call may have worked.
_OUTCOMES: dict[str, events.Outcome] = {
    "completed": "entered",
    "error": "refused",
    "cancelled": "refused",
    "loading": "refused",
}
_USER = 1
_SUMMARY_CAPABILITY = 22
_MODES = {1: "ask", 2: "agent", 3: "edit", 4: "custom", 5: "plan", 6: "debug"}
# Values of `intent`. The others are a file cut to an outline, or a selection.
_SENT_WHOLE = (1, 5)
_ONLY_OPEN = (3, 8)
SUMMARY_WITHOUT_END = "a summary ends at a message that is not in the chat"
_BAD_ROW = events.UnreadableRecord("a message's row is missing or malformed")


class EditorMessage(NamedTuple):
    """A bubble without its text."""

    id: str
    server_id: str
    events: Sequence[Event]
    turn: Turn | None
    # The hash of what was typed, and the id of a tool call.
    query: int = 0
    call_id: str | None = None
    # The last message that a summary made here replaced; None if none was made.
    summary_end: str | None = None
    marks_a_summary: bool = False


def message_of(bubble: Bubble, live: LiveList | None, resolve: events.Resolve) -> EditorMessage:
    typed = text(bubble, "text").strip()
    tool = mapping(bubble, "toolFormerData")
    time = seconds(bubble.get("createdAt"))
    resolved = []
    turn = None
    if bubble.get("type") == _USER:
        resolved = resolve(_user_events(bubble, typed, live), time)
        if not (bubble.get("isSimulatedMsg") or typed.startswith("<system_notification>")):
            turn = Turn(_MODES.get(number(bubble, "unifiedMode") or 0))
    elif tool:
        resolved = resolve(_call_events(tool, live), time)
    elif typed:
        resolved = resolve([events.own_text(typed)], time)
    is_a_summary = bubble.get("capabilityType") == _SUMMARY_CAPABILITY
    return EditorMessage(
        id=text(bubble, "bubbleId"),
        server_id=text(bubble, "serverBubbleId"),
        events=resolved,
        turn=turn,
        query=hash(typed),
        call_id=text(tool, "toolCallId") if tool else None,
        summary_end=_summary_end_of(bubble.get("conversationSummary")),
        marks_a_summary=is_a_summary and not bubble.get("summarizationAborted"),
    )


def missing_message(header: Any) -> EditorMessage:
    turn = Turn() if field(header, "type") == _USER else None
    return EditorMessage(text(header, "bubbleId"), text(header, "serverBubbleId"), [_BAD_ROW], turn)


def _summary_end_of(summary: object) -> str | None:
    if not summary:
        return None
    return text(mapping(summary) or parse_record(summary), "truncationLastBubbleIdInclusive")


def _call_events(tool: Bubble, live: LiveList | None) -> Iterator[RawEvent]:
    name = text(tool, "name")
    outcome = _OUTCOMES.get(text(tool, "status"), "requested")
    if not name:
        if outcome == "entered":
            yield events.UnreadableRecord("a tool call has no name")
        return
    arguments: Any = _record(tool, "params")
    if not first_text(arguments, "targetFile", "relativeWorkspacePath", "command"):
        arguments = _record(tool, "rawArgs") | arguments
    if not arguments:
        # A patch is given as plain text. Anything else that is not JSON has lost what it was asked to do.
        given = [raw for raw in (text(tool, "params"), text(tool, "rawArgs")) if raw not in ("", "{}")]
        if given:
            arguments = {"patch": "\n".join(str(parse_record(raw) or raw) for raw in given)}
            if "*** Begin Patch" not in arguments["patch"] and outcome == "entered":
                yield _BAD_ROW
    result = _record(tool, "result")
    output = live.output(text(tool, "toolCallId")) if live else None
    if output is None:
        output = _recorded_output(name, result or tool.get("result"))
    beside = {DETAILS: _record(tool, DETAILS), BINARY: tool.get(BINARY)}
    yield from tool_events(ToolCall(name, arguments, outcome, output=output, result=result | beside))


def _recorded_output(name: str, result: Any) -> str | None:
    if name.startswith("run_terminal"):
        return text(result, "output") if "output" in mapping(result) else None
    if not result or result == "{}":
        return None
    return text(result, "contents") or all_text(result)


def _record(tool: Bubble, key: str) -> dict[str, Any]:
    return mapping(tool, key) or mapping(parse_record(tool.get(key)))


def path_of(uri: Any) -> str:
    return uri if isinstance(uri, str) else first_text(uri, "external", "path", "fsPath")


def _user_events(bubble: Bubble, typed: str, live: LiveList | None) -> Iterator[RawEvent]:
    yield SentText(typed, "paste")
    attached = []
    for chunk in items(bubble, "attachedFileCodeChunksMetadataOnly") or items(bubble, "attachedCodeChunks"):
        path, intent = text(chunk, "relativeWorkspacePath"), number(chunk, "intent")
        if intent in _ONLY_OPEN:
            yield FileEvent(path, "tab", "named")
        else:
            attached.append(f"/{path}")
            yield FileEvent(path, "mention", lines=events.WHOLE_FILE if intent in _SENT_WHOLE else ())
    paths = (path_of(field(file, "uri")) for file in items(bubble, "context", "fileSelections"))
    mentions = [mention_of(path) for path in paths if not path.endswith(tuple(attached))]
    context = live.context(typed) if live else None
    if context is None:
        terminals = all_text(items(bubble, "context", "terminalSelections"))
        yield SentText(terminals, "attachment", mentions)
    else:
        yield SentText(context, "attachment", mentions, is_whole=True)
    for selection in items(bubble, "context", "selections"):
        ends = [number(selection, "range", key) for key in ("selectionStartLineNumber", "positionLineNumber")]
        known = sorted(filter(None, ends))
        lines = ((known[0], known[-1]),) if known else ()
        yield FileEvent(path_of(field(selection, "uri")), "selection", lines=lines)
    for folder in items(bubble, "context", "folderSelections"):
        path = path_of(field(folder, "uri")) or first_text(folder, "relativePath", "relativeWorkspacePath")
        yield FileEvent(path or path_of(folder), "folder", "named")


class MessageFates(NamedTuple):
    """What became of the messages, by index. A summary stands after the last message that it replaced."""

    fates: dict[int, Fate]
    summaries: dict[int, list[Summary]]
    doubt: str = ""


def fates_of(messages: list[EditorMessage], live: LiveList | None, record: dict[str, Any]) -> MessageFates:
    latest_end = _summary_end_of(field(record, "latestConversationSummary", "summary"))
    return _from_live_list(messages, live) if live else _from_summary_ends(messages, latest_end)


def _from_live_list(messages: list[EditorMessage], live: LiveList) -> MessageFates:
    archives = _archives_of(messages, live)
    fates: dict[int, Fate] = {}
    for index, archive in archives.items():
        fates[index] = "kept" if archive == LIVE else "summarized"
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
    doubt = "" if live.is_whole else "a blob of its conversation state is missing or malformed"
    return MessageFates(fates, summaries, doubt)


def _archives_of(messages: list[EditorMessage], live: LiveList) -> dict[int, int]:
    """The archive that holds each message. Only tool calls and unique prompts can be matched."""
    times_typed = Counter(message.query for message in messages if message.turn is not None)
    archives = {}
    for index, message in enumerate(messages):
        place = live.results.get(message.call_id) if message.call_id else None
        if message.turn is not None and times_typed[message.query] == 1:
            place = live.queries.get(message.query)
        if place:
            archives[index] = place.archive
    return archives


def _from_summary_ends(messages: list[EditorMessage], latest: str | None) -> MessageFates:
    """Older versions record the last message that each summary replaced, or only mark the summary."""
    ends: list[tuple[str, int, int | None]] = []
    marked = {}
    turn = 0
    for index, message in enumerate(messages):
        turn += message.turn is not None
        if message.summary_end is not None:
            ends.append((message.summary_end, index, turn))
        if message.marks_a_summary:
            marked[index] = [Summary("estimated", turn)]
    if latest is not None:
        ends.append((latest, len(messages), None))
    if not ends:
        return MessageFates({}, marked)
    index_of = {}
    for index, message in enumerate(messages):
        index_of[message.id] = index_of[message.server_id] = index
    summaries: dict[int, list[Summary]] = {}
    unknown_before, doubt = 0, ""
    for end, made_at, made_on_turn in ends:
        if end and end in index_of:
            summaries.setdefault(index_of[end], [Summary(turn=made_on_turn)])
        else:
            unknown_before, doubt = made_at, SUMMARY_WITHOUT_END
    unknown = range(max(summaries, default=-1) + 1, unknown_before)
    return MessageFates(dict.fromkeys(unknown, "unknown"), summaries, doubt)
