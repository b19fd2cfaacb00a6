"""What happened in a chat, in terms that no store owns. Events hold paths and numbers, never text."""

from typing import Literal, NamedTuple

from seeit.model import Evidence, LineRanges

Via = Literal[
    "mention", "selection", "attachment", "read", "search", "edit", "terminal", "mcp", "tab", "folder"
]
Outcome = Literal[
    "entered",
    "refused",  # the call failed, or was turned down
    "named",  # the name alone went in
    "requested",  # the store keeps the request and not its result
    "possible",  # the call named the file, and may or may not have shown it
]
Fate = Literal["kept", "summarized", "elsewhere", "unknown"]
# How a path that a record does not give outright is checked against the disk.
Guess = Literal["", "glob", "unchecked glob", "if it exists", "unless a folder"]

TO_THE_END = 2**62
WHOLE_FILE: LineRanges = ((1, TO_THE_END),)


class Turn(NamedTuple):
    """The user sent a message."""

    mode: str | None = None


class FileEvent(NamedTuple):
    """A file came up. Without a `fate` from the store, later events decide what became of its text."""

    path: str
    via: Via
    outcome: Outcome = "entered"
    lines: LineRanges = ()
    total_lines: int | None = None
    time: float | None = None
    fate: Fate | None = None
    evidence: Evidence = "observed"
    guess: Guess = ""


class Summary(NamedTuple):
    """What precedes was replaced by a summary. `turn` is when, if that is known."""

    evidence: Evidence = "observed"
    turn: int | None = None


class FreshWindow(NamedTuple):
    """What precedes was left behind, by a new chat or a mode switch."""

    where: str


class UnreadableRecord(NamedTuple):
    """A record that could not be read, and may have held anything."""

    cause: str


Event = Turn | FileEvent | Summary | FreshWindow | UnreadableRecord


def line_range(offset: int | None, limit: int | None) -> LineRanges:
    if offset is not None and offset < 0:
        return ()
    first = offset or 1
    return ((first, first + limit - 1 if limit and limit > 0 else TO_THE_END),)


def merge_ranges(ranges: list[tuple[int, int]]) -> LineRanges:
    merged: list[tuple[int, int]] = []
    for first, last in sorted(ranges):
        if merged and first <= merged[-1][1] + 1:
            merged[-1] = (merged[-1][0], max(last, merged[-1][1]))
        elif first <= last:
            merged.append((first, last))
    return tuple(merged)
