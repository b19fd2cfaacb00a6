"""Cursor's skills, subagents and MCP servers. It also takes those that were written for other assistants."""

from collections.abc import Iterator

from seeit.assistants.extensions import (
    Extension,
    SkillRules,
    described_files,
    home_folders,
    markdown_files,
    servers,
    skills_in,
)
from seeit.assistants.settings import read_settings
from seeit.parsers.records import mapping
from seeit.workspace.workspace import Workspace

_WITH_SUBAGENTS = (".cursor/", ".claude/", ".codex/")
_WITH_SKILLS = (*_WITH_SUBAGENTS, ".agents/")
_RULES = SkillRules(skips_hidden_folders=False, can_hold_back=True)


def load(workspace: Workspace) -> Iterator[Extension]:
    places = ["", *home_folders(workspace, workspace.environment.home)]
    folders = (f"{place}{each}skills/" for place in places for each in _WITH_SKILLS)
    yield from skills_in(workspace, folders, _RULES)
    folders = (f"{place}{each}agents/" for place in places for each in _WITH_SUBAGENTS)
    yield from described_files(workspace, markdown_files(workspace, folders), "subagent", _RULES)
    files = (read_settings(workspace, f"{place}.cursor/mcp.json", lenient=True) for place in places)
    yield from servers((file.file, mapping(file.values, "mcpServers")) for file in files)
