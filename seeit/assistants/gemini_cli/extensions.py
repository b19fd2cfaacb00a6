"""Gemini CLI's skills, subagents and MCP servers. No ignore file keeps their descriptions back."""

import os
from collections.abc import Iterator

from seeit.assistants.extensions import (
    Extension,
    Extensions,
    Shelf,
    SkillRules,
    one_for_each_name,
)
from seeit.assistants.gemini_cli.settings import all_settings, user_folder
from seeit.assistants.settings import Place, first_set
from seeit.parsers.records import mapping, texts
from seeit.workspace.workspace import Workspace


def _with_settings(workspace: Workspace, found: list[Extension]) -> Iterator[Extension]:
    files = all_settings(workspace)
    enabled, switched_in = first_set(files, "skills", "enabled")
    disabled = {name: file.file for file in files for name in texts(file.values, "skills", "disabled")}
    for each in one_for_each_name(found):
        file = switched_in if enabled is False else disabled.get(each.name)
        yield each._replace(why_not=f"{file} switches it off") if file and each.kind == "skill" else each


_SKILL_PLACES = (
    Place(".agents/skills/"),
    Place(".gemini/skills/"),
    Place(".agents/skills/", lambda environment: os.path.dirname(user_folder(environment))),
    Place("skills/", user_folder),
)
EXTENSIONS = Extensions(
    (
        Shelf("skill", _SKILL_PLACES, SkillRules(needs=("name", "description"), depths=range(2))),
        # A project's own subagents were not sent.
        Shelf("subagent", (Place("agents/", user_folder),)),
    ),
    lambda workspace: [(file.file, mapping(file.values, "mcpServers")) for file in all_settings(workspace)],
    _with_settings,
)
