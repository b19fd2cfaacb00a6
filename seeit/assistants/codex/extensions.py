"""Codex's skills, subagents and MCP servers."""

import os
import re
from collections.abc import Iterator

from seeit.assistants.codex.config import Config, project_folders, read_config, user_folder
from seeit.assistants.extensions import Extension, SkillRules, home_folders, servers, skills_in
from seeit.assistants.instructions import files_below
from seeit.parsers.editing import parse_toml
from seeit.parsers.records import field, items, mapping, text
from seeit.workspace.contents import text_of
from seeit.workspace.text import as_bytes
from seeit.workspace.tree import split
from seeit.workspace.workspace import Workspace

# The request was seen to hold a skill's name and path, and not its description.
_RULES = SkillRules(follows_file_links=False, lists_the_path=True)


def load(workspace: Workspace) -> Iterator[Extension]:
    config, environment = read_config(workspace), workspace.environment
    places = project_folders(workspace, config)[::-1]
    user = home_folders(workspace, user_folder(environment))
    folders = [place + each for place in places for each in (".codex/", ".agents/")]
    folders += [*user, *home_folders(workspace, os.path.join(environment.home, ".agents"))]
    for skill in skills_in(workspace, (f"{each}skills/" for each in folders), _RULES):
        yield skill._replace(why_not=skill.why_not or _why_off(workspace, config, skill))
    trusted = [f"{place}.codex/" for place in places if config.trust_level == "trusted"]
    for path in (path for each in [*trusted, *user] for path in files_below(workspace, f"{each}agents/")):
        if path.endswith(".toml") and (values := parse_toml(text_of(workspace, path))):
            name = text(values, "name")
            yield Extension(path, "subagent", name, len(as_bytes(name + text(values, "description"))))
    yield from servers((file.file, mapping(file.values, "mcp_servers")) for file in config.files)


def _why_off(workspace: Workspace, config: Config, skill: Extension) -> str:
    for file in config.files:
        for entry in items(file.values, "skills", "config"):
            is_meant = text(entry, "name") == skill.name or workspace.label(text(entry, "path")) == skill.path
            if is_meant and field(entry, "enabled") is False:
                return f"{file.file} switches it off"
    policy = f"{split(skill.path)[0]}agents/openai.yaml"
    is_manual = re.search(r"(?m)^\s*allow_implicit_invocation:\s*false\b", text_of(workspace, policy))
    return f"allow_implicit_invocation in {policy} keeps it back until you call it" if is_manual else ""
