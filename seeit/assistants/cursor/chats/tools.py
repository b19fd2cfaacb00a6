"""Cursor's tools, and what each brings into a chat. Their names change every few months."""

import binascii
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from seeit.assistants.chats import events, tool_calls
from seeit.assistants.chats.events import FileEvent, RawEvent, SentText, UnreadableRecord
from seeit.assistants.chats.tool_calls import ToolCall
from seeit.assistants.cursor.chats.protobuf import Message
from seeit.core.files import UnreadableError
from seeit.core.model import LineRanges
from seeit.core.records import field, first_text, items, mapping, number, strings_in, text

READ_TOOLS = ("read_file", "read_file_v2", "Read", "ReadFile")
_PATH_KEYS = (
    "targetFile",
    "relativeWorkspacePath",
    "file_path",
    "path",
    "target_file",
    "effectiveUri",
    "target_notebook",
)
# Paths of field numbers in `toolCallBinary`, and the fields at their ends.
_READ_RESULT = (8, 2, 1)
_TOTAL_LINES, _RANGE, _FIRST, _LAST = 4, 8, 1, 2
_GREP_FOLDERS, _GREP_FILES = (5, 2, 1, 4), (2, 3, 1)
_GREP_LINES, _NAME, _LINE = 2, 1, 1
# The editor keeps these beside a tool's result. They are put into it, under these keys.
DETAILS, BINARY = "additionalData", "toolCallBinary"


def mention_of(path: str) -> FileEvent:
    """A mention's event. It is an estimate until the text is seen, as Cursor may send only the path."""
    return FileEvent(path, "mention", lines=events.WHOLE_FILE, evidence="estimated")


def _with_path(call: ToolCall, event: FileEvent) -> RawEvent:
    if path := first_text(call.arguments, *_PATH_KEYS):
        return event._replace(path=path)
    if call.outcome == "refused":
        return event
    return UnreadableRecord(f"a call of {call.name} does not say which file it took", is_intact=True)


def _binary(call: ToolCall, *path: int) -> list[Message]:
    try:
        return Message(binascii.a2b_base64(text(call.result, BINARY) + "==")).messages(*path)
    except (ValueError, UnreadableError):
        return []


def _read(call: ToolCall) -> Iterator[RawEvent]:
    arguments = call.arguments
    total = number(call.result, "totalLinesInFile")
    lines: LineRanges = ()
    for result in _binary(call, *_READ_RESULT):
        total = total or result.number(_TOTAL_LINES)
        with suppress(UnreadableError):
            ends = [(span.number(_FIRST), span.number(_LAST)) for span in result.messages(_RANGE)]
            lines = tuple((first, last) for first, last in ends if first and last)
    last = number(arguments, "endLineOneIndexedInclusive")
    if not lines and last and not field(arguments, "readEntireFile"):
        lines = ((number(arguments, "startLineOneIndexed") or 1, last),)
    lines = lines or events.line_range(number(arguments, "offset"), number(arguments, "limit"), total)
    event = _with_path(call, FileEvent("", "read", call.outcome, lines=lines, total_lines=total))
    yield SentText(call.output or "", "read", [event]) if isinstance(event, FileEvent) else event


def _edit(call: ToolCall) -> Iterator[RawEvent]:
    patch = "\n".join(string for _, string in strings_in(call.arguments) if "*** Begin Patch" in string)
    if not first_text(call.arguments, *_PATH_KEYS) and (files := list(tool_calls.files_in_patch(patch))):
        for path, is_new in files:
            yield FileEvent(path, "edit", call.outcome, lines=events.WHOLE_FILE if is_new else ())
        return
    ranges: list[tuple[int, int]] = []
    for chunk in items(call.result, "diff", "chunks"):
        start, count = number(chunk, "newStart") or 0, number(chunk, "newLines") or 0
        if start >= 0 and count > 0:
            ranges += events.line_range(start, count)
    changed = items(call.result, DETAILS, "precomputedDiff", "lines")
    ranges += events.ranges_of(number(line, "modifiedLineNumber") for line in changed)
    lines = events.WHOLE_FILE if call.name in ("write", "Write", "WriteFile") else tuple(ranges)
    yield _with_path(call, FileEvent("", "edit", call.outcome, lines=lines))


