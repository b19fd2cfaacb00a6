"""Finding a workspace's chats in the editor's store, which holds those of every project."""

import os
from collections.abc import Iterator
from typing import Any

from seeit.assistants.cursor.chats.editor_chat import RECORDS, EditorChat
from seeit.assistants.cursor.chats.editor_messages import path_of
from seeit.chats.chat import Chat
from seeit.chats.locate import is_root, plain_path
from seeit.model import Source
from seeit.parsers.jsonc import parse_object
from seeit.parsers.records import field, first_text, items, mapping, parse_record, text, texts
from seeit.parsers.sqlite import Database
from seeit.workspace.files import UnreadableError, names_in, read_if_possible
from seeit.workspace.text import as_text, decode
from seeit.workspace.workspace import Workspace

_ITEMS = "ItemTable"
Header = dict[str, Any]


def chats_in(database: Database, workspace: Workspace, *, or_any: bool = False) -> list[Chat]:
    """The workspace's chats from all three indexes: the newer ones omit chats that were not reopened."""
    if RECORDS not in database.tables:
        raise UnreadableError("its tables have an unknown layout")
    windows = _windows_on(
        workspace, os.path.join(os.path.dirname(os.path.dirname(database.path)), "workspaceStorage")
    )
    states = [_window_state(folder, workspace) for folder in windows]
    window_ids = {os.path.basename(folder) for folder in windows}
    linked = [mapping(header) for state in states for header in items(state, "allComposers")]
    roots: dict[str, bool] = {"": False}
    for header in _global_headers(database):
        uri = path_of(field(header, "workspaceIdentifier", "uri"))
        if uri not in roots:
            roots[uri] = is_root(uri, workspace)
        if roots[uri] or window_ids & {
            text(header, "workspaceId"),
            text(header, "workspaceIdentifier", "id"),
        }:
            linked.append(header)
    headers: dict[str, Header] = {}
    for header in linked or (_every_chat(database) if or_any else []):
        headers.setdefault(text(header, "composerId"), {}).update(header)
    chats = [EditorChat(database, chat_id, header) for chat_id, header in headers.items() if chat_id]
    focused = [ids[0] for state in states if (ids := texts(state, "lastFocusedComposerIds"))]
    for chat in chats:
        chat.in_focus = chat.id in focused
    return list(chats)


def _global_headers(database: Database) -> Iterator[Header]:
    yield from map(mapping, items(database.json(_ITEMS, "composer.composerHeaders"), "allComposers"))
    if "composerHeaders" in database.tables:
        columns = ("composerId", "workspaceId", "lastUpdatedAt", "isSubagent")
        for *values, value in database.rows(f"SELECT {', '.join(columns)}, value FROM composerHeaders"):
            cells = (as_text(cell) if isinstance(cell, bytes) else cell for cell in values)
            yield mapping(parse_record(value)) | {
                key: cell for key, cell in zip(columns, cells, strict=True) if cell
            }


def _every_chat(database: Database) -> list[Header]:
    keys = database.rows(f"SELECT key FROM {RECORDS} WHERE key >= 'composerData:' AND key < 'composerData;'")
    headers = []
    for (key,) in keys:
        record = mapping(database.json(RECORDS, as_text(key)))
        times = {name: record.get(name) for name in ("lastUpdatedAt", "createdAt")}
        headers.append({"composerId": as_text(key).partition(":")[2], **times})
    return headers


def _windows_on(workspace: Workspace, storage: str) -> list[str]:
    """The storage folders of the windows that have the root open, alone or beside other folders."""
    folders = (os.path.join(storage, name) for name in names_in(storage))
    return [
        folder for folder in folders if any(is_root(path, workspace) for path in _opened(folder, workspace))
    ]


def _opened(window: str, workspace: Workspace) -> list[str]:
    record = parse_record(read_if_possible(os.path.join(window, "workspace.json")))
    if not text(record, "workspace"):
        return [text(record, "folder")]
    file = plain_path(text(record, "workspace"), workspace.environment).replace("\0", "")
    try:
        listed = items(parse_object(decode(read_if_possible(file)), lenient=True), "folders")
    except UnreadableError:
        return []
    paths = (first_text(folder, "uri", "path") for folder in listed)
    return [path if "://" in path else os.path.join(os.path.dirname(file), path) for path in paths]


def _window_state(window: str, workspace: Workspace) -> Any:
    path = os.path.join(window, "state.vscdb")
    if not os.path.lexists(path):
        return None
    try:
        state = Database(path).json(_ITEMS, "composer.composerData")
    except UnreadableError as error:
        workspace.record_unreadable(workspace.label(path), "chat store", error)
        return None
    workspace.record(Source(workspace.label(path), "chat store", "found"))
    return state
