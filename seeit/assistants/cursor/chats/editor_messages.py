"""One message of the editor's store, as sightings."""

from collections.abc import Iterator
from typing import Any

from seeit.assistants.cursor.chats.tools import file_events_of
from seeit.chats.events import WHOLE_FILE, FileEvent, Outcome
from seeit.chats.tool_calls import ToolCall
from seeit.parsers.records import field, first_text, items, mapping, number, parse_record, text

Bubble = dict[str, Any]

_USER = 1
_MODES = {1: "ask", 2: "agent", 3: "edit", 4: "custom", 5: "plan", 6: "debug"}
# Values of `intent`. The others are a file cut to an outline, or a selection.
_SENT_WHOLE = (1, 5)
_ONLY_OPEN = (3, 8)


def is_turn(bubble: Bubble) -> bool:
    return bubble.get("type") == _USER and not bubble.get("isSimulatedMsg")


def mode_of(bubble: Bubble) -> str | None:
    return _MODES.get(number(bubble, "unifiedMode") or 0)


def file_events_in(bubble: Bubble) -> list[FileEvent]:
    if bubble.get("type") == _USER:
        return [event for event in _attachments(bubble) if event.path]
    tool = mapping(bubble, "toolFormerData")
    if not text(tool, "name"):
        return []
    arguments = _record(tool, "params")
    if not first_text(arguments, "targetFile", "relativeWorkspacePath", "command"):
        arguments = _record(tool, "rawArgs") | arguments
    outcome: Outcome = "entered" if tool.get("status") == "completed" else "refused"
    return file_events_of(ToolCall(tool["name"], arguments, outcome, _record(tool, "result")))


def is_damaged(bubble: Bubble) -> bool:
    """Whether a finished tool call has lost the record of what it was asked to do."""
    tool = mapping(bubble, "toolFormerData")
    given = [key for key in ("params", "rawArgs") if tool.get(key) not in (None, "", "{}")]
    return tool.get("status") == "completed" and bool(given) and not any(_record(tool, key) for key in given)


def recorded_folder(bubble: Bubble) -> str:
    """The workspace's path, where a message gives it away."""
    result = field(bubble, "toolFormerData", "result")
    if isinstance(result, str) and '"workspaceResults"' in result:
        return next(iter(mapping(parse_record(result), "success", "workspaceResults")), "")
    return ""


def _record(tool: Bubble, key: str) -> dict[str, Any]:
    return mapping(tool, key) or mapping(parse_record(tool.get(key)))


def path_of(uri: Any) -> str:
    return uri if isinstance(uri, str) else first_text(uri, "external", "path", "fsPath")


def _attachments(bubble: Bubble) -> Iterator[FileEvent]:
    chunks = items(bubble, "attachedFileCodeChunksMetadataOnly") or items(bubble, "attachedCodeChunks")
    cut_short = []
    for chunk in chunks:
        path, intent = text(chunk, "relativeWorkspacePath"), number(chunk, "intent")
        if intent in _ONLY_OPEN:
            yield FileEvent(path, "tab", "named")
        else:
            cut_short += [] if intent in _SENT_WHOLE else [f"/{path}"]
            yield FileEvent(path, "mention", lines=WHOLE_FILE if intent in _SENT_WHOLE else ())
    for file in items(bubble, "context", "fileSelections"):
        path = path_of(field(file, "uri"))
        yield FileEvent(path, "mention", lines=() if path.endswith(tuple(cut_short)) else WHOLE_FILE)
    for selection in items(bubble, "context", "selections"):
        ends = [number(selection, "range", key) for key in ("selectionStartLineNumber", "positionLineNumber")]
        known = sorted(filter(None, ends))
        yield FileEvent(
            path_of(field(selection, "uri")), "selection", lines=((known[0], known[-1]),) if known else ()
        )
    for folder in items(bubble, "context", "folderSelections"):
        path = path_of(field(folder, "uri")) or first_text(folder, "relativePath", "relativeWorkspacePath")
        yield FileEvent(path or path_of(folder), "folder", "named")
