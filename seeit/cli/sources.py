"""`seeit sources`"""

from collections.abc import Iterator

import click

from seeit.cli import options
from seeit.cli.output.json_records import fields_of
from seeit.cli.output.terminal import Row, details, row, section, table
from seeit.cli.streams import Response
from seeit.commands.scan import sources
from seeit.core.records import grouped
from seeit.core.tree import is_outside, split
from seeit.core.words import counted
from seeit.core.workspace import Source


def sources_text(root: str, sources: list[Source]) -> Iterator[Row]:
    ordered = sorted(sources, key=lambda source: (source.status != "unreadable", source.role, source.path))
    present = [source for source in ordered if source.status != "absent"]
    absent = grouped((source.role, source.path) for source in ordered if source.status == "absent")
    said = (
        f"Found {counted(len(present), 'source')}"
        if present
        else "Found no ignore file, setting or chat store"
    )
    if unreadable := sum(source.status == "unreadable" for source in present):
        said += f" ({unreadable:,} unreadable)"
    yield row(prose=f"{said} for {root}.")
    yield from section("", table([(source.role, _described(source)) for source in present], indent="  "))
    # Other commands send a user here to see where a missing chat was looked for.
    if all(source.role != "chat store" for source in present):
        stores = absent.pop("chat store", [])
        yield from section("No chat store is in these places:", (row("  ", path) for path in stores))
    rows = [(role, _folded(paths)) for role, paths in absent.items()]
    yield from details(section("Looked for, and absent:", table(rows, indent="  ")))


def _described(source: Source) -> str:
    remarks = ["unreadable" if source.status == "unreadable" else "", source.detail]
    return f"{source.path} ({': '.join(filter(None, remarks))})" if any(remarks) else source.path


def _folded(paths: list[str]) -> str:
    """Shortens a list of paths. A name that is looked for in several parent folders appears once."""
    inside = [path for path in paths if not is_outside(path)]
    above = {path for path in paths if is_outside(path) and split(path)[1] in inside}
    shown = ", ".join(path for path in paths if path not in above)
    return f"{shown}, and {len(above):,} above the root" if above else shown


@click.command("sources", short_help="The ignore files, settings and chat stores that seeit reads.")
@options.assistant()
@options.workspace
@options.chat_store
@options.output()
def command(args: options.Arguments) -> Response:
    """List the ignore files, settings and chat stores that seeit found. --verbose adds the absent ones.

    Below the root, only the ignore files that exist are listed, and excluded folders are not entered.
    """
    workspace, _ = args.open(names_only=True)
    found = sources(workspace, args.assistants(workspace), args.chat_store)
    records = (fields_of(source, "path", "status", "detail") | {"kind": source.role} for source in found)
    rows = sources_text(workspace.root, found)
    return Response(workspace.root, workspace.notices(), rows, lambda: {"sources": records})
