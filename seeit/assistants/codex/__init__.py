"""Where Codex keeps chats. All projects share one folder, and a chat's first record names its own."""

import os

from seeit.assistants.chats.chat import Chat, starts_with_key
from seeit.assistants.chats.stores import Copies, Store, belongs_here, files_in_store, look_in
from seeit.assistants.traces import Traces
from seeit.core.environment import Environment
from seeit.core.workspace import Workspace


def user_folder(environment: Environment) -> str:
    return environment.folder("CODEX_HOME", ".codex")


def _chats(workspace: Workspace) -> list[Chat]:
    def chats(store: str) -> list[Chat]:
        from seeit.assistants.codex.chat import CodexChat

        paths = (path for path in files_in_store(workspace, store) if path.endswith((".jsonl", ".jsonl.zst")))
        return [chat for chat in map(CodexChat, paths) if belongs_here(chat, workspace)]

    sessions, archived = _places(workspace)
    found = look_in(workspace, sessions, chats)
    return found + look_in(workspace, archived, chats) if os.path.lexists(archived) else found


def _places(workspace: Workspace) -> dict[str, str]:
    folder = user_folder(workspace.environment)
    return {os.path.join(folder, name): "" for name in ("sessions", "archived_sessions")}


def _copies(environment: Environment) -> list[Copies]:
    """The exported variables of each session (openai/codex#30971), and what the user typed."""
    folder = user_folder(environment)
    snapshots = Copies(os.path.join(folder, "shell_snapshots"), has_variables=True)
    return [snapshots, Copies(os.path.join(folder, "history.jsonl"))]


def _open_file(path: str, workspace: Workspace) -> list[Chat] | None:
    from seeit.assistants.codex.chat import CodexChat

    return [CodexChat(path)] if starts_with_key(path, "payload") else None


STORE = Store("codex", _chats, _open_file, _places, _copies)
_SIGNS = (".codex", ".codexignore", "AGENTS.override.md")
TRACES = {
    "codex": Traces(
        signs=_SIGNS,
        store=STORE,
        settings_names=(".codex",),
        shared_signs=("AGENTS.md", ".agents"),
        user_folder=user_folder,
    )
}
