"""`seeit diff`"""

from functools import partial
from typing import Any

import click

from seeit.cli import options
from seeit.cli.output.diff import diff_json, diff_rows
from seeit.cli.streams import Response
from seeit.commands.diff import diff
from seeit.commands.opening import opened
from seeit.core.model import ACCESSES


@click.command("diff", short_help="Files whose access differs between two revisions.")
@click.argument("base", default="HEAD")
@click.argument("head", required=False)
@options.assistant()
@options.root
@options.secrets
@options.always_isolated
@options.fail_on(*ACCESSES)
@options.output("markdown")
def command(
    base: str, head: str | None, assistant: tuple[str, ...], fail_on: frozenset[str], **where: Any
) -> Response:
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
    fails = any(change.after in fail_on for change in difference.changes + difference.unseen)
    as_json = partial(diff_json, difference)
    return Response(workspace.root, difference.notices, diff_rows(difference), as_json, fails=fails)
