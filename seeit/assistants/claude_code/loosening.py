"""What Claude Code's settings let it do without asking."""

from collections.abc import Iterator
from functools import partial

from seeit.assistants import allow_rules, loosening
from seeit.assistants.allow_rules import ANY_CHANGE, ANY_COMMAND, ANY_READ, ANY_TOOL, Action
from seeit.assistants.claude_code import settings
from seeit.assistants.claude_code.sandbox import AUTO_ALLOW
from seeit.assistants.loosening import Grant, Permissions, SettingsKind, allowed, project_of, withheld
from seeit.assistants.settings import Settings, read_settings
from seeit.core.records import texts
from seeit.core.workspace import Workspace

_MODE = "permissions.defaultMode"
_MODES = {
    "acceptEdits": loosening.EDITS_FREELY,
    "auto": loosening.NEVER_ASKS._replace(words="act without asking whenever a second model agrees"),
    "bypassPermissions": loosening.NEVER_ASKS,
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
    tool, argument = allow_rules.tool_and_argument(rule)
    if tool == "*":
        return ANY_TOOL
    if tool in ("Bash", "PowerShell"):
        return allow_rules.running(argument.replace(":*", " *")) if argument else ANY_COMMAND
    if tool.startswith("mcp__"):
        server, _, name = tool.removeprefix("mcp__").partition("__")
        return allow_rules.calling(server, name)
    if tool in _VERBS and argument:
        # One leading `/` stands for the project, and two for the file system's root.
        return allow_rules.opening(_VERBS[tool], argument.removeprefix("/"), start)
    if tool in _VERBS:
        return ANY_READ if _VERBS[tool] == "read" else ANY_CHANGE
    return allow_rules.using(tool, argument, is_wide=tool not in _HARMLESS_TOOLS)


def _rules(file: Settings, kind: str) -> list[Grant]:
    as_grant = allowed if kind == "allow" else withheld
    return loosening.rules(file, f"permissions.{kind}", as_grant, partial(_action, project_of(file.file)))


def _limiting_rules(file: Settings) -> Iterator[Grant]:
    for grant in _rules(file, "ask"):
        # By default nothing else asks before a read in the project.
        yield grant._replace(is_wide=grant.is_wide or grant.entry.startswith("Read"))
    for grant in _rules(file, "deny"):
        if grant.entry.startswith("Read"):
            # Its loss is reported by the files that it opens.
            yield grant._replace(news="")
        elif not grant.entry.startswith(_IDLE_DENIES):
            yield grant


def _outside_the_sandbox(setting: str, action: Action) -> Grant:
    return allowed(setting, action._replace(reach=f"unsandboxed {action.reach}"), "outside its sandbox")


def _excluded_command(entry: str) -> Action:
    return allow_rules.running(entry.replace(":*", " *") if "*" in entry else f"{entry} *")


def _grants(file: Settings) -> Iterator[Grant]:
    yield from _rules(file, "allow")
    yield from _limiting_rules(file)
    yield from loosening.mode(_MODE, file.value("permissions", "defaultMode"), _MODES)
    yield from loosening.folders(file, "permissions.additionalDirectories", "read")
    yield from loosening.folders(file, "sandbox.filesystem.allowWrite", "change")
    yield from loosening.rules(file, "sandbox.excludedCommands", _outside_the_sandbox, _excluded_command)
    if file.value("enableAllProjectMcpServers") is True:
        news = "now starts every MCP server in .mcp.json without asking"
        yield Grant("enableAllProjectMcpServers", reach="start *", news=news)
    for name in texts(file.values, "enabledMcpjsonServers"):
        news = f"now starts the MCP server {allow_rules.quoted(name)} without asking"
        yield Grant("enabledMcpjsonServers", reach=f"start {name} ", news=news, is_wide=False, entry=name)
    bans = _BANS if file.file == settings.PROJECT else _BANS + _PROTECTIONS
    for setting, value, news in bans:
        yield from loosening.switch(file, setting, news, value=value, is_limit=True)
    if file.file.endswith(settings.LOCAL):
        news = "now overrides the shared settings with no sandbox"
        yield from loosening.switch(file, "sandbox.enabled", news, value=False)


def _read_valid(workspace: Workspace, path: str) -> Settings:
    file = settings.with_type_fault(settings.read_one(workspace, path))
    if file.fault:
        workspace.add_notice(f"{path}: {file.fault}, {settings.VOID}")
    return file._replace(values={}) if file.fault else file


def _in_force(workspace: Workspace) -> Iterator[Grant]:
    files = settings.in_force(workspace)
    managed = files.in_scope("managed")
    obeyed = managed if managed.value(settings.ONLY_MANAGED) is True else files
    for file in obeyed:
        yield from _rules(file, "allow")
    name = files.value("permissions", "defaultMode")
    is_banned = files.value("permissions", "disableBypassPermissionsMode") == "disable"
    if not (is_banned and name == "bypassPermissions"):
        yield from loosening.mode(_MODE, name, _MODES)
    if files.value("sandbox", "enabled") is True and files.value("sandbox", AUTO_ALLOW) is not False:
        yield allowed("sandbox.enabled", ANY_COMMAND)


_KINDS = (
    SettingsKind(r"\.claude/settings(?:\.local)?\.json", _read_valid, _grants),
    SettingsKind(r"\.mcp\.json", read_settings, loosening.servers),
)
PERMISSIONS = Permissions(_KINDS, _in_force)
