"""Rows of styled text, and how a terminal shows them. All is escaped here, so no report can forget."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

import click

from seeit.report.escaping import inert_in_logs, printable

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
    """On a narrow terminal `prose` wraps, under its own first word if there is room. Spans never do."""

    spans: tuple[Span | str, ...] = ()
    prose: str = ""
    # What it is in Markdown. A title and an aside are only there: in a terminal, the user knows those facts.
    kind: Literal["paragraph", "item", "code", "cells", "title", "aside"] = "paragraph"


BLANK = Row()


def row(*spans: Span | str, prose: str = "") -> Row:
    return Row(spans, prose)


def item(*spans: Span | str, prose: str = "") -> Row:
    return Row(("    ", *spans), prose, "item")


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
    """As `textwrap` would, if it knew of wide characters. No word is broken."""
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
        for each in (each for each in rows if each.kind not in ("title", "aside")):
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
