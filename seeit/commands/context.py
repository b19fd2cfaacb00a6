"""`seeit context`: what is in a chat's window, turn by turn, and what has left it."""

from collections import Counter
from itertools import chain
from typing import Literal, NamedTuple

from seeit.assistants.chats.events import OWN_TEXT, SUMMARY_TEXT, TO_THE_END, Entry, Fate, Via, merge_ranges
from seeit.core.model import ChatInfo, Evidence, LineRanges, Presence, Verdict, verdict_of
from seeit.core.workspace import size_of
from seeit.ignore.access import AccessResult
from seeit.presence import presence_of
from seeit.presence.content_limits import certainty_of, line_count, with_content_limits
from seeit.presence.conversation import Conversation

Kind = Literal[
    "file", "instructions", "command", "search", "mcp", "tool", "paste", "summary", "model", "other"
]
BYTES_IN_A_TOKEN = 4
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
    tool: str
    turn: int
    bytes: int
    fate: Fate
    # The store does not keep the text, so the size is that of the file on the disk.
    is_estimate: bool = False
    # The window holds the same file more than once, or has lost it more than once.
    is_repeated: bool = False


def tokens_in_bytes(size: int) -> int:
    return -(-size // BYTES_IN_A_TOKEN)


def items_of(conversation: Conversation, entered: list[Entry], unasked: list[str]) -> list[Item]:
    """The window's items, largest first. They include the `entered` files and those sent `unasked`."""
    items = [_of_a_piece(entry) for entry in conversation.timeline.pieces if entry.fate != "discarded"]
    items += _from_the_disk(conversation, entered, items)
    recorded = {each.path for each in items if each.fate == "kept"}
    for path in (path for path in unasked if path not in recorded):
        instruction = conversation.instruction(path)
        size = instruction.standing_bytes if instruction and instruction.when != "on request" else None
        size = size_of(conversation.workspace, path) if size is None else size
        items.append(Item("instructions", path, "", 0, size, "kept", is_estimate=True))
    times = Counter((each.path, each.fate) for each in items if each.kind == "file")
    items = [
        each._replace(is_repeated=each.kind == "file" and times[each.path, each.fate] > 1) for each in items
    ]
    return sorted(
        (each for each in items if each.bytes), key=lambda each: (-each.bytes, each.turn, each.path)
    )


def _of_a_piece(entry: Entry) -> Item:
    event = entry.event
    special: dict[str, Kind] = {SUMMARY_TEXT: "summary", OWN_TEXT: "model"}
    kind = special.get(event.tool) or _KINDS.get(event.via) or ("file" if event.path else "other")
    return Item(
        kind, event.path, "" if event.tool in special else event.tool, entry.turn, event.bytes, entry.fate
    )


def _from_the_disk(conversation: Conversation, entered: list[Entry], measured: list[Item]) -> list[Item]:
    """Items for the reads and mentions whose text is not recorded, at their size on the disk."""
    workspace, items = conversation.workspace, []
    spare = Counter((each.path, each.turn) for each in measured)
    # Text of several files in one piece has no path.
    mixed = {each.turn for each in measured if each.kind == "other" and each.bytes > 1000}
    for entry in entered:
        event = entry.event
        spare[event.path, entry.turn] -= 1
        may_count = event.via == "read" or (event.via in ("mention", "selection") and entry.turn not in mixed)
        if may_count and spare[event.path, entry.turn] < 0:
            total = event.total_lines or line_count(workspace.absolute(event.path)) or 1
            lines = sum(min(last, total) - first + 1 for first, last in event.lines) if event.lines else total
            size = size_of(workspace, event.path) * max(lines, 0) // total
            items.append(Item("file", event.path, "", entry.turn, size, entry.fate, is_estimate=True))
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

    @property
    def held(self) -> list[Item]:
        return [each for each in self.items if each.fate == "kept"]

    @property
    def added(self) -> list[Item]:
        """The files and rules that a what-if turn would add."""
        brought = {file.path for file in self.files if file.sent not in ("", "always") and file.is_new}
        return [
            each
            for each in self.held
            if each.path in brought or (each.turn == self.turns and each.is_estimate and each.kind == "file")
        ]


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
    files = {
        path: _window_file(path, entries, results[path], conversation) for path, entries in by_path.items()
    }
    arrivals = [
        FileArrival(path, turn, _ways(entries), _lines(entries), fate, entries[-1].fate_evidence)
        for (turn, path, fate), entries in groups.items()
    ]
    shown = [file for file in files.values() if file.turn is not None or file.presence == "injected"]
    shown.sort(key=lambda file: (not file.sent, file.turn or 0, file.presence != "summarized"))
    wanted = (file for file in shown if _is_missed(file, by_path[file.path]) and not file.is_secret)
    return ContextWindow(
        conversation.info,
        timeline.turns,
        shown,
        files,
        arrivals,
        [point.after_turn for point in timeline.summaries],
        [file.path for file in wanted if _can_be_mentioned(file.path, results[file.path], conversation)],
        items_of(conversation, list(chain(*groups.values())), [file.path for file in shown if file.sent]),
    )


def _window_file(
    path: str, entries: list[Entry], access: AccessResult, conversation: Conversation
) -> WindowFile:
    result = presence_of(path, access, conversation)
    entries = [entry for entry in entries if entry.fate == "kept"] or entries
    sent, is_new = "", False
    if result.presence == "injected":
        instruction = conversation.instruction(path)
        triggers = instruction and instruction.is_triggered_by
        cause = next(filter(triggers, conversation.in_context), "") if triggers else ""
        sent = f"with {cause or 'a file'}" if triggers else "always"
        kept = [each.turn for each in conversation.entries(cause) if each.fate == "kept"] if cause else []
        is_new = bool(kept) and min(kept) == conversation.timeline.turns
    return WindowFile(
        path,
        verdict_of(access.access, result.presence, result.is_meant),
        result.presence,
        entries[-1].turn if entries else None,
        _ways(entries),
        result.lines or (),
        sent,
        is_stale=any(reason.effect == "changed" for reason in result.reasons),
        is_secret=conversation.resolver.secrets.of(path, access.target) is not None,
        is_new=is_new,
    )


def _is_missed(file: WindowFile, entries: list[Entry]) -> bool:
    was_left = file.presence == "elsewhere" and any(entry.event.fate != "elsewhere" for entry in entries)
    return was_left or file.presence == "summarized" or (file.is_stale and not file.sent)


def _can_be_mentioned(path: str, access: AccessResult, conversation: Conversation) -> bool:
    exists = conversation.workspace.tree.kind(path) is not None
    return exists and with_content_limits(path, access, conversation).channels.mention == "yes"


def _ways(entries: list[Entry]) -> tuple[Via, ...]:
    return tuple(dict.fromkeys(entry.event.via for entry in entries))


def _lines(entries: list[Entry]) -> LineRanges:
    """The lines that some entries hold. Empty if the end of any range is unknown."""
    total = max(entry.event.total_lines or 0 for entry in entries) or TO_THE_END
    ranges = merge_ranges(
        [(first, min(last, total)) for entry in entries for first, last in entry.event.lines]
    )
    return () if ranges and ranges[-1][1] == TO_THE_END else ranges
