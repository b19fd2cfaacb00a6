"""Where Cursor keeps chats. A reader is imported only if its store is there, since SQLite is slow to load."""

import os

from seeit.assistants.cursor.folders import cli_folder, global_store
from seeit.chats.chat import Chat
from seeit.chats.json_lines import starts_with_key
from seeit.chats.stores import Store, look_in
from seeit.workspace.files import names_in
from seeit.workspace.workspace import Workspace

_CLI_TABLES = {"meta", "blobs"}


def _editor_chats(workspace: Workspace) -> list[Chat]:
    def chats(path: str) -> list[Chat]:
        from seeit.assistants.cursor.chats.editor_index import chats_in
        from seeit.parsers.sqlite import Database

        return chats_in(Database(path), workspace)

    return look_in(workspace, global_store(workspace.environment), chats)


def _cli_chats(workspace: Workspace) -> list[Chat]:
    def chats(folder: str) -> list[Chat]:
        from seeit.assistants.cursor.chats.cli_store import CliChat

        paths = (os.path.join(folder, name, "store.db") for name in os.listdir(folder))
        return [CliChat(path) for path in paths if os.path.lexists(path)]

    folder = os.path.join(cli_folder(workspace.environment), "chats")
    if os.path.isdir(folder):
        from hashlib import md5

        folder = os.path.join(folder, md5(os.fsencode(workspace.root), usedforsecurity=False).hexdigest())
    return look_in(workspace, folder, chats)


def _transcripts(workspace: Workspace) -> list[Chat]:
    def chats(folder: str) -> list[Chat]:
        from seeit.assistants.cursor.chats.transcript import transcripts_in

        return transcripts_in(folder)

    def slug(path: str) -> str:
        return "-".join("".join(c if c.isascii() and c.isalnum() else " " for c in path).split())

    projects = os.path.join(workspace.environment.home, ".cursor", "projects")
    own = slug(workspace.root)
    name = next((name for name in names_in(projects) if slug(name).lower() == own.lower()), own)
    return look_in(workspace, os.path.join(projects, name, "agent-transcripts"), chats)


def _open_editor_store(path: str, workspace: Workspace) -> list[Chat] | None:
    from seeit.assistants.cursor.chats.editor_index import chats_in
    from seeit.parsers.sqlite import Database, is_database

    if not is_database(path):
        return None
    database = Database(path)
    return None if _CLI_TABLES.issubset(database.tables) else chats_in(database, workspace, or_any=True)


def _open_cli_store(path: str, workspace: Workspace) -> list[Chat] | None:
    from seeit.assistants.cursor.chats.cli_store import CliChat
    from seeit.parsers.sqlite import Database, is_database

    return [CliChat(path)] if is_database(path) and _CLI_TABLES.issubset(Database(path).tables) else None


def _open_transcript(path: str, workspace: Workspace) -> list[Chat] | None:
    from seeit.assistants.cursor.chats.transcript import Transcript

    return [Transcript(path)] if starts_with_key(path, "role") else None


EDITOR = Store("editor", _editor_chats, _open_editor_store)
CLI = Store("cli", _cli_chats, _open_cli_store)
TRANSCRIPTS = Store("transcript", _transcripts, _open_transcript)
