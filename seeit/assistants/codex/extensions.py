"""Codex's skills, subagents and MCP servers."""

import re
from collections.abc import Iterator

from seeit.assistants.codex.config import Config, project_folders, read_config, user_folder
from seeit.assistants.extensions import Extension, Extensions, Shelf, SkillRules
from seeit.assistants.instructions import files_below
from seeit.assistants.settings import Place, in_home, labels_of
from seeit.parsers.editing import parse_toml
from seeit.parsers.records import field, items, mapping, text
from seeit.workspace.contents import text_of
from seeit.workspace.text import as_bytes
from seeit.workspace.tree import split
from seeit.workspace.workspace import Workspace


def _folders(workspace: Workspace) -> list[str]:
    return project_folders(workspace, read_config(workspace))[::-1]


def _with_settings(workspace: Workspace, found: list[Extension]) -> Iterator[Extension]:
    """It also adds the subagents, which are TOML files."""
    config = read_config(workspace)
    yield from (each._replace(why_not=each.why_not or _why_off(workspace, config, each)) for each in found)
    trusted = [Place(".codex/agents/", search=_folders)] if config.trust_level == "trusted" else []
    for folder in labels_of(workspace, *trusted, Place("agents/", user_folder)):
        for path in files_below(workspace, folder):
            if path.endswith(".toml") and (values := parse_toml(text_of(workspace, path))):
                name = text(values, "name")
                yield Extension(path, "subagent", name, len(as_bytes(name + text(values, "description"))))


def _why_off(workspace: Workspace, config: Config, skill: Extension) -> str:
    for file in config.files:
        for entry in items(file.values, "skills", "config"):
            is_meant = text(entry, "name") == skill.name or workspace.label(text(entry, "path")) == skill.path
            if is_meant and field(entry, "enabled") is False:
                return f"{file.file} switches it off"
    policy = f"{split(skill.path)[0]}agents/openai.yaml"
    is_manual = re.search(r"(?m)^\s*allow_implicit_invocation:\s*false\b", text_of(workspace, policy))
    return f"allow_implicit_invocation in {policy} keeps it back until you call it" if is_manual else ""


_SKILL_PLACES = (
    Place(".codex/skills/", search=_folders),
    Place(".agents/skills/", search=_folders),
    Place("skills/", user_folder),
    in_home(".agents/skills/"),
)
EXTENSIONS = Extensions(
    # The request was seen to hold a skill's name and path, and not its description.
    (Shelf("skill", _SKILL_PLACES, SkillRules(follows_file_links=False, lists_the_path=True)),),
    lambda workspace: [
        (file.file, mapping(file.values, "mcp_servers")) for file in read_config(workspace).files
    ],
    _with_settings,
)
