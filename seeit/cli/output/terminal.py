"""Rows of styled text and tables, and how a terminal shows them.

All text is escaped here, so no report can forget.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Literal, NamedTuple

from seeit.core.records import grouped
from seeit.secrets.masking import without_keys


@lru_cache(maxsize=256)
def printable(text: str) -> str:
    """Turns control characters, direction marks and bytes that are not UTF-8 into visible escapes.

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


# These are the numbers of ANSI's escape codes.
COLOURS = {
    "white": 37,
    "blue": 34,
    "green": 32,
    "yellow": 33,
    "magenta": 35,
    "red": 31,
    "bright_blue": 94,
    "cyan": 36,
}
_CODES = {"bold": 1, "dim": 2, **COLOURS}
_STYLES = {
    "leaked": ["magenta", "bold"],
    "blocked": ["red"],
    "hidden": ["yellow"],
    "findable": ["green"],
    "present": ["cyan"],
    "summarized": ["blue"],
    "error": ["red"],
    "warning": ["yellow"],
    "note": ["cyan"],
    **{name: [name] for name in _CODES},
}
_ASCII = str.maketrans(
    {"·": "|", "█": "#", "▓": "=", "▒": "+", "░": ".", "─": "-", "│": "|", "├": "+", "└": "`"}
)
# Wrapped prose lines up under its first word, unless that starts beyond this share of the width.
_DEEPEST_HANG = 0.4


class Span(NamedTuple):
    text: str
    style: str = ""


class Row(NamedTuple):
    """One line of output. On a narrow terminal its `prose` wraps, and its spans do not."""

    spans: tuple[Span | str, ...] = ()
    prose: str = ""
    # What the row is in Markdown. A terminal leaves out titles and asides, as its user knows those facts.
    kind: Literal["paragraph", "item", "code", "cells", "title", "aside"] = "paragraph"
    # It says how the answer was reached, so a terminal shows it only with `--verbose`.
    is_a_detail: bool = False


BLANK = Row()
Cell = Span | str | int


def row(*spans: Span | str, prose: str = "") -> Row:
    return Row(spans, prose)


def detail(prose: str) -> Row:
    return Row(prose=prose, is_a_detail=True)


def details(rows: Iterable[Row]) -> list[Row]:
    return [line if line == BLANK else line._replace(is_a_detail=True) for line in rows]


def item(*spans: Span | str, prose: str = "") -> Row:
    return Row(("    ", *spans), prose, "item")


def coloured(word: str) -> Span:
    """An access or a verdict, in its own colour."""
    return Span(word, word)


def titled(title: str, prose: str) -> Row:
    return row(Span(title, "bold"), "  ", prose=prose)


def labelled(label: str, prose: str, style: str = "warning") -> Row:
    return row(Span(f"{label}: ", style), prose=prose)


def paragraph(prose: str, label: str = "", style: str = "warning") -> list[Row]:
    """Text after a blank line. A `label` stands before it, in a style of its own."""
    return [BLANK, labelled(label, prose, style) if label else row(prose=prose)]


def section(title: str, rows: Iterable[Row]) -> list[Row]:
    """Some rows after a blank line and any title. If there are no rows, nothing is shown."""
    body = list(rows)
    if not body:
        return []
    return [*paragraph(title), *body] if title else [BLANK, *body]


def asides(notes: Iterable[str]) -> Iterator[Row]:
    return (Row(prose=note, kind="aside") for note in notes)


def spaced(rows: Iterable[Row]) -> Iterator[Row]:
    """Merges runs of blank lines into one, and drops those at either end."""
    runs = (run for is_blank, run in groupby(rows, key=lambda line: line == BLANK) if not is_blank)
    for number, run in enumerate(runs):
        if number:
            yield BLANK
        yield from run


def width_of(text: str) -> int:
    """The columns that text takes: two for a wide character, and none for an accent."""
    # wcwidth is slow to import, and is not needed for seeit's own symbols.
    if text.isascii() or text.translate(_ASCII).isascii():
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


def _painted(span: Span | str) -> str:
    text, style = _escaped(span)
    codes = "".join(f"\x1b[{_CODES[name]}m" for name in _STYLES.get(style, ()))
    return f"{codes}{text}\x1b[0m" if codes else text


