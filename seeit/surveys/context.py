"""`seeit context`: what is in a chat's window, turn by turn, and what has left it."""

from typing import NamedTuple

from seeit.chats.events import TO_THE_END, Fate, Via, merge_ranges
from seeit.chats.timeline import Entry
from seeit.model import ChatInfo, Evidence, LineRanges, Presence, Verdict, verdict_of
from seeit.presence import presence_of
from seeit.presence.certainty import certainty_of
from seeit.presence.conversation import Conversation


class FileArrival(NamedTuple):
    """A file's text coming in on one turn. `fate` is that text's; `presence` is the file's now."""

    path: str
    turn: int
    ways: tuple[Via, ...]
    lines: LineRanges
    fate: Fate
    evidence: Evidence
    presence: Presence
    verdict: Verdict


class ContextWindow(NamedTuple):
    """`summaries` gives, for each summary, the last turn that it reached."""

    chat: ChatInfo | None
    turns: int
    injected: list[tuple[str, Verdict]]
    arrivals: list[FileArrival]
    summaries: list[int]


def context_window(conversation: Conversation) -> ContextWindow:
    resolver, timeline = conversation.resolver, conversation.timeline
    paths = [*conversation.instructions_in_play, *timeline.by_path]
    results = {path: resolver.resolve(path) for path in paths}
    groups: dict[tuple[int, str, Fate], list[Entry]] = {}
    for entry in timeline.entries:
        path = entry.event.path
        if entry.fate != "discarded" and certainty_of(entry.event, results[path], resolver.workspace) in (
            "certain",
            "likely",
        ):
            groups.setdefault((entry.turn, path, entry.fate), []).append(entry)
    shown = {*filter(conversation.instruction, paths), *(path for _, path, _ in groups)}
    presences = {path: presence_of(path, results[path], conversation).presence for path in shown}
    verdicts = {path: verdict_of(results[path].access, presences[path]) for path in shown}
    arrivals = [
        FileArrival(
            path,
            turn,
            tuple(dict.fromkeys(entry.event.via for entry in entries)),
            _lines(entries),
            fate,
            entries[-1].fate_evidence,
            presences[path],
            verdicts[path],
        )
        for (turn, path, fate), entries in groups.items()
    ]
    injected = [(path, verdicts[path]) for path in sorted(shown) if presences[path] == "injected"]
    return ContextWindow(
        conversation.info,
        timeline.turns,
        injected,
        arrivals,
        [point.after_turn for point in timeline.summaries],
    )


def _lines(entries: list[Entry]) -> LineRanges:
    """Empty if any of it reaches an end that is not known."""
    total = max(entry.event.total_lines or 0 for entry in entries) or TO_THE_END
    ranges = merge_ranges(
        [(first, min(last, total)) for entry in entries for first, last in entry.event.lines]
    )
    return () if ranges and ranges[-1][1] == TO_THE_END else ranges
