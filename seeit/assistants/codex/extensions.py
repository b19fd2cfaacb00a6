"""Codex's skills, its subagents, which are TOML files, and its MCP servers."""

import re
from collections.abc import Iterator
from functools import partial

from seeit.assistants.codex import user_folder
from seeit.assistants.codex.instructions import trusting
from seeit.assistants.codex.settings import project_folders, read_config
from seeit.assistants.extensions import Extension
from seeit.assistants.homes import Cure, Switch
from seeit.assistants.instructions import files_below
from seeit.assistants.settings import Layers, Place, in_home, labels_of
from seeit.assistants.shelves import SkillRules, mcp_servers, shelved, when_typed
from seeit.core.editing import parse_toml
from seeit.core.records import field, items, text
from seeit.core.text import as_bytes
from seeit.core.tree import split
from seeit.core.workspace import Workspace, text_of

# The request was seen to hold a skill's name and path, and not its description.
_SKILLS = SkillRules(follows_file_links=False, lists_the_path=True, refuses_a_mark=True)


def load(workspace: Workspace) -> list[Extension]:
    config = read_config(workspace)
    in_project = partial(Place, search=lambda _: project_folders(workspace, config.files)[::-1])
    shelves = [in_project(".codex/skills/"), in_project(".agents/skills/")]
    shelves += [Place("skills/", user_folder), in_home(".agents/skills/")]
    found = shelved(workspace, "skill", shelves, _SKILLS)
    skills = [skill if skill.why_not else _as_switched(workspace, config.files, skill) for skill in found]
    subagents = list(_subagents(workspace, labels_of(workspace, in_project(".codex/agents/"))))
    if config.trust_level != "trusted":
        subagents = [
            entry.stopped("the project is not marked as trusted", trusting(workspace)) for entry in subagents
        ]
    subagents += _subagents(workspace, labels_of(workspace, Place("agents/", user_folder)))
    return [*skills, *subagents, *mcp_servers(config.files, "mcp_servers")]


def _as_switched(workspace: Workspace, files: Layers, skill: Extension) -> Extension:
    for file in files:
        for at, entry in enumerate(items(file.values, "skills", "config")):
            is_meant = text(entry, "name") == skill.name or workspace.label(text(entry, "path")) == skill.path
            if is_meant and field(entry, "enabled") is False:
                cure = Cure(switches=(Switch(file, ("skills", "config", at, "enabled"), value=True),))
                return skill.stopped(f"{file.file} switches it off", cure)
    policy = f"{split(skill.path)[0]}agents/openai.yaml"
    is_manual = re.search(r"(?m)^\s*allow_implicit_invocation:\s*false\b", text_of(workspace, policy))
    why = f"{policy} switches off allow_implicit_invocation"
    return skill.held_back(why, when_typed(skill.name, "$")) if is_manual else skill


def _subagents(workspace: Workspace, folders: list[str]) -> Iterator[Extension]:
    for path in files_below(workspace, folders, ".toml"):
        if values := parse_toml(text_of(workspace, path)):
            name = text(values, "name")
            yield Extension(path, "subagent", name, bytes=len(as_bytes(name + text(values, "description"))))
        else:
            yield Extension(path, "subagent", "", bytes=0, why_not="it is empty, or is not valid TOML")
