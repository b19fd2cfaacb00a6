"""Where Codex keeps chats. All projects share one folder, and a chat's first record names its own."""

import os

from seeit.assistants.chats import stores
from seeit.assistants.chats.chat import Chat
from seeit.assistants.chats.stores import Copies, Store
from seeit.assistants.codex import user_folder
from seeit.assistants.traces import Traces
from seeit.core.environment import Environment
from seeit.core.workspace import Workspace


def _chats(workspace: Workspace) -> list[Chat]:
    def chats_in(place: str) -> list[Chat]:
        paths = stores.files_in_store(workspace, place)
        chats = (_chat_at(path) for path in paths if path.endswith((".jsonl", ".jsonl.zst")))
        return [chat for chat in chats if stores.belongs_here(chat, workspace)]

    sessions, archived = _places(workspace)
    places = [sessions, archived] if os.path.lexists(archived) else [sessions]
    return [chat for place in places for chat in stores.look_in(workspace, place, chats_in)]


def _places(workspace: Workspace) -> dict[str, str]:
    folder = user_folder(workspace.environment)
    return {os.path.join(folder, name): "" for name in ("sessions", "archived_sessions")}


def _copies(environment: Environment) -> list[Copies]:
    """The exported variables of each session (openai/codex#30971), and what the user typed."""
    folder = user_folder(environment)
    snapshots = Copies(os.path.join(folder, "shell_snapshots"), has_variables=True)
    return [snapshots, Copies(os.path.join(folder, "history.jsonl"))]


def _chat_at(path: str) -> Chat:
    from seeit.assistants.codex.chat import CodexChat

    return CodexChat(path)


STORE = Store("codex", _chats, stores.json_lines_opener("payload", _chat_at), _places, _copies)
TRACES = {
    "codex": Traces(
        signs=(".codex", ".codexignore", "AGENTS.override.md"),
        store=STORE,
        settings_names=(".codex",),
        shared_signs=("AGENTS.md", ".agents"),
        user_folder=user_folder,
    )
}
