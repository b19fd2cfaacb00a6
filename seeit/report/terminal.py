"""Lines of styled spans, and how a terminal shows them. All is escaped here, so no renderer can forget."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from seeit.report.escaping import inert_in_logs, printable

_RED, _GREEN, _YELLOW, _BLUE, _MAGENTA, _CYAN = "31", "32", "33", "34", "35", "36"
_CODES = {
    "bold": "1",
    "dim": "2",
    "leaked": f"1;{_MAGENTA}",
    "blocked": _RED,
    "hidden": _YELLOW,
    "findable": _GREEN,
    "present": _CYAN,
    "summarized": _BLUE,
    "error": _RED,
    "warning": _YELLOW,
    "note": _CYAN,
}
_ASCII = str.maketrans({"·": "|", "█": "#", "▒": "+", "░": ".", "─": "-", "│": "|", "├": "+", "└": "`"})
_DEEPEST_HANG = 0.4


class Span(NamedTuple):
    text: str
    style: str = ""


class Row(NamedTuple):
    """On a narrow terminal `prose` wraps, under its own first word if there is room. Spans never do."""

    spans: tuple[Span | str, ...] = ()
    prose: str = ""


BLANK = Row()


def row(*spans: Span | str, prose: str = "") -> Row:
    return Row(spans, prose)


class Terminal(NamedTuple):
    colour: bool = False
    width: int | None = None
    ascii_only: bool = False

    def render(self, lines: Iterable[Row]) -> Iterator[str]:
        for spans, prose in lines:
            pieces = [
                Span(printable(s)) if isinstance(s, str) else Span(printable(s.text), s.style) for s in spans
            ]
            first, *rest = self._wrapped(printable(prose), sum(len(piece.text) for piece in pieces))
            plain = "".join(piece.text for piece in pieces) + first
            is_harmless = inert_in_logs(plain) == plain
            shown = "".join(map(self._painted, pieces)) + first if is_harmless else inert_in_logs(plain)
            for text in (shown, *map(inert_in_logs, rest)):
                yield (text.translate(_ASCII) if self.ascii_only else text).rstrip(" ") + "\n"

    def _painted(self, span: Span) -> str:
        code = self.colour and _CODES.get(span.style)
        return f"\x1b[{code}m{span.text}\x1b[0m" if code else span.text

    def _wrapped(self, prose: str, used: int) -> list[str]:
        if self.width is None or not prose or used + len(prose) <= self.width:
            return [prose]
        from textwrap import wrap

        hangs = used <= self.width * _DEEPEST_HANG
        indent = used if hangs else 6
        rows = wrap(prose, max(self.width - indent, 10), break_long_words=False, break_on_hyphens=False) or [
            ""
        ]
        indented = [" " * indent + row for row in rows]
        return [rows[0], *indented[1:]] if hangs else ["", *indented]


def aligned(rows: Sequence[Sequence[Span | str]], indent: str = "  ") -> Iterator[Row]:
    """A few rows in columns, the last of which is prose. It spares one answer the import of tabulate."""
    cells = [
        [Span(printable(c)) if isinstance(c, str) else Span(printable(c.text), c.style) for c in row]
        for row in rows
    ]
    widths = [max(len(cell.text) for cell in column) for column in zip(*cells, strict=True)]
    for *leading, last in cells:
        padded = (
            cell._replace(text=cell.text.ljust(width + 2))
            for cell, width in zip(leading, widths, strict=False)
        )
        yield Row((indent, *padded), last.text)
