"""What the settings of Cursor and its CLI let them do without asking.

The editor's run mode is in no settings file, so its allowlists are taken to apply.
"""

import re
from collections.abc import Iterator
from functools import partial

from seeit.assistants.allow_rules import (
    ANY_COMMAND,
    ANY_READ,
    Action,
    calling,
    opening,
    running,
    tool_and_argument,
    using,
)
from seeit.assistants.cursor import cli_folder
from seeit.assistants.cursor.settings import sandbox_safeguards
from seeit.assistants.loosening import (
    NEVER_ASKS,
    Grant,
    Permissions,
    SettingsKind,
    allowed,
    folders,
    mode,
    project_of,
    protections,
    rules,
    servers,
    withheld,
)
from seeit.assistants.settings import Place, Settings, in_home, read_layers, read_lenient
from seeit.core.workspace import Workspace

_ALLOWLISTS = ".cursor/permissions.json"
_VERBS = {"Read": "read", "Write": "change"}


def _command(entry: str) -> Action:
    """An entry is the start of a command, or else `program:arguments`, where the arguments are a glob."""
    if with_arguments := re.fullmatch(r"([^\s:]+):(.*)", entry):
        return running(" ".join(with_arguments.groups()))
    return running(entry if entry.endswith("*") else f"{entry} *") if entry.strip("*") else ANY_COMMAND


def _mcp_tool(entry: str) -> Action:
    server, _, tool = entry.partition(":")
    return calling(server, tool)


def _cli_action(start: str, rule: str) -> Action:
    tool, argument = tool_and_argument(rule)
    if tool == "Shell":
        return _command(argument)
    if tool == "Mcp":
        return _mcp_tool(argument or "*")
    if tool in _VERBS and argument:
        return opening(_VERBS[tool], argument, start)
    return ANY_READ if tool == "Read" else using(tool, argument)


def _allowlists(file: Settings) -> Iterator[Grant]:
    yield from rules(file, "terminalAllowlist", allowed, _command)
    yield from rules(file, "mcpAllowlist", allowed, _mcp_tool)


def _sandbox(file: Settings) -> Iterator[Grant]:
    yield from folders(file, "additionalReadPaths", "read")
    yield from folders(file, "additionalReadonlyPaths", "read")
    yield from folders(file, "additionalReadwritePaths", "change")
    if project_of(file.file):
        yield from protections(sandbox_safeguards([file]))


def _cli(file: Settings) -> Iterator[Grant]:
    action = partial(_cli_action, project_of(file.file))
    yield from rules(file, "permissions.allow", allowed, action)
    # The loss of a `Read` deny rule is reported by the files that it opens.
    denied = rules(file, "permissions.deny", withheld, action)
    yield from (grant for grant in denied if not grant.entry.startswith("Read"))
    yield from mode("approvalMode", file.values.get("approvalMode"), {"unrestricted": NEVER_ASKS})


def _in_the_editor(workspace: Workspace) -> Iterator[Grant]:
    for file in read_layers(workspace, [Place(_ALLOWLISTS), in_home(_ALLOWLISTS)], read_lenient):
        yield from _allowlists(file)


def _in_the_cli(workspace: Workspace) -> Iterator[Grant]:
    places = [Place(".cursor/cli.json"), Place("cli-config.json", cli_folder, "user")]
    for file in read_layers(workspace, places, read_lenient):
        yield from _cli(file)


_SHARED = (
    SettingsKind(r"\.cursor/sandbox\.json", read_lenient, _sandbox),
    SettingsKind(r"\.cursor/mcp\.json", read_lenient, lambda file: servers(file, "mcpServers")),
)
IN_THE_EDITOR = Permissions(
    (*_SHARED, SettingsKind(r"\.cursor/permissions\.json", read_lenient, _allowlists)), _in_the_editor
)
IN_THE_CLI = Permissions((*_SHARED, SettingsKind(r"\.cursor/cli\.json", read_lenient, _cli)), _in_the_cli)
