"""`seeit leaks`"""

from typing import Any

import click

from seeit.assistants import ALL
from seeit.assistants.in_use import chosen_assistants
from seeit.cli import options
from seeit.cli.output.leaks import leaks_json, leaks_text
from seeit.cli.streams import notify, show, write
from seeit.commands.leaks import find_leaks
from seeit.commands.opening import opened
from seeit.core.model import SeeitError
from seeit.presence.conversation import ChatChoice


@click.command("leaks", short_help="Blocked or secret-looking files whose text got into a chat.")
@options.assistant(default=ALL)
@options.workspace
@click.option("--chat", metavar="ID|latest", help="Look in this chat only. Default: all of them.")
@options.chat_store
@options.names_only
@options.config
@options.secrets_from
@options.output()
def command(
    assistant: tuple[str, ...],
    chat: str | None,
    chat_store: str | None,
    output_format: str,
    colour: str,
    **where: Any,
) -> int:
    """Find blocked or secret-looking files whose text entered any chat of this workspace.

    Exits with 1 if it finds one; otherwise with 2 if there is no chat store, or a chat that cannot be read.
    """
    workspace, _ = opened(any_root=True, **where)
    chosen = chosen_assistants([workspace], assistant or [ALL])
    leaks = find_leaks(workspace, chosen, ChatChoice(chat, chat_store))
    notify(workspace.notices())
    if leaks is None:
        whose = chosen[0].title if len(chosen) == 1 else "any assistant"
        raise SeeitError(f"no chat store of {whose} was found: `seeit sources` shows where seeit looked")
    if output_format == "json":
        write(leaks_json(workspace.root, workspace.notices(), leaks))
    else:
        show(leaks_text(leaks), colour)
    if leaks.chats_unreadable and not leaks.found:
        raise SeeitError("some chats could not be read, so this is not a clean result")
    return int(bool(leaks.found))
