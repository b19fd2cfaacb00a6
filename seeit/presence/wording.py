"""The reasons that a chat's entries give, in words."""

from seeit.chats.events import Via
from seeit.chats.timeline import Entry, Timeline
from seeit.model import LineRanges, Reason
from seeit.words import counted, line_list
from seeit.workspace.tree import folders_above

WAYS_IN: dict[Via, str] = {
    "mention": "attached",
    "selection": "selected",
    "attachment": "attached unasked",
    "paste": "pasted",
    "chat": "brought back by a mentioned chat",
    "instructions": "sent as instructions",
    "read": "read",
    "search": "shown by a search",
    "edit": "edited",
    "terminal": "printed in the terminal",
    "mcp": "in an MCP call",
    "tool": "in a tool call",
    "tab": "open in a tab",
    "folder": "mentioned as a folder",
}


def way_in(via: Via, tool: str = "") -> str:
    return f"in a call of {tool}" if tool and via in ("mcp", "tool") else WAYS_IN[via]


def _ago(turn: int, timeline: Timeline) -> str:
    return f"{counted(timeline.turns - turn, 'turn')} ago" if turn != timeline.turns else "on the latest turn"


def story(entry: Entry, timeline: Timeline, lines: LineRanges | None = None) -> str:
    event = entry.event
    told = f"{way_in(event.via, event.tool)} {_ago(entry.turn, timeline)}"
    if lines:
        told = f"{line_list(lines)} {told}"
    if event.outcome == "requested":
        return f"probably {told} (the store keeps no results)"
    if event.evidence == "estimated" and event.via == "mention":
        return f"mentioned {_ago(entry.turn, timeline)}, which may have sent only its name"
    return f"probably {told}" if event.evidence == "estimated" else told


def summarized(entry: Entry, timeline: Timeline, lines: LineRanges | None) -> Reason:
    point = next((point for point in timeline.summaries if point.position > entry.position), None)
    verb = "summarized" if point else "trimmed away"
    if entry.fate_evidence == "estimated":
        verb = "probably summarized"
    when = _ago(point.summary.turn, timeline) if point and point.summary.turn is not None else "since"
    return Reason(
        "history", "summarized", entry.fate_evidence, f"{story(entry, timeline, lines)}, {verb} {when}"
    )


def attached(entry: Entry, timeline: Timeline) -> Reason:
    evidence = entry.event.evidence
    return Reason(
        "mention",
        "attaches",
        evidence,
        "mentioned on the next turn" if evidence == "stated" else story(entry, timeline),
    )


def unsure(entry: Entry, timeline: Timeline) -> Reason:
    event, when = entry.event, _ago(entry.turn, timeline)
    message = f"was asked for {when}; the store does not say whether the block held"
    if event.outcome == "possible":
        what = {
            "mcp": "an MCP call named it",
            "tool": f"{event.tool}, a tool that seeit does not know, named it",
        }.get(event.via, "a terminal command may have printed it")
        message = f"{what} {when}: a possible way in"
    return Reason("history", "possible", "estimated", message)


def without_text(path: str, entries: list[Entry], timeline: Timeline) -> list[Reason]:
    """The ways in which a file came up without its text going in."""
    told = {}
    for entry in entries:
        event = entry.event
        if event.via == "tab" and entry.turn == timeline.turns:
            told["tab"] = Reason("mention", "names", "observed", "is open in a tab, which does not attach it")
        elif event.outcome == "named" and event.via == "mention":
            message = f"mentioned {_ago(entry.turn, timeline)}, but only its name was sent"
            told["mention"] = Reason("mention", "names", event.evidence, message)
        elif event.outcome == "refused" and event.via == "mention":
            told["mention"] = Reason("mention", "refused", event.evidence, "the mention is refused")
        elif event.outcome == "refused" and entry is entries[-1]:
            message = f"a try to {event.via} it {_ago(entry.turn, timeline)} failed or was refused"
            told["try"] = Reason("history", "refused", event.evidence, message)
    for folder in folders_above(path):
        for entry in timeline.by_path.get(folder, ()):
            if entry.turn == timeline.turns and entry.event.via == "folder":
                subject = "it" if folder == path else f"its folder, {folder or './'},"
                message = f"{subject} is mentioned, which sends an overview and not the files"
                told["folder"] = Reason("mention", "names", entry.event.evidence, message)
    return [reason._replace(applied=False) for reason in told.values()]
