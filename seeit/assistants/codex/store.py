"""Where Codex keeps chats. All projects share one folder, and a chat's first record names its own."""

import os

from seeit.assistants.codex.config import user_folder
from seeit.chats.chat import Chat
from seeit.chats.json_lines import json_lines_in, starts_with_key
from seeit.chats.stores import Store, belongs_here, look_in
from seeit.workspace.workspace import Workspace


def _chats(workspace: Workspace) -> list[Chat]:
    def chats(store: str) -> list[Chat]:
        from seeit.assistants.codex.chat import CodexChat

        paths = [path for folder, _, _ in os.walk(store) for path in json_lines_in(folder)]
        return [chat for chat in map(CodexChat, paths) if belongs_here(chat, workspace)]

    sessions, archived = (
        os.path.join(user_folder(workspace.environment), name) for name in ("sessions", "archived_sessions")
    )
    found = look_in(workspace, sessions, chats)
    return found + look_in(workspace, archived, chats) if os.path.lexists(archived) else found


def _open_file(path: str, workspace: Workspace) -> list[Chat] | None:
    from seeit.assistants.codex.chat import CodexChat

    return [CodexChat(path)] if starts_with_key(path, "payload") else None


STORE = Store("codex", _chats, _open_file)
