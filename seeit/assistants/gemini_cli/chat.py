"""Gemini CLI's chat files, and what each of its tools brings into a chat."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from seeit.assistants.chats import events, tool_calls
from seeit.assistants.chats.chat import BrokenLine, JsonLinesChat, Log, json_lines_in, records_in, seconds
from seeit.assistants.chats.events import Event, Fate, FileEvent, RawEvent, Resolve, SentText, Turn, Via
from seeit.assistants.chats.tool_calls import ToolCall
from seeit.assistants.gemini_cli import project_root_in
from seeit.core.files import UnreadableError, read_if_possible, upwards
from seeit.core.model import ChatInfo
from seeit.core.records import field, first_text, items, mapping, number, parse_record, text, texts

_SUMMARY_TAGS = ("<state_snapshot>", "<summary>")
_UNKNOWN_RECORD = events.UnreadableRecord("it holds a kind of record that seeit does not know")


def _read_event(path: str, via: Via, output: str) -> FileEvent:
    """The event of a read or a mention. If the output was cut short, it says which lines it holds."""
    if shown := re.search(r"Showing lines (\d{1,9})-(\d{1,9}) of (\d{1,9}) total", output[:300]):
        first, last, total = map(int, shown.groups())
        return FileEvent(path, via, lines=((first, last),), total_lines=total)
    return FileEvent(path, via, lines=() if "truncated" in output[:300] else events.WHOLE_FILE)


def _instruction_events(message: str) -> Iterator[RawEvent]:
    """The instruction files that a message or a result carries. Their imports are known by their text."""
    _, heading, rest = message.partition("--- Context from: ")
    paths = re.findall(r"(?m)^--- Context from: (.+) ---$", heading + rest)
    files = [FileEvent(path, "attachment", lines=events.WHOLE_FILE, guess="if it exists") for path in paths]
    if heading:
        yield SentText(heading + rest, "attachment", files)


def _read(call: ToolCall) -> Iterator[RawEvent]:
    path, output = first_text(call.arguments, "file_path", "absolute_path"), call.output or ""
    yield SentText(output, "read", [_read_event(path, "read", output)._replace(outcome=call.outcome)])
    yield from _instruction_events(output)


def _read_many(call: ToolCall) -> Iterator[RawEvent]:
    output = call.output or ""
    paths = re.findall(r"(?m)^--- (.+) ---$", output)
    yield SentText(output, "search", [FileEvent(path, "read", guess="if it exists") for path in paths])


def _grep(call: ToolCall) -> Iterator[RawEvent]:
    """A grep's events. The output has a `File:` line for each file, relative to the searched folder."""
    start = first_text(call.arguments, "dir_path", "path")
    hits = []
    for block in re.split(r"(?m)^File: ", call.output or "")[1:]:
        name, _, matches = block.partition("\n")
        if lines := events.ranges_of(map(int, re.findall(r"(?m)^L(\d{1,9})[:-]", matches))):
            path = start if posixpath.basename(start) == name else posixpath.join(start, name)
            hits.append(FileEvent(path, "search", lines=lines, guess="hit"))
    yield SentText(call.output or "", "search", hits)


def _edit(call: ToolCall) -> Iterator[RawEvent]:
    lines = events.WHOLE_FILE if call.name == "write_file" else ()
    yield FileEvent(text(call.arguments, "file_path"), "edit", call.outcome, lines=lines)


def _terminal(call: ToolCall) -> Iterator[RawEvent]:
    code = tool_calls.exit_code_in(call.output, r"(?m)^Exit Code: (-?\d{1,9})$")
    cwd = first_text(call.arguments, "dir_path", "directory")
    output = call.output and re.sub(r"(?m)^Output: (?:\(empty\)$)?", "", call.output, count=1)
    call = call._replace(cwd=cwd, output=output)
    return tool_calls.command_events(call, text(call.arguments, "command"), code)


