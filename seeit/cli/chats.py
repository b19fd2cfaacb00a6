"""`seeit chats`"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import click

from seeit.assistants import open_history
from seeit.assistants.in_use import chosen_assistants
from seeit.cli import options
from seeit.cli.output.json_records import chat_record
from seeit.cli.output.phrases import SHORT_ID, when, window_share
from seeit.cli.output.terminal import Row, Span, row, section, table
from seeit.cli.streams import Response
from seeit.commands.opening import opened
from seeit.core.model import ChatInfo


class ListedChat(NamedTuple):
    info: ChatInfo
    is_current: bool
    is_child: bool


def chats_text(chats: list[ListedChat]) -> Iterator[Row]:
    if not chats:
        yield row(prose="No chat was found. `seeit sources --assistant all` shows where seeit looked.")
        return
    can_shorten = len({chat.info.id[:SHORT_ID] for chat in chats}) == len(chats)
    rows = []
    for info, is_current, is_child in chats:
        chat_id = info.id[:SHORT_ID] if can_shorten and len(info.id) > 2 * SHORT_ID else info.id
        chat_id += " *" if is_current else ""
        full = f"{share:.0%}" if (share := window_share(info)) else ""
        name = f"{info.name} (subagent or side chat)" if is_child else info.name
        rows.append((chat_id, when(info), info.layout, info.mode or "", full, name))
    yield from table(rows, ["id", "updated", "store", "mode", "window", "name"])
    yield from section("", [row(Span("* is the current chat. Pick another with --chat ID.", "dim"))])


@click.command("chats", short_help="This workspace's chats, newest first.")
@options.assistant()
@options.workspace
@options.chat_store
@options.output()
def command(assistant: tuple[str, ...], chat_store: str | None, **where: Any) -> Response:
    """List this workspace's chats, newest first. The start of an id is enough for --chat."""
    workspace, _ = opened(any_root=True, **where)
    history = open_history(workspace, chosen_assistants([workspace], assistant, chat_store), chat_store)
    current = history.current()
    chats = [
        ListedChat(history.info(chat), chat is current, history.ask(chat, chat.is_child, False))
        for chat in history.chats()
    ]
    if not chats and history.failures():
        return Response(workspace.root, workspace.notices(), failures=["no chat store could be read"])
    records = (
        chat_record(chat.info) | {"current": chat.is_current, "child": chat.is_child} for chat in chats
    )
    return Response(workspace.root, workspace.notices(), chats_text(chats), lambda: {"chats": records})
