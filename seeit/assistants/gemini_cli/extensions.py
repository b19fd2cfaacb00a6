"""Gemini CLI's skills, subagents and MCP servers. No ignore file keeps their descriptions back."""

import os
from collections.abc import Iterator

from seeit.assistants.extensions import (
    Extension,
    SkillRules,
    described_files,
    home_folders,
    markdown_files,
    one_for_each_name,
    servers,
    skills_in,
)
from seeit.assistants.gemini_cli.settings import all_settings, user_folder
from seeit.assistants.settings import first_set
from seeit.parsers.records import mapping, texts
from seeit.workspace.workspace import Workspace

_RULES = SkillRules(needs=("name", "description"), depths=range(2))


def load(workspace: Workspace) -> Iterator[Extension]:
    user, files = user_folder(workspace.environment), all_settings(workspace)
    folders = [
        ".agents/",
        ".gemini/",
        *home_folders(workspace, os.path.join(os.path.dirname(user), ".agents"), user),
    ]
    enabled, switched_in = first_set(files, "skills", "enabled")
    disabled = {name: file.file for file in files for name in texts(file.values, "skills", "disabled")}
    for skill in one_for_each_name(skills_in(workspace, (f"{each}skills/" for each in folders), _RULES)):
        file = switched_in if enabled is False else disabled.get(skill.name)
        yield skill._replace(why_not=f"{file} switches it off") if file else skill
    # A project's own subagents were not sent.
    subagents = markdown_files(workspace, (f"{each}agents/" for each in home_folders(workspace, user)))
    yield from described_files(workspace, subagents, "subagent", SkillRules())
    yield from servers((file.file, mapping(file.values, "mcpServers")) for file in files)
