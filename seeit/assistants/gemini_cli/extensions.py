"""Gemini CLI's skills, subagents and MCP servers. No ignore file keeps their descriptions back."""

import re

from seeit.assistants.extensions import WAITS, Extension
from seeit.assistants.gemini_cli import user_folder
from seeit.assistants.gemini_cli.instructions import TRUSTING
from seeit.assistants.gemini_cli.settings import home_folder, in_force, why_untrusted
from seeit.assistants.homes import Cure, removing
from seeit.assistants.settings import Layers, Place
from seeit.assistants.shelves import SkillRules, mcp_servers, one_for_each_name, shelved, typed_commands
from seeit.core.editing import parse_toml
from seeit.core.front_matter import parse_front_matter
from seeit.core.records import field
from seeit.core.tree import is_outside
from seeit.core.workspace import Workspace, text_of

_SKILL_PLACES = (
    Place(".agents/skills/"),
    Place(".gemini/skills/"),
    Place(".agents/skills/", home_folder),
    Place("skills/", user_folder),
)
_SUBAGENTS = SkillRules(needs=("name", "description"))
_SUBAGENT_KEYS = (
    "kind name description display_name tools mcp_servers model temperature max_turns timeout_mins"
)
# Its own tools change with each release, so only their form is checked. Claude Code's have capitals.
_TOOL = r"[a-z_]+|\*|(?:mcp|discovered_tool)_.+"


def load(workspace: Workspace) -> list[Extension]:
    rules = SkillRules(
        needs=("name", "description"),
        depths=range(2),
        takes_empty_values=True,
        needs_valid_yaml=False,
        reads_utf16=True,
    )
    entries = list(shelved(workspace, "skill", _SKILL_PLACES, rules))
    entries += shelved(workspace, "subagent", [Place("agents/", user_folder)], _SUBAGENTS)
    # Run headless, it sent none of a project's subagents. Its source asks the user about each one first.
    for subagent in shelved(workspace, "subagent", [Place(".gemini/agents/")], _SUBAGENTS):
        waiting = subagent.held_back(WAITS, "once you have approved it in a chat")
        entries.append(waiting._replace(evidence="reported"))
    entries += typed_commands(
        workspace, (Place(".gemini/commands/"), Place("commands/", user_folder)), ".toml"
    )
    entries = [_validated(workspace, entry) for entry in entries]
    files = in_force(workspace)
    if why := why_untrusted(workspace):
        entries = [entry if is_outside(entry.path) else entry.stopped(why, TRUSTING) for entry in entries]
    entries = [_as_switched(entry, files) for entry in one_for_each_name(entries)]
    return [*entries, *mcp_servers(files)]


def _validated(workspace: Workspace, entry: Extension) -> Extension:
    """It drops a command or a subagent that does not fit its schema."""
    find_fault = {"command": _fault_of_command, "subagent": _fault_of_subagent}.get(entry.kind)
    fault = find_fault(text_of(workspace, entry.path)) if find_fault and entry.can_load else None
    return entry.stopped(*fault)._replace(evidence=None) if fault else entry


def _fault_of_command(text: str) -> tuple[str, Cure] | None:
    if (values := parse_toml(text)) is None:
        return "it is not valid TOML", Cure(by_hand='Correct it. A text needs quotes: `prompt = "..."`.')
    if not isinstance(field(values, "prompt"), str):
        return "it has no `prompt`", Cure(by_hand='Add a line `prompt = "..."` at its top.')
    return None


def _fault_of_subagent(text: str) -> tuple[str, Cure] | None:
    front = parse_front_matter(text)
    # A remote subagent has other keys.
    if (
        front is None
        or front.text("kind") == "remote"
        or any(key.startswith("agent_card") for key in front.values)
    ):
        return None
    if not re.fullmatch(r"[a-z0-9_-]+", front.text("name")):
        cure = Cure(keys=("name",), by_hand="Change its `name`, and check its other keys.")
        return "its `name` may have only small letters, digits, - and _", cure
    tools = front.values.get("tools")
    if tools and (tools.is_bare or not all(re.fullmatch(_TOOL, tool) for tool in tools.items)):
        # Without the key it would get every tool, so deleting it is not advised.
        cure = Cure(by_hand=f"Rewrite line {tools.line} in this form: `tools: [read_file, grep_search]`.")
        return "its `tools` are not a list of Gemini CLI's own tools", cure
    for key, value in front.values.items():
        if key not in _SUBAGENT_KEYS.split():
            return f"the key on line {value.line} is not one that it knows", Cure(by_hand="Delete that key.")
    return None


def _as_switched(entry: Extension, files: Layers) -> Extension:
    cure = removing(files, "skills", "disabled", item=entry.name)
    if files.value("skills", "enabled") is False:
        cure = removing(files, "skills", "enabled")
    if cure.switches and entry.kind == "skill":
        return entry.stopped(f"{cure.switches[0].settings.file} switches it off", cure)
    return entry
