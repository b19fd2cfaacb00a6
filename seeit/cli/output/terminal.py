"""Rows of styled text and tables, and how a terminal shows them.

All text is escaped here, so no report can forget.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, groupby
from typing import Any, Literal, NamedTuple

import click

from seeit.core.records import grouped
from seeit.secrets.masking import without_keys


@lru_cache(maxsize=256)
def printable(text: str) -> str:
    """Control characters, direction marks and bytes that are not UTF-8, as visible escapes.

    All output but JSON passes through here, so this is also where keys are taken out of it.
    """
    text = without_keys(text)
    return text if text.isprintable() else "".join(map(_escape, text))


def _escape(character: str) -> str:
    code = ord(character)
    if character.isprintable():
        return character
    if 0xDC80 <= code <= 0xDCFF:
        return f"\\x{code - 0xDC00:02x}"
    return character.encode("unicode_escape").decode()


def inert_in_logs(line: str) -> str:
    """A GitHub runner obeys a line that starts with `::`, and `##[` anywhere."""
    if line.lstrip().startswith("::"):
        line = line.replace("::", "\\x3a:", 1)
    return inert_within_a_line(line)


def inert_within_a_line(text: str) -> str:
    return text.replace("##[", "#\\x23[")


COLOURS = ("white", "blue", "green", "yellow", "magenta", "red", "bright_blue", "cyan")
_STYLES: dict[str, dict[str, Any]] = {
    "bold": {"bold": True},
    "dim": {"dim": True},
    "leaked": {"fg": "magenta", "bold": True},
    "blocked": {"fg": "red"},
    "hidden": {"fg": "yellow"},
    "findable": {"fg": "green"},
    "present": {"fg": "cyan"},
    "summarized": {"fg": "blue"},
    "error": {"fg": "red"},
    "warning": {"fg": "yellow"},
    "note": {"fg": "cyan"},
    **{name: {"fg": name} for name in COLOURS},
}
_ASCII = str.maketrans(
    {"·": "|", "█": "#", "▓": "=", "▒": "+", "░": ".", "─": "-", "│": "|", "├": "+", "└": "`"}
)
_DEEPEST_HANG = 0.4


class Span(NamedTuple):
    text: str
    style: str = ""


class Row(NamedTuple):
    """One line of output. On a narrow terminal its `prose` wraps, and its spans do not."""

    spans: tuple[Span | str, ...] = ()
    prose: str = ""
    # What it is in Markdown. A title and an aside are only there: in a terminal, the user knows those facts.
    kind: Literal["paragraph", "item", "code", "cells", "title", "aside"] = "paragraph"


BLANK = Row()


def row(*spans: Span | str, prose: str = "") -> Row:
    return Row(spans, prose)


def item(*spans: Span | str, prose: str = "") -> Row:
    return Row(("    ", *spans), prose, "item")


def paragraph(prose: str, label: str = "", style: str = "warning") -> list[Row]:
    """Text after a blank line. A `label` stands before it, in a style of its own."""
    return [BLANK, Row((Span(f"{label}: ", style),) if label else (), prose)]


def section(title: str, rows: Iterable[Row]) -> list[Row]:
    """Some rows after a blank line and any title. If there are no rows, nothing is shown."""
    body = list(rows)
    return body and [*(paragraph(title) if title else [BLANK]), *body]


def asides(notes: Iterable[str]) -> Iterator[Row]:
    return (Row(prose=each, kind="aside") for each in notes)


def _spaced(rows: Iterable[Row]) -> Iterator[Row]:
    """Merges runs of blank lines into one, and drops those at either end."""
    runs = (run for is_blank, run in groupby(rows, key=BLANK.__eq__) if not is_blank)
    for number, run in enumerate(runs):
        yield from chain([BLANK], run) if number else run


def escaped(cell: Span | str) -> Span:
    if isinstance(cell, str):
        return Span(printable(cell))
    return Span(printable(cell.text), cell.style)


def width_of(text: str) -> int:
    """The columns that text takes: two for a wide character, and none for an accent."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return max(wcswidth(text), 0)


def _wrap(prose: str, width: int) -> list[str]:
    """Wraps like `textwrap`, but measures wide characters correctly. No word is broken."""
    first, *words = prose.split(" ")
    lines = [first]
    for word in words:
        if word and width_of(f"{lines[-1]} {word}") > width:
            lines.append(word)
        else:
            lines[-1] += f" {word}"
    return lines


class Terminal(NamedTuple):
    """What the output can show. Without a `width`, nothing wraps."""

    colour: bool = False
    width: int | None = None
    ascii_only: bool = False

    def render(self, rows: Iterable[Row]) -> Iterator[str]:
        for each in _spaced(each for each in rows if each.kind not in ("title", "aside")):
            spans = [escaped(span) for span in each.spans]
            start = "".join(span.text for span in spans)
            first, *rest = self._wrapped(printable(each.prose), width_of(start))
            shown = inert_in_logs(start + first)
            if shown == start + first:
                shown = "".join(map(self._painted, spans)) + first
            for text in (shown, *map(inert_in_logs, rest)):
                yield (text.translate(_ASCII) if self.ascii_only else text).rstrip(" ") + "\n"

    def _painted(self, span: Span) -> str:
        if self.colour and span.style in _STYLES:
            return click.style(span.text, **_STYLES[span.style])
        return span.text

    def _wrapped(self, prose: str, used: int) -> list[str]:
        if self.width is None or not prose.strip() or used + width_of(prose) <= self.width:
            return [prose]
        hangs = used <= self.width * _DEEPEST_HANG
        indent = used if hangs else 6
        pieces = _wrap(prose, max(self.width - indent, 10))
        indented = [" " * indent + piece for piece in pieces]
        return [pieces[0], *indented[1:]] if hangs else ["", *indented]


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
    """A table with a column for each assistant. Assistants that always agree share a column."""
    groups = grouped(zip(zip(*rows, strict=True), names, strict=False))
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
