"""`seeit protect`"""

from functools import partial
from typing import Any

import click

from seeit.changes.blocking import CannotEditError
from seeit.cli import options
from seeit.cli.output.protect import Outcome, protect_json, protect_text
from seeit.cli.streams import Response
from seeit.commands.opening import opened
from seeit.commands.protect import blocked_only_here, plan_protection, still_open
from seeit.commands.protect.hook import install, plan_hook
from seeit.core.writing import write_files


@click.command("protect", short_help="The lines that block this repository's secrets; --write adds them.")
@options.paths("paths", "[PATH]...")
@click.option("--write", "writes", is_flag=True, help="Make the edits.")
@click.option("--dry-run", is_flag=True, help="Only show them, which is the default.")
@click.option("--hook", "adds_hook", is_flag=True, help="Install the commit hook too.")
@options.assistant()
@options.root
@options.secrets
@options.isolated
@options.output()
def command(
    paths: tuple[str, ...],
    writes: bool,
    adds_hook: bool,
    dry_run: bool,
    assistant: tuple[str, ...],
    **where: Any,
) -> Response:
    """Find the secrets, and show the lines that block them for each assistant, with a policy for CI.

    With PATH..., it blocks those files and folders instead. The edits are tried on the tree first. Exits with
    1 if a secret that should be blocked cannot be.

    \b
    Examples:
      seeit protect
      seeit protect --write --hook
      seeit protect exports/ --write --assistant all
      seeit protect --secrets-from gitleaks.sarif
    """
    # Other clones must be safe too, so the user's own settings count for nothing in the plan.
    workspace, labels = opened(paths, for_every_clone=True, **where)
    protection, hook = plan_protection(workspace, assistant, labels), None
    try:
        hook = plan_hook(workspace) if adds_hook else None
    except CannotEditError as error:
        protection.problems.append(f"The commit hook is not installed, because {error}.")
    here = workspace.on_this_machine()
    ways, only_here = still_open(here, protection), blocked_only_here(here, protection)
    is_written = writes and not dry_run
    if is_written:
        write_files(workspace, protection.proposals)
    if is_written and hook:
        install(hook)
    outcome = Outcome(protection, ways, only_here, is_written, hook)
    notices = list(dict.fromkeys([*workspace.notices(), *here.notices()]))
    status = int(bool(protection.problems))
    return Response(
        workspace.root, notices, protect_text(outcome), partial(protect_json, outcome), status=status
    )
