"""Gemini CLI's skills, subagents and MCP servers. No ignore file keeps their descriptions back."""

from seeit.assistants.extensions import Extension
from seeit.assistants.gemini_cli import user_folder
from seeit.assistants.gemini_cli.settings import home_folder, in_force, why_untrusted
from seeit.assistants.settings import Layers, Place
from seeit.assistants.shelves import SkillRules, mcp_servers, one_for_each_name, shelved
from seeit.core.records import texts
from seeit.core.tree import is_outside
from seeit.core.workspace import Workspace

_SKILL_PLACES = (
    Place(".agents/skills/"),
    Place(".gemini/skills/"),
    Place(".agents/skills/", home_folder),
    Place("skills/", user_folder),
)


def load(workspace: Workspace) -> list[Extension]:
    rules = SkillRules(needs=("name", "description"), depths=range(2))
    entries = list(shelved(workspace, "skill", _SKILL_PLACES, rules))
    # A project's own subagents were not sent.
    entries += shelved(workspace, "subagent", [Place("agents/", user_folder)], SkillRules())
    files = in_force(workspace)
    if why := why_untrusted(workspace):
        entries = [entry if is_outside(entry.path) else entry._replace(why_not=why) for entry in entries]
    entries = [_as_switched(entry, files) for entry in one_for_each_name(entries)]
    return [*entries, *mcp_servers(files)]


def _as_switched(entry: Extension, files: Layers) -> Extension:
    disabling = [file.file for file in files if entry.name in texts(file.values, "skills", "disabled")]
    if files.value("skills", "enabled") is False:
        disabling.append(files.origin("skills", "enabled"))
    if disabling and entry.kind == "skill":
        return entry._replace(why_not=f"{disabling[-1]} switches it off")
    return entry
