"""Where Claude Code keeps chats. The reader is imported only if there are some."""

import os
import re

from seeit.chats.chat import Chat
from seeit.chats.json_lines import starts_with_key
from seeit.chats.stores import Store, look_in
from seeit.workspace.files import names_in
from seeit.workspace.workspace import Workspace

_LONGEST_SLUG = 200


def _chats(workspace: Workspace) -> list[Chat]:
    def chats(folder: str) -> list[Chat]:
        from seeit.assistants.claude_code.chat import ClaudeChat

        return [
            ClaudeChat(os.path.join(folder, name)) for name in os.listdir(folder) if name.endswith(".jsonl")
        ]

    projects = os.path.join(workspace.environment.folder("CLAUDE_CONFIG_DIR", ".claude"), "projects")
    slug = re.sub("[^A-Za-z0-9]", "-", workspace.root)
    if len(slug) > _LONGEST_SLUG:
        slug = next((name for name in names_in(projects) if name.startswith(slug[:_LONGEST_SLUG])), slug)
    return look_in(workspace, os.path.join(projects, slug), chats)


def _open_file(path: str, workspace: Workspace) -> list[Chat] | None:
    from seeit.assistants.claude_code.chat import ClaudeChat

    return [ClaudeChat(path)] if starts_with_key(path, "uuid") else None


STORE = Store("claude-code", _chats, _open_file)
