"""`seeit overview`, which is also what `seeit` alone does in a project."""

import os
import sys
from functools import partial

import click

from seeit.cli import options
from seeit.cli.output.overview import overview_json, overview_rows
from seeit.cli.output.phrases import failures_of, notices_of
from seeit.cli.streams import Response, notify
from seeit.commands.overview import Overview, overview
from seeit.core.environment import Environment
from seeit.core.errors import SeeitError
from seeit.core.files import cause_of, is_link
from seeit.core.typed_paths import given_path

_PAGE = "seeit-overview.html"


@click.command("overview", short_help="One screen on the state of a project, or a page to share.")
@options.paths("folders", "[DIR]...")
@options.flag("--leaks", help="Search the chats too.")
@options.path("-o", "--output", help=f"Where the HTML goes. Default: standard output, or {_PAGE}.")
@options.assistant()
@options.root
@options.secrets
@options.isolated
@options.output("markdown", "html")
def command(args: options.Arguments) -> Response:
    """Show the assistants in use, the secrets, the findings, what every request sends, and the latest chat.

    With several folders, it ranks them, the worst first.

    \b
    Examples:
      seeit
      seeit overview --leaks
      seeit overview --format html -o overview.html
      seeit overview ~/src/*/ --format markdown
    """
    if args.folders and args.root is not None:
        raise click.UsageError("give DIR or --root, not both")
    if args.output is not None and args.format != "html":
        raise click.UsageError("--output needs --format html")
    folders = list(dict.fromkeys(args.folders))
    if len(folders) > 1:
        root = os.path.realpath(os.curdir)
        results = [_one_of_several(folder, args) for folder in folders]
    else:
        results = [_overview_of(folders[0] if folders else args.root, args, with_map=args.format == "html")]
        root = results[0].root
    data = partial(_page, results, args.output) if args.format == "html" else partial(overview_json, results)
    return Response(root, notices_of(results), overview_rows(results), data, failures_of(results))


def _overview_of(root: str | None, args: options.Arguments, *, with_map: bool = False) -> Overview:
    is_for_sharing = args.format in ("markdown", "html")
    workspace, _ = args.open(root=root, for_every_clone=True)
    result = overview(
        workspace,
        args.assistant,
        with_leaks=args.leaks,
        with_machine=not is_for_sharing,
        as_committed=args.format == "html",
        with_map=with_map,
    )
    if is_for_sharing or result.next_step is None:
        return result
    # The next command gets the options of this one, so that it does what the overview expects of it.
    command = " ".join([result.next_step.command, *args.repeated(root)])
    return result._replace(next_step=result.next_step._replace(command=command))


def _one_of_several(folder: str, args: options.Arguments) -> Overview:
    try:
        return _overview_of(folder, args)._replace(name=os.path.normpath(folder))
    except SeeitError as error:
        return Overview(os.path.abspath(folder), name=os.path.normpath(folder), failure=str(error))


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
