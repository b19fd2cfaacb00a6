"""`seeit context`: what is in a chat's window, turn by turn, and what has left it."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import chain
from typing import Literal, NamedTuple

from seeit.assistants.chats.events import (
    OWN_TEXT,
    SUMMARY_TEXT,
    TO_THE_END,
    WHOLE_FILE,
    Entry,
    Fate,
    FileEvent,
    Via,
    merge_ranges,
)
from seeit.core.model import ChatInfo, Evidence, LineRanges, Presence, Verdict, verdict_of
from seeit.core.records import grouped
from seeit.core.workspace import size_of
from seeit.ignore.access import AccessResult
from seeit.presence import presence_of
from seeit.presence.content_limits import certainty_of, line_count, with_content_limits
from seeit.presence.conversation import Conversation

Kind = Literal[
    "file", "instructions", "command", "search", "mcp", "tool", "paste", "summary", "model", "other"
]
_BYTES_IN_A_TOKEN = 4
_KINDS_WITHOUT_A_TOOL: dict[str, Kind] = {SUMMARY_TEXT: "summary", OWN_TEXT: "model"}
_KINDS: dict[Via, Kind] = {
    "terminal": "command",
    "search": "search",
    "mcp": "mcp",
    "tool": "tool",
    "paste": "paste",
    "instructions": "instructions",
}


class Item(NamedTuple):
    """Some text that came into the window. `path` is empty unless it is all from one file."""

    kind: Kind
    path: str
    turn: int
    bytes: int
    fate: Fate
    tool: str = ""
    # The store does not keep the text, so the size is that of the file on the disk.
    is_estimate: bool = False
    # The window holds the same file more than once, or has lost it more than once.
    is_repeated: bool = False
    # The program and subcommand that printed it, if they can be shown.
    command: str = ""
    # The lines of `path` that it holds, if they are known.
    lines: LineRanges = ()


def tokens_in_bytes(size: int) -> int:
    return -(-size // _BYTES_IN_A_TOKEN)


def bytes_in(items: list[Item]) -> int:
    return sum(item.bytes for item in items)


def ranked(items: list[Item]) -> list[list[Item]]:
    """Items in groups, the largest first. A group is the reads of one file, or the runs of one command."""

    def source_of(item: Item) -> tuple[str, ...]:
        return item.kind, item.path if item.kind in ("file", "instructions") else item.command or item.tool

    return sorted(grouped((source_of(item), item) for item in items).values(), key=bytes_in, reverse=True)


def _items_of(conversation: Conversation, entered: list[Entry], unasked: list[str]) -> list[Item]:
    """The window's items, largest first. They include the `entered` files and those sent `unasked`."""
    length_of = cache(lambda path: line_count(conversation.workspace.absolute(path)))
    pieces = (entry for entry in conversation.timeline.pieces if entry.fate != "discarded")
    items = [_of_a_piece(entry, length_of) for entry in pieces]
    items += _from_the_disk(conversation, entered, items)
    # A tool that reads an instruction file adds a second copy of it.
    kept = [entry.event for entry in conversation.timeline.pieces if entry.fate == "kept"]
    recorded = {event.path for event in kept if event.via not in ("read", "terminal", "search")}
    recorded |= {
        entry.event.path for entry in entered if entry.fate == "kept" and entry.event.via == "mention"
    }
    items += (_sent_unasked(path, conversation) for path in unasked if path not in recorded)
    times = Counter((item.path, item.fate) for item in items if item.kind == "file")
    repeated = {item for item in items if item.kind == "file" and times[item.path, item.fate] > 1}
    marked = (item._replace(is_repeated=True) if item in repeated else item for item in items if item.bytes)
    return sorted(marked, key=lambda item: (-item.bytes, item.turn, item.path))


def _of_a_piece(entry: Entry, length_of: Callable[[str], int | None]) -> Item:
    event = entry.event
    kind = _KINDS.get(event.via, "file" if event.path else "other")
    tool = "" if event.tool in _KINDS_WITHOUT_A_TOOL else event.tool
    kind = _KINDS_WITHOUT_A_TOOL.get(event.tool, kind)
    item = Item(kind, event.path, entry.turn, event.bytes, entry.fate, tool=tool, command=event.command)
    # Only what the window still holds can be there twice.
    if event.path and entry.fate == "kept" and kind in ("file", "instructions", "command"):
        return item._replace(lines=_lines_of(event, length_of))
    return item


