"""`seeit protect`"""

from functools import partial

import click

from seeit.changes.blocking import CannotEditError
from seeit.changes.closing import HOME, SANDBOX
from seeit.cli import options
from seeit.cli.output.protect import Outcome, protect_json, protect_text
from seeit.cli.streams import Response, notify
from seeit.commands.protect import Protection, blocked_only_here, plan_protection
from seeit.commands.protect.hook import Hook, install, plan_hook
from seeit.core.errors import SeeitError
from seeit.core.workspace import Workspace
from seeit.core.writing import NotWrittenError, write_files


@click.command("protect", short_help="The lines that block this repository's secrets; --write adds them.")
@options.paths("paths", "[PATH]...")
@options.flag("--write", help="Make the edits.")
@options.flag("--dry-run", help="Only show them, which is the default.")
@options.flag("--hook", help="Install the commit hook too.")
@options.flag("--sandbox", help="Close the terminal too, by turning each assistant's sandbox on.")
@options.flag("--home", help="Edit your own settings too, and block the keys in your home folder.")
@options.assistant()
@options.root
@options.secrets
@options.isolated
@options.output()
def command(args: options.Arguments) -> Response:
    """Find the secrets, and show the lines that block them for each assistant, with a policy for CI.

    With PATH..., it blocks those files and folders instead. The edits are tried on the tree first. Exits with
    1 if a secret that should be blocked cannot be. Only --home changes a setting outside the project.

    \b
    Examples:
      seeit protect
      seeit protect --write --hook
      seeit protect --write --sandbox --home
      seeit protect exports/ --write --assistant all
      seeit protect --secrets-from gitleaks.sarif
    """
    if args.home and args.isolated:
        raise click.UsageError("--home edits your own settings, which --isolated leaves out")
    # Other clones must be safe too, so the user's own settings count for nothing in the project's blocks.
    workspace, labels = args.open(args.paths, for_every_clone=True)
    allowed = frozenset(name for name, is_given in ((SANDBOX, args.sandbox), (HOME, args.home)) if is_given)
    protection = plan_protection(workspace, args.assistant, labels, allowed)
    is_written = args.write and not args.dry_run
    here = workspace.on_this_machine()
    only_here = blocked_only_here(here, protection)
    if is_written:
        notify([f"before writing: {cost}" for cost in protection.lockdown.costs])
        write_files(workspace, protection.proposals, may_leave_the_root=args.home)
    hook = _hook(workspace, protection, is_written=is_written) if args.hook else None
    repeated = args.repeated(args.root)
    outcome = Outcome(protection, only_here, is_written=is_written, hook=hook, repeated_options=repeated)
    notices = list(dict.fromkeys([*workspace.notices(), *here.notices()]))
    as_json = partial(protect_json, outcome)
    return Response(workspace.root, notices, protect_text(outcome), as_json, fails=bool(protection.problems))


def _hook(workspace: Workspace, protection: Protection, *, is_written: bool) -> Hook | None:
    """Plans or installs the hook. The other edits are written by now, so a failure is only a problem."""
    try:
        hook = plan_hook(workspace)
        if is_written:
            install(hook)
    except (CannotEditError, SeeitError) as error:
        cause = error.cause if isinstance(error, NotWrittenError) else error
        protection.problems.append(f"The commit hook is not installed, because {cause}.")
        return None
    return hook
