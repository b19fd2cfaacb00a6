"""Claude Code's skills, commands, subagents and MCP servers. No deny rule keeps their descriptions back."""

import os
from collections.abc import Iterator

from seeit.assistants.claude_code.memory import main_checkout
from seeit.assistants.claude_code.settings import in_force, managed_folder, settings_of, user_folder, variable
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
from seeit.assistants.instructions import existing
from seeit.assistants.settings import Settings, first_set, read_settings
from seeit.parsers.records import items, mapping, parse_record, text, texts
from seeit.workspace.contents import text_of
from seeit.workspace.files import read_if_possible
from seeit.workspace.workspace import Workspace

_SKILLS = SkillRules(
    needs=(), depths=range(1, 2), skips_hidden_folders=False, can_hold_back=True, is_named_by_folder=True
)
_SUBAGENTS = SkillRules(needs=("name", "description"))
# Measured with the default model. Another model's window, and so its budget, may be smaller.
_WINDOW_TOKENS, _SMALL_WINDOW_TOKENS = 1_000_000, 200_000
_CHARACTERS_IN_A_TOKEN = 3
_BUNDLED_SKILLS_CHARACTERS = 6_000
_CHARACTERS_AROUND_A_NAME = 4


def load(workspace: Workspace) -> Iterator[Extension]:
    environment, files = workspace.environment, settings_of(in_force(workspace))
    project = [f"{place}.claude/" for place in ("", *reversed(workspace.ancestors(within_repository=True)))]
    managed, user = (
        home_folders(workspace, each)
        for each in (os.path.join(managed_folder(environment), ".claude"), user_folder(environment))
    )
    folders = [*managed, *user, *project]
    commands = markdown_files(workspace, (f"{each}commands/" for each in folders))
    skills = [*skills_in(workspace, (f"{each}skills/" for each in folders), _SKILLS)]
    skills += described_files(workspace, commands, "command", _SKILLS)
    # A command in a subfolder has that folder in its name.
    skills = [
        each._replace(name=each.path.rpartition("commands/")[2].removesuffix(".md"))
        if each.kind == "command"
        else each
        for each in skills
    ]
    from_plugins = list(_from_plugins(workspace, files))
    own = (_overridden(each, files) for each in one_for_each_name(skills))
    yield from _within_the_budget(
        workspace, files, [*own, *(each for each in from_plugins if each.kind != "subagent")]
    )
    subagents = markdown_files(workspace, (f"{each}agents/" for each in [*managed, *project, *user]))
    yield from one_for_each_name(described_files(workspace, subagents, "subagent", _SUBAGENTS))
    yield from (each for each in from_plugins if each.kind == "subagent")
    yield from _servers(workspace)


def _overridden(skill: Extension, files: list[Settings]) -> Extension:
    choice, file = first_set(files, "skillOverrides", skill.name)
    why = f"skillOverrides in {file} sets it to {choice}"
    if choice == "name-only":
        return skill._replace(bytes=len(skill.name), only_named=why)
    return skill._replace(why_not=why) if choice in ("off", "user-invocable-only") else skill


def _within_the_budget(
    workspace: Workspace, files: list[Settings], skills: list[Extension]
) -> Iterator[Extension]:
    """Every name is sent. Descriptions share a part of the window, of which the bundled skills take some."""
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
    if workspace.isolated:
        return
    listing = os.path.join(user_folder(workspace.environment), "plugins", "installed_plugins.json")
    for name, installs in mapping(parse_record(read_if_possible(listing)), "plugins").items():
        here = (
            each
            for each in items(installs)
            if text(each, "projectPath") in ("", workspace.root, main_checkout(workspace))
        )
        path = text(next(here, None), "installPath")
        if path and first_set(files, "enabledPlugins", name)[0]:
            yield from _in_a_plugin(workspace, workspace.written_folder(path))


def _in_a_plugin(workspace: Workspace, folder: str) -> Iterator[Extension]:
    """Its manifest adds to the usual folder of skills, and replaces those of commands and subagents."""
    manifest = parse_record(text_of(workspace, f"{folder}.claude-plugin/plugin.json"))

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


def _servers(workspace: Workspace) -> Iterator[Extension]:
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
