"""What Gemini CLI's settings and policy files let it do without asking."""

import re
from collections.abc import Iterator
from typing import Any

from seeit.assistants.allow_rules import (
    ANY_COMMAND,
    ANY_TOOL,
    Action,
    calling,
    running,
    tool_and_argument,
    using,
)
from seeit.assistants.gemini_cli import user_folder
from seeit.assistants.gemini_cli.policies import read_policy
from seeit.assistants.gemini_cli.settings import all_settings, safeguards
from seeit.assistants.instructions import files_below
from seeit.assistants.loosening import (
    EDITS_FREELY,
    NEVER_ASKS,
    Grant,
    Permissions,
    SettingsKind,
    allowed,
    ban,
    folders,
    mode,
    project_of,
    protections,
    rules,
    servers,
    switch,
    trusted_servers,
    value_of,
    withheld,
)
from seeit.assistants.settings import Place, Settings, labels_of, read_lenient
from seeit.core.records import field, items, text, texts
from seeit.core.text import line_at
from seeit.core.workspace import Workspace

_MODES = {"auto_edit": EDITS_FREELY, "yolo": NEVER_ASKS}
_SHELL_TOOLS = ("run_shell_command", "ShellTool")
# By default these run without asking anyway.
_READING_TOOLS = """
    read_file read_many_files list_directory glob grep_search search_file_content google_web_search
    ReadFileTool ReadManyFilesTool LSTool GlobTool GrepTool
"""


def _tool(name: str, argument: str = "") -> Action:
    if name in _SHELL_TOOLS:
        return running(f"{argument} *") if argument else ANY_COMMAND
    return ANY_TOOL if name == "*" else using(name, argument, is_wide=name not in _READING_TOOLS.split())


def _action(rule: str) -> Action:
    return _tool(*tool_and_argument(rule))


def _settings(file: Settings) -> Iterator[Grant]:
    # The second name of each pair is that of older versions.
    for setting in ("tools.allowed", "allowedTools"):
        yield from rules(file, setting, allowed, _action)
    for setting in ("general.defaultApprovalMode", "tools.approvalMode"):
        yield from mode(setting, value_of(file, setting), _MODES)
    for setting in ("tools.autoAccept", "autoAccept"):
        news = "now lets the assistant use the tools that only read without asking"
        yield from switch(file, setting, True, news, is_wide=False)
    for setting in ("context.includeDirectories", "includeDirectories"):
        yield from folders(file, setting, "read")
    for setting in ("tools.exclude", "excludeTools"):
        yield from rules(file, setting, withheld, _action)
    yield from rules(file, "tools.confirmationRequired", withheld, _action)
    yield from folders(file, "tools.sandboxAllowedPaths", "change")
    yield from ban(file, "security.disableYoloMode", True, "no longer bans the mode that skips approvals")
    yield from servers(file, "mcpServers")
    yield from trusted_servers(file, "mcpServers", "trust", True)
    for path in texts(file.values, "policyPaths"):
        news = "now loads more policy files, which can allow any tool"
        yield Grant("policyPaths", f"policy {path} ", news, entry=path)
    if project_of(file.file):
        yield from protections(safeguards([file]))


def _one_or_more(rule: Any, key: str) -> list[str]:
    return [text(rule, key)] if text(rule, key) else texts(rule, key)


def _matching(regex: str) -> Action:
    """The commands that a regex may match, judged by the plain words that it starts with."""
    start = re.match(r"[\w -]*(?![?*{])", regex.removeprefix("^"))
    has_alternatives = "|" in re.sub(r"\([^()]*\)", "", regex)
    action = running(f"{start[0]}*") if start and not has_alternatives else ANY_COMMAND
    words = "run the commands that match a regular expression"
    return action._replace(reach=f"run regex {regex} ", words=words)


def _policy_actions(rule: Any) -> list[Action]:
    tools, pattern = _one_or_more(rule, "toolName") or ["*"], text(rule, "argsPattern")
    if prefixes := _one_or_more(rule, "commandPrefix"):
        return [running(f"{prefix} *") for prefix in prefixes]
    if regex := text(rule, "commandRegex"):
        return [_matching(regex)]
    if server := text(rule, "mcpName"):
        return [calling(server, tool) for tool in tools]
    command = pattern.removeprefix('"command":"') if pattern.startswith('"command":"') else f".*{pattern}"
    return [
        _matching(command) if pattern and tool in _SHELL_TOOLS else _tool(tool, pattern) for tool in tools
    ]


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
    for file in all_settings(workspace):
        yield from _settings(file)
    # It does not load a project's policies.
    for folder in labels_of(workspace, Place("policies/", user_folder)):
        for path in files_below(workspace, folder):
            if path.endswith(".toml"):
                yield from _policy(read_policy(workspace, path))


_KINDS = (
    SettingsKind(r"\.gemini/settings\.json", read_lenient, _settings),
    SettingsKind(r"\.gemini/policies/[^/]+\.toml", read_policy, _policy),
)
PERMISSIONS = Permissions(_KINDS, _in_force)
