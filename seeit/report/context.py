"""`seeit context`."""

import json
from collections.abc import Iterator

from seeit.model import counted, line_list
from seeit.presence.wording import WAYS_IN
from seeit.report.json_records import chat_record, document
from seeit.report.phrases import chat_name, window_share
from seeit.report.table import table
from seeit.report.terminal import BLANK, Row, Span, row
from seeit.surveys.context import ContextWindow, FileArrival

_BAR_CELLS = 30
_FATES = {"kept": "present", "summarized": "summarized", "elsewhere": "elsewhere", "unknown": "unknown"}


def context_text(window: ContextWindow) -> Iterator[Row]:
    yield from _heading(window)
    rows: list[tuple[Span | str, ...]] = [
        ("always", Span(verdict, verdict), path, "sent unasked") for path, verdict in window.injected
    ]
    summaries = sorted(window.summaries)
    marks: list[int] = []
    turn = None
    for arrival in window.arrivals:
        while summaries and (
            summaries[0] < arrival.turn or (summaries[0] == arrival.turn and arrival.fate != "summarized")
        ):
            marks.append(len(rows))
            summaries.pop(0)
        word = (
            "leaked" if arrival.verdict == "leaked" and arrival.fate != "elsewhere" else _FATES[arrival.fate]
        )
        rows.append(
            (
                f"turn {arrival.turn}" if arrival.turn != turn else "",
                Span(word, word),
                arrival.path,
                _how(arrival),
            )
        )
        turn = arrival.turn
    marks += [len(rows)] * len(summaries)
    yield BLANK
    divider = row("  ", Span("─" * 8 + " summary " + "─" * 8, "summarized"))
    for index, drawn in enumerate(table(rows, indent="  ")):
        yield from (*[divider] * marks.count(index), drawn)
    yield from [divider] * marks.count(len(rows))
    if not rows:
        yield row("  No file's text has entered it.")
    elif any(arrival.presence == "summarized" for arrival in window.arrivals):
        yield from (
            BLANK,
            row(prose="The model no longer has the summarized files. Mention those that you still need."),
        )


def _heading(window: ContextWindow) -> Iterator[Row]:
    chat = window.chat
    presences = {arrival.path: arrival.presence for arrival in window.arrivals}
    held = len(
        {path for path, _ in window.injected}
        | {path for path, each in presences.items() if each in ("attached", "read")}
    )
    lost = sum(each == "summarized" for each in presences.values())
    facts = [f"{chat.mode.capitalize()} mode"] if chat and chat.mode else []
    facts += [counted(window.turns, "turn"), f"{counted(held, 'file')} present", f"{lost:,} summarized"]
    yield row(Span(chat_name(chat) if chat else "The stated chat", "bold"), "  ", prose=", ".join(facts))
    if chat and (share := window_share(chat)):
        filled = min(max(round(share * _BAR_CELLS), 0), _BAR_CELLS)
        bar = Span("█" * filled, "present"), Span("░" * (_BAR_CELLS - filled), "dim")
        yield row(*bar, " ", prose=f"{share:.0%} of {chat.token_limit:,} tokens")
    elif chat and chat.tokens_used:
        yield row(prose=f"{chat.tokens_used:,} tokens in the window, whose size the store does not give")
    if chat and chat.caveat:
        yield row(prose=f"All of this is an estimate: it is {chat.caveat}.")


def _how(arrival: FileArrival) -> str:
    ways = ", ".join(WAYS_IN[way] for way in arrival.ways)
    return f"{ways}: {line_list(arrival.lines)}" if arrival.lines else ways


def context_json(root: str, notices: list[str], window: ContextWindow) -> Iterator[str]:
    fields = {
        "chat": window.chat and chat_record(window.chat),
        "turns": window.turns,
        "summaries": [{"after_turn": turn} for turn in window.summaries],
        "injected": [{"path": path, "verdict": verdict} for path, verdict in window.injected],
    }
    records = (
        {
            "path": each.path,
            "turn": each.turn,
            "via": each.ways,
            "lines": each.lines or None,
            "fate": each.fate,
            "evidence": each.evidence,
            "presence": each.presence,
            "verdict": each.verdict,
        }
        for each in window.arrivals
    )
    return document(root, notices, fields, "files", map(json.dumps, records))
