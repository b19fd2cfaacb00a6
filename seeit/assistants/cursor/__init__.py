"""Cursor: the editor and the CLI. Neither was run; all here is from its docs and from public reports."""

from seeit.assistants.base import Traces
from seeit.assistants.cursor.chats import CLI, EDITOR
from seeit.assistants.cursor.folders import is_installed
from seeit.assistants.settings import reads_own_settings
from seeit.core.workspace import Workspace


def _may_be_used(workspace: Workspace) -> bool:
    """Cursor needs no files in a project, and Tab leaves no chat. Only a machine without it rules it out."""
    has_its_options = workspace.hierarchical is not None or bool(workspace.global_ignore)
    return not reads_own_settings(workspace) or has_its_options or is_installed(workspace.environment)


TRACES = {
    "cursor": Traces(
        (".cursor", ".cursorignore", ".cursorindexingignore", ".cursorrules"), EDITOR, _may_be_used
    ),
    "cursor-cli": Traces((".cursor/cli.json",), CLI),
}
