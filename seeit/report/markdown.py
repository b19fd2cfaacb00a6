"""Markdown in which a name can be nothing but text."""

import re
from collections.abc import Iterable

from seeit.report.escaping import inert_in_logs, printable


def code(text: str) -> str:
    """A code span, inside which nothing is markup, a link or a mention."""
    text = inert_in_logs(printable(text))
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text or text != text.strip() else f"{fence}{text}{fence}"


def prose(text: str) -> str:
    """A message, whose backticks mark code. The rest is escaped where it could be markup or a mention."""
    pieces = re.split(r"(?<!`)`([^`]+)`(?!`)", text)
    return "".join(code(piece) if index % 2 else _escaped(piece) for index, piece in enumerate(pieces))


def _escaped(text: str) -> str:
    return re.sub(r"[&<>@#:|~\\`*_\[\]!$]", lambda match: f"&#{ord(match[0])};", printable(text))


def block(lines: Iterable[str]) -> str:
    """A fenced block that none of its lines can end."""
    text = "".join(inert_in_logs(printable(line.expandtabs(4))) + "\n" for line in lines)
    fence = "`" * (max([2, *map(len, re.findall("`+", text))]) + 1)
    return f"{fence}\n{text}{fence}\n"