def _grep(call: ToolCall) -> Iterator[RawEvent]:
    """A grep's events. Four kinds of record can give its hits, and the most exact one is used."""
    details = mapping(call.result, DETAILS)
    mode = first_text(call.arguments, "output_mode", "outputMode") or text(details, "outputMode")
    if call.outcome == "refused" or mode not in ("", "content"):
        return
    searched = text(call.arguments, "path")
    if by_folder := mapping(call.result, "success", "workspaceResults"):
        yield from _hits_in_result(by_folder)
    elif hits := _hits_in_binary(call):
        yield from hits
    elif call.output:
        yield from _hits_in_output(call.output, searched)
    elif "totalFiles" in details or "topFiles" in details:
        files = items(details, "topFiles")
        yield from (FileEvent(text(file, "uri"), "search") for file in files)
        if (number(details, "totalFiles") or 0) > len(files):
            yield UnreadableRecord("a grep showed more files than the store lists", is_intact=True)
    elif call.outcome == "requested":
        yield FileEvent(searched, "search", call.outcome, guess="unless a folder")
    elif "success" not in mapping(call.result):
        yield UnreadableRecord("the result of a grep is not recorded", is_intact=True)


def _hits_in_result(by_folder: dict[str, Any]) -> Iterator[FileEvent]:
    for folder, result in by_folder.items():
        for file in items(result, "content", "matches"):
            if path := text(file, "file"):
                lines = events.ranges_of(number(hit, "lineNumber") for hit in items(file, "matches"))
                yield FileEvent(posixpath.join(folder, path), "search", lines=lines)


def _hits_in_binary(call: ToolCall) -> list[FileEvent]:
    hits = []
    try:
        for folder in _binary(call, *_GREP_FOLDERS):
            for file in folder.messages(*_GREP_FILES):
                path = posixpath.join(folder.text(_NAME), file.text(_NAME))
                lines = events.ranges_of(hit.number(_LINE) for hit in file.messages(_GREP_LINES))
                hits.append(FileEvent(path, "search", lines=lines))
    except UnreadableError:
        return []
    return hits


def _hits_in_output(output: str, searched: str) -> Iterator[RawEvent]:
    output = re.sub(r"</?workspace_result[^<>]*>", "\n", output).strip()
    if output and not output.startswith(("No matches", "No files")):
        start = FileEvent(searched, "search", guess="unless a folder")
        yield SentText(output, "search", [start, *tool_calls.search_hits(output, "search", "", searched)])


def _semantic_search(call: ToolCall) -> Iterator[RawEvent]:
    if call.outcome != "entered":
        return
    for hit in items(call.result, "codeResults"):
        block = field(hit, "codeBlock")
        first, last = (number(block, "range", end, "line") or 1 for end in ("startPosition", "endPosition"))
        yield FileEvent(text(block, "relativeWorkspacePath"), "search", lines=((first, last),))
    if "codeResults" in mapping(call.result):
        return
    if call.output:
        yield SentText(call.output, "search")
    else:
        yield UnreadableRecord("the result of a semantic search is not recorded", is_intact=True)


def _terminal(call: ToolCall) -> Iterator[RawEvent]:
    if field(call.result, "rejected"):
        return
    recorded = number(call.result, "exitCodeV2") or number(call.result, "exitCode")
    code = recorded or tool_calls.exit_code_in(call.output)
    command = text(call.arguments, "command")
    call = call._replace(cwd=first_text(call.arguments, "cwd", "working_directory", "workingDirectory"))
    # An empty output may be one that was not kept.
    yield from tool_calls.command_events(call, command, code, is_whole=bool(call.output))


_TOOLS: dict[tool_calls.ToolReader, str] = {
    _read: " ".join(READ_TOOLS),
    _grep: "grep ripgrep ripgrep_raw_search grep_search Grep rg",
    _semantic_search: "codebase_search semantic_search_full SemanticSearch",
    _terminal: "run_terminal_cmd run_terminal_command run_terminal_command_v2 Shell",
    _edit: """
        edit_file edit_file_v2 search_replace write apply_patch edit_notebook reapply
        ApplyPatch EditFile EditNotebook MultiStrReplace StrReplace Write WriteFile
    """,
    tool_calls.mcp_events: "CallMcpTool call_mcp_tool CallDynamicTool FetchMcpResource read_mcp_resource",
    tool_calls.relayed_text: "task task_v2 Task await Await AwaitShell ask_question AskQuestion",
    tool_calls.no_text: """
        list_dir list_dir_v2 file_search glob_file_search delete_file read_lints todo_read todo_write
        create_plan create_diagram switch_mode update_memory web_search web_fetch generate_image
        list_mcp_resources get_mcp_tools Glob LS Delete ReadLints TodoWrite CreatePlan SwitchMode
        WebSearch WebFetch GenerateImage ListMcpResources GetMcpTools GetDynamicTools
    """,
}
tool_events = tool_calls.tool_table(_TOOLS, mcp_prefixes=("mcp_", "mcp-"))
