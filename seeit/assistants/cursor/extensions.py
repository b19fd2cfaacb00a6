"""Cursor's skills, subagents and MCP servers. It also takes those that were written for other assistants."""

from typing import Any

from seeit.assistants.extensions import (
    Extensions,
    Shelf,
    SkillRules,
)
from seeit.assistants.settings import Place, in_home, read_layers, read_lenient
from seeit.parsers.records import mapping
from seeit.workspace.workspace import Workspace

_RULES = SkillRules(skips_hidden_folders=False, can_hold_back=True)


def _places(*names: str) -> tuple[Place, ...]:
    return (*map(Place, names), *map(in_home, names))


def _servers(workspace: Workspace) -> list[tuple[str, dict[str, Any]]]:
    files = read_layers(workspace, _places(".cursor/mcp.json"), read_lenient)
    return [(file.file, mapping(file.values, "mcpServers")) for file in files]


EXTENSIONS = Extensions(
    (
        Shelf(
            "skill",
            _places(".cursor/skills/", ".claude/skills/", ".codex/skills/", ".agents/skills/"),
            _RULES,
        ),
        Shelf("subagent", _places(".cursor/agents/", ".claude/agents/", ".codex/agents/"), _RULES),
    ),
    _servers,
)
