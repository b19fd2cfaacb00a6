"""Gemini CLI's skills, subagents and MCP servers. No ignore file keeps their descriptions back."""

import os
from collections.abc import Iterator

from seeit.assistants.extensions import (
    described,
    described_files,
    home_folders,
    markdown_files,
    servers,
    skill_files,
    with_front_matter,
)
from seeit.assistants.gemini_cli.settings import all_settings, user_folder
from seeit.model import Standing
from seeit.parsers.records import mapping
from seeit.workspace.workspace import Workspace


def load(workspace: Workspace) -> Iterator[Standing]:
    user = user_folder(workspace.environment)
    folders = [
        ".gemini/",
        ".agents/",
        *home_folders(workspace, user, os.path.join(os.path.dirname(user), ".agents")),
    ]
    skills = (path for each in folders for path in skill_files(workspace, f"{each}skills/", nested=False))
    for path, front in with_front_matter(workspace, skills):
        if front.text("description"):
            yield described(path, "skill", front.text("name"), front.text("description"))
    # A project's own subagents were not sent.
    subagents = markdown_files(workspace, (f"{each}agents/" for each in home_folders(workspace, user)))
    yield from described_files(workspace, subagents, "subagent")
    yield from servers((file.file, mapping(file.values, "mcpServers")) for file in all_settings(workspace))
