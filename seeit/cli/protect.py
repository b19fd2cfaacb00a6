"""`seeit protect`"""

from typing import Any

import click

from seeit.cli import options
from seeit.cli.output.protect import Outcome, protect_json, protect_text
from seeit.cli.streams import notify, show, write
from seeit.commands.opening import opened
from seeit.commands.protect import plan_protection
from seeit.commands.protect.still_open import blocked_only_here, still_open
from seeit.core.writing import write_files


@click.command("protect", short_help="The lines that block this repository's secrets; --write adds them.")
@click.option("--write", "writes", is_flag=True, help="Make the edits.")
@click.option("--dry-run", is_flag=True, help="Only show them, which is the default.")
@options.assistant()
@options.root
@options.config
@options.secrets_from
@options.names_only
@click.option("--isolated", is_flag=True, help="Do not read your own settings or chats.")
@options.output()
def command(
    writes: bool,
    dry_run: bool,
    assistant: tuple[str, ...],
    output_format: str,
    colour: str,
    **where: Any,
) -> int:
    """Find the secrets, and show the lines that block them for each assistant, with a policy for CI.

    The edits are tried on the tree first. Exits with 1 if a secret that should be blocked cannot be.

    \b
    Examples:
      seeit protect
      seeit protect --write --assistant all
      seeit protect --secrets-from gitleaks.sarif
    """
    # Other clones must be safe too, so the user's own settings count for nothing in the plan.
    workspace, _ = opened(for_every_clone=True, **where)
    protection = plan_protection(workspace, assistant)
    here = workspace.on_this_machine()
    ways, only_here = still_open(here, protection), blocked_only_here(here, protection)
    is_written = writes and not dry_run
    if is_written:
        write_files(workspace, protection.proposals)
    notify(workspace.notices())
    outcome = Outcome(protection, ways, only_here, is_written, by_contents=not workspace.names_only)
    if output_format == "json":
        write(protect_json(workspace.root, workspace.notices(), outcome))
    else:
        show(protect_text(outcome), colour)
    return int(bool(protection.problems))
