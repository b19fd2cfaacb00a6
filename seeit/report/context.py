"""`seeit context`."""

import json
from collections.abc import Iterator

from seeit.presence.wording import WAYS_IN
from seeit.report.json_records import Record, chat_record, document
from seeit.report.phrases import chat_name
from seeit.report.ring import ring
from seeit.report.table import table
from seeit.report.terminal import BLANK, Row, Span, row
from seeit.surveys.context import ContextWindow, WindowFile
from seeit.words import as_mention, counted, line_list

_HELD = ("attached", "injected", "read")


def context_text(window: ContextWindow, *, is_what_if: bool, switched_to: str | None = None) -> Iterator[Row]:
    """The chat's title and bar are those of the recorded chat, so a what-if goes without them."""
    held = [file for file in window.files if file.presence in _HELD]
    lost = sum(file.presence == "summarized" for file in window.files)
    facts = [counted(window.turns, "turn"), f"{counted(len(held), 'file')} present", f"{lost:,} summarized"]
    chat = None if is_what_if else window.chat
    title = chat_name(chat) if chat else "With the turn that you gave"
    if switched_to:
        title, facts = f"After a switch to {switched_to} mode", facts[1:]
    elif chat and chat.mode:
        facts.insert(0, f"{chat.mode.capitalize()} mode")
    yield row(Span(title, "bold"), "  ", prose=", ".join(facts))
    if chat:
        yield from ring(chat)
    if window.chat and window.chat.caveat:
        yield row(prose=f"All of this is an estimate: it is {window.chat.caveat}.")
    yield from (BLANK, *_files(window.files, window.summaries))
    if not window.files:
        yield row("  No file's text has entered it.")
    if any(way in ("terminal", "mcp", "tool") for file in window.files for way in file.ways):
        yield from (
            BLANK,
            row(prose="A file that a command printed without naming it may be missing: ask about it."),
        )
    yield from _mentions(window)


def next_turn_text(window: ContextWindow) -> Iterator[Row]:
    """What a new chat holds beyond its standing load, and what the old one had."""
    if added := [file for file in window.files if file.presence in _HELD and file.sent != "always"]:
        rows = [(Span(file.verdict, file.verdict), file.path, _how(file)) for file in added]
        yield from (BLANK, row("Its first turn adds:"), *table(rows, indent="  "))
    yield from _mentions(window)


def _mentions(window: ContextWindow) -> Iterator[Row]:
    if window.to_mention:
        yield from (BLANK, row("To bring back what was lost or has changed, paste:"))
        yield row(" ".join(map(as_mention, window.to_mention)))


def _files(files: list[WindowFile], summaries: list[int]) -> Iterator[Row]:
    """Each file under the turn on which it last came in, with a divider for each summary."""
    rows: list[tuple[Span | str, ...]] = []
    pending, marks, turn = sorted(summaries), [], None
    for file in files:
        when = "always" if file.sent == "always" else "unasked"
        if not file.sent:
            # A summary within a turn comes after what it replaced.
            reached = (file.turn or 0) - (file.presence == "summarized")
            while pending and pending[0] <= reached:
                marks.append(len(rows))
                pending.pop(0)
            when, turn = f"turn {file.turn}" if file.turn != turn else "", file.turn
        word = file.presence if file.presence in ("elsewhere", "unknown") else file.verdict
        rows.append((when, Span(word, word), file.path, _how(file)))
    marks += [len(rows)] * len(pending)
    divider = row("  ", Span("─" * 8 + " summary " + "─" * 8, "summarized"))
    for index, drawn in enumerate(table(rows, indent="  ")):
        yield from (*[divider] * marks.count(index), drawn)
    yield from [divider] * marks.count(len(rows))


def _how(file: WindowFile) -> str:
    how = ", ".join(WAYS_IN[way] for way in file.ways)
    if file.sent:
        how = "sent unasked" if file.sent == "always" else f"comes {file.sent}"
    elif file.lines:
        how += f": {line_list(file.lines)}"
    marks = [mark for mark, is_so in (("stale", file.is_stale), ("secret", file.is_secret)) if is_so]
    return f"{how} ({', '.join(marks)})" if marks else how


def context_json(
    root: str, notices: list[str], window: ContextWindow, standing: list[Record]
) -> Iterator[str]:
    files = {file.path: file for file in window.files}
    fields = {
        "chat": window.chat and chat_record(window.chat),
        "turns": window.turns,
        "summaries": [{"after_turn": turn} for turn in window.summaries],
        "injected": [
            {"path": path, "verdict": files[path].verdict} for path in sorted(files) if files[path].sent
        ],
        "standing": standing,
        "mentions": window.to_mention,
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
            "stale": files[each.path].is_stale,
            "secret": files[each.path].is_secret,
        }
        for each in window.arrivals
    )
    return document(root, notices, fields, "files", map(json.dumps, records))
