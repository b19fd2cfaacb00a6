"""`seeit diff`"""

from typing import Any

import click

from seeit.cli import options
from seeit.cli.output.diff import diff_json, diff_rows
from seeit.cli.output.markdown import as_markdown
from seeit.cli.streams import notify, show, write
from seeit.commands.diff import diff
from seeit.commands.opening import opened
from seeit.core.model import ACCESSES


@click.command("diff", short_help="Files whose access differs between two revisions.")
@click.argument("base", default="HEAD")
@click.argument("head", required=False)
@options.assistant()
@options.root
@options.config
@options.secrets_from
@options.names_only
@options.always_isolated
@options.fail_on(*ACCESSES)
@options.output("text", "json", "markdown")
def command(
    base: str,
    head: str | None,
    assistant: tuple[str, ...],
    fail_on: frozenset[str],
    output_format: str,
    colour: str,
    **where: Any,
) -> int:
    """List the files whose access differs between BASE and HEAD, by the line responsible.

    The defaults are the last commit and the work tree. Nothing is checked out, and nothing outside the
    repository is used. --fail-on looks at the new access of each file that changes.

    \b
    Examples:
      seeit diff
      seeit diff origin/main...HEAD --format markdown
    """
    workspace, _ = opened(for_every_clone=True, **where)
    difference = diff(workspace, assistant, base, head)
    notify(difference.notices)
    if output_format == "json":
        write(diff_json(workspace.root, difference))
    elif output_format == "markdown":
        write(as_markdown(diff_rows(difference)))
    else:
        show(diff_rows(difference), colour)
    return int(any(change.after in fail_on for change in difference.changes + difference.unseen))
