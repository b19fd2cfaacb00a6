"""`seeit context`: the window, how full it is, and what every request starts with."""

import json
from collections.abc import Iterator, Sequence
from itertools import cycle

from seeit.assistants.base import Assistant
from seeit.assistants.extensions import SKILL_FILE
from seeit.cli.output.json_records import Record, chat_record, document, fields_of
from seeit.cli.output.phrases import chat_name, titles_of, window_share
from seeit.cli.output.terminal import BLANK, COLOURS, Cell, Row, Span, row, table
from seeit.commands.context import ContextWindow, WindowFile
from seeit.commands.startup import StartupChange
from seeit.core.model import ChatInfo, StartupItem
from seeit.core.words import as_mention, counted, line_list
from seeit.presence.wording import WAYS_IN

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
        fields_of(each, "path", "turn", "fate", "evidence", "presence", "verdict")
        | {"via": each.ways, "lines": each.lines or None}
        | {"stale": files[each.path].is_stale, "secret": files[each.path].is_secret}
        for each in window.arrivals
    )
    return document(root, notices, fields, "files", map(json.dumps, records))


_CELLS = 50
# Neighbours differ in shade too, so that the bar reads without colour.
_SHADES = "█▒▓"


def ring(chat: ChatInfo) -> Iterator[Row]:
    share = window_share(chat)
    if not (share and chat.token_limit):
        if chat.tokens_used:
            yield row(prose=f"{chat.tokens_used:,} tokens used (window size unknown)")
        return
    shades, bar, legend = cycle(_SHADES), [], []
    for (name, tokens), colour in zip(chat.categories, cycle(COLOURS)):
        mark = Span(next(shades), colour) if tokens else Span(" ")
        # Any category that holds something gets a cell.
        cells = min(max(round(tokens / chat.token_limit * _CELLS), bool(tokens)), _CELLS)
        bar.append(mark._replace(text=mark.text * cells))
        legend.append((mark, f"{tokens:>7,} {name}"))
    bar = bar or [Span("█" * min(round(share * _CELLS), _CELLS), "present")]
    free = Span("░" * (_CELLS - sum(len(span.text) for span in bar)), "dim")
    yield row(*bar, free, " ", prose=f"{share:.0%} of {chat.token_limit:,} tokens")
    half = (len(legend) + 1) // 2
    yield from table(
        [
            (*left, *right)
            for left, right in zip(legend[:half], [*legend[half:], (Span(""), "")], strict=False)
        ],
        indent="  ",
    )


_BYTES_IN_A_TOKEN = 4


def _tokens(size: int) -> int:
    return -(-size // _BYTES_IN_A_TOKEN)


def _label(item: StartupItem) -> str:
    return f"{item.name} in {item.path}" if item.name else item.path


def standing_text(loads: Sequence[tuple[Assistant, list[StartupItem]]]) -> Iterator[Row]:
    """Assistants that start with the same share a table."""
    alike: dict[tuple[StartupItem, ...], list[Assistant]] = {}
    for assistant, load in loads:
        alike.setdefault(tuple(load), []).append(assistant)
    for items, assistants in alike.items():
        yield from (*_load(titles_of(assistants), items), BLANK)
    said = (
        "Not counted: the assistant's own prompt and tools, its built-in skills, "
        "and what an account or team adds."
    )
    if any(_is_described(item) for items in alike for item in items):
        said = f"* Only its description is sent. {said}"
    yield row(prose=said)


def _is_described(item: StartupItem) -> bool:
    return item.part == "description" and item.bytes is not None


def _load(title: str, load: Sequence[StartupItem]) -> Iterator[Row]:
    heading = Span(f"A new chat with {title}", "bold")
    if not load:
        yield row(
            heading, "  ", prose="starts with no rule, instruction file, skill, subagent or MCP server."
        )
        return
    total = sum(item.bytes or 0 for item in load)
    said = f"starts with {counted(total, 'byte')}, about {counted(_tokens(total), 'token')}"
    if servers := sum(item.bytes is None for item in load):
        said += f", and {counted(servers, 'MCP server')} of unknown size"
    yield from (row(heading, "  ", prose=f"{said}."), BLANK)
    rows: list[list[Cell]] = []
    for item in load:
        sizes: list[Cell] = ["?", "?"] if item.bytes is None else [item.bytes, _tokens(item.bytes)]
        kind = f"{item.kind}*" if _is_described(item) else item.kind
        kind += " (name only)" if item.part == "name" else ""
        rows.append([*sizes, kind, Span(_label(item).removesuffix(SKILL_FILE), "plain")])
    yield from table(rows, ["bytes", "tokens", "kind", "file"], "  ")


def standing_record(item: StartupItem, assistant: str) -> Record:
    record = fields_of(item, "path", "kind", "part", "bytes") | {"assistant": assistant}
    return record | {"name": item.name} if item.name else dict(record)


def growth_phrase(changes: Sequence[StartupChange]) -> str:
    growth = sum(change.growth for change in changes)
    if not growth:
        return "changes"
    size = f"{counted(abs(growth), 'byte')}, about {counted(_tokens(abs(growth)), 'token')}"
    return f"{'grows' if growth > 0 else 'shrinks'} by {size}"


def change_phrase(change: StartupChange) -> tuple[str, str]:
    """What changed, and how."""

    def side(item: StartupItem | None) -> str:
        if item is None:
            return "not sent"
        return "an MCP server" if item.bytes is None else f"{item.part}, {counted(item.bytes, 'byte')}"

    return _label(change.item), f"{side(change.before)} -> {side(change.after)}"


def standing_change_record(change: StartupChange) -> Record:
    record = standing_record(change.item, change.assistant)
    del record["part"], record["bytes"]
    sides = {"before": change.before, "after": change.after}
    return record | {key: item and {"part": item.part, "bytes": item.bytes} for key, item in sides.items()}
