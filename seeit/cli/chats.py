"""`seeit chats`"""

from typing import Any

import click

from seeit.assistants import open_history
from seeit.assistants.in_use import chosen_assistants
from seeit.cli import options
from seeit.cli.output import notify, show, write
from seeit.model import SeeitError
from seeit.opening import opened
from seeit.report.chats import ListedChat, chats_json, chats_text


@click.command("chats", short_help="This workspace's chats, newest first.")
@options.assistant()
@options.workspace
@options.chat_store
@options.output()
def command(
    assistant: tuple[str, ...], chat_store: str | None, output_format: str, colour: str, **where: Any
) -> None:
    """List this workspace's chats, newest first. The start of an id is enough for --chat."""
    workspace, _ = opened(any_root=True, **where)
    history = open_history(workspace, chosen_assistants([workspace], assistant, chat_store), chat_store)
    current = history.current()
    chats = [
        ListedChat(history.info(chat), chat is current, history.is_child(chat)) for chat in history.chats()
    ]
    notify(workspace.notices())
    if not chats and history.failures():
        raise SeeitError("no chat store could be read")
    if output_format == "json":
        write(chats_json(workspace.root, workspace.notices(), chats))
    else:
        show(chats_text(chats), colour)
