"""`seeit chats`."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from seeit.model import ChatInfo
from seeit.report.json_records import chat_record, document
from seeit.report.phrases import SHORT_ID, when, window_share
from seeit.report.table import table
from seeit.report.terminal import BLANK, Row, Span, row


class ListedChat(NamedTuple):
    info: ChatInfo
    is_current: bool
    is_child: bool


def chats_text(chats: list[ListedChat]) -> Iterator[Row]:
    if not chats:
        yield row(prose="No chat was found. `seeit sources --assistant all` shows where seeit looked.")
        return
    ids = [chat.info.id for chat in chats]
    length = SHORT_ID if len({each[:SHORT_ID] for each in ids}) == len(ids) else None
    rows = []
    for info, is_current, is_child in chats:
        share = window_share(info)
        chat_id = info.id[:length] if len(info.id) > 2 * SHORT_ID else info.id
        name = f"{info.name} (subagent or side chat)" if is_child else info.name
        rows.append(
            (
                f"{chat_id} *" if is_current else chat_id,
                when(info),
                info.layout,
                info.mode or "",
                f"{share:.0%}" if share else "",
                name,
            )
        )
    yield from table(rows, ["id", "updated", "store", "mode", "window", "name"])
    yield from (BLANK, row(Span("* is the current chat. Pick another with --chat ID.", "dim")))


def chats_json(root: str, notices: list[str], chats: list[ListedChat]) -> Iterator[str]:
    records = (
        chat_record(chat.info) | {"current": chat.is_current, "child": chat.is_child} for chat in chats
    )
    return document(root, notices, {}, "chats", map(json.dumps, records))
