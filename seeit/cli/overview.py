"""`seeit overview`, which is also what `seeit` alone does in a project."""

import os
import sys
from functools import partial
from typing import Any

import click

from seeit.cli import options
from seeit.cli.output.overview import overview_rows
from seeit.cli.output.overview_json import overview_json
from seeit.cli.output.phrases import failures_of, notices_of
from seeit.cli.streams import Response, notify
from seeit.commands.opening import opened
from seeit.commands.overview import Overview, overview
from seeit.core.environment import Environment
from seeit.core.files import cause_of, is_link
from seeit.core.model import SeeitError
from seeit.core.typed_paths import given_path

_PAGE = "seeit-overview.html"


@click.command("overview", short_help="One screen on the state of a project, or a page to share.")
@options.paths("folders", "[DIR]...")
@click.option("--leaks", "with_leaks", is_flag=True, help="Search the chats too.")
@options.path("-o", "--output", "file", help=f"Where the HTML goes. Default: standard output, or {_PAGE}.")
@options.assistant()
@options.root
@options.secrets
@options.isolated
@options.output("markdown", "html")
def command(
    folders: tuple[str, ...],
    with_leaks: bool,
    file: str | None,
    assistant: tuple[str, ...],
    root: str | None,
    **where: Any,
) -> Response:
    """Show the assistants in use, the secrets, the findings, what every request sends, and the latest chat.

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
    if file is not None and options.chosen_format() != "html":
        raise click.UsageError("--output needs --format html")
    is_for_sharing = options.chosen_format() in ("markdown", "html")
    are_several = len(set(folders)) > 1

    def overview_of(folder: str | None) -> Overview:
        try:
            workspace, _ = opened(root=folder, for_every_clone=True, **where)
            result = overview(workspace, assistant, with_leaks=with_leaks, with_machine=not is_for_sharing)
            return result if is_for_sharing else _with_options(result, folder, assistant, where)
        except SeeitError as error:
            if not are_several:
                raise
            return Overview(os.path.abspath(folder or ""), failure=str(error))

    if are_several:
        # A table needs no list of files, and those of many repositories would fill the memory.
        results = [
            overview_of(folder)._replace(name=os.path.normpath(folder), scans=())
            for folder in dict.fromkeys(folders)
        ]
    else:
        results = [overview_of(folders[0] if folders else root)]
    return Response(
        os.path.realpath(os.curdir) if are_several else results[0].root,
        notices_of(results),
        overview_rows(results),
        partial(overview_json, results),
        failures_of(results),
        other=lambda _: _page(results, file),
    )


def _with_options(
    result: Overview, root: str | None, assistants: tuple[str, ...], where: dict[str, Any]
) -> Overview:
    """Gives the next command the options of this one, so that it does what the overview expects of it."""
    if result.next_step is None:
        return result
    command = " ".join([result.next_step.command, *options.repeated(assistants, **where, root=root)])
    return result._replace(next_step=result.next_step._replace(command=command))


def _page(results: list[Overview], file: str | None) -> list[str]:
    """Writes the page to a file. Without a file, it gives the text for stdout, unless that is a terminal."""
    from seeit.cli.output.page import page

    text = page(results)
    if not file and not (sys.stdout and sys.stdout.isatty()):
        return [text]
    file = file or _PAGE
    if file == _PAGE and is_link(file):
        raise SeeitError(f"will not write {file}: it is a symlink")
    try:
        with open(given_path(file, Environment.current()), "wb") as stream:
            stream.write(text.encode())
    except OSError as error:
        raise SeeitError(f"cannot write {file}: {cause_of(error)}") from None
    notify([f"wrote {file}; it holds names and patterns, and no file's text"])
    return []
