"""Cells in columns. The last column is prose, which wraps on a narrow terminal."""

from collections.abc import Iterator, Sequence
from typing import Literal

from seeit.report.terminal import Row, Span, escaped, width_of

Cell = Span | str | int
_GAP = "  "
# Escaping has removed every control character, so this one can mark where the cells end.
_CELL_END = "\x1f"


def table(rows: Sequence[Sequence[Cell]], headers: Sequence[str] = (), indent: str = "") -> Iterator[Row]:
    if not rows:
        return
    cells = [[_span(cell) for cell in each] for each in rows]
    if headers:
        cells.insert(0, [Span(header, "dim") for header in headers])
    leading = [[cell.text for cell in each[:-1]] for each in cells]
    # tabulate takes as long to import as one answer takes, so the few rows of an answer do without it.
    padded = _by_tabulate(leading, rows[0][:-1]) if headers else _left_aligned(leading)
    for texts, (*others, last) in zip(padded, cells, strict=True):
        spans = (Span(text + _GAP, cell.style) for text, cell in zip(texts, others, strict=True))
        kind: Literal["cells", "item"] = "cells" if headers else "item"
        yield Row((indent, *spans, last), "", kind) if last.style else Row((indent, *spans), last.text, kind)


def merged_columns(rows: Sequence[Sequence[Cell]], names: Sequence[str], indent: str = "") -> Iterator[Row]:
    """A column for each assistant and a last one for the file. Those that agree throughout share one."""
    groups: dict[tuple[Cell, ...], list[str]] = {}
    for name, column in zip(names, zip(*rows, strict=True), strict=False):
        groups.setdefault(column, []).append(name)
    headers = ["all" if len(groups) == 1 else ", ".join(group) for group in groups.values()]
    yield from table(list(zip(*groups, (each[-1] for each in rows), strict=True)), [*headers, "file"], indent)


def _span(cell: Cell) -> Span:
    return Span(f"{cell:,}") if isinstance(cell, int) else escaped(cell)


def _left_aligned(rows: list[list[str]]) -> list[list[str]]:
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]
    return [
        [text + " " * (width - width_of(text)) for text, width in zip(each, widths, strict=True)]
        for each in rows
    ]


def _by_tabulate(rows: list[list[str]], sample: Sequence[Cell]) -> list[list[str]]:
    from tabulate import simple_separated_format, tabulate

    drawn = tabulate(
        [[*each, "."] for each in rows],
        tablefmt=simple_separated_format(_CELL_END),
        disable_numparse=True,
        preserve_whitespace=True,
        colalign=["right" if isinstance(cell, int) else "left" for cell in sample],
    )
    return [line.split(_CELL_END)[:-1] for line in drawn.split("\n")]
