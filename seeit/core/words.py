"""Counts, lists, places and secrets, as every message words them."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from seeit.core.model import LineRanges, Secret, Way

_WAYS: dict["Way", str] = {
    "read": "a read",
    "search": "a search",
    "mention": "an @-mention",
    "terminal": "the terminal",
    "git": "git",
    "environment": "the shell's environment",
    "instructions": "its instructions",
    "subfolder": "a start in a subfolder",
}


def counted(number: int, noun: str) -> str:
    """`1 file`, `1,200 files`, `2 summaries`."""
    plural = f"{noun[:-1]}ies" if noun.endswith("ry") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def listed(items: Sequence[str], most: int = 3) -> str:
    """`a, b, c and 4 more`."""
    rest = len(items) - most
    return ", ".join(items[:most]) + (f" and {rest:,} more" if rest > 0 else "")


def with_details(statement: str, details: Sequence[str], most: int) -> str:
    """`Statement (2 of 6 shown): a; b.` A count after the details would read as part of the last one."""
    count = f" ({most:,} of {len(details):,} shown)" if len(details) > most else ""
    return f"{statement}{count}: {'; '.join(details[:most])}."


def joined(items: Iterable[str], word: str = "and") -> str:
    """`a, b and c`."""
    *others, last = items
    return f"{', '.join(others)} {word} {last}" if others else last


def ways_phrase(ways: Iterable["Way"], word: str = "and") -> str:
    """`a search, the terminal and git`. It can follow "through"."""
    chosen = set(ways)
    return joined((phrase for way, phrase in _WAYS.items() if way in chosen), word)


def named(items: Iterable[str], most: int = 3) -> str:
    """`a, b and c`, or `a, b, c and 4 more`. Unlike `listed`, it can stand inside a sentence."""
    names = list(items)
    return joined(names) if len(names) <= most else listed(names, most)


def as_mention(path: str) -> str:
    return f'@"{path}"' if " " in path else f"@{path}"


def location(file: str | None, line: int | None) -> str:
    return f"{file}:{line}" if line else file or ""


def line_list(ranges: "LineRanges") -> str:
    """`line 7`, `lines 1-40, 90`."""
    spans = [str(first) if first == last else f"{first}-{last}" for first, last in ranges]
    is_one_line = len(spans) == 1 and spans[0].isdigit()
    return f"line {spans[0]}" if is_one_line else f"lines {listed(spans, most=5)}"


def why_secret(secret: "Secret") -> str:
    """Why a file is a secret, in words that can follow the file's name."""
    if secret.what and secret.lines:
        verb = "seems to hold" if secret.is_a_guess else "holds"
        return f"{verb} {secret.what} on {line_list(secret.lines)}"
    if secret.what:
        return f"holds {secret.what}"
    return {
        "name": "is named like a secret",
        "folder": "is in a folder named secrets",
        "configuration": "is listed under [secrets]",
        "scanner": "is listed by --secrets-from",
        "policy": "is expected to be blocked",
    }[secret.by]
