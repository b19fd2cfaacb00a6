"""Codex's skills, subagents and MCP servers."""

import os
from collections.abc import Iterator

from seeit.assistants.codex.config import read_config, user_folder
from seeit.assistants.extensions import described, home_folders, servers, skill_files, with_front_matter
from seeit.assistants.instructions import files_below
from seeit.model import Standing
from seeit.parsers.editing import parse_toml
from seeit.parsers.records import mapping, text
from seeit.workspace.contents import text_of
from seeit.workspace.workspace import Workspace


def load(workspace: Workspace) -> Iterator[Standing]:
    config, environment = read_config(workspace), workspace.environment
    places = ["", *workspace.ancestors(within_repository=True)]
    user = home_folders(workspace, user_folder(environment))
    folders = [place + each for place in places for each in (".codex/", ".agents/")]
    folders += [*user, *home_folders(workspace, os.path.join(environment.home, ".agents"))]
    skills = (path for each in folders for path in skill_files(workspace, f"{each}skills/", nested=True))
    for path, front in with_front_matter(workspace, skills):
        if front.text("description"):
            # The request was seen to hold a skill's name and path, and not its description.
            yield described(path, "skill", front.text("name"), path)
    trusted = [f"{place}.codex/" for place in places if config.trust_level == "trusted"]
    for path in (path for each in [*trusted, *user] for path in files_below(workspace, f"{each}agents/")):
        if path.endswith(".toml") and (values := parse_toml(text_of(workspace, path))):
            yield described(path, "subagent", text(values, "name"), text(values, "description"))
    yield from servers((file.file, mapping(file.values, "mcp_servers")) for file in config.files)
