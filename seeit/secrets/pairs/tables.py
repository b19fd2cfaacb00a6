"""Values in a column, whose name is in the heading: CSV, tables in Markdown, and SQL's `INSERT`."""

import csv
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from seeit.secrets.origins import Origin
from seeit.secrets.pairs import Pair, Text
from seeit.secrets.roles import role_of

_MOST_WORDS = 3
LONGEST_ROW = 100_000
# The line below a heading, such as `|---|---|`, and the rows after it.
_MARKDOWN_RULE = r"(?m)^\|?[ :]*-{3,}[ :]*\|[-|: ]*\r?\n((?:.*\|.*\n?)+)"
# Such as ` users (name, password) values `.
_INSERT = r"""[^\n(]{1,100} \( ([^()]{1,2000}) \) \s* values \s*"""
# Such as `, ('ann', now())`. It also takes a row that is cut off.
_SQL_ROW = r"""(?x) \s* ,? \s* \(
    (?P<cells> (?: '[^']*+ (?:'|\Z) | \( [^()]*+ (?:\)|\Z) | [^'()] )*+ ) (?: (?P<end> \) ) | \Z )"""
_LINE = r"(?P<cells>[^\r\n]+)"


class _Table(NamedTuple):
    # The name of each column that may hold a secret, by its index.
    columns: dict[int, str]
    rows: Iterable[re.Match[str]]
    delimiter: str
    quote: str = '"'
    is_loose: bool = False


def table_pairs(text: Text, origin: Origin) -> Iterator[Pair]:
    for table in _tables_in(text, origin):
        for row in table.rows:
            line = row["cells"]
            cells = _cells_of(line, table.delimiter, table.quote)
            for index, name in table.columns.items():
                if index < len(cells) and cells[index]:
                    start = row.start("cells") + max(line.find(cells[index]), 0)
                    yield Pair(name, cells[index], start, context=line.strip(), is_loose=table.is_loose)


def has_a_cut_row(string: str, origin: Origin) -> bool:
    """Whether a table that may hold a secret has a row that is too long to be read to its end."""
    return any(len(row[0]) >= LONGEST_ROW for table in _tables_in(Text(string), origin) for row in table.rows)


def _tables_in(text: Text, origin: Origin) -> Iterator[_Table]:
    """The tables that have a column for a secret."""
    if not origin.is_only_data:
        for insert in text.find("insert into", _INSERT):
            if columns := _secret_columns(insert[1], ","):
                yield _Table(columns, _sql_rows(text, insert.end()), ",", quote="'")
    # The heading is one of the file's first lines, which a later piece of a large file does not have.
    for heading in origin.first_lines:
        delimiter = max(",;\t", key=heading.count)
        if columns := _secret_columns(heading, delimiter):
            yield _Table(columns, re.finditer(_LINE, text.text), delimiter)
            break
    if not origin.is_code and "---" in text.text and "|" in text.text:
        for rule in re.finditer(_MARKDOWN_RULE, text.text):
            if columns := _secret_columns(text.line_before(max(rule.start() - 1, 0)), "|"):
                rows = re.compile(_LINE).finditer(text.text, *rule.span(1))
                yield _Table(columns, rows, "|", is_loose=True)


def _sql_rows(text: Text, position: int) -> Iterator[re.Match[str]]:
    while row := re.compile(_SQL_ROW).match(text.text, position, position + LONGEST_ROW):
        if row["end"] or len(row[0]) == LONGEST_ROW:
            yield row
        position = row.end()


def _secret_columns(heading: str, delimiter: str) -> dict[int, str]:
    names = enumerate(cell.strip("*") for cell in _cells_of(heading, delimiter, '"'))
    # A title or a sentence that ends in such a word names no column.
    short = ((index, name) for index, name in names if len(name.split()) <= _MOST_WORDS)
    return {index: name for index, name in short if role_of(name) in ("password", "secret", "token", "key")}


def _cells_of(row: str, delimiter: str, quote: str) -> list[str]:
    line = re.sub(r"[\r\n]", " ", row[:LONGEST_ROW])
    cells = next(csv.reader([line], delimiter=delimiter, quotechar=quote, skipinitialspace=True), [])
    return [cell.strip().strip('`"') for cell in cells]
