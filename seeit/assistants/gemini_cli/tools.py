"""Gemini CLI's tools, and what each brings into a chat."""

import posixpath
import re
from collections.abc import Iterator

from seeit.chats.events import WHOLE_FILE, FileEvent, RawEvent, SentText, Via, ranges_of
from seeit.chats.tool_calls import (
    ToolCall,
    command_events,
    no_text,
    relayed_text,
    tool_table,
)
from seeit.parsers.records import first_text, text


def read_event(path: str, via: Via, output: str) -> FileEvent:
    """A read or a mention that was cut short says which lines it holds."""
    if shown := re.search(r"Showing lines (\d{1,9})-(\d{1,9}) of (\d{1,9}) total", output[:300]):
        return FileEvent(path, via, lines=((int(shown[1]), int(shown[2])),), total_lines=int(shown[3]))
    return FileEvent(path, via, lines=() if "truncated" in output[:300] else WHOLE_FILE)


def instruction_events(message: str) -> Iterator[RawEvent]:
    """The instruction files that a message or a result carries. Their imports are known by their text."""
    start = message.find("--- Context from: ")
    if start >= 0:
        paths = re.findall(r"(?m)^--- Context from: (.+) ---$", message[start:])
        files = [FileEvent(path, "attachment", lines=WHOLE_FILE, guess="if it exists") for path in paths]
        yield SentText(message[start:], "attachment", files)


def _read(call: ToolCall) -> Iterator[RawEvent]:
    path, output = first_text(call.arguments, "file_path", "absolute_path"), call.output or ""
    yield SentText(output, "read", [read_event(path, "read", output)._replace(outcome=call.outcome)])
    yield from instruction_events(output)


def _read_many(call: ToolCall) -> Iterator[RawEvent]:
    output = call.output or ""
    paths = re.findall(r"(?m)^--- (.+) ---$", output)
    yield SentText(output, "search", [FileEvent(path, "read", guess="if it exists") for path in paths])


def _grep(call: ToolCall) -> Iterator[RawEvent]:
    """Its output has a `File:` line for each file, named from the folder that was searched."""
    start, hits = first_text(call.arguments, "dir_path", "path"), []
    for block in re.split(r"(?m)^File: ", call.output or "")[1:]:
        name, _, found = block.partition("\n")
        if lines := ranges_of(map(int, re.findall(r"(?m)^L(\d{1,9})[:-]", found))):
            path = start if posixpath.basename(start) == name else posixpath.join(start, name)
            hits.append(FileEvent(path, "search", lines=lines, guess="hit"))
    yield SentText(call.output or "", "search", hits)


def _edit(call: ToolCall) -> Iterator[RawEvent]:
    yield FileEvent(
        text(call.arguments, "file_path"),
        "edit",
        call.outcome,
        WHOLE_FILE if call.name == "write_file" else (),
    )


def _terminal(call: ToolCall) -> Iterator[RawEvent]:
    code = re.search(r"(?m)^Exit Code: (-?\d{1,9})$", call.output or "")
    cwd = first_text(call.arguments, "dir_path", "directory")
    output = call.output and re.sub(r"(?m)^Output: (?:\(empty\)$)?", "", call.output, count=1)
    call = call._replace(cwd=cwd, output=output)
    return command_events(call, text(call.arguments, "command"), int(code[1]) if code else None)


tool_events = tool_table(
    {
        _read: "read_file",
        _read_many: "read_many_files",
        _grep: "grep_search search_file_content",
        _edit: "replace write_file",
        _terminal: "run_shell_command",
        relayed_text: "invoke_agent ask_user read_background_output",
        no_text: """
            glob list_directory write_todos save_memory google_web_search web_fetch enter_plan_mode
            exit_plan_mode activate_skill get_internal_docs complete_task update_topic
            list_background_processes
        """,
    },
    mcp_prefixes=("mcp_",),
)