def _lines_of(event: FileEvent, length_of: Callable[[str], int | None]) -> LineRanges:
    """The lines that an event brought. A read or a mention that names none brought all."""
    lines = event.lines or (WHOLE_FILE if event.via in ("read", "mention", "instructions") else ())
    if not lines or lines[-1][1] < TO_THE_END:
        return lines
    total = event.total_lines or length_of(event.path) or TO_THE_END
    return merge_ranges((first, min(last, total)) for first, last in lines)


def _sent_unasked(path: str, conversation: Conversation) -> Item:
    instruction = conversation.instruction(path)
    size = instruction.standing_bytes if instruction and instruction.when != "on request" else None
    if size is None:
        size = size_of(conversation.workspace, path)
    item = Item("instructions", path, turn=0, bytes=size, fate="kept", is_estimate=True)
    if instruction and instruction.last_line is not None:
        return item._replace(lines=merge_ranges([(1, instruction.last_line)]))
    return item._replace(lines=WHOLE_FILE)


def _from_the_disk(conversation: Conversation, entered: list[Entry], measured: list[Item]) -> list[Item]:
    """Items for the reads and mentions whose text is not recorded, at their size on the disk."""
    workspace = conversation.workspace
    spare = Counter((item.path, item.turn) for item in measured)
    # Text of several files in one piece has no path.
    mixed = {item.turn for item in measured if item.kind == "other" and item.bytes > 1000}
    items = []
    for entry in entered:
        event, turn = entry.event, entry.turn
        spare[event.path, turn] -= 1
        may_count = event.via == "read" or (event.via in ("mention", "selection") and turn not in mixed)
        if may_count and spare[event.path, turn] < 0:
            total = event.total_lines or line_count(workspace.absolute(event.path)) or 1
            lines = sum(min(last, total) - first + 1 for first, last in event.lines) if event.lines else total
            size = size_of(workspace, event.path) * max(lines, 0) // total
            item = Item("file", event.path, turn=turn, bytes=size, fate=entry.fate, is_estimate=True)
            items.append(item._replace(lines=_lines_of(event._replace(total_lines=total), lambda path: None)))
    return items


class FileArrival(NamedTuple):
    """A file's text coming in on one turn. `fate` says what has become of that text."""

    path: str
    turn: int
    ways: tuple[Via, ...]
    lines: LineRanges
    fate: Fate
    evidence: Evidence


class WindowFile(NamedTuple):
    """What remains of one file. `turn` is when its text last came in. `sent` says when it goes unasked."""

    path: str
    verdict: Verdict
    presence: Presence
    turn: int | None
    ways: tuple[Via, ...]
    lines: LineRanges
    sent: str
    is_stale: bool
    is_secret: bool
    is_masked: bool
    # It is a rule that only the last turn's files bring.
    is_new: bool


class ContextWindow(NamedTuple):
    """One chat's window. `summaries` gives the last turn that each summary replaced."""

    chat: ChatInfo | None
    turns: int
    files: list[WindowFile]
    # With the files that are not shown, because they are not in the window.
    by_path: dict[str, WindowFile]
    arrivals: list[FileArrival]
    summaries: list[int]
    # The files that were lost or are stale, and that a mention would bring back.
    to_mention: list[str]
    items: list[Item]
    # It is the window of a new chat.
    is_new: bool

    @property
    def held(self) -> list[Item]:
        return [item for item in self.items if item.fate == "kept"]

    @property
    def added(self) -> list[Item]:
        """The files and rules that a what-if turn would add."""
        brought = {file.path for file in self.files if file.sent not in ("", "always") and file.is_new}
        stated = (item for item in self.held if item.turn == self.turns and item.is_estimate)
        mentioned = {item for item in stated if item.kind == "file"}
        return [item for item in self.held if item.path in brought or item in mentioned]


