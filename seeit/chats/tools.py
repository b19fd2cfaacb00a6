"""The files that a tool call brought into a chat. All the stores name their tools alike."""

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from seeit.chats.events import WHOLE_FILE, FileEvent, Guess, Outcome, Via, line_range
from seeit.chats.grep_output import complains_of, hits_in
from seeit.parsers.records import field, first_text, items, mapping, number, text, texts

_PATH_KEYS = ("targetFile", "relativeWorkspacePath", "file_path", "path", "target_file", "effectiveUri")
_LONGEST_PATH = 1024


class ToolCall(NamedTuple):
    """`result` is a record where the store has one, and `output` the text that the model got."""

    name: str
    arguments: Any
    outcome: Outcome
    result: Any = None
    output: str = ""
    cwd: str = ""


def file_events_of(call: ToolCall) -> list[FileEvent]:
    is_mcp = call.name.lower().startswith(("mcp_", "mcp-")) or call.name in ("CallMcpTool", "call_mcp_tool")
    reader = _mcp if is_mcp else _READERS.get(call.name)
    return [event for event in reader(call) if event.path] if reader else []


def _path(call: ToolCall) -> str:
    return first_text(call.arguments, *_PATH_KEYS, "notebook_path")


def _read(call: ToolCall) -> Iterator[FileEvent]:
    arguments, file = call.arguments, mapping(call.result, "file")
    if "numLines" in file:
        lines = line_range(number(file, "startLine"), number(file, "numLines"))
    elif (last := number(arguments, "endLineOneIndexedInclusive")) and not field(arguments, "readEntireFile"):
        lines = ((number(arguments, "startLineOneIndexed") or 1, last),)
    else:
        lines = line_range(number(arguments, "offset"), number(arguments, "limit"))
    total = number(call.result, "totalLinesInFile") or number(file, "totalLines")
    yield FileEvent(_path(call), "read", call.outcome, lines, total)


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
    mode = text(call.result, "mode") or first_text(call.arguments, "output_mode", "outputMode")
    output = text(call.result, "content") if "mode" in mapping(call.result) else call.output
    if mode not in ("", "content") or output.lstrip().startswith(("No matches", "No files", "Found ")):
        return
    searched = text(call.arguments, "path")
    if output or call.outcome == "requested":
        yield FileEvent(searched, "search", call.outcome, guess="unless a folder")
        yield from (FileEvent(path, "search") for path in texts(call.result, "filenames"))
        yield from _hits(
            output, "search", call.cwd, searched, headings=not mode or "<workspace_result" in output
        )


def _hits(output: str, via: Via, folder: str, start: str, *, headings: bool) -> Iterator[FileEvent]:
    """Only a path at or below where the search began can be a hit; anything else is a file's own text."""
    start = posixpath.normpath(posixpath.join(folder, start))
    for path, lines in hits_in(output, headings=headings).items():
        located = posixpath.normpath(posixpath.join(folder, path))
        is_comparable = start.startswith("/") == located.startswith("/") and "*" not in start
        if start == "." or f"{located}/".startswith(f"{start.rstrip('/')}/") or not is_comparable:
            yield FileEvent(located, via, lines=tuple(lines), guess="if it exists")


def _semantic_search(call: ToolCall) -> Iterator[FileEvent]:
    for hit in items(call.result, "codeResults") if call.outcome == "entered" else ():
        block = field(hit, "codeBlock")
        first, last = (number(block, "range", end, "line") or 1 for end in ("startPosition", "endPosition"))
        yield FileEvent(text(block, "relativeWorkspacePath"), "search", lines=((first, last),))


def _terminal(call: ToolCall) -> Iterator[FileEvent]:
    from seeit.chats.shell import join, printed_files

    stated = re.match(r"\s*Exit code:? (-?\d{1,9})", call.output)
    code = number(call.result, "exitCodeV2") or number(call.result, "exitCode") or (stated and int(stated[1]))
    if field(call.result, "rejected") or (call.outcome == "refused" and not code):
        return
    cwd = first_text(call.arguments, "cwd", "working_directory") or call.cwd
    output = first_text(call.result, "output", "stdout") or call.output
    for shown in printed_files(text(call.arguments, "command"), code or 0):
        if shown.is_searched:
            yield from _hits(output, "terminal", join(cwd, shown.folder), shown.path, headings=True)
        elif not complains_of(output, shown.path):
            outcome: Outcome = "entered" if shown.is_certain and call.outcome == "entered" else "possible"
            guess: Guess = "unchecked glob" if shown.is_unchecked else "glob"
            yield FileEvent(join(cwd, shown.located), "terminal", outcome, guess=guess)


def _mcp(call: ToolCall) -> Iterator[FileEvent]:
    from seeit.parsers.sqlite import parse_record

    pending = [("", call.arguments)] if call.outcome != "refused" else []
    while pending:
        key, value = pending.pop()
        if isinstance(value, dict):
            pending += value.items()
        elif isinstance(value, list):
            pending += ((key, item) for item in value)
        elif isinstance(value, str) and value.startswith("{"):
            pending.append((key, parse_record(value)))
        elif isinstance(value, str) and len(value) < _LONGEST_PATH and "\n" not in value:
            names_a_file = re.search("(?i)(path|file|filename)s?$", key)
            yield FileEvent(
                value, "mcp", "possible", guess="unless a folder" if names_a_file else "if it exists"
            )


_READERS: dict[str, Callable[[ToolCall], Iterator[FileEvent]]] = {
    **dict.fromkeys(["read_file", "read_file_v2", "Read", "ReadFile"], _read),
    **dict.fromkeys(["grep", "ripgrep", "ripgrep_raw_search", "grep_search", "Grep"], _grep),
    **dict.fromkeys(["codebase_search", "SemanticSearch"], _semantic_search),
    **dict.fromkeys(
        ["run_terminal_cmd", "run_terminal_command_v2", "Shell", "Bash", "PowerShell"], _terminal
    ),
    **dict.fromkeys(["edit_file", "edit_file_v2", "search_replace", "write", "apply_patch"], _edit),
    **dict.fromkeys(["Edit", "MultiEdit", "NotebookEdit", "Write", "StrReplace"], _edit),
}


def text_of(content: Any) -> str:
    """The text of a message or a result, given as a string or as parts."""
    return content if isinstance(content, str) else "\n".join(text(part, "text") for part in items(content))