_TOOLS: dict[tool_calls.ToolReader, str] = {
    _read: "read_file",
    _read_many: "read_many_files",
    _grep: "grep_search search_file_content",
    _edit: "replace write_file",
    _terminal: "run_shell_command",
    tool_calls.relayed_text: "invoke_agent ask_user read_background_output",
    tool_calls.no_text: """
        glob list_directory write_todos save_memory google_web_search web_fetch enter_plan_mode
        exit_plan_mode activate_skill get_internal_docs complete_task update_topic
        list_background_processes
    """,
}
_tool_events = tool_calls.tool_table(_TOOLS, mcp_prefixes=("mcp_",))


class GeminiChat(JsonLinesChat):
    layout = "gemini-cli"

    def __init__(self, path: str, folder: str = "", *, is_child: bool = False) -> None:
        super().__init__(path, folder, is_child=is_child)
        with suppress(UnreadableError):
            self.id = text(next(self._records(), None), "sessionId") or self.id

    def _records(self) -> Iterator[dict[str, Any] | BrokenLine]:
        if not self.store.endswith(".json"):
            return records_in(self.store)
        # Older versions wrote one JSON object.
        whole = parse_record(read_if_possible(self.store))
        if not isinstance(field(whole, "messages"), list):
            raise UnreadableError("it is too large, or is not a chat")
        return map(mapping, [whole | {"messages": None}, *whole["messages"]])

    def folder(self) -> str:
        above = islice(upwards(os.path.dirname(self.store)), 3)
        return self.filed_under or next(filter(None, map(project_root_in, above)), "")

    def info(self) -> ChatInfo:
        recent = list(self.last_records_with("tokens", "summary"))
        used = next(filter(None, (number(record, "tokens", "input") for record in recent)), None)
        name = next(filter(None, (text(record, "$set", "summary") for record in recent)), "")
        return super().info()._replace(name=name, tokens_used=used)

    def children(self) -> Sequence["GeminiChat"]:
        paths = json_lines_in(os.path.join(os.path.dirname(self.store), os.path.basename(self.id)))
        return [GeminiChat(path, self.filed_under, is_child=True) for path in paths]

    def _lone_opening(self) -> dict[str, Any] | None:
        """The program's own first message, if nothing follows it. It is sent only with a prompt."""
        others = (record for record in self._records() if not _is_bookkeeping(record))
        first, *rest = [*islice(others, 2)] or [{}]
        said = text(next(iter(items(first, "content")), None), "text")
        is_lone = said.startswith("<session_context>") and not (rest or self.is_child())
        return first if is_lone and isinstance(first, dict) else None

    def read(self, resolve: Resolve) -> Log:
        if (opening := self._lone_opening()) is not None:
            return Log([*resolve([events.UnsentText(opening)], None)])
        reader = _Reader(resolve)
        for record in self._records():
            reader.add(record)
        return Log(list(reader.in_order()))


def _is_bookkeeping(record: dict[str, Any] | BrokenLine) -> bool:
    if isinstance(record, BrokenLine) or "id" in record:
        return False
    return "sessionId" in record or list(mapping(record, "$set")) == ["lastUpdated"]


