"""Where Claude Code keeps chats. The reader is imported only if there are some."""

import os
import re
from contextlib import suppress

from seeit.assistants.chats import stores
from seeit.assistants.chats.chat import Chat
from seeit.assistants.chats.locate import relation_of, twin_roots
from seeit.assistants.chats.stores import Copies, Store
from seeit.assistants.claude_code import user_folder
from seeit.assistants.traces import Traces
from seeit.core.environment import Environment
from seeit.core.files import UnreadableError, upwards
from seeit.core.workspace import Workspace

_LONGEST_SLUG = 200


def slug(folder: str) -> str:
    """The folder name for a project's chats and notes. Claude Code cuts a long name, and adds a hash."""
    return re.sub("[^A-Za-z0-9]", "-", folder)[:_LONGEST_SLUG]


def _chats(workspace: Workspace) -> list[Chat]:
    chats: list[Chat] = []
    for place, folder in _likely_places(workspace).items():
        filed = stores.look_in(workspace, place, _chats_in)
        # The name of `shop/old` is that of `shop-old` too, so the chat's own record has to tell.
        chats += (chat for chat in filed if folder or stores.belongs_here(chat, workspace))
    return chats


def _likely_places(workspace: Workspace) -> dict[str, str]:
    """The folders that may hold this workspace's chats. They are named after a path, or by the user."""
    projects = os.path.join(user_folder(workspace.environment), "projects")
    roots = [workspace.root, *twin_roots(workspace)]
    above = set(map(slug, upwards(workspace.root))) | set(map(slug, roots))
    below = tuple(f"{slug(root)}-"[:_LONGEST_SLUG] for root in roots)
    chosen = workspace.environment.variables.get("CLAUDE_CODE_PROJECT_DIR_NAME")

    def may_be_ours(name: str) -> bool:
        is_chosen = name == chosen or not re.match("-|[A-Za-z]--", name)
        is_related = name[:_LONGEST_SLUG] in above or name.startswith(below)
        return workspace.spans_the_machine or is_chosen or is_related

    likely = filter(may_be_ours, stores.names_in_store(workspace, projects))
    names = {name: "" for name in likely if not os.path.isfile(os.path.join(projects, name))}
    if not workspace.spans_the_machine:
        names[slug(workspace.root)] = workspace.root
    return {os.path.join(projects, name): folder for name, folder in names.items()}


def _places(workspace: Workspace) -> dict[str, str]:
    likely = _likely_places(workspace)
    places = {place: folder or _first_folder_in(place, workspace) for place, folder in likely.items()}
    return {place: folder for place, folder in places.items() if folder or workspace.spans_the_machine}


def _first_folder_in(place: str, workspace: Workspace) -> str:
    """The folder where the workspace's first chat ran. Main chats are tried before subagents."""
    for path in sorted(stores.files_in_store(workspace, place), key=len):
        with suppress(UnreadableError):
            for chat in _open_file(path, workspace) or ():
                if relation_of(chat.folder(), workspace):
                    return chat.folder()
    return ""


def _chats_in(folder: str) -> list[Chat]:
    return [_chat_at(os.path.join(folder, name)) for name in os.listdir(folder) if name.endswith(".jsonl")]


def _chat_at(path: str) -> Chat:
    from seeit.assistants.claude_code.chat import ClaudeChat

    return ClaudeChat(path)


_open_file = stores.json_lines_opener("uuid", _chat_at)


def _copies(environment: Environment) -> list[Copies]:
    """Its backups of the files that it edits, and of what the user typed or pasted."""
    names = ("file-history", "paste-cache", "history.jsonl")
    return [Copies(os.path.join(user_folder(environment), name)) for name in names]


STORE = Store("claude-code", find=_chats, open_file=_open_file, places=_places, copies=_copies)
TRACES = {
    "claude-code": Traces(
        signs=(".claude", "CLAUDE.md", "CLAUDE.local.md", ".claudeignore"),
        store=STORE,
        settings_names=(".claude", ".mcp.json"),
        shared_signs=("AGENTS.md",),
        user_folder=user_folder,
    )
}
