"""Gemini CLI's skills, subagents and MCP servers. No ignore file keeps their descriptions back."""

from seeit.assistants.extensions import WAITS, Extension
from seeit.assistants.gemini_cli import user_folder
from seeit.assistants.gemini_cli.instructions import TRUSTING
from seeit.assistants.gemini_cli.settings import home_folder, in_force, why_untrusted
from seeit.assistants.homes import removing
from seeit.assistants.settings import Layers, Place
from seeit.assistants.shelves import SkillRules, mcp_servers, one_for_each_name, shelved, typed_commands
from seeit.core.tree import is_outside
from seeit.core.workspace import Workspace

_SKILL_PLACES = (
    Place(".agents/skills/"),
    Place(".gemini/skills/"),
    Place(".agents/skills/", home_folder),
    Place("skills/", user_folder),
)


def load(workspace: Workspace) -> list[Extension]:
    rules = SkillRules(
        needs=("name", "description"), depths=range(2), takes_empty_values=True, needs_valid_yaml=False
    )
    entries = list(shelved(workspace, "skill", _SKILL_PLACES, rules))
    entries += shelved(workspace, "subagent", [Place("agents/", user_folder)], SkillRules())
    # Run headless, it sent none of a project's subagents. Its source asks the user about each one first.
    for subagent in shelved(workspace, "subagent", [Place(".gemini/agents/")], rules):
        waiting = subagent.held_back(WAITS, "once you have approved it in a chat")
        entries.append(waiting._replace(evidence="reported"))
    entries += typed_commands(
        workspace, (Place(".gemini/commands/"), Place("commands/", user_folder)), ".toml"
    )
    files = in_force(workspace)
    if why := why_untrusted(workspace):
        entries = [entry if is_outside(entry.path) else entry.stopped(why, TRUSTING) for entry in entries]
    entries = [_as_switched(entry, files) for entry in one_for_each_name(entries)]
    return [*entries, *mcp_servers(files)]


def _as_switched(entry: Extension, files: Layers) -> Extension:
    cure = removing(files, "skills", "disabled", item=entry.name)
    if files.value("skills", "enabled") is False:
        cure = removing(files, "skills", "enabled")
    if cure.switches and entry.kind == "skill":
        return entry.stopped(f"{cure.switches[0].settings.file} switches it off", cure)
    return entry
