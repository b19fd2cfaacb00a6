"""`seeit context`: the window, how full it is, and what every request starts with."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import cycle

from seeit.assistants.base import Assistant
from seeit.assistants.chats.events import Fate
from seeit.cli.output.cuts import cuts_record, cuts_text, steps_text
from seeit.cli.output.json_records import Record, chat_record, fields_of
from seeit.cli.output.phrases import chat_name, window_share
from seeit.cli.output.startup import Loads, size_phrase, standing_records, standing_text
from seeit.cli.output.terminal import (
    COLOURS,
    Row,
    Span,
    coloured,
    detail,
    row,
    section,
    table,
    titled,
)
from seeit.commands.context import (
    ContextWindow,
    FileArrival,
    Item,
    WindowFile,
    bytes_in,
    ranked,
    tokens_in_bytes,
)
from seeit.commands.cuts import Cuts
from seeit.core.model import ChatInfo
from seeit.core.words import as_mention, counted, line_list, listed
from seeit.presence.wording import WAYS_IN

_MOST_ITEMS = 10
_KINDS = {
    "file": "{path}",
    "instructions": "{path}, sent as instructions",
    "command": "the output of {command}",
    "search": "search results",
    "mcp": "MCP results from {tool}",
    "tool": "results of {tool}",
    "paste": "what you typed or pasted",
    "summary": "the summary of earlier turns",
    "model": "the model's own replies and calls",
    "other": "context that the assistant added",
}
_HELD = ("attached", "injected", "read")
_CELLS = 50
# Neighbours differ in shade too, so that the bar reads without colour.
_SHADES = "█▒▓"


def context_text(
    window: ContextWindow, cuts: Cuts, *, has_next_turn: bool, switched_to: str | None
) -> Iterator[Row]:
    """The report on a window. A what-if leaves out the title and bar, which describe the real chat."""
    is_what_if = has_next_turn or bool(switched_to)
    held = [file for file in window.files if file.presence in _HELD]
    lost = sum(file.presence == "summarized" for file in window.files)
    facts = [counted(window.turns, "turn"), f"{counted(len(held), 'file')} present"]
    if lost:
        facts.append(f"{lost:,} summarized")
    chat = None if is_what_if else window.chat
    title = chat_name(chat) if chat else "With the turn that you gave"
    if switched_to:
        title = f"After a switch to {switched_to} mode"
        del facts[0]
    elif chat and chat.mode:
        facts.insert(0, f"{chat.mode.capitalize()} mode")
    yield titled(title, ", ".join(facts))
    if chat:
        yield from _usage_bar(chat)
    if window.chat and window.chat.caveat:
        yield row(prose=f"All of this is an estimate: it is {window.chat.caveat}.")
    if is_what_if:
        yield from _added(window, "That turn adds")
    yield from _largest(window, chat)
    yield from section("Files, by the turn that brought them:", _files(window.files, window.summaries))
    if any(way in ("terminal", "mcp", "tool") for file in window.files for way in file.ways):
        yield row(prose="A file that a command printed may be missing here. `seeit PATH` checks one.")
    yield from cuts_text(cuts)
    if window.held:
        yield from steps_text(cuts, otherwise="Nothing that is listed here is large enough to cut.")
    yield from _mentions(window)


def new_chat_text(window: ContextWindow, loads: Loads, writer: Assistant, cuts: Cuts) -> Iterator[Row]:
    """What every request starts with, what the first turn adds, and what the old chat had."""
    yield from standing_text(loads)
    yield from _added(
        window, f"With {writer.title}, its first turn adds" if loads[1:] else "Its first turn adds"
    )
    if added := bytes_in(window.added):
        size = sum(item.bytes or 0 for taker, load in loads if taker.name == writer.name for item in load)
        yield row(prose=f"With that, the first request has {size_phrase(size + added)}.")
    yield from cuts_text(cuts)
    items = [item for _, load in loads for item in load]
    if items or cuts.advice:
        servers = " Turn off the MCP servers that you do not use." if any(item.name for item in items) else ""
        yield from steps_text(cuts, otherwise=f"No file is large or sent twice.{servers}")
    yield from _mentions(window)


def _added(window: ContextWindow, start: str) -> Iterable[Row]:
    sizes = {item.path: item.bytes for item in window.added}
    rows = [
        (f"{sizes.get(file.path, 0):>9,}", coloured(file.verdict), file.path, _how(file))
        for file in window.files
        if file.presence in _HELD
        if file.path in sizes or file.is_new or (file.turn == window.turns and not file.sent)
    ]
    return section(f"{start} {size_phrase(sum(sizes.values()))}:", table(rows, indent="  "))


def _largest(window: ContextWindow, chat: ChatInfo | None) -> Iterator[Row]:
    if not (total := bytes_in(window.held)):
        return
    groups = ranked(window.held)
    rows = []
    for group in groups[:_MOST_ITEMS]:
        size = bytes_in(group)
        rows.append((size, _percent(size / total), _turns(group), _described(group)))
    if rest := groups[_MOST_ITEMS:]:
        size = sum(map(bytes_in, rest))
        rows.append((size, _percent(size / total), "", f"{len(rest):,} more (--format json lists them)"))
    yield from section("What fills the window:", table(rows, ["bytes", "share", "turn", "what"], "  "))
    said = f"In all {size_phrase(total)}"
    if chat and chat.tokens_used:
        share = _percent(tokens_in_bytes(total) / chat.tokens_used)
        said += f": {share} of the {chat.tokens_used:,} in use"
    yield row(prose=f"{said}. The assistant's own prompt and tools are not counted.")
    yield detail("A token is taken to be four bytes.")


def _turns(group: list[Item]) -> str:
    turns = [str(turn) for turn in sorted({item.turn for item in group if item.turn})]
    return f"{turns[0]} to {turns[-1]}" if len(turns) > 2 else ", ".join(turns)


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else "under 1%"


def _described(group: list[Item]) -> str:
    first, times = group[0], len(group)
    command = f"`{first.command}`" if first.command else "other commands" if times > 1 else "a command"
    path = first.path or "several files"
    said = _KINDS[first.kind].format(path=path, tool=first.tool or "a tool", command=command)
    paths = list(dict.fromkeys(item.path for item in group))
    if all(paths) and first.kind in ("command", "search"):
        said += f" ({listed(paths, 2)})"
    if times > 1 and first.kind == "file":
        said += f", read {times:,} times"
    elif times > 1 and (first.command or first.kind in ("mcp", "tool", "search")):
        said += f", run {times:,} times"
    if first.kind == "file" and any(item.is_estimate for item in group):
        said += " (its size on the disk)"
    return said


def _mentions(window: ContextWindow) -> Iterator[Row]:
    if window.to_mention:
        mentions = row(" ".join(map(as_mention, window.to_mention)))
        yield from section("", [row("To bring back what was lost or has changed, paste:"), mentions])


def _files(files: list[WindowFile], summaries: list[int]) -> list[Row]:
    """Each file under the turn on which it last came in, with a divider for each summary."""
    if not files:
        return []
    cells = []
    turn = None
    for file in files:
        when = "always" if file.sent == "always" else "unasked"
        if not file.sent:
            when = "" if file.turn == turn else f"turn {file.turn}"
            turn = file.turn
        word = file.presence if file.presence in ("elsewhere", "unknown") else file.verdict
        cells.append((when, coloured(word), file.path, _how(file)))
    rows = list(table(cells, indent="  "))
    for summary in sorted(summaries, reverse=True):
        later = (at for at, file in enumerate(files) if _came_after(file, summary))
        rows.insert(next(later, len(files)), row("  ", Span("──────── summary ────────", "summarized")))
    return rows


def _came_after(file: WindowFile, summary: int) -> bool:
    """A summary within a turn comes after the files that it replaced, and before the others."""
    turn = file.turn or 0
    return not file.sent and (turn > summary if file.presence == "summarized" else turn >= summary)


def _how(file: WindowFile) -> str:
    how = ", ".join(WAYS_IN[way] for way in file.ways)
    if file.sent:
        how = "sent unasked" if file.sent == "always" else f"comes {file.sent}"
    elif file.lines:
        how += f": {line_list(file.lines)}"
    facts = {"stale": file.is_stale, "secret": file.is_secret, "without its keys": file.is_masked}
    marks = [mark for mark, is_so in facts.items() if is_so]
    return f"{how} ({', '.join(marks)})" if marks else how


def context_json(window: ContextWindow, loads: Loads, cuts: Cuts, *, has_next_turn: bool) -> Record:
    total = bytes_in(window.held)
    sizes: Counter[tuple[str, int, Fate]] = Counter()
    for item in window.items:
        sizes[item.path, item.turn, item.fate] += item.bytes
    unasked = {item.path: item.bytes for item in window.held if item.kind == "instructions"}
    files = window.by_path

    def file_record(arrival: FileArrival) -> Record:
        file = files[arrival.path]
        return fields_of(arrival, "path", "turn", "fate", "evidence") | {
            **fields_of(file, "presence", "verdict"),
            "via": arrival.ways,
            "lines": arrival.lines or None,
            "bytes": sizes.get((arrival.path, arrival.turn, arrival.fate)),
            "stale": file.is_stale,
            "secret": file.is_secret,
            "masked": file.is_masked,
        }

    return {
        "chat": window.chat and chat_record(window.chat),
        "turns": window.turns,
        "summaries": [{"after_turn": turn} for turn in window.summaries],
        "injected": [
            {"path": path, "verdict": files[path].verdict, "bytes": unasked.get(path)}
            for path in sorted(file.path for file in window.files if file.sent)
        ],
        "standing": standing_records(loads),
        "mentions": window.to_mention,
        "items": list(map(_item_record, window.items)),
        "accounted": {
            "bytes": total,
            "tokens": tokens_in_bytes(total),
            "recorded_tokens": window.chat and window.chat.tokens_used,
        },
        "adds": list(map(_item_record, window.added)) if has_next_turn else [],
        **cuts_record(cuts),
        "files": map(file_record, window.arrivals),
    }


def _item_record(item: Item) -> Record:
    optional = {"path": item.path or None, "tool": item.tool or None, "command": item.command or None}
    marks = {"estimated": item.is_estimate, "repeated": item.is_repeated}
    return fields_of(item, "kind", "turn", "bytes", "fate") | optional | marks


def _usage_bar(chat: ChatInfo) -> Iterator[Row]:
    share = window_share(chat)
    if not (share and chat.token_limit):
        if chat.tokens_used:
            yield row(prose=f"{chat.tokens_used:,} tokens used (window size unknown)")
        return
    shades = cycle(_SHADES)
    bar = []
    legend = []
    for (name, tokens), colour in zip(chat.categories, cycle(COLOURS)):
        mark = Span(next(shades), colour) if tokens else Span(" ")
        # Any category that holds something gets a cell.
        cells = min(max(round(tokens / chat.token_limit * _CELLS), 1), _CELLS) if tokens else 0
        bar.append(mark._replace(text=mark.text * cells))
        legend.append((mark, f"{tokens:>7,} {name}"))
    bar = bar or [Span("█" * min(round(share * _CELLS), _CELLS), "present")]
    free = Span("░" * (_CELLS - sum(len(span.text) for span in bar)), "dim")
    yield row(*bar, free, " ", prose=f"{share:.0%} of {chat.token_limit:,} tokens")
    half = (len(legend) + 1) // 2
    pairs = zip(legend[:half], [*legend[half:], (Span(""), "")], strict=False)
    yield from table([(*left, *right) for left, right in pairs], indent="  ")
