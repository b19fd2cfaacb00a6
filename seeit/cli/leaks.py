"""`seeit leaks`"""

import os
from datetime import datetime
from functools import partial
from typing import Any

import click

from seeit.assistants import ALL
from seeit.assistants.chats.history import NO_CHAT
from seeit.assistants.in_use import chosen_assistants
from seeit.cli import options
from seeit.cli.output.leaks import leaks_json, leaks_text
from seeit.cli.streams import Response
from seeit.commands.leaks import Sweep, find_leaks
from seeit.commands.leaks.records import Leaks
from seeit.commands.opening import opened
from seeit.core.words import listed
from seeit.core.workspace import Workspace
from seeit.presence.conversation import ChatChoice
from seeit.secrets.fingerprints import Fingerprints, is_a_fingerprint

_DATES = ["%Y-%m-%d", "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%S"]
_FOR_ONE_PROJECT = ("root", "isolated", "config", "secrets_from", "chat_store")


@click.command("leaks", short_help="The keys to rotate, and the blocked files whose text got into a chat.")
@click.option("--all-projects", is_flag=True, help="Search every chat on this machine.")
@click.option(
    "--after", type=click.DateTime(_DATES), metavar="DATE", help="Skip the chats that ended before this date."
)
@click.option(
    "--handled",
    multiple=True,
    metavar="KEY",
    help="Record that you have rotated a key. Give its name, its fingerprint, or its file.",
)
@options.assistant(default=ALL)
@options.workspace
@options.chat(default="all of them")
@options.secrets
@options.output()
def command(
    all_projects: bool,
    after: datetime | None,
    handled: tuple[str, ...],
    assistant: tuple[str, ...],
    chat: str | None,
    **where: Any,
) -> Response:
    """List the keys that went to a model, and the blocked or secret files whose text did.

    Exits with 1 if there are any. Otherwise it exits with 2 if it could not search everything.

    \b
    Examples:
      seeit leaks
      seeit leaks --all-projects --after 2026-11-01
      seeit leaks --handled STRIPE_KEY --handled 3fa9c01b7e
    """
    if all_projects and (given := [name for name in _FOR_ONE_PROJECT if where[name]]):
        raise click.UsageError(
            f"--{given[0].replace('_', '-')} is about one project, so it cannot go with --all-projects"
        )
    choice = ChatChoice(chat, where.pop("chat_store"))
    workspace, _ = opened(any_root=True, **where)
    is_at_home = workspace.is_home and choice.store_file is None
    if is_at_home and not all_projects:
        workspace.add_notice("the home folder is no project, so the chats of all projects were searched")
    workspace.spans_the_machine = all_projects or is_at_home
    chosen = chosen_assistants([workspace], assistant or [ALL])
    sweep = Sweep(choice, after=after.timestamp() if after else None, handled=handled)
    leaks = find_leaks(workspace, chosen, sweep)
    if leaks is None:
        # Without a store no name is known, but a fingerprint can still be recorded.
        Fingerprints(workspace).mark_as_handled(list(filter(is_a_fingerprint, handled)))
        whose = chosen[0].title if len(chosen) == 1 else "any assistant"
        failure = f"no chat store of {whose} was found: `seeit sources` shows where seeit looked"
        if chat == NO_CHAT or (workspace.isolated and choice.store_file is None):
            failure = "--isolated and --chat none leave no chat store to search"
        return Response(workspace.root, workspace.notices(), failures=[failure])
    rows = leaks_text(leaks, partial(_for_people, workspace))
    as_json = partial(leaks_json, leaks)
    return Response(workspace.root, workspace.notices(), rows, as_json, _doubts(leaks), fails=leaks.has_leaks)


def _doubts(leaks: Leaks) -> list[str]:
    """Why a result without leaks is not clean."""
    if leaks.has_leaks or not (leaks.not_searched or leaks.unproven_keys):
        return []
    if leaks.not_searched:
        return [
            f"this is not a clean result, as these were not searched in full: {listed(leaks.not_searched)}"
        ]
    return ["this is not a clean result, as a chat store holds a key that may have been sent"]


def _for_people(workspace: Workspace, path: str) -> str:
    return workspace.for_people(workspace.label(path) if os.path.isabs(path) else path)
