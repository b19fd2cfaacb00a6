"""Claude Code's tools, and the files that each brings into a chat."""

from collections.abc import Callable, Iterator

from seeit.chats.events import WHOLE_FILE, FileEvent, line_range
from seeit.chats.tool_calls import ToolCall, exit_code_in, files_in_arguments, files_printed, search_hits
from seeit.parsers.records import first_text, mapping, number, text, texts


def file_events_of(call: ToolCall) -> list[FileEvent]:
    reader = files_in_arguments if call.name.startswith("mcp__") else _READERS.get(call.name)
    return [event for event in reader(call) if event.path] if reader else []


def _read(call: ToolCall) -> Iterator[FileEvent]:
    file = mapping(call.result, "file")
    if "numLines" in file:
        lines = line_range(number(file, "startLine"), number(file, "numLines"))
    else:
        lines = line_range(number(call.arguments, "offset"), number(call.arguments, "limit"))
    yield FileEvent(
        text(call.arguments, "file_path"), "read", call.outcome, lines, number(file, "totalLines")
    )


def _edit(call: ToolCall) -> Iterator[FileEvent]:
    path = first_text(call.arguments, "file_path", "notebook_path")
    yield FileEvent(path, "edit", call.outcome, WHOLE_FILE if call.name == "Write" else ())


def _grep(call: ToolCall) -> Iterator[FileEvent]:
    mode = text(call.result, "mode") or text(call.arguments, "output_mode")
    output = text(call.result, "content") if "mode" in mapping(call.result) else call.output
    if call.outcome == "refused" or mode not in ("", "content") or not output:
        return
    if output.lstrip().startswith(("No matches", "No files", "Found ")):
        return
    searched = text(call.arguments, "path")
    yield FileEvent(searched, "search", guess="unless a folder")
    yield from (FileEvent(path, "search") for path in texts(call.result, "filenames"))
    yield from search_hits(output, "search", call.cwd, searched, headings=not mode)


def _terminal(call: ToolCall) -> Iterator[FileEvent]:
    return files_printed(call, text(call.arguments, "command"), exit_code_in(call.output))


_READERS: dict[str, Callable[[ToolCall], Iterator[FileEvent]]] = {
    "Read": _read,
    "Grep": _grep,
    **dict.fromkeys(["Bash", "PowerShell"], _terminal),
    **dict.fromkeys(["Edit", "MultiEdit", "NotebookEdit", "Write"], _edit),
}
