"""Claude Code's skills, commands, subagents and MCP servers. No deny rule keeps their descriptions back."""

import os
from collections.abc import Iterator

from seeit.assistants.claude_code.settings import in_force, user_folder
from seeit.assistants.extensions import (
    described,
    described_files,
    home_folders,
    is_held_back,
    markdown_files,
    servers,
    skill_files,
    with_front_matter,
)
from seeit.assistants.settings import read_settings
from seeit.model import Standing, StandingKind
from seeit.parsers.records import mapping, parse_record, texts
from seeit.workspace.files import read_if_possible
from seeit.workspace.workspace import Workspace


def load(workspace: Workspace) -> Iterator[Standing]:
    folders = [f"{place}.claude/" for place in ("", *workspace.ancestors(within_repository=True))]
    folders += home_folders(workspace, user_folder(workspace.environment))
    files: dict[StandingKind, list[str]] = {
        "skill": [
            path for each in folders for path in skill_files(workspace, f"{each}skills/", nested=False)
        ],
        "command": markdown_files(workspace, (f"{each}commands/" for each in folders)),
    }
    for kind, paths in files.items():
        for path, front in with_front_matter(workspace, paths):
            description = front.text("description") or front.body.strip().partition("\n")[0]
            if description and not is_held_back(front):
                yield described(path, kind, front.text("name"), description)
    subagents = markdown_files(workspace, (f"{each}agents/" for each in folders))
    yield from described_files(workspace, subagents, "subagent")
    yield from _servers(workspace)


def _servers(workspace: Workspace) -> Iterator[Standing]:
    shared = read_settings(workspace, ".mcp.json")
    refused = {
        name for each in in_force(workspace) for name in texts(each.settings.values, "disabledMcpjsonServers")
    }
    allowed = {
        name: each for name, each in mapping(shared.values, "mcpServers").items() if name not in refused
    }
    tables = [(shared.file, allowed)]
    if not workspace.isolated:
        environment = workspace.environment
        path = os.path.join(
            environment.variables.get("CLAUDE_CONFIG_DIR") or environment.home, ".claude.json"
        )
        file, own = workspace.label(path), parse_record(read_if_possible(path))
        local = mapping(own, "projects", workspace.root, "mcpServers")
        tables = [(file, local), *tables, (file, mapping(own, "mcpServers"))]
    yield from servers(tables)
