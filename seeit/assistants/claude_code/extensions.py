"""Claude Code's skills, commands, subagents and MCP servers. No deny rule keeps their descriptions back."""

import os
import shlex
from collections.abc import Iterator

from seeit.assistants import shelves
from seeit.assistants.claude_code import user_folder
from seeit.assistants.claude_code.instructions import main_checkout
from seeit.assistants.claude_code.settings import in_force, managed_folder, variable
from seeit.assistants.extensions import Extension
from seeit.assistants.homes import Cure, removing
from seeit.assistants.instructions import existing, files_below
from seeit.assistants.settings import Layers, Place, Settings, labels_of, read_settings
from seeit.assistants.shelves import SkillRules, one_for_each_name, shelved
from seeit.core.records import items, mapping, one_or_more, text
from seeit.core.workspace import Workspace, json_of

_SKILLS = SkillRules(
    needs=(), depths=range(1, 2), skips_hidden_folders=False, can_hold_back=True, is_named_by_folder=True
)
_SUBAGENTS = SkillRules(needs=("name", "description"))
# Measured with the default model. Another model's window, and so its budget, may be smaller.
_WINDOW_TOKENS = 1_000_000
_SMALL_WINDOW_TOKENS = 200_000
_CHARACTERS_IN_A_TOKEN = 3
_BUNDLED_SKILLS_CHARACTERS = 6_000
_CHARACTERS_AROUND_A_NAME = 4


def _root_and_above(workspace: Workspace) -> list[str]:
    return ["", *reversed(workspace.ancestors(within_repository=True))]


def _places(name: str) -> tuple[Place, Place, Place]:
    """The administrator's, the user's and the project's folder of that name."""
    hidden = f".claude/{name}"
    return Place(hidden, managed_folder), Place(name, user_folder), Place(hidden, search=_root_and_above)


def load(workspace: Workspace) -> list[Extension]:
    files = in_force(workspace)
    managed, users, projects = _places("agents/")
    entries = list(shelved(workspace, "skill", _places("skills/"), _SKILLS))
    entries += shelved(workspace, "command", _places("commands/"), _SKILLS)
    entries = [_overridden(skill, files) for skill in one_for_each_name(entries)]
    entries += one_for_each_name(shelved(workspace, "subagent", (managed, projects, users), _SUBAGENTS))
    entries += _from_plugins(workspace, files)
    skills = [entry for entry in entries if entry.kind != "subagent"]
    subagents = [entry for entry in entries if entry.kind == "subagent"]
    servers = shelves.mcp_servers(_server_files(workspace, files))
    return [*_within_the_budget(workspace, files, skills), *subagents, *servers]


def load_nested(workspace: Workspace, folder: str) -> list[Extension]:
    skills = shelves.skills_in(workspace, [f"{folder}.claude/skills/"], _SKILLS)
    return [_overridden(skill, in_force(workspace)) for skill in skills]


def _overridden(skill: Extension, files: Layers) -> Extension:
    choice = files.value("skillOverrides", skill.name)
    why = f"skillOverrides in {files.origin('skillOverrides', skill.name)} sets it to {choice}"
    if choice == "name-only":
        return skill._replace(bytes=len(skill.name), only_named=why)
    if choice == "user-invocable-only":
        return skill.held_back(why, shelves.when_typed(skill.name))
    return skill.stopped(why, removing(files, "skillOverrides", skill.name)) if choice == "off" else skill


def _budget_in_characters(workspace: Workspace, files: Layers) -> int:
    if (stated := variable(workspace, files, "SLASH_COMMAND_TOOL_CHAR_BUDGET")).isdecimal():
        return int(stated[:9])
    is_small = variable(workspace, files, "CLAUDE_CODE_DISABLE_1M_CONTEXT") in ("1", "true")
    window = _SMALL_WINDOW_TOKENS if is_small else _WINDOW_TOKENS
    fraction = files.value("skillListingBudgetFraction")
    share = fraction if isinstance(fraction, float) and 0 < fraction <= 1 else 0.01
    return int(window * share * _CHARACTERS_IN_A_TOKEN)


def _within_the_budget(workspace: Workspace, files: Layers, skills: list[Extension]) -> Iterator[Extension]:
    """Cuts the descriptions that do not fit in their share of the window. Names are always sent."""
    budget = _budget_in_characters(workspace, files)
    spare = budget - sum(len(skill.name) + _CHARACTERS_AROUND_A_NAME for skill in skills if not skill.why_not)
    if not files.value("disableBundledSkills"):
        spare -= _BUNDLED_SKILLS_CHARACTERS
    limit = f"their budget of about {budget:,} characters (skillListingBudgetFraction)"
    for skill in skills:
        if skill.why_not or skill.only_named:
            yield skill
        elif (skill.bytes or 0) <= spare:
            spare -= skill.bytes or 0
            yield skill
        else:
            why = f"the descriptions probably use up {limit}"
            yield skill._replace(bytes=len(skill.name), only_named=why)


def _from_plugins(workspace: Workspace, files: Layers) -> Iterator[Extension]:
    projects = ("", workspace.root, main_checkout(workspace))
    for listing in labels_of(workspace, Place("plugins/installed_plugins.json", user_folder)):
        for name, installs in mapping(json_of(workspace, listing), "plugins").items():
            here = (install for install in items(installs) if text(install, "projectPath") in projects)
            path = text(next(here, None), "installPath")
            entries = _in_a_plugin(workspace, workspace.written_folder(path)) if path else ()
            if files.value("enabledPlugins", name):
                yield from entries
            else:
                cure = Cure(by_hand=f"Run `claude plugin enable {shlex.quote(name)}`.")
                yield from (entry.stopped(f"its plugin, {name}, is not enabled", cure) for entry in entries)


def _in_a_plugin(workspace: Workspace, folder: str) -> Iterator[Extension]:
    """A plugin's extensions. Its manifest adds skill folders, and replaces command and subagent folders."""
    manifest = json_of(workspace, f"{folder}.claude-plugin/plugin.json")

    def named(key: str) -> list[str]:
        start = workspace.absolute(folder) + os.sep
        return [workspace.written_folder(start + written) for written in one_or_more(manifest, key)]

    def markdown(key: str) -> list[str]:
        places = named(key) or [f"{folder}{key}/"]
        return existing(workspace, (place[:-1] for place in places)) + files_below(workspace, places, ".md")

    skill_folders = dict.fromkeys([f"{folder}skills/", *named("skills")])
    yield from shelves.skills_in(workspace, skill_folders, _SKILLS._replace(depths=range(2)))
    yield from shelves.described_files(workspace, markdown("commands"), "command", _SKILLS)
    yield from shelves.described_files(workspace, markdown("agents"), "subagent", _SUBAGENTS)


def _server_files(workspace: Workspace, files: Layers) -> list[Settings]:
    """The files that list MCP servers. The user's has a part for this project, which ranks highest."""
    shared = read_settings(workspace, ".mcp.json")
    refused = files.listed("disabledMcpjsonServers")
    servers = mapping(shared.values, "mcpServers")
    allowed = {name: server for name, server in servers.items() if name not in refused}
    layers = [shared._replace(values={"mcpServers": allowed})]
    users_file = Place(".claude.json", lambda environment: environment.folder("CLAUDE_CONFIG_DIR"))
    for label in labels_of(workspace, users_file):
        user = Settings(label, values=mapping(json_of(workspace, label)))
        layers = [user._replace(values=mapping(user.values, "projects", workspace.root)), *layers, user]
    return layers
