"""Where each store is, and what kind a given one is. A reader is imported only if its store is there."""

import os
import re
from collections.abc import Callable

from seeit.assistants.cursor.folders import cli_folder, global_store
from seeit.chats.chat import Chat
from seeit.model import SeeitError, Source
from seeit.workspace.files import UnreadableError, cause_of, names_in, read_file
from seeit.workspace.workspace import Workspace

Store = Callable[[Workspace], list[Chat]]
_LONGEST_CLAUDE_SLUG = 200
_LINES_TO_TELL_BY = 200


def editor_chats(workspace: Workspace) -> list[Chat]:
    def chats(path: str) -> list[Chat]:
        from seeit.assistants.cursor.chats.editor_index import chats_in
        from seeit.parsers.sqlite import Database

        return chats_in(Database(path), workspace)

    return _look_in(workspace, global_store(workspace.environment), chats)


def cli_chats(workspace: Workspace) -> list[Chat]:
    def chats(folder: str) -> list[Chat]:
        from seeit.assistants.cursor.chats.cli_store import CliChat

        paths = (os.path.join(folder, name, "store.db") for name in os.listdir(folder))
        return [CliChat(path) for path in paths if os.path.lexists(path)]

    folder = os.path.join(cli_folder(workspace.environment), "chats")
    if os.path.isdir(folder):
        from hashlib import md5

        folder = os.path.join(folder, md5(os.fsencode(workspace.root), usedforsecurity=False).hexdigest())
    return _look_in(workspace, folder, chats)


def transcripts(workspace: Workspace) -> list[Chat]:
    def chats(folder: str) -> list[Chat]:
        from seeit.assistants.cursor.chats.transcript import transcripts_in

        return transcripts_in(folder)

    def slug(path: str) -> str:
        return "-".join("".join(c if c.isascii() and c.isalnum() else " " for c in path).split())

    projects = os.path.join(workspace.environment.home, ".cursor", "projects")
    own = slug(workspace.root)
    name = next((name for name in names_in(projects) if slug(name).lower() == own.lower()), own)
    return _look_in(workspace, os.path.join(projects, name, "agent-transcripts"), chats)


def claude_chats(workspace: Workspace) -> list[Chat]:
    def chats(folder: str) -> list[Chat]:
        from seeit.assistants.claude_code.chat import ClaudeChat

        return [
            ClaudeChat(os.path.join(folder, name)) for name in os.listdir(folder) if name.endswith(".jsonl")
        ]

    projects = os.path.join(workspace.environment.folder("CLAUDE_CONFIG_DIR", ".claude"), "projects")
    slug = re.sub("[^A-Za-z0-9]", "-", workspace.root)
    if len(slug) > _LONGEST_CLAUDE_SLUG:
        slug = next(
            (name for name in names_in(projects) if name.startswith(slug[:_LONGEST_CLAUDE_SLUG])), slug
        )
    return _look_in(workspace, os.path.join(projects, slug), chats)


def given_store(workspace: Workspace, typed: str) -> list[Chat]:
    environment = workspace.environment
    path = os.path.normpath(os.path.join(environment.cwd, environment.expand_home(typed)))
    if not os.path.lexists(path):
        raise SeeitError(f"the chat store {typed} does not exist")
    return _look_in(workspace, path, lambda path: _by_content(path, workspace))


def _by_content(path: str, workspace: Workspace) -> list[Chat]:
    from itertools import islice

    from seeit.assistants.claude_code.chat import ClaudeChat
    from seeit.assistants.cursor.chats.cli_store import CliChat
    from seeit.assistants.cursor.chats.editor_index import chats_in
    from seeit.assistants.cursor.chats.transcript import Transcript
    from seeit.chats.json_lines import records_in
    from seeit.parsers.sqlite import MAGIC, Database

    if read_file(path, first=len(MAGIC)) == MAGIC:
        database = Database(path)
        is_cli = {"meta", "blobs"} <= database.tables
        return [CliChat(path)] if is_cli else chats_in(database, workspace, or_any=True)
    for _, record in islice(records_in(path), _LINES_TO_TELL_BY):
        if record and "uuid" in record:
            return [ClaudeChat(path)]
        if record and "role" in record:
            return [Transcript(path)]
    raise UnreadableError("it is not a kind of chat store that seeit knows")


def _look_in(workspace: Workspace, path: str, chats: Callable[[str], list[Chat]]) -> list[Chat]:
    label = workspace.label(path)
    if not os.path.lexists(path):
        workspace.record(Source(label, "chat store", "absent"))
        return []
    try:
        found = chats(path)
    except UnreadableError as error:
        workspace.record_unreadable(label, "chat store", error)
        return []
    except OSError as error:
        workspace.record_unreadable(label, "chat store", cause_of(error))
        return []
    workspace.record(Source(label, "chat store", "found"))
    return found