def context_window(conversation: Conversation) -> ContextWindow:
    resolver, timeline = conversation.resolver, conversation.timeline
    paths = [*conversation.instructions_in_play, *timeline.by_path]
    results = {path: resolver.resolve(path) for path in paths}
    groups: dict[tuple[int, str, Fate], list[Entry]] = {}
    by_path: dict[str, list[Entry]] = {path: [] for path in sorted(conversation.instructions_in_play)}
    for entry in timeline.entries:
        path = entry.event.path
        certainty = certainty_of(entry.event, results[path], resolver.workspace)
        if entry.fate != "discarded" and certainty in ("certain", "likely"):
            groups.setdefault((entry.turn, path, entry.fate), []).append(entry)
            by_path.setdefault(path, []).append(entry)
    files = {path: _window_file(path, by_path[path], results[path], conversation) for path in by_path}
    shown = [file for file in files.values() if file.turn is not None or file.presence == "injected"]
    shown.sort(key=lambda file: (not file.sent, file.turn or 0, file.presence != "summarized"))
    unasked = [file.path for file in shown if file.sent]
    return ContextWindow(
        chat=conversation.info,
        turns=timeline.turns,
        files=shown,
        by_path=files,
        arrivals=[_arrival_of(entries) for entries in groups.values()],
        summaries=[point.after_turn for point in timeline.summaries],
        to_mention=[file.path for file in shown if _is_missed(file, by_path[file.path], conversation)],
        items=_items_of(conversation, list(chain(*groups.values())), unasked),
        is_new=conversation.what_if.new_chat,
    )


def _window_file(
    path: str, entries: list[Entry], access: AccessResult, conversation: Conversation
) -> WindowFile:
    result = presence_of(path, access, conversation)
    entries = [entry for entry in entries if entry.fate == "kept"] or entries
    sent, is_new = _when_sent(path, conversation) if result.presence == "injected" else ("", False)
    return WindowFile(
        path=path,
        verdict=verdict_of(access.access, result.presence, result.is_meant),
        presence=result.presence,
        turn=entries[-1].turn if entries else None,
        ways=_ways(entries),
        lines=result.lines or (),
        sent=sent,
        is_stale=any(reason.effect == "changed" for reason in result.reasons),
        is_secret=conversation.resolver.secrets.of(path, access.target) is not None,
        is_masked=any(reason.effect == "masked" for reason in result.reasons),
        is_new=is_new,
    )


def _when_sent(path: str, conversation: Conversation) -> tuple[str, bool]:
    """When an instruction file is sent, in words, and whether only the last turn brought it."""
    instruction = conversation.instruction(path)
    if not (instruction and instruction.is_triggered_by):
        return "always", False
    cause = next(filter(instruction.is_triggered_by, conversation.in_context), "")
    turns = [entry.turn for entry in conversation.entries(cause) if entry.fate == "kept"] if cause else []
    return f"with {cause or 'a file'}", min(turns, default=None) == conversation.timeline.turns


def _is_missed(file: WindowFile, entries: list[Entry], conversation: Conversation) -> bool:
    """Whether a file was lost or is stale, and a mention would bring it back."""
    was_left = file.presence == "elsewhere" and any(entry.event.fate != "elsewhere" for entry in entries)
    is_lost = was_left or file.presence == "summarized" or (file.is_stale and not file.sent)
    if not is_lost or file.is_secret or conversation.workspace.tree.kind(file.path) is None:
        return False
    access = conversation.resolver.resolve(file.path)
    return with_content_limits(file.path, access, conversation).channels.mention == "yes"


def _ways(entries: list[Entry]) -> tuple[Via, ...]:
    return tuple(dict.fromkeys(entry.event.via for entry in entries))


def _arrival_of(entries: list[Entry]) -> FileArrival:
    """Joins the entries of one file, turn and fate. It has no lines if the end of a range is unknown."""
    total = max(entry.event.total_lines or 0 for entry in entries) or TO_THE_END
    lines = merge_ranges((first, min(last, total)) for entry in entries for first, last in entry.event.lines)
    if lines and lines[-1][1] == TO_THE_END:
        lines = ()
    last = entries[-1]
    ways = _ways(entries)
    return FileArrival(last.event.path, last.turn, ways, lines, fate=last.fate, evidence=last.fate_evidence)
