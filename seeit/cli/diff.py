"""`seeit diff`"""

import click

from seeit.cli import options
from seeit.cli.output.diff import diff_json, diff_rows
from seeit.cli.streams import Response
from seeit.commands.diff import diff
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
def command(args: options.Arguments) -> Response:
    """List the files whose access differs between BASE and HEAD, by the line responsible.

    The defaults are the last commit and the work tree. Nothing is checked out, and nothing outside the
    repository is used. --fail-on looks at the new access of each file that changes.

    \b
    Examples:
      seeit diff
      seeit diff origin/main...HEAD --format markdown
    """
    workspace, _ = args.open(for_every_clone=True)
    result = diff(workspace, args.assistant, args.base, args.head)
    fails = any(change.after in args.fail_on for change in result.changes + result.unseen)
    return Response(workspace.root, result.notices, diff_rows(result), lambda: diff_json(result), fails=fails)