class _Reader:
    """Reads a chat in pieces: message texts and tool results. A later copy of a piece replaces it."""

    def __init__(self, resolve: Resolve) -> None:
        self._resolve = resolve
        self._pieces: list[list[Event]] = []
        self._fates: dict[int, Fate] = {}
        # By a message's or a call's id: the message that holds it now, and its place among the pieces.
        self._places: dict[str, tuple[str, int]] = {}
        self._arguments: dict[str, Any] = {}
        # By a message's id: who wrote it, and for a prompt, the hash of its text.
        self._speakers: dict[str, str] = {}
        self._typed: dict[str, int] = {}

    def add(self, record: dict[str, Any] | BrokenLine) -> None:
        if isinstance(record, BrokenLine):
            self._pieces.append([*record.events(self._resolve)])
        elif "id" in record:
            self._add_message(record)
        elif "$patch" in record:
            for update in items(record, "$patch", "updates"):
                self._add_message(mapping(update))
            self._remove(texts(record, "$patch", "removeIds"))
        elif "$rewindTo" in record:
            order = list(self._speakers)
            if record["$rewindTo"] in order:
                self._lose(order[order.index(record["$rewindTo"]) :], "discarded")
        elif messages := items(record, "$set", "messages"):
            kept = {text(message, "id") for message in messages}
            gone = [owner for owner in self._speakers if owner not in kept]
            for message in messages:
                self._add_message(mapping(message))
            self._remove(gone)
        elif "$set" not in record and "sessionId" not in record:
            self._pieces.append([_UNKNOWN_RECORD])

    def _add_message(self, message: dict[str, Any]) -> None:
        owner, time = text(message, "id"), seconds(message.get("timestamp"))
        is_new = owner not in self._speakers
        speaker = self._speakers.setdefault(owner, text(message, "type"))
        content = message.get("content")
        parts = [{"text": content}] if isinstance(content, str) else items(content)
        calls = items(message, "toolCalls")
        for call in [*calls, *(field(part, "functionCall") for part in parts)]:
            if arguments := mapping(call, "args"):
                # The content of a written file is not needed, and may be large.
                self._arguments[text(call, "id")] = arguments | {"content": None}
        results = [mapping(part, "functionResponse") for call in calls for part in items(call, "result")]
        for result in filter(None, [*results, *(mapping(part, "functionResponse") for part in parts)]):
            key = text(result, "id") or f"{owner}/{len(self._pieces)}"
            self._put(key, owner, self._resolve(self._result_events(result), time))
        said = [text(part, "text") for part in parts if text(part, "text")]
        if speaker != "user" and said:
            self._put(owner, owner, self._resolve([events.own_text(said)], time))
        elif said:
            if is_new and not said[0].startswith(("<session_context>", *_SUMMARY_TAGS)):
                self._typed[owner] = hash(said[0])
                self._put(f"{owner} turn", owner, [Turn()])
            self._put(owner, owner, self._resolve(_said_events(said), time))

    def _result_events(self, result: dict[str, Any]) -> Iterator[RawEvent]:
        response = mapping(result, "response")
        outcome: events.Outcome = "refused" if "error" in response else "entered"
        output = first_text(response, "output", "error") or tool_calls.all_text(response)
        arguments = self._arguments.get(text(result, "id"), {})
        return _tool_events(ToolCall(text(result, "name"), arguments, outcome, output if response else None))

    def _put(self, key: str, owner: str, piece: Sequence[Event]) -> None:
        if key in self._places:
            index = self._places[key][1]
            if _without_times(self._pieces[index]) == _without_times(piece):
                self._places[key] = (owner, index)
                self._fates.pop(index, None)
                return
            self._fates[index] = "summarized"
        self._places[key] = (owner, len(self._pieces))
        self._pieces.append(list(piece))

    def _lose(self, owners: Iterable[str], fate: Fate) -> None:
        lost = set(owners)
        self._fates.update((index, fate) for owner, index in self._places.values() if owner in lost)

    def _remove(self, owners: list[str]) -> None:
        """Removes messages. Compression appends copies of those that it keeps, which are not new turns."""
        if not owners:
            return
        removed = Counter(self._typed.pop(owner) for owner in owners if owner in self._typed)
        for owner, typed in list(self._typed.items()):
            if removed[typed] > 0:
                removed[typed] -= 1
                self._pieces[self._places[f"{owner} turn"][1]] = []
        self._lose(owners, "summarized")
        self._pieces.append([events.Summary()])

    def in_order(self) -> Iterator[Event]:
        for index, piece in enumerate(self._pieces):
            yield from events.with_fate(piece, self._fates.get(index, "kept"))


def _without_times(piece: Sequence[Event]) -> list[Event]:
    return [event._replace(time=None) if isinstance(event, FileEvent) else event for event in piece]


def _said_events(parts: list[str]) -> Iterator[RawEvent]:
    """The events of a user's message. A mentioned file's text follows the part that names the file."""
    mentioned = None
    for part in parts:
        if mentioned:
            yield _read_event(mentioned, "mention", part)
            yield events.OtherText(part, "mention")
            mentioned = None
        elif heading := re.fullmatch(r"\s*Content from @(.+):\s*", part):
            mentioned = heading[1]
        elif "--- Context from: " in part:
            yield from _instruction_events(part)
        else:
            yield SentText(part, "paste", tool=events.SUMMARY_TEXT if part.startswith(_SUMMARY_TAGS) else "")
