"""`seeit context`: the window, how full it is, and what every request starts with."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import cycle

from seeit.assistants.chats.events import Fate
from seeit.cli.output.json_records import Record, chat_record, document, fields_of
from seeit.cli.output.phrases import chat_name, window_share
from seeit.cli.output.startup import size_phrase
from seeit.cli.output.terminal import BLANK, COLOURS, Cell, Row, Span, row, table
from seeit.commands.context import ContextWindow, WindowFile
from seeit.commands.context.sizes import Item, tokens_in_bytes
from seeit.core.model import ChatInfo
from seeit.core.words import as_mention, counted, line_list, listed
from seeit.presence.wording import WAYS_IN

_MOST_ITEMS = 10
_KINDS = {
    "file": "{0}",
    "instructions": "{0}, sent unasked",
    "command": "the output of a command",
    "search": "the results of a search",
    "mcp": "an MCP result from {1}",
    "tool": "the result of {1}",
    "paste": "typed or pasted text",
    "summary": "the summary of earlier turns",
    "model": "the model's own replies and calls",
    "other": "context that the assistant added",
}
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
    yield from _added(window, "That turn adds") if is_what_if else ()
    yield from _largest(window, chat)
    yield from (BLANK, *_files(window.files, window.summaries))
    if not window.files:
        yield row("  No file's text has entered it.")
    if any(way in ("terminal", "mcp", "tool") for file in window.files for way in file.ways):
        yield from (
            BLANK,
            row(prose="A file that a command printed without naming it may be missing: ask about it."),
        )
    yield from _mentions(window)


def next_turn_text(window: ContextWindow, standing: int) -> Iterator[Row]:
    """What a new chat holds beyond its `standing` load, and what the old one had."""
    yield from _added(window, "Its first turn adds")
    if added := sum(each.bytes for each in window.added):
        yield row(prose=f"With that, the first request has {size_phrase(standing + added)}.")
    yield from _mentions(window)


def _added(window: ContextWindow, start: str) -> Iterator[Row]:
    sizes = {each.path: each.bytes for each in window.added}
    files = [
        file
        for file in window.files
        if file.presence in _HELD
        and (file.path in sizes or file.is_new or (file.turn == window.turns and not file.sent))
    ]
    if files:
        rows = [
            (f"{sizes.get(file.path, 0):>9,}", Span(file.verdict, file.verdict), file.path, _how(file))
            for file in files
        ]
        yield from (
            BLANK,
            row(prose=f"{start} {size_phrase(sum(sizes.values()))}:"),
            *table(rows, indent="  "),
        )


def _largest(window: ContextWindow, chat: ChatInfo | None) -> Iterator[Row]:
    """The reads of one file are one row, and so is all that the model wrote."""
    groups: dict[object, list[Item]] = {}
    for number, each in enumerate(window.held):
        groups.setdefault((each.kind, each.path) if each.kind in ("file", "model") else number, []).append(
            each
        )
    ranked = sorted(
        ((sum(each.bytes for each in group), group) for group in groups.values()), key=lambda pair: -pair[0]
    )
    if not (total := sum(size for size, _ in ranked)):
        return
    rows: list[list[Cell]] = [
        [
            size,
            _percent(size / total),
            listed([str(turn) for turn in sorted({each.turn for each in group if each.turn})], 2),
            _described(group),
        ]
        for size, group in ranked[:_MOST_ITEMS]
    ]
    if rest := ranked[_MOST_ITEMS:]:
        size = sum(size for size, _ in rest)
        rows.append(
            [size, _percent(size / total), "", f"{len(rest):,} smaller items (--format json lists them)"]
        )
    yield from (
        BLANK,
        row(prose="What fills the window:"),
        *table(rows, ["bytes", "share", "turn", "what"], "  "),
    )
    said = f"These come to {size_phrase(total)}"
    if chat and chat.tokens_used:
        share = _percent(tokens_in_bytes(total) / chat.tokens_used)
        said += f", which is {share} of the {chat.tokens_used:,} that the chat records"
    yield row(
        prose=(
            f"{said}. The assistant's own prompt and tools are not counted, "
            "and a token is taken as four bytes."
        )
    )


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else "under 1%"


def _described(group: list[Item]) -> str:
    first = group[0]
    said = _KINDS[first.kind].format(first.path or "several files", first.tool or "a tool")
    said += f" ({first.path})" if first.path and first.kind in ("command", "search") else ""
    said += f", read {len(group)} times" if first.kind == "file" and len(group) > 1 else ""
    return said + " (its size on the disk)" * (
        first.kind == "file" and any(each.is_estimate for each in group)
    )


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
    root: str, notices: list[str], window: ContextWindow, standing: list[Record], *, has_next_turn: bool
) -> Iterator[str]:
    total, sizes = sum(each.bytes for each in window.held), Counter[tuple[str, int, Fate]]()
    for each in window.items:
        sizes[each.path, each.turn, each.fate] += each.bytes
    unasked = {each.path: each.bytes for each in window.held if each.kind == "instructions"}
    files = {file.path: file for file in window.files}
    fields = {
        "chat": window.chat and chat_record(window.chat),
        "turns": window.turns,
        "summaries": [{"after_turn": turn} for turn in window.summaries],
        "injected": [
            {"path": path, "verdict": files[path].verdict, "bytes": unasked.get(path)}
            for path in sorted(files)
            if files[path].sent
        ],
        "standing": standing,
        "mentions": window.to_mention,
        "items": list(map(_item_record, window.items)),
        "accounted": {
            "bytes": total,
            "tokens": tokens_in_bytes(total),
            "recorded_tokens": window.chat and window.chat.tokens_used,
        },
        "adds": list(map(_item_record, window.added)) if has_next_turn else [],
    }
    records = (
        fields_of(each, "path", "turn", "fate", "evidence", "presence", "verdict")
        | {
            "via": each.ways,
            "lines": each.lines or None,
            "bytes": sizes.get((each.path, each.turn, each.fate)),
        }
        | {"stale": files[each.path].is_stale, "secret": files[each.path].is_secret}
        for each in window.arrivals
    )
    return document(root, notices, fields, "files", map(json.dumps, records))


def _item_record(item: Item) -> Record:
    record = fields_of(item, "kind", "turn", "bytes", "fate") | {
        "path": item.path or None,
        "tool": item.tool or None,
    }
    return record | {"estimated": item.is_estimate, "repeated": item.times > 1}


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
