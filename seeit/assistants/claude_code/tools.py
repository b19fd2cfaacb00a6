"""Claude Code's tools and attachments, and what each brings into a chat."""

import re
from collections.abc import Iterator
from typing import Any

from seeit.assistants.chats import events, tool_calls
from seeit.assistants.chats.events import WHOLE_FILE, FileEvent, RawEvent, SentText, Via, line_range
from seeit.assistants.chats.tool_calls import ToolCall, all_text, exit_code_in
from seeit.core.records import first_text, items, mapping, number, text, texts


def _read(call: ToolCall) -> Iterator[RawEvent]:
    file = mapping(call.result, "file")
    if "numLines" in file:
        lines = line_range(number(file, "startLine"), number(file, "numLines"))
    else:
        lines = line_range(number(call.arguments, "offset"), number(call.arguments, "limit"))
    path = first_text(call.arguments, "file_path", "notebook_path")
    event = FileEvent(path, "read", call.outcome, lines, total_lines=number(file, "totalLines"))
    yield SentText(call.output or "", "read", [event])


def _edit(call: ToolCall) -> Iterator[RawEvent]:
    path = first_text(call.arguments, "file_path", "notebook_path")
    yield FileEvent(path, "edit", call.outcome, WHOLE_FILE if call.name == "Write" else ())
    if is_an_edits_result(call.result):
        yield events.UnsentText(call.result)


def is_an_edits_result(result: Any) -> bool:
    """It has the whole file and the patch, for the screen. The model is only told that the edit was made."""
    return "originalFile" in mapping(result)


def _grep(call: ToolCall) -> Iterator[RawEvent]:
    mode = text(call.result, "mode") or text(call.arguments, "output_mode")
    output = text(call.result, "content") if "mode" in mapping(call.result) else call.output
    if call.outcome == "refused" or mode not in ("", "content") or not output:
        return
    if output.lstrip().startswith(("No matches", "No files", "Found ")):
        return
    searched = text(call.arguments, "path")
    hits = [FileEvent(searched, "search", guess="unless a folder")]
    hits += (FileEvent(path, "search") for path in texts(call.result, "filenames"))
    hits += tool_calls.search_hits(output, "search", call.cwd, searched, headings=not mode)
    yield SentText(call.output or "", "search", hits)


def _terminal(call: ToolCall) -> Iterator[RawEvent]:
    if call.output == "(Bash completed with no output)":
        call = call._replace(output="")
    return tool_calls.command_events(call, text(call.arguments, "command"), exit_code_in(call.output))


tool_events = tool_calls.tool_table(
    {
        _read: "Read NotebookRead",
        _grep: "Grep",
        _terminal: "Bash PowerShell",
        _edit: "Edit MultiEdit NotebookEdit Write",
        tool_calls.mcp_events: "ReadMcpResourceTool",
        tool_calls.relayed_text: "Agent Task TaskOutput BashOutput SendMessage AskUserQuestion",
        tool_calls.no_text: """
            Glob LS TodoWrite TodoRead TaskCreate TaskUpdate TaskList TaskGet TaskStop KillShell KillBash
            WebSearch WebFetch EnterPlanMode ExitPlanMode EnterWorktree ExitWorktree ToolSearch Skill
            SlashCommand ListMcpResourcesTool CronCreate CronDelete CronList
        """,
    },
    mcp_prefixes=("mcp__",),
)
# Attachments that name a file or a folder, and bring none of its text.
_NAME_ONLY: dict[str, Via] = {
    "compact_file_reference": "attachment",
    "at_mention_reference": "mention",
    "pdf_reference": "mention",
    "opened_file_in_ide": "tab",
    "directory": "folder",
}
_WITH_A_FILES_TEXT: dict[str, Via] = {
    "file": "mention",
    "selected_lines_in_ide": "selection",
    "edited_text_file": "attachment",
    **dict.fromkeys(("instructions", "nested_memory", "hook_additional_context"), "instructions"),
}
# Attachments that the store keeps beside the chat, or that only list things or tell the user something.
_NOT_SENT = (
    "prompt_snapshot",
    "diagnostics",
    "skill_listing",
    "agent_listing_delta",
    "deferred_tools_delta",
    "hook_system_message",
)


def _as_sent(attachment: dict[str, Any]) -> object:
    """A mentioned file's text as the model got it. The store leaves out the line numbers."""
    lines = text(attachment, "content", "file", "content").split("\n")
    return "\n".join(f"{at}\t{line}" for at, line in enumerate(lines, 1)) if any(lines) else attachment


def attachment_events(attachment: dict[str, Any], *, follows_a_summary: bool) -> Iterator[RawEvent]:
    kind = text(attachment, "type")
    path = first_text(attachment, "filename", "path")
    if kind in _WITH_A_FILES_TEXT:
        # A file that follows a summary was put back, and not mentioned.
        via: Via = "attachment" if kind == "file" and follows_a_summary else _WITH_A_FILES_TEXT[kind]
        yield events.OtherText(_as_sent(attachment), via, path=path)
        yield from _files_in(attachment, kind, path, via)
    elif kind in _NAME_ONLY:
        yield FileEvent(path, _NAME_ONLY[kind], "named")
    elif kind == "hook_success":
        # The rest is the hook's answer to the program, which may repeat a tool's whole result.
        yield SentText(text(attachment, "content"), "tool", tool="a hook")
    elif kind not in _NOT_SENT:
        arguments = {"path": path} if path else {}
        yield from tool_calls.unknown_tool_events(ToolCall(kind, arguments, "entered", all_text(attachment)))


def _files_in(attachment: dict[str, Any], kind: str, path: str, via: Via) -> Iterator[RawEvent]:
    if kind == "file":
        file = mapping(attachment, "content", "file")
        lines = line_range(number(file, "startLine"), number(file, "numLines"))
        yield FileEvent(path, via, lines=lines, total_lines=number(file, "totalLines"))
    elif kind == "selected_lines_in_ide":
        first, last = number(attachment, "lineStart"), number(attachment, "lineEnd")
        yield FileEvent(path, via, lines=((first, last),) if first and last else ())
    elif kind == "edited_text_file":
        yield FileEvent(path, via)
    elif kind == "hook_additional_context":
        for content in texts(attachment, "content"):
            if heading := re.match(r"Contents of (.+):\n", content):
                yield FileEvent(heading[1], via, lines=WHOLE_FILE, guess="unless a folder")
            else:
                yield SentText(content, "tool", tool="a hook")
    else:
        for listed in [path, *(text(file, "path") for file in items(attachment, "files"))]:
            yield FileEvent(listed, via, lines=WHOLE_FILE)
