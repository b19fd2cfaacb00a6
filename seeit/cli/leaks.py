"""`seeit leaks`"""

from datetime import datetime
from typing import Any

import click

from seeit.assistants import ALL
from seeit.assistants.in_use import chosen_assistants
from seeit.cli import options
from seeit.cli.output.leaks import leaks_json, leaks_text
from seeit.cli.streams import notify, progress, show, write
from seeit.commands.leaks import Sweep, find_leaks
from seeit.commands.opening import opened
from seeit.core.files import upwards
from seeit.core.model import SeeitError
from seeit.core.words import listed
from seeit.presence.conversation import ChatChoice
from seeit.secrets.fingerprints import Fingerprints

_DATES = ["%Y-%m-%d", "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%S"]
_FOR_ONE_PROJECT = ("root", "isolated", "config", "secrets_from", "chat_store")


@click.command("leaks", short_help="The keys to rotate, and the blocked files whose text got into a chat.")
@click.option("--all-projects", is_flag=True, help="Search every chat on this machine.")
@click.option(
    "--after", type=click.DateTime(_DATES), metavar="DATE", help="Skip the chats that ended before this date."
)
@click.option(
    "--handled", multiple=True, metavar="FINGERPRINT", help="Record that you have rotated this key."
)
@options.assistant(default=ALL)
@options.workspace
@click.option("--chat", metavar="ID|latest", help="Look in this chat only. Default: all of them.")
@options.chat_store
@options.names_only
@options.config
@options.secrets_from
@options.output()
def command(
    all_projects: bool,
    after: datetime | None,
    handled: tuple[str, ...],
    assistant: tuple[str, ...],
    chat: str | None,
    output_format: str,
    colour: str,
    **where: Any,
) -> int:
    """List the keys that went to a model, and the blocked or secret files whose text did.

    Exits with 1 if there are any. Otherwise it exits with 2 if it could not search everything.

    \b
    Examples:
      seeit leaks
      seeit leaks --all-projects --after 2026-11-01
      seeit leaks --handled 3fa9c01b7e
    """
    if all_projects and (given := [name for name in _FOR_ONE_PROJECT if where[name]]):
        raise click.UsageError(
            f"--{given[0].replace('_', '-')} is about one project, so it cannot go with --all-projects"
        )
    choice = ChatChoice(chat, where.pop("chat_store"))
    workspace, _ = opened(any_root=True, **where)
    if handled:
        (fingerprints := Fingerprints(workspace)).mark_as_handled(handled)
        workspace.add_notice(f"the handled keys are listed in {fingerprints.settings_file}")
    is_at_home = workspace.root in upwards(workspace.environment.home) and choice.store_file is None
    if is_at_home and not all_projects:
        workspace.add_notice("the home folder is no project, so the chats of all projects were searched")
    workspace.spans_the_machine = all_projects or is_at_home
    chosen = chosen_assistants([workspace], assistant or [ALL])
    with progress() as show_progress:
        sweep = Sweep(
            choice, after.timestamp() if after else None, lambda done, total: show_progress(_bar(done, total))
        )
        leaks = find_leaks(workspace, chosen, sweep)
    notify(workspace.notices())
    if leaks is None:
        whose = chosen[0].title if len(chosen) == 1 else "any assistant"
        raise SeeitError(f"no chat store of {whose} was found: `seeit sources` shows where seeit looked")
    if output_format == "json":
        write(leaks_json(workspace.root, workspace.notices(), leaks))
    else:
        show(leaks_text(leaks), colour)
    if leaks.has_leaks:
        return 1
    if leaks.not_searched:
        raise SeeitError(
            f"this is not a clean result, as these were not searched in full: {listed(leaks.not_searched)}"
        )
    if leaks.unproven_keys:
        raise SeeitError("this is not a clean result, as a chat store holds a key that may have been sent")
    return 0


def _bar(done: int, total: int) -> str:
    return f"Searching chats: [{'#' * (30 * done // total):-<30}] {done:,} of {total:,}"
