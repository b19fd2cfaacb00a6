"""Tables, drawn by tabulate."""

import re
from collections.abc import Iterator, Sequence

from seeit.model import VERDICTS
from seeit.report.escaping import printable
from seeit.report.terminal import Row, Span

_VERDICT_CELL = re.compile(f"((?:^|(?<=  ))(?:{'|'.join(VERDICTS)})(?=\\*?(?:  |$)))")


def table(headers: Sequence[str], rows: Sequence[Sequence[object]], indent: str = "") -> Iterator[Row]:
    """The last column is prose, which wraps on a narrow terminal. Verdicts get their colour."""
    from tabulate import tabulate

    if not rows:
        return
    cells = [
        [f"{cell:,}" if isinstance(cell, int) else printable(str(cell)) for cell in row[:-1]] + ["|"]
        for row in rows
    ]
    alignment = ["right" if isinstance(cell, int) else "left" for cell in rows[0]]
    drawn = tabulate(cells, [*headers[:-1], "|"], "plain", disable_numparse=True, colalign=alignment).split(
        "\n"
    )
    yield Row((indent, Span(drawn[0].rstrip()[:-1] + headers[-1], "dim")))
    for text, row in zip(drawn[1:], rows, strict=True):
        parts = _VERDICT_CELL.split(text.rstrip()[:-1])
        yield Row(
            (indent, *(Span(part, part if index % 2 else "") for index, part in enumerate(parts))),
            str(row[-1]),
        )
