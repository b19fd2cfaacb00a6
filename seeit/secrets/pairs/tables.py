"""Values in a column, whose name is in the heading: CSV, tables in Markdown, and SQL's `INSERT`."""

import csv
import re
from collections.abc import Iterator

from seeit.secrets.origins import Origin, Table
from seeit.secrets.pairs import Pair, Text
from seeit.secrets.roles import role_of

_MOST_WORDS = 3
LONGEST_ROW = 100_000
_MARKDOWN_ROW = r"(?:.*\|.*\n?)"
# The line below a heading, such as `|---|---|`, and the rows after it.
_MARKDOWN_RULE = rf"(?m)^\|?[ :]*-{{3,}}[ :]*\|[-|: ]*\r?\n({_MARKDOWN_ROW}+)"
# Such as ` users (name, password) values `.
_INSERT = r"""[^\n(]{1,100} \( ([^()]{1,2000}) \) \s* values \s*"""
# Such as `, ('ann', now())`. It also takes a row that is cut off.
_SQL_ROW = r"""(?x) \s* ,? \s* \(
    (?P<cells> (?: '[^']*+ (?:'|\Z) | \( [^()]*+ (?:\)|\Z) | [^'()] )*+ ) (?: (?P<end> \) ) | \Z )"""
_LINE = r"(?P<cells>[^\r\n]+)"


def table_pairs(text: Text, origin: Origin) -> Iterator[Pair]:
    for table in _tables_in(text, origin):
        is_sql, is_loose = table.form == "sql", table.form == "markdown"
        for row in _rows_of(table, text.text):
            if is_sql and not row["end"] and len(row[0]) < LONGEST_ROW:
                continue
            line = row["cells"]
            cells = _cells_of(line, table.delimiter, "'" if is_sql else '"')
            for index, name in table.columns.items():
                if index < len(cells) and cells[index]:
                    start = row.start("cells") + max(line.find(cells[index]), 0)
                    yield Pair(name, cells[index], start, context=line.strip(), is_loose=is_loose)


def follow_tables(text: str, origin: Origin, next_start: int, edge: int) -> tuple[list[Table], bool]:
    """The tables that go on in the next window, and whether a row is too long to be read whole.

    The next window starts at `next_start` in this text, and takes over the search at `edge`.
    """
    open_tables, has_a_cut_row = [], False
    for table in _tables_in(Text(text), origin):
        spans = [row.span() for row in _rows_of(table, text)]
        for start, end in spans:
            is_split = start < edge < end and (start < next_start or end == len(text))
            has_a_cut_row = has_a_cut_row or is_split or end - start >= LONGEST_ROW
        later = [start - next_start for start, _ in spans if start >= next_start]
        if later and table.form != "csv":
            open_tables.append(table._replace(start=later[0]))
    return open_tables, has_a_cut_row


def _tables_in(text: Text, origin: Origin) -> Iterator[Table]:
    """The tables that have a column for a secret."""
    yield from origin.open_tables
    if not origin.is_only_data:
        for insert in text.find("insert into", _INSERT):
            if columns := _secret_columns(insert[1], ","):
                yield Table("sql", columns, ",", start=insert.end())
    # The heading is one of the file's first lines, which a later piece of a large file does not have.
    for heading in origin.first_lines:
        delimiter = max(",;\t", key=heading.count)
        if columns := _secret_columns(heading, delimiter):
            yield Table("csv", columns, delimiter, start=0)
            break
    if not origin.is_code and "---" in text.text and "|" in text.text:
        for rule in re.finditer(_MARKDOWN_RULE, text.text):
            if columns := _secret_columns(text.line_before(max(rule.start() - 1, 0)), "|"):
                yield Table("markdown", columns, "|", start=rule.start(1))


def _rows_of(table: Table, text: str) -> Iterator[re.Match[str]]:
    position = table.start
    if table.form == "csv":
        yield from re.finditer(_LINE, text)
    elif table.form == "sql":
        while row := re.compile(_SQL_ROW).match(text, position, position + LONGEST_ROW):
            yield row
            position = row.end()
    elif rows := re.compile(f"{_MARKDOWN_ROW}+").match(text, position):
        yield from re.compile(_LINE).finditer(text, *rows.span())


def _secret_columns(heading: str, delimiter: str) -> dict[int, str]:
    names = enumerate(cell.strip("*") for cell in _cells_of(heading, delimiter, '"'))
    # A title or a sentence that ends in such a word names no column.
    short = ((index, name) for index, name in names if len(name.split()) <= _MOST_WORDS)
    return {index: name for index, name in short if role_of(name) in ("password", "secret", "token", "key")}


def _cells_of(row: str, delimiter: str, quote: str) -> list[str]:
    line = re.sub(r"[\r\n]", " ", row[:LONGEST_ROW])
    cells = next(csv.reader([line], delimiter=delimiter, quotechar=quote, skipinitialspace=True), [])
    return [cell.strip().strip('`"') for cell in cells]
