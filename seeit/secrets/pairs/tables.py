"""Values in a column, whose name is in the heading: CSV, tables in Markdown, and SQL's `INSERT`."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence

from seeit.secrets.hints import Text
from seeit.secrets.pairs.record import Pair
from seeit.secrets.roles import role_of

_MOST_WORDS = 3
_LONGEST_ROW = 100_000
# The line below a heading, such as `|---|---|`, and the rows after it.
_MARKDOWN_RULE = r"(?m)^\|?[ :]*-{3,}[ :]*\|[-|: ]*\r?\n((?:.*\|.*\n?)+)"
# Such as ` users (name, password) values `.
_INSERT = r"""[^\n(]{1,100} \( ([^()]{1,2000}) \) \s* values \s*"""
# Such as `, ('ann', now())`.
_SQL_ROW = r"""(?x) \s* ,? \s* \( ( (?: '[^']*+' | \( [^()]*+ \) | [^'()] )*+ ) \)"""

# A row's position in the text, and the row.
Row = tuple[int, str]


def csv_pairs(text: Text, first_lines: Sequence[str]) -> Iterator[Pair]:
    """The heading is one of the file's first lines, which a later piece of a large file does not have."""
    for heading in first_lines:
        delimiter = max(",;\t", key=heading.count)
        if _secret_columns(heading, delimiter):
            rows = ((row.start(), row[0]) for row in re.finditer(r"[^\r\n]+", text.text))
            return _in_columns(heading, rows, delimiter)
    return iter(())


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
    columns = _secret_columns(heading, delimiter)
    if not columns:
        return
    for start, row in rows:
        cells = _cells_of(row, delimiter, quote)
        for index, name in columns.items():
            if index < len(cells) and cells[index]:
                yield Pair(name, cells[index], start + max(row.find(cells[index]), 0), row.strip())


def _secret_columns(heading: str, delimiter: str) -> dict[int, str]:
    names = enumerate(cell.strip("*") for cell in _cells_of(heading, delimiter, '"'))
    # A title or a sentence that ends in such a word names no column.
    short = ((index, name) for index, name in names if len(name.split()) <= _MOST_WORDS)
    return {index: name for index, name in short if role_of(name) in ("password", "secret", "token", "key")}


def _cells_of(row: str, delimiter: str, quote: str) -> list[str]:
    line = re.sub(r"[\r\n]", " ", row[:_LONGEST_ROW])
    cells = next(csv.reader([line], delimiter=delimiter, quotechar=quote, skipinitialspace=True), [])
    return [cell.strip().strip('`"') for cell in cells]
