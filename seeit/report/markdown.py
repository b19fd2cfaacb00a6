"""Markdown in which a name can be nothing but text."""

import re

from seeit.report.escaping import inert_in_logs, printable


def code(text: str) -> str:
    """A code span, inside which nothing is markup, a link or a mention."""
    text = inert_in_logs(printable(text))
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text or text != text.strip() else f"{fence}{text}{fence}"


def prose(text: str) -> str:
    """Every character that could start markup, a link or a mention is written as an entity or escaped."""
    text = re.sub(r"[&<>@#:|~]", lambda match: f"&#{ord(match[0])};", printable(text))
    return re.sub(r"[\\`*_\[\]!$]", r"\\\g<0>", text)
