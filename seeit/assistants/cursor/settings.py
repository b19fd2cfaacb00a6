"""The editor's own settings: the global ignore list, the hierarchical switch, and what is not evaluated."""

import os
from collections.abc import Iterator
from typing import Any

from seeit.assistants.cursor.folders import global_store, user_folder
from seeit.assistants.cursor.ignore_stages import GLOBAL
from seeit.assistants.extensions import home_folders
from seeit.assistants.settings import (
    Settings,
    first_set,
    note_hooks,
    note_hooks_file,
    read_settings,
    unknown_about,
    unknown_settings,
)
from seeit.ignore.policy import FixedOutcome, IgnoreList, Safeguard, UnknownSetting
from seeit.parsers.records import field, parse_record
from seeit.workspace.files import UnreadableError, read_if_possible
from seeit.workspace.workspace import Workspace

_GLOBAL_LIST = "cursor.general.globalCursorIgnoreList"
_SANDBOX = ".cursor/sandbox.json"
_SANDBOX_KEYS = """$schema type readBoundary additionalReadPaths additionalReadonlyPaths
additionalReadwritePaths
    disableTmpWrite enableSharedBuildCache networkPolicy""".split()  # noqa: SIM905
_USER_STATE = (
    "src.vs.platform.reactivestorage.browser.reactiveStorageServiceImpl.persistentStorage.applicationUser"
)


def editor_settings(workspace: Workspace) -> Settings:
    file = workspace.label(os.path.join(user_folder(workspace.environment), "settings.json"))
    return Settings(file, "", {}) if workspace.isolated else read_settings(workspace, file, lenient=True)


def global_list(workspace: Workspace, settings: Settings) -> list[IgnoreList]:
    if not isinstance(settings.values.get(_GLOBAL_LIST, []), list):
        workspace.record_unreadable(settings.file, "settings", f"{_GLOBAL_LIST} is not a list")
    stated = tuple(enumerate(workspace.global_ignores, start=1))
    return [
        IgnoreList(GLOBAL, settings.file, "", tuple(settings.strings(_GLOBAL_LIST))),
        IgnoreList(GLOBAL._replace(evidence="stated"), "", "", stated, "--global-ignore list"),
    ]


def unknown_in_editor(workspace: Workspace, settings: Settings) -> list[UnknownSetting]:
    return unknown_about(
        r"^cursor\..*(?:ignore|permission|sandbox)", workspace, settings, (), [_GLOBAL_LIST], ("read",)
    )


def hierarchical_switch(workspace: Workspace) -> bool | None:
    """None if the store that holds it cannot be read."""
    if workspace.isolated:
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
    from seeit.parsers.sqlite import Database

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
    """By default Cursor also runs the hooks that are written for Claude Code."""
    environment = workspace.environment
    own, borrowed = [".cursor/hooks.json"], [".claude/settings.json"]
    if not workspace.isolated:
        system = environment.system_folder(
            linux="etc/cursor", darwin="Library/Application Support/Cursor", win32="ProgramData/Cursor"
        )
        own += (
            workspace.label(os.path.join(each, "hooks.json"))
            for each in (os.path.join(environment.home, ".cursor"), system)
        )
        borrowed += [
            ".claude/settings.local.json",
            workspace.label(os.path.join(environment.home, ".claude", "settings.json")),
        ]
    for file in own:
        note_hooks_file(workspace, file)
    for file in borrowed:
        if field(parse_record(read_if_possible(workspace.absolute(file))), "hooks"):
            note_hooks(workspace, file)


def sandbox_settings(workspace: Workspace) -> list[Settings]:
    """The project's `sandbox.json` outranks the user's."""
    places = ["", *home_folders(workspace, workspace.environment.home)]
    files = filter(workspace.tree.kind, (place + _SANDBOX for place in places))
    return [read_settings(workspace, file, lenient=True) for file in files]


def unknown_in_sandbox(workspace: Workspace, files: list[Settings]) -> list[UnknownSetting]:
    return [
        each for file in files for each in unknown_settings(workspace, file, (), _SANDBOX_KEYS, ("terminal",))
    ]


def sandbox_safeguards(files: list[Settings]) -> Iterator[Safeguard]:
    kind, file = first_set(files, "type")
    if kind != "insecure_none":
        yield Safeguard("Cursor's sandbox", file or _SANDBOX, "type")
    if kind == "workspace_readonly":
        yield Safeguard("Cursor's read-only sandbox", file, "type")
    boundary, file = first_set(files, "readBoundary")
    if boundary == "workspace":
        yield Safeguard("Cursor's limit on reads outside the project", file, "readBoundary")


def outside_root(files: list[Settings]) -> FixedOutcome:
    boundary, file = first_set(files, "readBoundary")
    if boundary == "workspace":
        message = (
            f"is outside the root: never searched, and readBoundary in {file} makes a read ask first, "
            "unless additionalReadPaths lists it"
        )
        return FixedOutcome("hides", "documented", message)
    message = (
        "is outside the root: never searched, but readable by name, as sandbox.json sets no readBoundary"
    )
    return FixedOutcome("hides", "reported", message)
