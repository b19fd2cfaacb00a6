"""What Claude Code's settings let it do without asking."""

from collections.abc import Iterator
from functools import partial

from seeit.assistants.allow_rules import (
    ANY_COMMAND,
    ANY_READ,
    ANY_TOOL,
    Action,
    calling,
    opening,
    quoted,
    running,
    tool_and_argument,
    using,
)
from seeit.assistants.claude_code.settings import LOCAL, PROJECT, VOID, in_force, read_one, with_type_fault
from seeit.assistants.loosening import (
    EDITS_FREELY,
    NEVER_ASKS,
    Grant,
    Mode,
    Permissions,
    SettingsKind,
    allowed,
    ban,
    folders,
    mode,
    project_of,
    rules,
    servers,
    switch,
    value_of,
    withheld,
)
from seeit.assistants.settings import Settings, first_set, in_scope, read_settings
from seeit.core.records import texts
from seeit.core.workspace import Workspace

_MODE = "permissions.defaultMode"
_MODES = {
    "acceptEdits": EDITS_FREELY,
    "auto": Mode("act without asking whenever a second model agrees", reads_any_file=True),
    "bypassPermissions": NEVER_ASKS,
}
_VERBS = {"Read": "read", "Grep": "read", "Edit": "change", "Write": "change", "MultiEdit": "change"}
# These show no file's text, and change no file.
_HARMLESS_TOOLS = ("Glob", "LS", "WebSearch", "TodoWrite", "TodoRead", "Task", "Agent", "Skill")
_IDLE_DENIES = ("Glob(", "Grep(")
# Each has the value that is the limit, and what its loss means.
_BANS = (
    ("permissions.disableBypassPermissionsMode", "disable", "no longer bans the mode that skips approvals"),
    ("permissions.disableAutoMode", "disable", "no longer bans the mode in which a model approves"),
    ("disableAutoMode", "disable", "no longer bans the mode in which a model approves"),
    ("sandbox.autoAllowBashIfSandboxed", False, "no longer makes the assistant ask inside its sandbox"),
)
# In the root's shared file, these are reported as a lost protection.
_PROTECTIONS = (
    ("sandbox.enabled", True, "no longer keeps the sandbox on"),
    ("sandbox.allowUnsandboxedCommands", False, "no longer bans commands outside the sandbox"),
    ("permissions.blockReadsOutsideWorkingDirectories", True, "no longer bans reads outside the project"),
)


def _action(start: str, rule: str) -> Action:
    tool, argument = tool_and_argument(rule)
    if tool == "*":
        return ANY_TOOL
    if tool in ("Bash", "PowerShell"):
        return running(argument.replace(":*", " *")) if argument else ANY_COMMAND
    if tool.startswith("mcp__"):
        server, _, name = tool.removeprefix("mcp__").partition("__")
        return calling(server, name)
    if tool in _VERBS and argument:
        # One leading `/` stands for the project, and two for the file system's root.
        return opening(_VERBS[tool], argument.removeprefix("/"), start)
    if tool in _VERBS:
        return ANY_READ if _VERBS[tool] == "read" else Action("change *", "change any file", is_wide=True)
    return using(tool, argument, is_wide=tool not in _HARMLESS_TOOLS)


def _allow_rules(file: Settings) -> list[Grant]:
    return rules(file, "permissions.allow", allowed, partial(_action, project_of(file.file)))


def _limiting_rules(file: Settings) -> Iterator[Grant]:
    action = partial(_action, project_of(file.file))
    for grant in rules(file, "permissions.ask", withheld, action):
        # By default nothing else asks before a read in the project.
        yield grant._replace(is_wide=grant.is_wide or grant.entry.startswith("Read"))
    for grant in rules(file, "permissions.deny", withheld, action):
        if grant.entry.startswith("Read"):
            # Its loss is reported by the files that it opens.
            yield grant._replace(news="")
        elif not grant.entry.startswith(_IDLE_DENIES):
            yield grant


def _outside_the_sandbox(setting: str, action: Action) -> Grant:
    return allowed(setting, action._replace(reach=f"unsandboxed {action.reach}"), "outside its sandbox")


def _excluded_command(entry: str) -> Action:
    return running(entry.replace(":*", " *") if "*" in entry else f"{entry} *")


def _grants(file: Settings) -> Iterator[Grant]:
    yield from _allow_rules(file)
    yield from _limiting_rules(file)
    yield from mode(_MODE, value_of(file, _MODE), _MODES)
    yield from folders(file, "permissions.additionalDirectories", "read")
    yield from folders(file, "sandbox.filesystem.allowWrite", "change")
    yield from rules(file, "sandbox.excludedCommands", _outside_the_sandbox, _excluded_command)
    if value_of(file, "enableAllProjectMcpServers") is True:
        news = "now starts every MCP server in .mcp.json without asking"
        yield Grant("enableAllProjectMcpServers", "start *", news)
    for name in texts(file.values, "enabledMcpjsonServers"):
        news = f"now starts the MCP server {quoted(name)} without asking"
        yield Grant("enabledMcpjsonServers", f"start {name} ", news, is_wide=False, entry=name)
    for setting, value, news in _BANS if file.file == PROJECT else _BANS + _PROTECTIONS:
        yield from ban(file, setting, value, news)
    if file.file.endswith(LOCAL):
        yield from switch(file, "sandbox.enabled", False, "now overrides the shared settings with no sandbox")


def _read_valid(workspace: Workspace, path: str) -> Settings:
    file = with_type_fault(read_one(workspace, path))
    if file.fault:
        workspace.add_notice(f"{path}: {file.fault}, {VOID}")
    return file._replace(values={}) if file.fault else file


def _in_force(workspace: Workspace) -> Iterator[Grant]:
    files = in_force(workspace)
    managed = in_scope(files, "managed")
    only_managed = first_set(managed, "allowManagedPermissionRulesOnly")[0] is True
    for file in managed if only_managed else files:
        yield from _allow_rules(file)
    name = first_set(files, "permissions", "defaultMode")[0]
    is_banned = first_set(files, "permissions", "disableBypassPermissionsMode")[0] == "disable"
    if not (is_banned and name == "bypassPermissions"):
        yield from mode(_MODE, name, _MODES)
    asks_in_the_sandbox = first_set(files, "sandbox", "autoAllowBashIfSandboxed")[0] is False
    if first_set(files, "sandbox", "enabled")[0] is True and not asks_in_the_sandbox:
        yield allowed("sandbox.enabled", ANY_COMMAND)


_KINDS = (
    SettingsKind(r"\.claude/settings(?:\.local)?\.json", _read_valid, _grants),
    SettingsKind(r"\.mcp\.json", read_settings, lambda file: servers(file, "mcpServers")),
)
PERMISSIONS = Permissions(_KINDS, _in_force)
