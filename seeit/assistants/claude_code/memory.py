"""Claude Code's auto memory: notes that it keeps for each repository, and sends with every request."""

import os
import re

from seeit.assistants.claude_code.settings import in_force, user_folder, variable
from seeit.assistants.instructions import Instruction, cut_at, existing, never
from seeit.assistants.settings import first_set, reads_own_settings
from seeit.parsers.records import text
from seeit.workspace.contents import text_of
from seeit.workspace.text import as_bytes
from seeit.workspace.workspace import Workspace

_MOST_LINES = 200
_MOST_BYTES = 25_000
LONGEST_SLUG = 200


def main_checkout(workspace: Workspace) -> str:
    """The folder that all worktrees of a repository share."""
    if workspace.repository is None:
        return workspace.root
    common = workspace.repository.common_dir
    if common == workspace.repository.git_dir:
        return workspace.repository.top
    return os.path.dirname(common) if os.path.basename(common) == ".git" else common


def slug(folder: str) -> str:
    """The name under which a folder's chats and notes are kept.

    A longer name is cut here, and given a hash.
    """
    return re.sub("[^A-Za-z0-9]", "-", folder)[:LONGEST_SLUG]


def auto_memory(workspace: Workspace) -> dict[str, Instruction]:
    files, variables = in_force(workspace), workspace.environment.variables
    chosen_name = variables.get("CLAUDE_CONFIG_DIR") and variables.get("CLAUDE_CODE_PROJECT_DIR_NAME")
    usual = os.path.join(
        user_folder(workspace.environment),
        "projects",
        chosen_name or slug(main_checkout(workspace)),
        "memory",
    )
    path = workspace.written_folder(text(first_set(files, "autoMemoryDirectory")[0]) or usual) + "MEMORY.md"
    if not (reads_own_settings(workspace) and existing(workspace, [path])):
        return {}
    switch = variable(workspace, "CLAUDE_CODE_DISABLE_AUTO_MEMORY")
    if switch in ("1", "true") or (
        switch not in ("0", "false") and first_set(files, "autoMemoryEnabled")[0] is False
    ):
        return {path: never("auto memory is switched off")}
    data = as_bytes(text_of(workspace, path))
    size = len(b"".join(data[:_MOST_BYTES].splitlines(keepends=True)[:_MOST_LINES]))
    sent = Instruction(
        "always", "tested", "is Claude Code's auto memory, and is sent with every request", if_blocked="sent"
    )
    return {path: cut_at(sent, data, size, f"the limit is {_MOST_LINES} lines or {_MOST_BYTES:,} bytes")}
