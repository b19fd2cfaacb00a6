"""Claude Code's skills, commands, subagents and MCP servers. No deny rule keeps their descriptions back."""

import os
from collections.abc import Iterator
from typing import Any

from seeit.assistants.claude_code import user_folder
from seeit.assistants.claude_code.instructions import main_checkout
from seeit.assistants.claude_code.settings import in_force, managed_folder, variable
from seeit.assistants.extensions import (
    Extension,
    Extensions,
    Shelf,
    SkillRules,
    described_files,
    markdown_files,
    one_for_each_name,
    skills_in,
)
from seeit.assistants.instructions import existing
from seeit.assistants.settings import (
    Place,
    Settings,
    all_listed,
    first_set,
    labels_of,
    read_settings,
    root_and_above,
)
from seeit.core.records import items, mapping, text, texts
from seeit.core.workspace import Workspace, json_of

_SKILLS = SkillRules(
    needs=(), depths=range(1, 2), skips_hidden_folders=False, can_hold_back=True, is_named_by_folder=True
)
_SUBAGENTS = SkillRules(needs=("name", "description"))
# Measured with the default model. Another model's window, and so its budget, may be smaller.
_WINDOW_TOKENS, _SMALL_WINDOW_TOKENS = 1_000_000, 200_000
_CHARACTERS_IN_A_TOKEN = 3
_BUNDLED_SKILLS_CHARACTERS = 6_000
_CHARACTERS_AROUND_A_NAME = 4


def _with_settings(workspace: Workspace, found: list[Extension]) -> Iterator[Extension]:
    files = in_force(workspace)
    own = (each if each.kind == "subagent" else _overridden(each, files) for each in one_for_each_name(found))
    found = [*own, *_from_plugins(workspace, files)]
    yield from _within_the_budget(workspace, files, [each for each in found if each.kind != "subagent"])
    yield from (each for each in found if each.kind == "subagent")


def _overridden(skill: Extension, files: list[Settings]) -> Extension:
    choice, file = first_set(files, "skillOverrides", skill.name)
    why = f"skillOverrides in {file} sets it to {choice}"
    if choice == "name-only":
        return skill._replace(bytes=len(skill.name), only_named=why)
    return skill._replace(why_not=why) if choice in ("off", "user-invocable-only") else skill


def _within_the_budget(
    workspace: Workspace, files: list[Settings], skills: list[Extension]
) -> Iterator[Extension]:
    """Cuts the descriptions that do not fit in their share of the window. Names are always sent."""
    is_small = variable(workspace, "CLAUDE_CODE_DISABLE_1M_CONTEXT") in ("1", "true")
    fraction = first_set(files, "skillListingBudgetFraction")[0]
    share = fraction if isinstance(fraction, float) and 0 < fraction <= 1 else 0.01
    stated = variable(workspace, "SLASH_COMMAND_TOOL_CHAR_BUDGET")
    window = _SMALL_WINDOW_TOKENS if is_small else _WINDOW_TOKENS
    budget = int(stated[:9]) if stated.isdecimal() else int(window * share * _CHARACTERS_IN_A_TOKEN)
    spare = budget - sum(len(each.name) + _CHARACTERS_AROUND_A_NAME for each in skills if not each.why_not)
    spare -= 0 if first_set(files, "disableBundledSkills")[0] else _BUNDLED_SKILLS_CHARACTERS
    why = (
        f"the descriptions probably use up their budget of about {budget:,} characters "
        "(skillListingBudgetFraction)"
    )
    for skill in skills:
        if skill.why_not or skill.only_named:
            yield skill
        elif (skill.bytes or 0) <= spare:
            spare -= skill.bytes or 0
            yield skill
        else:
            yield skill._replace(bytes=len(skill.name), only_named=why)


def _from_plugins(workspace: Workspace, files: list[Settings]) -> Iterator[Extension]:
    listings = labels_of(workspace, Place("plugins/installed_plugins.json", user_folder))
    installed = mapping(json_of(workspace, listings[0]), "plugins") if listings else {}
    for name, installs in installed.items():
        projects = ("", workspace.root, main_checkout(workspace))
        here = (each for each in items(installs) if text(each, "projectPath") in projects)
        path = text(next(here, None), "installPath")
        if path and first_set(files, "enabledPlugins", name)[0]:
            yield from _in_a_plugin(workspace, workspace.written_folder(path))


def _in_a_plugin(workspace: Workspace, folder: str) -> Iterator[Extension]:
    """A plugin's extensions. Its manifest adds skill folders, and replaces command and subagent folders."""
    manifest = json_of(workspace, f"{folder}.claude-plugin/plugin.json")

    def named(key: str) -> list[str]:
        written = texts(manifest, key) or filter(None, [text(manifest, key)])
        return [workspace.written_folder(workspace.absolute(folder) + os.sep + each) for each in written]

    def markdown(key: str) -> list[str]:
        places = named(key) or [f"{folder}{key}/"]
        return [*existing(workspace, (each[:-1] for each in places)), *markdown_files(workspace, places)]

    yield from skills_in(
        workspace, dict.fromkeys([f"{folder}skills/", *named("skills")]), _SKILLS._replace(depths=range(2))
    )
    yield from described_files(workspace, markdown("commands"), "command", _SKILLS)
    yield from described_files(workspace, markdown("agents"), "subagent", _SUBAGENTS)


def _servers(workspace: Workspace) -> list[tuple[str, dict[str, Any]]]:
    shared = read_settings(workspace, ".mcp.json")
    refused = all_listed(in_force(workspace), "disabledMcpjsonServers")
    allowed = {
        name: each for name, each in mapping(shared.values, "mcpServers").items() if name not in refused
    }
    tables = [(shared.file, allowed)]
    own_file = Place(".claude.json", lambda environment: environment.folder("CLAUDE_CONFIG_DIR"))
    for file in labels_of(workspace, own_file):
        own = json_of(workspace, file)
        local = mapping(own, "projects", workspace.root, "mcpServers")
        tables = [(file, local), *tables, (file, mapping(own, "mcpServers"))]
    return tables


def _places(name: str) -> tuple[Place, Place, Place]:
    """The administrator's, the user's and the project's folder of that name."""
    return (
        Place(f".claude/{name}", managed_folder),
        Place(name, user_folder),
        Place(f".claude/{name}", search=root_and_above),
    )


_MANAGED_AGENTS, _USER_AGENTS, _PROJECT_AGENTS = _places("agents/")
EXTENSIONS = Extensions(
    (
        Shelf("skill", _places("skills/"), _SKILLS),
        Shelf("command", _places("commands/"), _SKILLS),
        Shelf("subagent", (_MANAGED_AGENTS, _PROJECT_AGENTS, _USER_AGENTS), _SUBAGENTS),
    ),
    _servers,
    _with_settings,
)
