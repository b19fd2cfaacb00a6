"""Claude Code's settings files: which are in force, and which it rejects."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from seeit.assistants.claude_code.schema import first_fault
from seeit.assistants.settings import Settings, first_set
from seeit.parsers.jsonc import MalformedJsonError, parse_object
from seeit.workspace.environment import Environment
from seeit.workspace.files import UnreadableError, names_if_possible
from seeit.workspace.text import decode, decode_utf8
from seeit.workspace.workspace import Workspace

PROJECT, LOCAL = ".claude/settings.json", ".claude/settings.local.json"
# The user's copy of the settings that an organization sends from its server.
SERVER_MANAGED = "remote-settings.json"
WHOLE_TOOL = ("Read", "Read()", "Read(*)")
VOID = "so Claude Code ignores the whole file"


class ClaudeSettings(NamedTuple):
    """One file. If it has a `fault`, its values are what was meant, and none of them is in force."""

    settings: Settings
    scope: Literal["managed", "project", "user"]
    # The folder at which its `/x` rules are anchored.
    base: str
    fault: MalformedJsonError | None


def user_folder(environment: Environment) -> str:
    return environment.folder("CLAUDE_CONFIG_DIR", ".claude")


def managed_folder(environment: Environment) -> str:
    return environment.system_folder(
        linux="etc/claude-code",
        darwin="Library/Application Support/ClaudeCode",
        win32="Program Files/ClaudeCode",
    )


def all_settings(workspace: Workspace) -> list[ClaudeSettings]:
    """From the one that wins down."""
    if workspace.isolated:
        return [read_one(workspace, PROJECT, "project")]
    managed, user = managed_folder(workspace.environment), user_folder(workspace.environment)
    drop_ins = os.path.join(managed, "managed-settings.d")
    by_policy = [
        os.path.join(drop_ins, name)
        for name in reversed(names_if_possible(drop_ins))
        if name.endswith(".json")
    ]
    by_policy.append(os.path.join(managed, "managed-settings.json"))
    if os.path.lexists(cached := os.path.join(user, SERVER_MANAGED)):
        by_policy.insert(0, cached)
    top = workspace.folder_label(workspace.repository.top) if workspace.repository else ""
    return [
        *(read_one(workspace, workspace.label(path), "managed") for path in by_policy),
        *(read_one(workspace, file, "project") for file in dict.fromkeys([LOCAL, top + LOCAL, PROJECT])),
        read_one(
            workspace,
            workspace.label(os.path.join(user, "settings.json")),
            "user",
            workspace.folder_label(user),
        ),
    ]


def in_force(workspace: Workspace) -> list[ClaudeSettings]:
    return [each for each in all_settings(workspace) if each.fault is None]


def settings_of(files: Iterable[ClaudeSettings], *scopes: str) -> list[Settings]:
    return [each.settings for each in files if not scopes or each.scope in scopes]


def variable(workspace: Workspace, name: str) -> str:
    """From the settings' `env`, or else from the user's own environment."""
    own = "" if workspace.isolated else workspace.environment.variables.get(name, "")
    return str(first_set(settings_of(in_force(workspace)), "env", name)[0] or own).lower()


def read_one(
    workspace: Workspace, file: str, scope: Literal["managed", "project", "user"], base: str = ""
) -> ClaudeSettings:
    data = workspace.read(file, "settings") or b""
    text, values, fault = decode(data), {}, None
    try:
        values = parse_object(decode_utf8(data))
    except MalformedJsonError as error:
        fault = MalformedJsonError(
            f"{error.cause} (it must be UTF-8, with no comment or trailing comma)", error.line
        )
        with suppress(MalformedJsonError):
            values = parse_object(text, lenient=True)
    # In managed settings, a bad value costs only itself.
    if fault is None and scope != "managed" and (wrong := first_fault(values)):
        keys, expected = wrong
        line = text.count("\n", 0, max(text.find(f'"{keys[-1]}"'), 0)) + 1
        fault = MalformedJsonError(f"{'.'.join(keys)} must be {expected}", line)
    return ClaudeSettings(Settings(file, text, values), scope, base, fault)


def edited(text: str, *, deny: Sequence[str] = (), sandbox: Mapping[str, bool] = {}) -> str | None:
    """A settings file with more deny rules, or with the sandbox on. None if it cannot be edited."""
    try:
        values = parse_object(text)
    except UnreadableError:
        return None
    if first_fault(values):
        return None
    from seeit.parsers.editing import json_with

    result = json_with(text, ("permissions", "deny"), list(deny)) if deny else text or "{}"
    for key, value in sandbox.items():
        result = result and json_with(result, ("sandbox", key), value)
    return result
