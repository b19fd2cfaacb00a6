"""What fills a chat's window, item by item."""

from collections import Counter
from typing import Literal, NamedTuple

from seeit.assistants.chats.events import OWN_TEXT, SUMMARY_TEXT, Entry, Fate, Via
from seeit.core.workspace import size_of
from seeit.presence.content_limits import line_count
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
    """The largest come first.

    `entered` are the times that a file came in, and `unasked` the files that go anyway.
    """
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
    """The reads and mentions whose text is not recorded."""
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
