"""A file's text or size, where a failure to read it changes no verdict."""

from contextlib import suppress

from seeit.workspace.files import TooLargeError, UnreadableError, regular_size
from seeit.workspace.text import decode
from seeit.workspace.workspace import Workspace


def text_of(workspace: Workspace, path: str) -> str:
    """Empty if it cannot be read."""
    with suppress(UnreadableError, TooLargeError):
        return decode(workspace.tree.read(path) or b"")
    return ""


def size_of(workspace: Workspace, path: str) -> int:
    """0 if it cannot be read. A file on the disk is not opened."""
    with suppress(UnreadableError):
        if workspace.tree is workspace.disk:
            return regular_size(workspace.absolute(path)) or 0
        return len(workspace.tree.read(path) or b"")
    return 0
