"""What each assistant reads, with what effect, and on what evidence. `base.py` says how to add one."""

from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING

from seeit.assistants.base import Assistant, Traces
from seeit.assistants.chats.history import History
from seeit.assistants.settings import reads_own_settings
from seeit.core.model import SeeitError
from seeit.core.workspace import Workspace

if TYPE_CHECKING:
    from seeit.assistants.loosening import Permissions
    from seeit.assistants.program import Program

# Answers come in this order.
_MODULES = {
    "cursor": "cursor.editor",
    "cursor-cli": "cursor.cli",
    "claude-code": "claude_code.assistant",
    "gemini-cli": "gemini_cli.assistant",
    "codex": "codex.assistant",
}
NAMES = tuple(_MODULES)
# It answers when no other assistant is in use.
DEFAULT = NAMES[0]
ALL = "all"
# These let the gate pass over other files without loading any vendor's `loosening.py`.
_SETTINGS_NAMES = (".cursor", ".claude", ".mcp.json", ".gemini", ".codex")
SETTINGS_ENDINGS = (".json", ".toml", ".rules")


def assistant_named(name: str) -> Assistant:
    if name not in _MODULES:
        raise SeeitError(f"unknown assistant {name}: choose from {', '.join(NAMES)}")
    assistant: Assistant = import_module(f"{__name__}.{_MODULES[name]}").ASSISTANT
    return assistant


def traces_of(name: str) -> Traces:
    traces: Traces = import_module(f"{__name__}.{_MODULES[name].partition('.')[0]}").TRACES[name]
    return traces


def assistants_named(*names: str) -> list[Assistant]:
    """The assistants with these names, each once, in the usual order."""
    found = {name: assistant_named(name) for given in names for name in (NAMES if given == ALL else [given])}
    return [found[name] for name in NAMES if name in found]


def open_history(workspace: Workspace, assistants: Iterable[Assistant], store_file: str | None) -> History:
    """Opens the chats of some assistants, or the chats in `store_file`, whoever wrote it."""
    if store_file is not None:
        assistants = assistants_named(ALL)
    elif not reads_own_settings(workspace):
        assistants = ()
    return History(
        workspace, dict.fromkeys(store for each in assistants for store in each.stores), store_file
    )


def writer_of(layout: str, assistants: Iterable[Assistant]) -> Assistant | None:
    """The assistant that wrote a chat. If two share a store, it is the one that lists the store first."""
    owners = [each for each in assistants if any(store.layout == layout for store in each.stores)]
    return min(owners, key=lambda each: each.stores[0].layout != layout, default=None)


def program_of(assistant: Assistant) -> "Program":
    program: Program = import_module(
        f"{__name__}.{_MODULES[assistant.name].partition('.')[0]}.program"
    ).PROGRAM
    return program


def is_among_settings(path: str) -> bool:
    """Whether a path is, or is inside, one of the files and folders that hold assistants' settings."""
    return any(name in _SETTINGS_NAMES for name in path.lower().split("/"))


def permissions_of(name: str) -> "Permissions":
    module = import_module(f"{__name__}.{_MODULES[name].partition('.')[0]}.loosening")
    permissions: Permissions = module.PERMISSIONS[name]
    return permissions
