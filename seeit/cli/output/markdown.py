"""Markdown in which a file's name is always text, and never markup."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from seeit.cli.output.terminal import BLANK, Row, Span, inert_in_logs, printable
from seeit.core.model import SEVERITIES


def _code(text: str) -> str:
    """A code span, inside which nothing is markup, a link or a mention."""
    text = inert_in_logs(printable(text))
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text or text != text.strip() else f"{fence}{text}{fence}"


def _prose(text: str) -> str:
    """A message, whose backticks mark code. The rest is escaped where it could be markup or a mention."""
    pieces = re.split(r"(?<!`)`([^`]+)`(?!`)", text)
    return "".join(_code(piece) if index % 2 else _escaped(piece) for index, piece in enumerate(pieces))


def _escaped(text: str) -> str:
    return re.sub(r"[&<>@#|~\\`*_\[\]!$]|:(?=\S)", lambda match: f"&#{ord(match[0])};", printable(text))


def _block(lines: Iterable[str]) -> str:
    """A fenced block, with a fence that is longer than any in its lines."""
    text = "".join(inert_in_logs(printable(line.expandtabs(4))) + "\n" for line in lines)
    fence = "`" * (max([2, *map(len, re.findall("`+", text))]) + 1)
    return f"{fence}\n{text}{fence}\n"


def as_markdown(rows: Iterable[Row]) -> Iterator[str]:
    """A terminal's rows as Markdown. Names become code spans, and messages become prose."""
    for kind, group in groupby(rows, key=lambda row: row.kind):
        run = [row for row in group if row != BLANK]
        if kind == "code":
            yield "\n" + _block(span.text for row in run for span in _spans(row))
        elif kind == "cells":
            yield "\n" + _table(run)
        elif kind in ("item", "aside"):
            yield "\n" + "".join(f"- {_inline(row)}\n" for row in run)
        else:
            yield from (f"\n{'### ' if kind == 'title' else ''}{_inline(row)}\n" for row in run)


def _table(rows: list[Row]) -> str:
    header, *body = ([*(span.text.strip() for span in _spans(row)), row.prose] for row in rows)
    header = [cell for cell in header if cell]
    lines = [header, ["---"] * len(header), *body]
    return "".join(f"| {' | '.join(map(_prose, cells[: len(header)]))} |\n" for cells in lines)


def _spans(row: Row) -> list[Span]:
    spans = (Span(span) if isinstance(span, str) else span for span in row.spans)
    return [span for span in spans if span.text.strip()]


def _inline(row: Row) -> str:
    labels = (
        f"**{_prose(text.strip())}**" if style in SEVERITIES else _code(text.strip(" :"))
        for text, style in _spans(row)
    )
    return " ".join([*labels, _prose(row.prose.replace(" -> ", " to "))]).strip()
