"""`seeit overview`, which is also what `seeit` alone does in a project."""

import os
import sys
from typing import Any

import click

from seeit.cli import options
from seeit.cli.output.markdown import as_markdown
from seeit.cli.output.overview import notices_of, overview_json, overview_rows
from seeit.cli.streams import notify, show, write
from seeit.commands.opening import opened
from seeit.commands.overview import Overview, overview
from seeit.core.environment import Environment
from seeit.core.files import cause_of, is_link
from seeit.core.model import SeeitError
from seeit.core.typed_paths import given_path
from seeit.core.words import listed

_PAGE = "seeit-overview.html"


@click.command("overview", short_help="One screen on the state of a project, or a page to share.")
@click.argument("folders", nargs=-1, type=options.ANY_PATH, callback=options.expanded, metavar="[DIR]...")
@click.option("--leaks", "with_leaks", is_flag=True, help="Search the chats too.")
@click.option(
    "-o",
    "--output",
    "file",
    type=options.ANY_PATH,
    metavar="FILE",
    help=f"With --format html: the file to write. Default: standard output, or {_PAGE} on a terminal.",
)
@options.assistant()
@options.root
@options.config
@options.secrets_from
@options.names_only
@click.option("--isolated", is_flag=True, help="Do not read your own settings or chats.")
@options.output("text", "json", "markdown", "html")
def command(
    folders: tuple[str, ...],
    with_leaks: bool,
    file: str | None,
    assistant: tuple[str, ...],
    root: str | None,
    output_format: str,
    colour: str,
    **where: Any,
) -> None:
    """Show the assistants in use, the secrets, the findings, the standing load and the latest chat.

    With several folders, it gives one table of them.

    \b
    Examples:
      seeit
      seeit overview --leaks
      seeit overview --format html -o overview.html
      seeit overview ~/src/*/ --format markdown
    """
    if folders and root is not None:
        raise click.UsageError("give DIR or --root, not both")
    if file is not None and output_format != "html":
        raise click.UsageError("--output needs --format html")

    def overview_of(folder: str | None) -> Overview:
        try:
            workspace, _ = opened(root=folder, for_every_clone=True, **where)
            return overview(workspace, os.path.basename(workspace.root), assistant, with_leaks=with_leaks)
        except SeeitError as error:
            if len(folders) < 2:
                raise
            return Overview(os.path.abspath(folder or ""), "", failure=str(error))

    if len(folders) > 1:
        # A table needs no list of files, and those of many repositories would fill the memory.
        results = [
            overview_of(each)._replace(name=os.path.normpath(each), scans=())
            for each in dict.fromkeys(folders)
        ]
    else:
        results = [overview_of(folders[0] if folders else root)]
    notify(notices_of(results))
    if output_format == "html":
        _write_page(results, file or (_PAGE if sys.stdout and sys.stdout.isatty() else None))
    elif output_format == "json":
        write(overview_json(results))
    elif output_format == "markdown":
        write(as_markdown(overview_rows(results)))
    else:
        show(overview_rows(results), colour)
    if failures := [f"{each.name}: {each.failure}" for each in results if each.failure]:
        raise SeeitError(f"some folders could not be read: {listed(failures)}")


def _write_page(results: list[Overview], file: str | None) -> None:
    from seeit.cli.output.page import page

    text = page(results)
    if file is None:
        write([text])
        return
    if file == _PAGE and is_link(file):
        raise SeeitError(f"will not write {file}: it is a symlink")
    try:
        with open(given_path(file, Environment.current()), "wb") as stream:
            stream.write(text.encode())
    except OSError as error:
        raise SeeitError(f"cannot write {file}: {cause_of(error)}") from None
    notify([f"wrote {file}; it holds names and patterns, and no file's text"])
