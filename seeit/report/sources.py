"""`seeit sources`."""

import json
from collections.abc import Iterator

from seeit.model import Source
from seeit.report.json_records import document
from seeit.report.table import table
from seeit.report.terminal import BLANK, Row, Span, row

_ORDER = ("unreadable", "found", "absent")


def sources_text(root: str, sources: list[Source]) -> Iterator[Row]:
    yield from (row("Root: ", Span(root, "bold")), BLANK)
    ordered = sorted(sources, key=lambda source: (_ORDER.index(source.status), source.role, source.path))
    rows = [
        (each.status, each.role, each.path + (f" ({each.detail})" if each.detail else "")) for each in ordered
    ]
    yield from table(rows, ["status", "kind", "path"])


def sources_json(root: str, notices: list[str], sources: list[Source]) -> Iterator[str]:
    records = (
        {"path": each.path, "kind": each.role, "status": each.status, "detail": each.detail}
        for each in sources
    )
    return document(root, notices, {}, "sources", map(json.dumps, records))
