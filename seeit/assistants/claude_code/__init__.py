"""Where Claude Code keeps chats. The reader is imported only if there are some."""

import os
import re

from seeit.assistants.base import Traces
from seeit.assistants.chats.chat import Chat, starts_with_key
from seeit.assistants.chats.stores import Store, belongs_here, look_in, names_in_store
from seeit.core.environment import Environment
from seeit.core.files import upwards
from seeit.core.workspace import Workspace

LONGEST_SLUG = 200


def user_folder(environment: Environment) -> str:
    return environment.folder("CLAUDE_CONFIG_DIR", ".claude")


def slug(folder: str) -> str:
    """The name under which a folder's chats and notes are kept.

    A longer name is cut here, and given a hash.
    """
    return re.sub("[^A-Za-z0-9]", "-", folder)[:LONGEST_SLUG]


def _chats(workspace: Workspace) -> list[Chat]:
    """A chat is filed under the folder where it was started, which may be below the root or above it."""
    projects = os.path.join(user_folder(workspace.environment), "projects")
    own = slug(workspace.root)
    above = set(map(slug, upwards(workspace.root)))
    chats = look_in(workspace, os.path.join(projects, own), _chats_in)
    for name in names_in_store(workspace, projects):
        if name != own and (name[:LONGEST_SLUG] in above or name.startswith(f"{own}-"[:LONGEST_SLUG])):
            # The name of `shop/old` is that of `shop-old` too, so the chat's own record has to tell.
            found = look_in(workspace, os.path.join(projects, name), _chats_in)
            chats += (chat for chat in found if belongs_here(chat, workspace))
    return chats


def _chats_in(folder: str) -> list[Chat]:
    from seeit.assistants.claude_code.chat import ClaudeChat

    return [ClaudeChat(os.path.join(folder, name)) for name in os.listdir(folder) if name.endswith(".jsonl")]


def _open_file(path: str, workspace: Workspace) -> list[Chat] | None:
    from seeit.assistants.claude_code.chat import ClaudeChat

    return [ClaudeChat(path)] if starts_with_key(path, "uuid") else None


STORE = Store("claude-code", _chats, _open_file)
TRACES = {"claude-code": Traces((".claude", "CLAUDE.md", "CLAUDE.local.md", ".claudeignore"), STORE)}
