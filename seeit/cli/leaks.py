"""`seeit leaks`"""

from typing import Any

import click

from seeit.assistants import assistant_named
from seeit.cli import options
from seeit.cli.output import notify, show, write
from seeit.model import SeeitError
from seeit.report.leaks import leaks_json, leaks_text
from seeit.surveys.leaks import find_leaks


@click.command("leaks", short_help="Blocked or secret-looking files whose text got into a chat.")
@options.assistant(allow_all=False)
@options.workspace
@click.option("--chat", metavar="ID|latest", help="Look in this chat only. Default: all of them.")
@options.chat_store
@options.output()
def command(
    assistant: str, chat: str | None, chat_store: str | None, output_format: str, colour: str, **where: Any
) -> int:
    """Find blocked or secret-looking files whose text entered any chat of this workspace.

    Exits with 1 if it finds one, and with 2 if there is no chat store that it can read.
    """
    workspace, _ = options.opened(**where)
    chosen = assistant_named(assistant)
    leaks = find_leaks(workspace, chosen, chat, chat_store)
    notify(workspace.notices())
    if leaks is None:
        raise SeeitError(
            f"no chat store of {chosen.title} could be read: `seeit sources` shows where seeit looked"
        )
    if output_format == "json":
        write(leaks_json(workspace.root, workspace.notices(), leaks))
    else:
        show(leaks_text(leaks), colour)
    return int(bool(leaks.found))
