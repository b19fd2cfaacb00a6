"""Values in a column, whose name is in the heading: CSV, tables in Markdown, and SQL's `INSERT`."""

import csv
import re
from collections.abc import Iterable, Iterator

from seeit.secrets.pairs.record import Pair, Text
from seeit.secrets.roles import role_of

_LONGEST_ROW = 100_000
_MARKDOWN_RULE = r"(?m)^\|?[ :]*-{3,}[ :]*\|[-|: ]*\r?\n((?:.*\|.*\n?)+)"
_INSERT = r"""[^\n(]{1,100} \( ([^()]{1,2000}) \) \s* values \s*"""
_SQL_ROW = r"""\s*,?\s*\(((?:'[^']*+'|\([^()]*+\)|[^'()])*+)\)"""

# A row's position in the text, and the row.
Row = tuple[int, str]


def csv_pairs(text: Text, heading: str) -> Iterator[Pair]:
    """`heading` is the file's first line, which a later piece of a large file does not have."""
    delimiter = max(",;\t", key=heading.count)
    rows = ((row.start(), row[0]) for row in re.finditer(r"[^\r\n]+", text.text))
    return _in_columns(heading, rows, delimiter)


def markdown_pairs(text: Text) -> Iterator[Pair]:
    if "---" not in text.text or "|" not in text.text:
        return
    for table in re.finditer(_MARKDOWN_RULE, text.text):
        rows = ((table.start(1) + row.start(), row[0]) for row in re.finditer(r"[^\r\n]+", table[1]))
        for pair in _in_columns(text.line_before(max(table.start() - 1, 0)), rows, "|"):
            yield pair._replace(is_loose=True)


def sql_pairs(text: Text) -> Iterator[Pair]:
    for hit in text.find("insert into", _INSERT):
        yield from _in_columns(hit[1], _rows_from(text, hit.end()), ",", quote="'")


def _rows_from(text: Text, position: int) -> Iterator[Row]:
    while row := re.compile(_SQL_ROW).match(text.text, position, position + _LONGEST_ROW):
        yield row.start(1), row[1]
        position = row.end()


def _in_columns(heading: str, rows: Iterable[Row], delimiter: str, quote: str = '"') -> Iterator[Pair]:
    def cells_of(row: str) -> list[str]:
        line = re.sub(r"[\r\n]", " ", row[:_LONGEST_ROW])
        cells = next(csv.reader([line], delimiter=delimiter, quotechar=quote, skipinitialspace=True), [])
        return [cell.strip().strip('`"') for cell in cells]

    columns = {
        index: name.strip("*")
        for index, name in enumerate(cells_of(heading))
        if role_of(name) in ("password", "secret", "token", "key")
    }
    if not columns:
        return
    for start, row in rows:
        cells = cells_of(row)
        for index, name in columns.items():
            if index < len(cells) and cells[index]:
                yield Pair(name, cells[index], start + max(row.find(cells[index]), 0), row.strip())
