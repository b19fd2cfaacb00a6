"""What each assistant reads, with what effect, and on what evidence. `base.py` has the records."""

from collections.abc import Iterable
from functools import cache
from importlib import import_module

from seeit.assistants.base import Assistant
from seeit.assistants.chats.history import History
from seeit.assistants.settings import reads_own_settings
from seeit.assistants.traces import Traces
from seeit.core.model import SeeitError
from seeit.core.workspace import Workspace

# Answers come in this order.
_MODULES = {
    "cursor": "cursor.editor",
    "cursor-cli": "cursor.cli",
    "claude-code": "claude_code.assistant",
    "gemini-cli": "gemini_cli.assistant",
    "codex": "codex.assistant",
}
NAMES = tuple(_MODULES)
# It answers for a project that shows no sign of any assistant.
WHEN_NONE_IS_USED = "cursor"
ALL = "all"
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
    wanted = [*NAMES, *names] if ALL in names else names
    found = {name: assistant_named(name) for name in wanted if name != ALL}
    return [found[name] for name in NAMES if name in found]


def open_history(workspace: Workspace, assistants: Iterable[Assistant], store_file: str | None) -> History:
    """Opens the chats of some assistants, or the chats in `store_file`, whoever wrote it."""
    if store_file is not None:
        assistants = assistants_named(ALL)
    elif not reads_own_settings(workspace):
        assistants = ()
    stores = dict.fromkeys(store for assistant in assistants for store in assistant.chatting.stores)
    return History(workspace, stores, store_file)


def writer_of(layout: str, assistants: Iterable[Assistant]) -> Assistant | None:
    """The assistant that wrote a chat. If two share a store, it is the one that lists the store first."""
    owners = [
        assistant
        for assistant in assistants
        if any(store.layout == layout for store in assistant.chatting.stores)
    ]
    return min(owners, key=lambda owner: owner.chatting.stores[0].layout != layout, default=None)


def is_among_settings(path: str) -> bool:
    """Whether a path is, or is inside, one of the files and folders that hold assistants' settings."""
    return not _settings_names().isdisjoint(path.lower().split("/"))


@cache
def _settings_names() -> frozenset[str]:
    return frozenset(entry for name in NAMES for entry in traces_of(name).settings_names)


def root_markers() -> list[str]:
    """The names that mark a project's root outside git."""
    return [marker for name in NAMES for marker in traces_of(name).root_markers]
