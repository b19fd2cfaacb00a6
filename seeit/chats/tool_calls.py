"""What the tool calls of all assistants have in common. The tools' names and fields are the vendors'."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from seeit.chats.events import FileEvent, Guess, Outcome, Via
from seeit.chats.grep_output import complains_of, grep_hits
from seeit.chats.shell import join, printed_files
from seeit.parsers.records import items, parse_record, text

_LONGEST_PATH = 1024


class ToolCall(NamedTuple):
    """`result` is a record where the store has one, and `output` the text that the model got."""

    name: str
    arguments: Any
    outcome: Outcome
    result: Any = None
    output: str = ""
    cwd: str = ""


def search_hits(output: str, via: Via, folder: str, start: str, *, headings: bool) -> Iterator[FileEvent]:
    """Only a path at or below where the search began can be a hit; anything else is a file's own text."""
    start = posixpath.normpath(posixpath.join(folder, start))
    for path, lines in grep_hits(output, headings=headings).items():
        located = posixpath.normpath(posixpath.join(folder, path))
        is_comparable = start.startswith("/") == located.startswith("/") and "*" not in start
        if start == "." or f"{located}/".startswith(f"{start.rstrip('/')}/") or not is_comparable:
            yield FileEvent(located, via, lines=tuple(lines), guess="if it exists")


def files_in_arguments(call: ToolCall) -> Iterator[FileEvent]:
    pending = [("", call.arguments)] if call.outcome != "refused" else []
    while pending:
        key, value = pending.pop()
        if isinstance(value, dict):
            pending += value.items()
        elif isinstance(value, list):
            pending += ((key, item) for item in value)
        elif isinstance(value, str) and value.startswith("{"):
            pending.append((key, parse_record(value)))
        elif isinstance(value, str) and len(value) < _LONGEST_PATH and "\n" not in value:
            names_a_file = re.search("(?i)(path|file|filename)s?$", key)
            yield FileEvent(
                value, "mcp", "possible", guess="unless a folder" if names_a_file else "if it exists"
            )


def text_of(content: Any) -> str:
    """The text of a message or a result, given as a string or as parts."""
    return content if isinstance(content, str) else "\n".join(text(part, "text") for part in items(content))


def files_printed(call: ToolCall, command: str, exit_code: int | None) -> Iterator[FileEvent]:
    """The files that a terminal command showed."""
    if call.outcome == "refused" and not exit_code:
        return
    for shown in printed_files(command, exit_code or 0):
        if shown.is_searched:
            yield from search_hits(
                call.output, "terminal", join(call.cwd, shown.folder), shown.path, headings=True
            )
        elif not complains_of(call.output, shown.path):
            outcome: Outcome = "entered" if shown.is_certain and call.outcome == "entered" else "possible"
            guess: Guess = "unchecked glob" if shown.is_unchecked else "glob"
            yield FileEvent(join(call.cwd, shown.located), "terminal", outcome, guess=guess)


def exit_code_in(output: str) -> int | None:
    stated = re.match(r"\s*Exit code:? (-?\d{1,9})", output)
    return int(stated[1]) if stated else None
