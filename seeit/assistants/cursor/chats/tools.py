"""Cursor's tools, and the files that each brings into a chat."""

import posixpath
from collections.abc import Callable, Iterator

from seeit.chats.events import WHOLE_FILE, FileEvent, line_range
from seeit.chats.tool_calls import ToolCall, exit_code_in, files_in_arguments, files_printed, search_hits
from seeit.model import LineRanges
from seeit.parsers.records import field, first_text, items, mapping, number, text

_PATH_KEYS = ("targetFile", "relativeWorkspacePath", "file_path", "path", "target_file", "effectiveUri")


def file_events_of(call: ToolCall) -> list[FileEvent]:
    is_mcp = call.name.lower().startswith(("mcp_", "mcp-")) or call.name in ("CallMcpTool", "call_mcp_tool")
    reader = files_in_arguments if is_mcp else _READERS.get(call.name)
    return [event for event in reader(call) if event.path] if reader else []


def _path(call: ToolCall) -> str:
    return first_text(call.arguments, *_PATH_KEYS)


def _read(call: ToolCall) -> Iterator[FileEvent]:
    arguments = call.arguments
    if (last := number(arguments, "endLineOneIndexedInclusive")) and not field(arguments, "readEntireFile"):
        lines: LineRanges = ((number(arguments, "startLineOneIndexed") or 1, last),)
    else:
        lines = line_range(number(arguments, "offset"), number(arguments, "limit"))
    yield FileEvent(_path(call), "read", call.outcome, lines, number(call.result, "totalLinesInFile"))


def _edit(call: ToolCall) -> Iterator[FileEvent]:
    chunks = [chunk for chunk in items(call.result, "diff", "chunks") if number(chunk, "newLines")]
    lines = [line_range(number(chunk, "newStart"), number(chunk, "newLines")) for chunk in chunks]
    ranges = (
        WHOLE_FILE if call.name.lower() == "write" else tuple(each for window in lines for each in window)
    )
    yield FileEvent(_path(call), "edit", call.outcome, ranges)


def _grep(call: ToolCall) -> Iterator[FileEvent]:
    if call.outcome == "refused":
        return
    if by_folder := mapping(call.result, "success", "workspaceResults"):
        for folder, found in by_folder.items():
            for file in items(found, "content", "matches"):
                numbers = filter(None, (number(hit, "lineNumber") for hit in items(file, "matches")))
                path = text(file, "file") and posixpath.join(folder, text(file, "file"))
                yield FileEvent(path, "search", lines=tuple((line, line) for line in numbers))
        return
    mode, output = first_text(call.arguments, "output_mode", "outputMode"), call.output
    if mode not in ("", "content") or output.lstrip().startswith(("No matches", "No files", "Found ")):
        return
    searched = text(call.arguments, "path")
    if output or call.outcome == "requested":
        yield FileEvent(searched, "search", call.outcome, guess="unless a folder")
        yield from search_hits(output, "search", call.cwd, searched, headings=True)


def _semantic_search(call: ToolCall) -> Iterator[FileEvent]:
    for hit in items(call.result, "codeResults") if call.outcome == "entered" else ():
        block = field(hit, "codeBlock")
        first, last = (number(block, "range", end, "line") or 1 for end in ("startPosition", "endPosition"))
        yield FileEvent(text(block, "relativeWorkspacePath"), "search", lines=((first, last),))


def _terminal(call: ToolCall) -> Iterator[FileEvent]:
    if field(call.result, "rejected"):
        return
    code = number(call.result, "exitCodeV2") or number(call.result, "exitCode") or exit_code_in(call.output)
    cwd = first_text(call.arguments, "cwd", "working_directory")
    call = call._replace(cwd=cwd, output=text(call.result, "output") or call.output)
    yield from files_printed(call, text(call.arguments, "command"), code)


_READERS: dict[str, Callable[[ToolCall], Iterator[FileEvent]]] = {
    **dict.fromkeys(["read_file", "read_file_v2", "Read", "ReadFile"], _read),
    **dict.fromkeys(["grep", "ripgrep", "ripgrep_raw_search", "grep_search", "Grep"], _grep),
    **dict.fromkeys(["codebase_search", "SemanticSearch"], _semantic_search),
    **dict.fromkeys(["run_terminal_cmd", "run_terminal_command_v2", "Shell"], _terminal),
    **dict.fromkeys(["edit_file", "edit_file_v2", "search_replace", "write", "apply_patch"], _edit),
    **dict.fromkeys(["Write", "StrReplace"], _edit),
}
