"""What Gemini CLI's settings and policy files let it do without asking."""

import re
from collections.abc import Iterator
from typing import Any

from seeit.assistants import allow_rules, loosening
from seeit.assistants.allow_rules import ANY_COMMAND, ANY_TOOL, Action
from seeit.assistants.gemini_cli.settings import USER_POLICIES, in_force, safeguards
from seeit.assistants.instructions import files_below
from seeit.assistants.loosening import Grant, Permissions, SettingsKind, allowed, withheld
from seeit.assistants.settings import Settings, labels_of, read_lenient, read_toml
from seeit.core.records import field, items, one_or_more, text, texts
from seeit.core.text import line_at
from seeit.core.workspace import Workspace

_MODES = {"auto_edit": loosening.EDITS_FREELY, "yolo": loosening.NEVER_ASKS}
_SHELL_TOOLS = ("run_shell_command", "ShellTool")
# By default these run without asking anyway.
_READING_TOOLS = """
    read_file read_many_files list_directory glob grep_search search_file_content google_web_search
    ReadFileTool ReadManyFilesTool LSTool GlobTool GrepTool
"""


def _tool(name: str, argument: str = "") -> Action:
    if name in _SHELL_TOOLS:
        return allow_rules.running(f"{argument} *") if argument else ANY_COMMAND
    if name == "*":
        return ANY_TOOL
    return allow_rules.using(name, argument, is_wide=name not in _READING_TOOLS.split())


def _action(rule: str) -> Action:
    return _tool(*allow_rules.tool_and_argument(rule))


def _settings(file: Settings) -> Iterator[Grant]:
    # The second name in each list is that of older versions.
    for setting in ("tools.allowed", "allowedTools"):
        yield from loosening.rules(file, setting, allowed, _action)
    for setting in ("general.defaultApprovalMode", "tools.approvalMode"):
        yield from loosening.mode(setting, file.value(*setting.split(".")), _MODES)
    for setting in ("tools.autoAccept", "autoAccept"):
        news = "now lets the assistant use the tools that only read without asking"
        yield from loosening.switch(file, setting, news, value=True, is_wide=False)
    for setting in ("context.includeDirectories", "includeDirectories"):
        yield from loosening.folders(file, setting, "read")
    for setting in ("tools.exclude", "excludeTools", "tools.confirmationRequired"):
        yield from loosening.rules(file, setting, withheld, _action)
    yield from loosening.folders(file, "tools.sandboxAllowedPaths", "change")
    news = "no longer bans the mode that skips approvals"
    yield from loosening.switch(file, "security.disableYoloMode", news, value=True, is_limit=True)
    yield from loosening.servers(file)
    yield from loosening.trusted_servers(file, "mcpServers", key="trust", value=True)
    for path in texts(file.values, "policyPaths"):
        news = "now loads more policy files, which can allow any tool"
        yield Grant("policyPaths", reach=f"policy {path} ", news=news, entry=path)
    yield from loosening.protections(file, safeguards)


def _matching(regex: str) -> Action:
    """The commands that a regex may match, judged by the plain words that it starts with."""
    start = re.match(r"[\w -]*(?![?*{])", regex.removeprefix("^"))
    has_alternatives = "|" in re.sub(r"\([^()]*\)", "", regex)
    action = allow_rules.running(f"{start[0]}*") if start and not has_alternatives else ANY_COMMAND
    words = "run the commands that match a regular expression"
    return action._replace(reach=f"run regex {regex} ", words=words)


def _policy_actions(rule: Any) -> list[Action]:
    tools = one_or_more(rule, "toolName") or ["*"]
    if prefixes := one_or_more(rule, "commandPrefix"):
        return [allow_rules.running(f"{prefix} *") for prefix in prefixes]
    if regex := text(rule, "commandRegex"):
        return [_matching(regex)]
    if server := text(rule, "mcpName"):
        return [allow_rules.calling(server, tool) for tool in tools]
    # This is a regex for the tool's arguments, as JSON.
    pattern = text(rule, "argsPattern")
    regex = pattern.removeprefix('"command":"') if pattern.startswith('"command":"') else f".*{pattern}"
    return [_matching(regex) if pattern and tool in _SHELL_TOOLS else _tool(tool, pattern) for tool in tools]


def _policy(file: Settings) -> Iterator[Grant]:
    headers = re.finditer(r"(?m)^[ \t]*\[\[\s*rule\s*\]\]", file.text)
    lines = (line_at(file.text, header.start()) for header in headers)
    for rule in items(file.values, "rule"):
        line = next(lines, 1)
        # That mode allows everything anyway.
        if field(rule, "modes") == ["yolo"]:
            continue
        as_grant = allowed if text(rule, "decision") == "allow" else withheld
        # A rule for some modes does not cover the same rule for all of them.
        rank = 0 if field(rule, "modes") else 1
        for action in _policy_actions(rule):
            yield as_grant("rule", action)._replace(line=line, rank=rank)


def _in_force(workspace: Workspace) -> Iterator[Grant]:
    for file in in_force(workspace):
        yield from _settings(file)
    # It does not load a project's policies.
    for path in files_below(workspace, labels_of(workspace, USER_POLICIES), ".toml"):
        yield from _policy(read_toml(workspace, path))


_KINDS = (
    SettingsKind(r"\.gemini/settings\.json", read_lenient, _settings),
    SettingsKind(r"\.gemini/policies/[^/]+\.toml", read_toml, _policy),
)
PERMISSIONS = Permissions(_KINDS, _in_force)
