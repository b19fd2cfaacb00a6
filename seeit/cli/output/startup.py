"""Shows what every request starts with."""

from collections.abc import Iterator, Sequence

from seeit.assistants.base import Assistant
from seeit.assistants.extensions import SKILL_FILE
from seeit.cli.output.json_records import Record, fields_of
from seeit.cli.output.phrases import titles_of
from seeit.cli.output.terminal import Cell, Row, Span, detail, row, section, table
from seeit.commands.context import tokens_in_bytes
from seeit.commands.startup import StartupChange
from seeit.core.model import StartupItem
from seeit.core.records import grouped
from seeit.core.words import counted

Loads = Sequence[tuple[Assistant, list[StartupItem]]]


def _label(item: StartupItem) -> str:
    return f"{item.name} in {item.path}" if item.name else item.path


def size_phrase(size: int) -> str:
    return f"{counted(size, 'byte')}, about {counted(tokens_in_bytes(size), 'token')}"


def _load_phrase(load: Sequence[StartupItem]) -> str:
    """The size of some items, in words that can follow "starts with"."""
    if not load:
        return "no rule, instruction file, skill, subagent or MCP server"
    said = size_phrase(sum(item.bytes or 0 for item in load))
    if servers := sum(item.bytes is None for item in load):
        said += f", and {counted(servers, 'MCP server')} of unknown size"
    has_instructions = any(item.part == "whole" for item in load)
    return said if has_instructions else f"{said}, and no instruction file"


def load_phrases(loads: Loads) -> dict[str, list[Assistant]]:
    """Groups the assistants by the phrase that describes their load."""
    return grouped((_load_phrase(load), assistant) for assistant, load in loads)


def standing_text(loads: Loads) -> Iterator[Row]:
    """One table of the items. If the assistants differ, the last column says who gets each item."""
    takers_of = takers_by_item(loads)
    do_differ = any(len(takers) < len(loads) for takers in takers_of.values())
    for said, assistants in load_phrases(loads).items():
        yield row("A new chat with ", Span(titles_of(assistants), "bold"), " ", prose=f"starts with {said}.")
    rows = []
    for item, takers in takers_of.items():
        cells = _item_cells(item)
        if do_differ:
            cells.append("all" if len(takers) == len(loads) else ", ".join(taker.title for taker in takers))
        rows.append(cells)
    headers = ["bytes", "tokens", "kind", "file"]
    yield from section("", table(rows, [*headers, "sent by"] if do_differ else headers, "  "))
    yield row(prose="Not counted: the assistant's own prompt, tools and skills, and what your account adds.")
    yield detail("`seeit probe` measures the prompt and tools. A token is taken to be four bytes.")


def _item_cells(item: StartupItem) -> list[Cell]:
    sizes: list[Cell] = ["?", "?"] if item.bytes is None else [item.bytes, tokens_in_bytes(item.bytes)]
    kind: str = "MCP server" if item.kind == "mcp" else item.kind
    if item.part != "whole" and item.bytes is not None:
        kind += f" {item.part}"
    # A cell with a style is never wrapped.
    return [*sizes, kind, Span(item_label(item), "plain")]


def takers_by_item(loads: Loads) -> dict[StartupItem, list[Assistant]]:
    """The assistants that get each item. They measure it differently, so the largest size is used."""
    largest: dict[tuple[str, ...], StartupItem] = {}
    items = (item for _, load in loads for item in load)
    for item in sorted(items, key=lambda item: (-(item.bytes or 0), item.path, item.name)):
        largest.setdefault((item.path, item.name, item.part), item)
    takers = grouped(
        (largest[item.path, item.name, item.part], taker) for taker, load in loads for item in load
    )
    return {item: takers[item] for item in largest.values()}


def item_label(item: StartupItem) -> str:
    return _label(item).removesuffix(SKILL_FILE)


def standing_records(loads: Loads) -> list[Record]:
    return [
        _record(item, taker.name) | fields_of(item, "part", "bytes") for taker, load in loads for item in load
    ]


def _record(item: StartupItem, assistant: str) -> Record:
    name = {"name": item.name} if item.name else {}
    return fields_of(item, "path", "kind") | {"assistant": assistant} | name


def change_phrase(change: StartupChange) -> tuple[str, str]:
    """What changed, and how."""

    def side(item: StartupItem | None) -> str:
        if item is None:
            return "not sent"
        return "an MCP server" if item.bytes is None else f"{item.part}, {counted(item.bytes, 'byte')}"

    return _label(change.item), f"{side(change.before)} -> {side(change.after)}"


def standing_change_record(change: StartupChange) -> Record:
    before, after = (item and fields_of(item, "part", "bytes") for item in (change.before, change.after))
    return _record(change.item, change.assistant) | {"before": before, "after": after}
