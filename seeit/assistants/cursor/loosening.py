"""What the settings of Cursor and its CLI let them do without asking.

The editor's run mode is in no settings file, so its allowlists are taken to apply.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial

from seeit.assistants import allow_rules, loosening
from seeit.assistants.allow_rules import ANY_COMMAND, ANY_READ, Action
from seeit.assistants.cursor.settings import ALLOWLISTS, CLI_SETTINGS, FOLDER_KEYS, safeguards
from seeit.assistants.loosening import Grant, Permissions, SettingsKind, allowed, project_of, withheld
from seeit.assistants.settings import Place, Settings, read_layers, read_lenient
from seeit.core.workspace import Workspace

_VERBS = {"Read": "read", "Write": "change"}
_MODES = {"unrestricted": loosening.NEVER_ASKS}


def _command(entry: str) -> Action:
    """An entry is the start of a command, or else `program:arguments`, where the arguments are a glob."""
    if with_arguments := re.fullmatch(r"([^\s:]+):(.*)", entry):
        return allow_rules.running(" ".join(with_arguments.groups()))
    if not entry.strip("*"):
        return ANY_COMMAND
    return allow_rules.running(entry if entry.endswith("*") else f"{entry} *")


def _mcp_tool(entry: str) -> Action:
    server, _, tool = entry.partition(":")
    return allow_rules.calling(server, tool)


def _cli_action(start: str, rule: str) -> Action:
    tool, argument = allow_rules.tool_and_argument(rule)
    if tool == "Shell":
        return _command(argument)
    if tool == "Mcp":
        return _mcp_tool(argument or "*")
    if tool in _VERBS and argument:
        return allow_rules.opening(_VERBS[tool], argument, start)
    return ANY_READ if tool == "Read" else allow_rules.using(tool, argument)


def _allowlists(file: Settings) -> Iterator[Grant]:
    yield from loosening.rules(file, "terminalAllowlist", allowed, _command)
    yield from loosening.rules(file, "mcpAllowlist", allowed, _mcp_tool)


def _sandbox(file: Settings) -> Iterator[Grant]:
    for key, verb in FOLDER_KEYS.items():
        yield from loosening.folders(file, key, verb)
    yield from loosening.protections(file, safeguards)


def _cli(file: Settings) -> Iterator[Grant]:
    action = partial(_cli_action, project_of(file.file))
    yield from loosening.rules(file, "permissions.allow", allowed, action)
    # The loss of a `Read` deny rule is reported by the files that it opens.
    denied = loosening.rules(file, "permissions.deny", withheld, action)
    yield from (grant for grant in denied if not grant.entry.startswith("Read"))
    yield from loosening.mode("approvalMode", file.value("approvalMode"), _MODES)


def _permissions(ending: str, grants: Callable[[Settings], Iterator[Grant]], *places: Place) -> Permissions:
    """The editor and the CLI each add one kind of file, which is in force in `places`."""

    def in_force(workspace: Workspace) -> Iterator[Grant]:
        for file in read_layers(workspace, places, read_lenient):
            yield from grants(file)

    sandboxes = SettingsKind(r"\.cursor/sandbox\.json", read_lenient, _sandbox)
    servers = SettingsKind(r"\.cursor/mcp\.json", read_lenient, loosening.servers)
    return Permissions((sandboxes, servers, SettingsKind(ending, read_lenient, grants)), in_force)


IN_THE_EDITOR = _permissions(r"\.cursor/permissions\.json", _allowlists, *ALLOWLISTS)
IN_THE_CLI = _permissions(r"\.cursor/cli\.json", _cli, *CLI_SETTINGS)