class Terminal(NamedTuple):
    """What the output can show. Without a `width`, nothing wraps."""

    colour: bool = False
    width: int | None = None
    ascii_only: bool = False
    verbose: bool = False

    def render(self, rows: Iterable[Row]) -> Iterator[str]:
        wanted = (line for line in rows if self.verbose or not line.is_a_detail)
        for line in spaced(line for line in wanted if line.kind not in ("title", "aside")):
            start = "".join([printable(span if isinstance(span, str) else span.text) for span in line.spans])
            first, *rest = self._wrapped(printable(line.prose), start)
            shown = inert_in_logs(start + first)
            # A line that had to be made inert loses its colour.
            if self.colour and shown == start + first:
                shown = "".join(map(_painted, line.spans)) + first
            for text in (shown, *map(inert_in_logs, rest)):
                yield (text.translate(_ASCII) if self.ascii_only else text).rstrip(" ") + "\n"

    def _wrapped(self, prose: str, start: str) -> list[str]:
        """The lines of some prose, the first of which follows `start`."""
        if self.width is None or not prose.strip():
            return [prose]
        used = width_of(start)
        if used + width_of(prose) <= self.width:
            return [prose]
        hangs = used <= self.width * _DEEPEST_HANG
        indent = used if hangs else 6
        pieces = _wrap(prose, max(self.width - indent, 10))
        indented = [" " * indent + piece for piece in pieces]
        return [pieces[0], *indented[1:]] if hangs else ["", *indented]


def table(rows: Sequence[Sequence[Cell]], headers: Sequence[str] = (), indent: str = "") -> Iterator[Row]:
    """Aligns all columns but the last, which may wrap. A column that starts with a number is set right."""
    if not rows:
        return
    are_numbers = [isinstance(cell, int) for cell in rows[0]]
    if headers:
        rows = [[Span(header, "dim") for header in headers], *rows]
    *leading, last_column = zip(*rows, strict=True)
    columns = [
        _aligned(column, are_numbers[at], has_header=bool(headers)) for at, column in enumerate(leading)
    ]
    kind: Literal["cells", "item"] = "cells" if headers else "item"
    for *spans, last in zip(*columns, map(_escaped, last_column), strict=True):
        yield Row((indent, *spans, last), "", kind) if last.style else Row((indent, *spans), last.text, kind)


def merged_columns(rows: Sequence[Sequence[Cell]], names: Sequence[str], indent: str = "") -> Iterator[Row]:
    """A table with a column for each assistant, and then the file. Those that always agree share a column."""
    if not rows:
        return
    *columns, files = zip(*rows, strict=True)
    groups = grouped(zip(columns, names, strict=True))
    headers = ["all" if len(groups) == 1 else ", ".join(group) for group in groups.values()]
    yield from table(list(zip(*groups, files, strict=True)), [*headers, "file"], indent)


def _aligned(column: Sequence[Cell], is_of_numbers: bool, *, has_header: bool) -> list[Span]:
    """Pads a column's cells to one width. A long column repeats itself, so each cell is padded once."""
    spans = {cell: _escaped(cell) for cell in set(column)}
    texts = [span.text for span in spans.values()]
    if has_header or is_of_numbers:
        from tabulate import tabulate

        # The dot keeps tabulate from cutting the padding off.
        rows, side = [(text, ".") for text in texts], "right" if is_of_numbers else "left"
        drawn = tabulate(
            rows, tablefmt="plain", colalign=[side], disable_numparse=True, preserve_whitespace=True
        )
        padded = [line.removesuffix(".") for line in drawn.split("\n")]
    else:
        # tabulate takes as long to import as one answer takes, so the few rows of an answer do without it.
        width = max(map(width_of, texts))
        padded = [text + " " * (width - width_of(text)) + "  " for text in texts]
    spans = {cell: span._replace(text=text) for (cell, span), text in zip(spans.items(), padded, strict=True)}
    return [spans[cell] for cell in column]


def _escaped(cell: Cell) -> Span:
    if isinstance(cell, Span):
        return Span(printable(cell.text), cell.style)
    return Span(printable(cell) if isinstance(cell, str) else f"{cell:,}")
