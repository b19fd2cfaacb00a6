"""Claude Code's settings files: which are in force, and which it rejects."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from seeit.assistants.claude_code import user_folder
from seeit.assistants.claude_code.schema import first_fault
from seeit.assistants.settings import Place, Settings, first_set, own_variables, read_layers
from seeit.core.environment import Environment
from seeit.core.files import UnreadableError
from seeit.core.records import MalformedJsonError, parse_object
from seeit.core.text import decode, decode_utf8
from seeit.core.tree import split
from seeit.core.workspace import Workspace

PROJECT, LOCAL = ".claude/settings.json", ".claude/settings.local.json"
# The user's copy of the settings that an organization sends from its server.
SERVER_MANAGED = "remote-settings.json"
WHOLE_TOOL = ("Read", "Read()", "Read(*)")
VOID = "so Claude Code ignores the whole file"


def managed_folder(environment: Environment) -> str:
    return environment.system_folder(
        linux="etc/claude-code",
        darwin="Library/Application Support/ClaudeCode",
        win32="Program Files/ClaudeCode",
    )


def _root_and_top(workspace: Workspace) -> list[str]:
    return ["", *workspace.ancestors(within_repository=True)[:1]]


SETTINGS = (
    Place(SERVER_MANAGED, user_folder, "managed", is_rare=True),
    Place("managed-settings.d/*.json", managed_folder, "managed"),
    Place("managed-settings.json", managed_folder, "managed"),
    Place(LOCAL, search=_root_and_top, is_local=True),
    Place(PROJECT),
    Place("settings.json", user_folder, "user"),
)


def all_settings(workspace: Workspace) -> list[Settings]:
    return [with_type_fault(each) for each in read_layers(workspace, SETTINGS, read_one)]


def in_force(workspace: Workspace) -> list[Settings]:
    return [each for each in all_settings(workspace) if each.fault is None]


def base_of(file: Settings) -> str:
    """The folder at which a file's `/x` rules are anchored."""
    return split(file.file)[0] if file.scope == "user" else ""


def variable(workspace: Workspace, name: str) -> str:
    """From the settings' `env`, or else from the user's own environment."""
    return str(
        first_set(in_force(workspace), "env", name)[0] or own_variables(workspace).get(name, "")
    ).lower()


def read_one(workspace: Workspace, file: str) -> Settings:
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
    return Settings(file, text, values, fault=fault)


def with_type_fault(file: Settings) -> Settings:
    # In managed settings, a bad value costs only itself.
    if file.fault or file.scope == "managed" or not (wrong := file.values and first_fault(file.values)):
        return file
    keys, expected = wrong
    return file._replace(
        fault=MalformedJsonError(f"{'.'.join(keys)} must be {expected}", file.line_of(f'"{keys[-1]}"'))
    )


def edited(text: str, *, deny: Sequence[str] = (), sandbox: Mapping[str, bool] = {}) -> str | None:
    """A settings file with more deny rules, or with the sandbox on. None if it cannot be edited."""
    try:
        values = parse_object(text)
    except UnreadableError:
        return None
    if first_fault(values):
        return None
    from seeit.core.editing import json_with

    result = json_with(text, ("permissions", "deny"), list(deny)) if deny else text or "{}"
    for key, value in sandbox.items():
        result = result and json_with(result, ("sandbox", key), value)
    return result
