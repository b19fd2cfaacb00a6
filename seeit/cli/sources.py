"""`seeit sources`"""

import json
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import click

from seeit.assistants.in_use import chosen_assistants
from seeit.cli import options
from seeit.cli.output.json_records import document
from seeit.cli.output.terminal import BLANK, Row, Span, row, table
from seeit.cli.streams import notify, show, write
from seeit.commands.opening import opened
from seeit.commands.scan import sources
from seeit.core.model import Source
from seeit.core.tree import is_outside, split

_ORDER = ("unreadable", "found", "absent")


def sources_text(root: str, sources: list[Source]) -> Iterator[Row]:
    yield from (row("Root: ", Span(root, "bold")), BLANK)
    ordered = sorted(sources, key=lambda source: (_ORDER.index(source.status), source.role, source.path))
    rows: list[tuple[str, str, str]] = [
        (each.status, each.role, each.path + (f" ({each.detail})" if each.detail else ""))
        for each in ordered
        if each.status != "absent"
    ]
    for role, absent in groupby(
        (each for each in ordered if each.status == "absent"), lambda each: each.role
    ):
        rows.append(("absent", role, _folded([each.path for each in absent])))
    yield from table(rows, ["status", "kind", "path"])


def _folded(paths: list[str]) -> str:
    """A name that is looked for in the root and in the folders above it is given once."""
    inside = [path for path in paths if not is_outside(path)]
    above = {path for path in paths if is_outside(path) and split(path)[1] in inside}
    return ", ".join(path for path in paths if path not in above) + (
        f", and {len(above):,} above the root" if above else ""
    )


def sources_json(root: str, notices: list[str], sources: list[Source]) -> Iterator[str]:
    records = (
        {"path": each.path, "kind": each.role, "status": each.status, "detail": each.detail}
        for each in sources
    )
    return document(root, notices, {}, "sources", map(json.dumps, records))


@click.command("sources", short_help="Every ignore file, setting and chat store looked for.")
@options.assistant()
@options.workspace
@options.chat_store
@options.output()
def command(
    assistant: tuple[str, ...], chat_store: str | None, output_format: str, colour: str, **where: Any
) -> None:
    """List every ignore file, setting and chat store that seeit looks for: found, absent or unreadable.

    Below the root, only the ignore files that exist are listed, and excluded folders are not entered.
    """
    workspace, _ = opened(names_only=True, **where)
    found = sources(workspace, chosen_assistants([workspace], assistant, chat_store), chat_store)
    notify(workspace.notices())
    if output_format == "json":
        write(sources_json(workspace.root, workspace.notices(), found))
    else:
        show(sources_text(workspace.root, found), colour)
