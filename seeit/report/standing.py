"""The standing load, and changes to it."""

from collections.abc import Iterator, Sequence

from seeit.assistants.base import Assistant
from seeit.assistants.extensions import SKILL_FILE
from seeit.model import Standing
from seeit.report.json_records import Record
from seeit.report.phrases import titles_of
from seeit.report.table import Cell, table
from seeit.report.terminal import BLANK, Row, Span, row
from seeit.surveys.standing import StandingChange
from seeit.words import counted

_BYTES_IN_A_TOKEN = 4


def _tokens(size: int) -> int:
    return -(-size // _BYTES_IN_A_TOKEN)


def _label(item: Standing) -> str:
    return f"{item.name} in {item.path}" if item.name else item.path


def standing_text(loads: Sequence[tuple[Assistant, list[Standing]]]) -> Iterator[Row]:
    """Assistants that start with the same share a table."""
    alike: dict[tuple[Standing, ...], list[Assistant]] = {}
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


def _is_described(item: Standing) -> bool:
    return item.part == "description" and item.bytes is not None


def _load(title: str, load: Sequence[Standing]) -> Iterator[Row]:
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


def standing_record(item: Standing, assistant: str) -> Record:
    record = {
        "path": item.path,
        "kind": item.kind,
        "part": item.part,
        "bytes": item.bytes,
        "assistant": assistant,
    }
    return record | {"name": item.name} if item.name else dict(record)


def growth_phrase(changes: Sequence[StandingChange]) -> str:
    growth = sum(change.growth for change in changes)
    if not growth:
        return "changes"
    size = f"{counted(abs(growth), 'byte')}, about {counted(_tokens(abs(growth)), 'token')}"
    return f"{'grows' if growth > 0 else 'shrinks'} by {size}"


def change_phrase(change: StandingChange) -> tuple[str, str]:
    """What changed, and how."""

    def side(item: Standing | None) -> str:
        if item is None:
            return "not sent"
        return "an MCP server" if item.bytes is None else f"{item.part}, {counted(item.bytes, 'byte')}"

    return _label(change.item), f"{side(change.before)} -> {side(change.after)}"


def standing_change_record(change: StandingChange) -> Record:
    record = standing_record(change.item, change.assistant)
    del record["part"], record["bytes"]
    sides = {"before": change.before, "after": change.after}
    return record | {key: item and {"part": item.part, "bytes": item.bytes} for key, item in sides.items()}
