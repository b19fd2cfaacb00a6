"""One chat of Codex. Its `response_item` records are the window; the others only say what happened."""

import re
import shlex
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from seeit.assistants.chats import events, tool_calls
from seeit.assistants.chats.chat import BrokenLine, JsonLinesChat, Log, records_in, seconds
from seeit.assistants.chats.events import Event, FileEvent, RawEvent, Resolve, SentText, Summary, Turn
from seeit.assistants.chats.shell import join, may_alter_text
from seeit.assistants.chats.tool_calls import ToolCall, all_text, result_text
from seeit.core.environment import from_uri
from seeit.core.files import UnreadableError
from seeit.core.model import ChatInfo
from seeit.core.records import first_text, items, mapping, number, parse_record, text, texts
from seeit.secrets.guard.masks import MASK

_NOT_TYPED = (
    "# AGENTS.md instructions",
    "<environment_context>",
    "<user_instructions>",
    "<turn_aborted>",
    "<skill>",
    "<subagent_notification>",
    "<user_shell_command>",
)
_WITHOUT_TEXT = (
    "reasoning",
    "additional_tools",
    "web_search_call",
    "compaction",
    "tool_search_call",
    "tool_search_output",
    "image_generation_call",
    "ghost_snapshot",
)
_NOT_SENT = (
    "session_meta",
    "event_msg",
    "world_state",
    "token_usage_record",
    "inter_agent_communication_metadata",
)
_BEFORE_A_PROMPT = ("# AGENTS.md instructions", "<environment_context>")
_OF_ANY_TASK = ("task_started", "thread_settings_applied", "task_complete")
_SAMPLE = 200
_EXIT_CODE = r"(?:exited with code|Exit code:) (-?\d{1,9})"
_Record = dict[str, Any] | BrokenLine


class CodexChat(JsonLinesChat):
    layout = "codex"

    def __init__(self, path: str) -> None:
        super().__init__(path)
        self._folder = self._failure = ""
        try:
            # If the first record is damaged, a turn's record names the folder too.
            meta = mapping(self.first_record_with("payload", "cwd"), "payload")
        except UnreadableError as error:
            self._failure = str(error)
            return
        self.id = text(meta, "id") or self.id
        self._folder = text(meta, "cwd")
        self._is_child = "subagent" in mapping(meta, "source")

    def folder(self) -> str:
        if self._failure:
            raise UnreadableError(self._failure)
        return self._folder

    def is_draft(self) -> bool:
        return not self._folder and next(records_in(self.store), None) is None

    def info(self) -> ChatInfo:
        records = self.last_records_with("token_count")
        count = next(filter(None, (mapping(record, "payload", "info") for record in records)), {})
        used = number(count, "last_token_usage", "total_tokens")
        return super().info()._replace(tokens_used=used, token_limit=number(count, "model_context_window"))

    def read(self, resolve: Resolve) -> Log:
        reader = _Reader()
        log: list[Event] = []
        turns = 0
        for record, is_sent in _with_fates(records_in(self.store)):
            if isinstance(record, BrokenLine):
                log += record.events(resolve)
                continue
            kind, payload = text(record, "type"), mapping(record, "payload")
            time = seconds(record.get("timestamp"))
            if not is_sent or text(payload, "item", "type") == "FileChange":
                # A change has the lines around a patch, for the screen.
                resolve([events.UnsentText(record)], time)
            elif kind == "response_item":
                if _is_turn(payload):
                    log += [*reader.abandoned_calls(), Turn()]
                    turns += 1
                log += resolve(reader.item_events(payload), time)
            elif kind == "compacted":
                log.append(Summary(turn=turns))
                for item in map(mapping, items(payload, "replacement_history")):
                    log += resolve(reader.item_events(item, summary=text(payload, "message")), time)
            elif text(payload, "item", "type") in ("CommandExecution", "McpToolCall"):
                reader.note_step(payload["item"])
            elif kind == "turn_context":
                reader.cwd = text(payload, "cwd")
            elif kind not in _NOT_SENT:
                log += resolve([tool_calls.unknown_record(kind, record)], time)
        return Log(log)


def _is_turn(item: dict[str, Any]) -> bool:
    return item.get("role") == "user" and not result_text(item.get("content")).lstrip().startswith(_NOT_TYPED)


def _with_fates(records: Iterable[_Record]) -> Iterator[tuple[_Record, bool]]:
    """Each record, and whether it may have been sent.

    The instructions are recorded before a hook stops the prompt. They go only with a later request.
    """
    waiting: list[dict[str, Any]] = []
    for record in records:
        if isinstance(record, dict) and _needs_no_request(record):
            waiting.append(record)
        else:
            yield from ((earlier, True) for earlier in [*waiting, record])
            waiting = []
    kinds = [text(record, "payload", "type") for record in waiting]
    start = kinds.index("task_started") if "task_started" in kinds and kinds[-1] == "task_complete" else None
    yield from ((record, start is None or place < start) for place, record in enumerate(waiting))


def _needs_no_request(record: dict[str, Any]) -> bool:
    kind, payload = text(record, "type"), mapping(record, "payload")
    if kind == "response_item":
        said = result_text(payload.get("content")) if payload.get("role") == "user" else ""
        return payload.get("role") == "developer" or said.startswith(_BEFORE_A_PROMPT)
    is_plain = not (payload.get("error") or payload.get("last_agent_message"))
    return kind in ("world_state", "turn_context") or (is_plain and text(payload, "type") in _OF_ANY_TASK)


class _Command(NamedTuple):
    """A command that a script ran. If the `sample` of its output is in the script's, the model saw it."""

    script: str
    cwd: str
    exit_code: int | None
    sample: str


