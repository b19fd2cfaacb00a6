"""The editor's own settings: the global ignore list, the hierarchical switch, and what is not evaluated."""

import os
from collections.abc import Iterator
from typing import Any

from seeit.assistants.cursor import global_store, user_folder
from seeit.assistants.cursor.ignore_sources import GLOBAL
from seeit.assistants.settings import (
    KnownKeys,
    Place,
    Settings,
    all_listed,
    first_set,
    in_home,
    labels_of,
    note_hooks,
    note_hooks_file,
    read_layers,
    read_lenient,
    reads_own_settings,
)
from seeit.core.environment import Environment
from seeit.core.files import UnreadableError
from seeit.core.records import field, parse_record, texts
from seeit.core.workspace import Workspace, text_of
from seeit.ignore.rules import FixedOutcome, IgnoreList, Safeguard

_GLOBAL_LIST = "cursor.general.globalCursorIgnoreList"
SANDBOX = ".cursor/sandbox.json"
_PERMISSIONS = ".cursor/permissions.json"
EDITOR_KEYS = KnownKeys("", _GLOBAL_LIST, ("read",), r"^cursor\..*(?:ignore|permission|sandbox)")
SANDBOX_KEYS = KnownKeys(
    "",
    """$schema type readBoundary additionalReadPaths additionalReadonlyPaths additionalReadwritePaths
    disableTmpWrite enableSharedBuildCache networkPolicy""",
)
_USER_STATE = (
    "src.vs.platform.reactivestorage.browser.reactiveStorageServiceImpl.persistentStorage.applicationUser"
)


def _system_folder(environment: Environment) -> str:
    return environment.system_folder(
        linux="etc/cursor", darwin="Library/Application Support/Cursor", win32="ProgramData/Cursor"
    )


_HOOKS = (Place(".cursor/hooks.json"), in_home(".cursor/hooks.json"), Place("hooks.json", _system_folder))
_BORROWED_HOOKS = (
    Place(".claude/settings.json"),
    Place(".claude/settings.local.json", is_local=True),
    in_home(".claude/settings.json"),
)


def editor_settings(workspace: Workspace) -> Settings:
    files = read_layers(workspace, [Place("settings.json", user_folder, "user")], read_lenient)
    return files[0] if files else Settings("", "", {})


def global_list(workspace: Workspace, settings: Settings) -> list[IgnoreList]:
    if not isinstance(settings.values.get(_GLOBAL_LIST, []), list):
        workspace.record_unreadable(settings.file, "settings", f"{_GLOBAL_LIST} is not a list")
    stated = tuple(enumerate(workspace.global_ignore, start=1))
    return [
        IgnoreList(GLOBAL, settings.file, "", tuple(settings.strings(_GLOBAL_LIST))),
        IgnoreList(GLOBAL._replace(evidence="stated"), "", "", stated, "--global-ignore list"),
    ]


def hierarchical_switch(workspace: Workspace) -> bool | None:
    """Whether the switch is on, or None if the store that holds it cannot be read."""
    if not reads_own_settings(workspace):
        return bool(workspace.hierarchical)
    state = workspace.cached("cursor user state", lambda: _user_state(workspace))
    places = [state, field(state, "teamAdminSettings")]
    places += [field(place, "cursorIgnore") for place in places]
    if any(field(place, name) for place in places for name in ("teamBlocklist", "teamBlockRepos")):
        workspace.add_notice("your team's block lists may block more files; seeit does not evaluate them")
    if workspace.hierarchical is not None:
        return workspace.hierarchical
    return None if state is None else any(field(place, "hierarchicalEnabled") is True for place in places)


def _user_state(workspace: Workspace) -> Any:
    path = global_store(workspace.environment)
    if not os.path.lexists(path):
        return {}
    from seeit.assistants.chats.database import Database

    try:
        stored = Database(path).value("ItemTable", _USER_STATE)
    except UnreadableError as error:
        workspace.record_unreadable(workspace.label(path), "chat store", error)
        return None
    if stored and parse_record(stored) is None:
        workspace.add_notice(
            "the hierarchical switch in Cursor's store is not valid JSON, and is taken to be off"
        )
    return parse_record(stored) if stored else {}


def note_cursor_hooks(workspace: Workspace) -> None:
    """Adds a notice for each file of hooks. By default Cursor also runs Claude Code's hooks."""
    for file in labels_of(workspace, *_HOOKS):
        note_hooks_file(workspace, file)
    for file in labels_of(workspace, *_BORROWED_HOOKS):
        if field(parse_record(text_of(workspace, file)), "hooks"):
            note_hooks(workspace, file)


def sandbox_settings(workspace: Workspace) -> list[Settings]:
    """The `sandbox.json` files. The project's outranks the user's."""
    return read_layers(
        workspace, [Place(SANDBOX, is_rare=True), in_home(SANDBOX)._replace(is_rare=True)], read_lenient
    )


def sandbox_safeguards(files: list[Settings]) -> Iterator[Safeguard]:
    kind, file = first_set(files, "type")
    if kind != "insecure_none":
        yield Safeguard("Cursor's sandbox", file or SANDBOX, "type")
    if kind == "workspace_readonly":
        yield Safeguard("Cursor's read-only sandbox", file, "type")
    boundary, file = first_set(files, "readBoundary")
    if boundary == "workspace":
        yield Safeguard("Cursor's limit on reads outside the project", file, "readBoundary")


def allowlisted_commands(workspace: Workspace) -> dict[str, int]:
    """How many commands each `permissions.json` lets run at once, outside the sandbox."""
    files = read_layers(workspace, [Place(_PERMISSIONS), in_home(_PERMISSIONS)], read_lenient)
    return {
        file.file: len(commands) for file in files if (commands := texts(file.values, "terminalAllowlist"))
    }


def outside_root(files: list[Settings], *, is_searched: bool = False) -> FixedOutcome:
    boundary, file = first_set(files, "readBoundary")
    if boundary == "workspace":
        message = f"is outside the root: not searched, and readBoundary in {file} makes a read ask first"
        return FixedOutcome("hides", "documented", message, asks=True)
    if is_searched:
        message = "is outside the root, but can be read and searched, as sandbox.json sets no readBoundary"
        return FixedOutcome("limits", "documented", message, leaves_open=("mention",))
    message = (
        "is outside the root: never searched, but readable by name, as sandbox.json sets no readBoundary"
    )
    return FixedOutcome("hides", "reported", message)


def added_folders(workspace: Workspace, files: list[Settings]) -> dict[str, FixedOutcome]:
    """The folders that `readBoundary` does not keep it from."""
    if not outside_root(files).asks:
        return {}
    outcome = FixedOutcome("hides", "documented", "is outside the root, in a folder that sandbox.json adds")
    keys = ("additionalReadPaths", "additionalReadonlyPaths", "additionalReadwritePaths")
    written = (path for key in keys for path in all_listed(files, key))
    return dict.fromkeys(map(workspace.written_folder, written), outcome)
