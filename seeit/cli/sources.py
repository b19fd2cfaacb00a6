"""`seeit sources`"""

from collections.abc import Iterator

import click

from seeit.cli import options
from seeit.cli.output.json_records import fields_of
from seeit.cli.output.terminal import Row, Span, row, section, table
from seeit.cli.streams import Response
from seeit.commands.scan import sources
from seeit.core.model import Source
from seeit.core.records import grouped
from seeit.core.tree import is_outside, split

_ORDER = ("unreadable", "found", "absent")


def sources_text(root: str, sources: list[Source]) -> Iterator[Row]:
    ordered = sorted(sources, key=lambda source: (_ORDER.index(source.status), source.role, source.path))
    rows: list[tuple[str, str, str]] = [
        (source.status, source.role, f"{source.path} ({source.detail})" if source.detail else source.path)
        for source in ordered
        if source.status != "absent"
    ]
    absent = grouped((source.role, source.path) for source in ordered if source.status == "absent")
    rows += (("absent", role, _folded(paths)) for role, paths in absent.items())
    yield row("Root: ", Span(root, "bold"))
    yield from section("", table(rows, ["status", "kind", "path"]))


def _folded(paths: list[str]) -> str:
    """Shortens a list of paths. A name that is looked for in several parent folders appears once."""
    inside = [path for path in paths if not is_outside(path)]
    above = {path for path in paths if is_outside(path) and split(path)[1] in inside}
    shown = ", ".join(path for path in paths if path not in above)
    return f"{shown}, and {len(above):,} above the root" if above else shown


@click.command("sources", short_help="Every ignore file, setting and chat store looked for.")
@options.assistant()
@options.workspace
@options.chat_store
@options.output()
def command(args: options.Arguments) -> Response:
    """List every ignore file, setting and chat store that seeit looks for: found, absent or unreadable.

    Below the root, only the ignore files that exist are listed, and excluded folders are not entered.
    """
    workspace, _ = args.open(names_only=True)
    found = sources(workspace, args.assistants(workspace), args.chat_store)
    records = (fields_of(source, "path", "status", "detail") | {"kind": source.role} for source in found)
    rows = sources_text(workspace.root, found)
    return Response(workspace.root, workspace.notices(), rows, lambda: {"sources": records})