class _Reader:
    def __init__(self) -> None:
        self.cwd = ""
        self._open_calls: dict[str, tuple[str, Any]] = {}
        self._commands: list[_Command] = []
        # What the commands and MCP tools of the open calls gave, before any hook changed it.
        self._steps: list[dict[str, Any]] = []

    def abandoned_calls(self) -> Iterator[events.UnreadableRecord]:
        """Reports the calls that are still open when a new turn starts. They will get no result."""
        calls, self._open_calls = self._open_calls, {}
        return tool_calls.unanswered(name for name, _ in calls.values())

    def note_step(self, item: dict[str, Any]) -> None:
        if self._open_calls:
            self._steps.append(item)
        sample = max(text(item, "aggregated_output")[:10_000].split("\n"), key=len).strip()[:_SAMPLE]
        if sample:
            cwd = text(item, "cwd")
            cwd = from_uri(cwd) if cwd.startswith("file://") else cwd
            words = texts(item, "command")
            # The exit code is that of the script's last command, and says nothing of its others.
            script = words[2] if len(words) == 3 and words[1] in ("-c", "-lc") else shlex.join(words)
            self._commands.append(_Command(script, cwd, exit_code=number(item, "exit_code"), sample=sample))

    def item_events(self, item: dict[str, Any], summary: str = "") -> Iterator[RawEvent]:
        kind, call_id = text(item, "type"), text(item, "call_id")
        if kind.endswith("_call") and call_id:
            arguments = parse_record(item.get("arguments")) or item.get("input") or item.get("action")
            self._open_calls[call_id] = (text(item, "name") or "shell", arguments)
        elif kind.endswith("_call_output"):
            name, arguments = self._open_calls.pop(call_id, (tool_calls.UNRECORDED, None))
            said = all_text(text(item, "output") or [text(part, "text") for part in items(item, "output")])
            call = ToolCall(name, arguments, "entered", said if "output" in item else None, cwd=self.cwd)
            read = self._script_events if name in ("exec", "wait") else _tool_events
            yield from read(call)
            if tool_calls.REPLACED in said:
                yield events.UnsentText(self._steps)
                self._steps = []
            if not self._open_calls:
                self._commands, self._steps = [], []
        elif item.get("role") == "user":
            said = result_text(item.get("content"))
            tool = events.SUMMARY_TEXT if summary and summary in said else ""
            yield SentText(said, "paste" if _is_turn(item) else "attachment", tool=tool)
        elif item.get("role") == "assistant":
            yield events.own_text(item.get("content"))
        elif kind not in ("message", *_WITHOUT_TEXT):
            yield tool_calls.unknown_record(kind, item)

    def _script_events(self, call: ToolCall) -> Iterator[RawEvent]:
        """The events of a JavaScript call. The script may not pass on the output of its commands."""
        output = call.output or ""
        suggested: list[FileEvent] = []
        scripts = []
        is_whole = call.output is not None and not may_alter_text(str(call.arguments))
        for command in self._commands:
            if command.sample in output or _is_masked_in(output, command.sample):
                scripts.append(command.script)
                for event in _shown(call._replace(cwd=command.cwd), command.script, command.exit_code):
                    if isinstance(event, SentText):
                        suggested += event.suggested
                    else:
                        is_whole = False
                        yield event
        yield SentText(output, "terminal", suggested, is_whole=is_whole, scripts=scripts)
        yield events.own_text(call.arguments)


def _is_masked_in(output: str, sample: str) -> bool:
    """Whether the guard's hook has put a line into the output with a mask in it."""
    lines = output.split("\n") if tool_calls.REPLACED in output else ()
    parts = (re.split(MASK, line.strip()) for line in lines if "[seeit:" in line)
    return any(len(around) > 1 and sample.startswith(around[0][:_SAMPLE]) for around in parts)


def _shown(call: ToolCall, script: str, exit_code: int | None) -> Iterator[RawEvent]:
    """A command's events. Long output is cut, so the command alone does not prove that a file went in."""
    is_cut = "Warning: truncated output" in (call.output or "")
    return tool_calls.command_events(call._replace(outcome="possible") if is_cut else call, script, exit_code)


def _terminal(call: ToolCall) -> Iterator[RawEvent]:
    script = first_text(call.arguments, "cmd", "command") or shlex.join(texts(call.arguments, "command"))
    code = tool_calls.exit_code_in((call.output or "")[:300], _EXIT_CODE)
    cwd = join(call.cwd, text(call.arguments, "workdir"))
    return _shown(call._replace(cwd=cwd), script, code)


def _patch(call: ToolCall) -> Iterator[RawEvent]:
    """A patch's events. The model has a file's text only if the patch creates the whole file."""
    for path, is_new in tool_calls.files_in_patch(all_text(call.arguments)):
        if is_new:
            yield FileEvent(join(call.cwd, path), "edit", lines=events.WHOLE_FILE)


def _image(call: ToolCall) -> Iterator[RawEvent]:
    yield FileEvent(text(call.arguments, "path"), "read")


_TOOLS: dict[tool_calls.ToolReader, str] = {
    _terminal: "exec_command shell shell_command",
    _patch: "apply_patch",
    _image: "view_image",
    tool_calls.relayed_text: "write_stdin wait_agent request_user_input",
    tool_calls.no_text: """
        update_plan spawn_agent send_input send_message followup_task close_agent list_agents
        list_mcp_resources list_mcp_resource_templates
    """,
}
_tool_events = tool_calls.tool_table(_TOOLS, mcp_prefixes=("mcp__",))
