"""Gemini CLI, as version 0.72.0 was seen to behave. No ignore file stops its instruction files or skills."""

import os
from collections.abc import Iterator

from seeit.assistants.base import Assistant, Chatting, Loading, Probing, Reading, ReadLimit, imported_late
from seeit.assistants.extensions import Extension, Extensions, Shelf, SkillRules, one_for_each_name
from seeit.assistants.gemini_cli import STORE, user_folder
from seeit.assistants.gemini_cli.environment import loaded_env_file
from seeit.assistants.gemini_cli.ignore_sources import GEMINIIGNORE, GITIGNORE_FOR_READS, access_rules
from seeit.assistants.gemini_cli.instructions import load_instructions
from seeit.assistants.gemini_cli.remedies import remedies
from seeit.assistants.gemini_cli.settings import all_settings, why_untrusted
from seeit.assistants.pitfalls import Misspellings, Pitfalls, RuleNote, UnreadIgnoreFile
from seeit.assistants.remedies import Blocker, Editing
from seeit.assistants.settings import Place, first_set
from seeit.core.records import mapping, texts
from seeit.core.tree import is_outside
from seeit.core.workspace import Workspace


def _with_settings(workspace: Workspace, found: list[Extension]) -> Iterator[Extension]:
    files = all_settings(workspace)
    enabled, switched_in = first_set(files, "skills", "enabled")
    disabled = {name: file.file for file in files for name in texts(file.values, "skills", "disabled")}
    if why := why_untrusted(workspace):
        found = [entry if is_outside(entry.path) else entry._replace(why_not=why) for entry in found]
    for entry in one_for_each_name(found):
        file = switched_in if enabled is False else disabled.get(entry.name)
        yield entry._replace(why_not=f"{file} switches it off") if file and entry.kind == "skill" else entry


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


_READ_LIMITS = (
    ReadLimit(
        "is named as a binary file, so a read is refused",
        "tested",
        ("read", "mention"),
        endings=(".bin", ".zip", ".jar"),
    ),
    ReadLimit("probably has over 2,000 lines, where a read or a mention stops", "estimated", over_lines=2000),
)
_PITFALLS = Pitfalls(
    misnamed=Misspellings({"geminiignore": ".geminiignore", "geminiingore": ".geminiignore"}, "gemini"),
    unread_ignore_files=(
        UnreadIgnoreFile(
            ".geminiignore", "Gemini CLI reads only the one in its start folder", only_below_root=True
        ),
    ),
    rule_notes={
        "placebo-file": RuleNote("Gemini CLI does not read a `.geminiignore` below the root."),
        "disputed-pattern": RuleNote("Gemini CLI was seen to do so."),
    },
)
_COPIED_KEYS = """
    context.fileName context.fileFiltering context.importFormat context.includeDirectoryTree
    context.discoveryMaxDirs context.memoryBoundaryMarkers skills.enabled skills.disabled
    security.toolSandboxing advanced.ignoreLocalEnv tools.useRipgrep
"""

ASSISTANT = Assistant(
    name="gemini-cli",
    title="Gemini CLI",
    reading=Reading(
        rules=access_rules,
        permissions=imported_late(f"{__package__}.loosening", "PERMISSIONS"),
        limits=_READ_LIMITS,
        loaded_env_file=loaded_env_file,
        search_name="grep",
        caveat="The model may switch the ignore files off for a search.",
    ),
    editing=Editing(
        blocker=lambda workspace: Blocker.ignore_file(".geminiignore"),
        remedies=remedies,
        hider=".ignore",
        reopeners=dict.fromkeys([GEMINIIGNORE.name, GITIGNORE_FOR_READS.name], (".geminiignore",)),
    ),
    loading=Loading(load_instructions, EXTENSIONS),
    chatting=Chatting(stores=(STORE,)),
    pitfalls=_PITFALLS,
    probing=Probing(all_settings, _COPIED_KEYS, imported_late(f"{__package__}.program", "PROGRAM")),
)
