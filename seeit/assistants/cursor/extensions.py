"""Cursor's skills, subagents and MCP servers. It also loads those that were written for other assistants."""

from seeit.assistants.cursor.settings import in_project_and_home
from seeit.assistants.extensions import Extension
from seeit.assistants.settings import read_layers, read_lenient
from seeit.assistants.shelves import SkillRules, mcp_servers, shelved, skills_in, typed_commands
from seeit.core.workspace import Workspace

_RULES = SkillRules(skips_hidden_folders=False, can_hold_back=True, needs_valid_yaml=False)
_SKILL_PLACES = in_project_and_home(".cursor/skills/", ".claude/skills/", ".codex/skills/", ".agents/skills/")
_SUBAGENT_PLACES = in_project_and_home(".cursor/agents/", ".claude/agents/", ".codex/agents/")


def load(workspace: Workspace) -> list[Extension]:
    entries = list(shelved(workspace, "skill", _SKILL_PLACES, _RULES))
    entries += shelved(workspace, "subagent", _SUBAGENT_PLACES, _RULES)
    entries += typed_commands(workspace, in_project_and_home(".cursor/commands/"), ".md")
    files = read_layers(workspace, in_project_and_home(".cursor/mcp.json"), read_lenient)
    return [*entries, *mcp_servers(files)]


def load_nested(workspace: Workspace, folder: str) -> list[Extension]:
    return list(skills_in(workspace, [f"{folder}.cursor/skills/", f"{folder}.agents/skills/"], _RULES))
