"""Where Codex keeps chats. All projects share one folder, and a chat's first record names its own."""

import os
from collections.abc import Iterator

from seeit.assistants.base import Traces
from seeit.assistants.chats.chat import Chat, starts_with_key
from seeit.assistants.chats.stores import Store, belongs_here, look_in, names_in_store
from seeit.core.environment import Environment
from seeit.core.files import is_link
from seeit.core.workspace import Workspace


def user_folder(environment: Environment) -> str:
    return environment.folder("CODEX_HOME", ".codex")


def _chats(workspace: Workspace) -> list[Chat]:
    def chats(store: str) -> list[Chat]:
        from seeit.assistants.codex.chat import CodexChat

        return [
            chat for chat in map(CodexChat, _files_below(store, workspace)) if belongs_here(chat, workspace)
        ]

    sessions, archived = (
        os.path.join(user_folder(workspace.environment), name) for name in ("sessions", "archived_sessions")
    )
    found = look_in(workspace, sessions, chats)
    return found + look_in(workspace, archived, chats) if os.path.lexists(archived) else found


def _files_below(folder: str, workspace: Workspace) -> Iterator[str]:
    for name in names_in_store(workspace, folder):
        path = os.path.join(folder, name)
        if name.endswith(".jsonl"):
            yield path
        elif not is_link(path):
            yield from _files_below(path, workspace)


def _open_file(path: str, workspace: Workspace) -> list[Chat] | None:
    from seeit.assistants.codex.chat import CodexChat

    return [CodexChat(path)] if starts_with_key(path, "payload") else None


STORE = Store("codex", _chats, _open_file)
TRACES = {"codex": Traces((".codex", ".codexignore", "AGENTS.override.md"), STORE)}
