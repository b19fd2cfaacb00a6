"""What each assistant reads, with what effect, and on what evidence. `base.py` says how to add one."""

from collections.abc import Iterable
from importlib import import_module

from seeit.assistants.base import Assistant
from seeit.chats.history import History
from seeit.model import SeeitError
from seeit.workspace.workspace import Workspace

# The first is the default. A module is imported only when its assistant is asked for.
_MODULES = {
    "cursor": "cursor.editor",
    "cursor-cli": "cursor.cli",
    "claude-code": "claude_code",
    "gemini-cli": "gemini_cli",
    "codex": "codex",
}
NAMES = tuple(_MODULES)
DEFAULT = NAMES[0]
ALL = "all"


def assistant_named(name: str) -> Assistant:
    if name not in _MODULES:
        raise SeeitError(f"unknown assistant {name}: choose from {', '.join(NAMES)}")
    assistant: Assistant = import_module(f"{__name__}.{_MODULES[name]}").ASSISTANT
    return assistant


def assistants_named(name: str) -> list[Assistant]:
    names = NAMES if name == ALL else [name]
    return [assistant_named(each) for each in names]


def open_history(workspace: Workspace, assistants: Iterable[Assistant], store_file: str | None) -> History:
    """The chats of some assistants; or those in one file, whichever assistant wrote it."""
    if store_file is not None:
        assistants = assistants_named(ALL)
    return History(
        workspace, dict.fromkeys(store for each in assistants for store in each.stores), store_file
    )
