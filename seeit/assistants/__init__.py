"""What each assistant reads, with what effect, and on what evidence. `base.py` says how to add one."""

from collections.abc import Collection, Iterable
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
# It does not grow: a policy that says `all` must keep passing when seeit learns of another assistant.
_BOUND_BY_ALL = ("cursor", "cursor-cli", "claude-code", "gemini-cli")


def assistant_named(name: str) -> Assistant:
    if name not in _MODULES:
        raise SeeitError(f"unknown assistant {name}: choose from {', '.join(NAMES)}")
    assistant: Assistant = import_module(f"{__name__}.{_MODULES[name]}").ASSISTANT
    return assistant


def assistants_named(name: str) -> list[Assistant]:
    names = NAMES if name == ALL else [name]
    return [assistant_named(each) for each in names]


def binding_names(stored: Collection[str]) -> list[str]:
    """Whom a policy's `assistants` hold to it."""
    named = {*(stored or [DEFAULT]), *(_BOUND_BY_ALL if ALL in stored else ())}
    return [name for name in NAMES if name in named]


def assistants_in_use(workspaces: Iterable[Workspace], named: Iterable[str] = ()) -> list[Assistant]:
    """The default one, those that are `named`, and those that one of some trees shows signs of."""
    trees, wanted = [workspace.tree for workspace in workspaces], {DEFAULT, *named}
    return [
        assistant
        for assistant in assistants_named(ALL)
        if assistant.name in wanted or any(tree.kind(sign) for tree in trees for sign in assistant.signs)
    ]


def open_history(workspace: Workspace, assistants: Iterable[Assistant], store_file: str | None) -> History:
    """The chats of some assistants; or those in one file, whichever assistant wrote it."""
    if store_file is not None:
        assistants = assistants_named(ALL)
    return History(
        workspace, dict.fromkeys(store for each in assistants for store in each.stores), store_file
    )
