"""Gemini CLI, as version 0.72.0 was seen to behave. No ignore file stops its instruction files or skills."""

import os
import re
from collections.abc import Iterator

from seeit.assistants.base import (
    Assistant,
    Blocker,
    Misspellings,
    ReadLimit,
    RuleNote,
    UnreadIgnoreFile,
)
from seeit.assistants.extensions import Extension, Extensions, Shelf, SkillRules, one_for_each_name
from seeit.assistants.gemini_cli import STORE, user_folder
from seeit.assistants.gemini_cli.ignore_sources import GEMINIIGNORE, GITIGNORE_FOR_READS, access_rules
from seeit.assistants.gemini_cli.remedies import remedies
from seeit.assistants.gemini_cli.settings import all_settings, project_folders, setting
from seeit.assistants.instructions import (
    Instruction,
    always_below,
    beyond,
    existing,
    imported_path,
    never,
    with_imports,
    without_code,
)
from seeit.assistants.settings import Place, first_set, labels_of
from seeit.core.records import mapping, texts
from seeit.core.tree import is_inside
from seeit.core.workspace import Workspace
from seeit.ignore.access import AccessResolver

_MOST_HOPS = 5
_OF_OTHER_ASSISTANTS = ("AGENTS.md", "CLAUDE.md")


def load_instructions(resolver: AccessResolver, folder: str) -> dict[str, Instruction]:
    workspace = resolver.workspace
    chosen = setting(all_settings(workspace), "fileName")[0]
    names = ["GEMINI.md", *([chosen] if isinstance(chosen, str) else texts(chosen))]
    places, user = [folder], workspace.folder_label(user_folder(workspace.environment))
    unsent = {}
    if not folder:
        places = project_folders(workspace)
        unsent = beyond(workspace, places, names)
        places = [*labels_of(workspace, Place("", user_folder)), *places]
    others = existing(workspace, [folder + name for name in _OF_OTHER_ASSISTANTS if name not in names])
    unsent |= dict.fromkeys(
        others, never("Gemini CLI loads only GEMINI.md, and the names that context.fileName adds")
    )
    project = workspace.repository.top if workspace.repository else workspace.root

    def imports_of(importer: str, markdown: str, origin: str) -> Iterator[str]:
        """A file's imports. They must stay inside the project, or inside the user's own folder."""
        within = workspace.absolute(user) if origin.startswith(user) else project
        for written in re.findall(r"(?:^|\s)@([./A-Za-z]\S*)", without_code(markdown)):
            path = imported_path(workspace, importer, written)
            if is_inside(within, workspace.absolute(path)):
                yield path

    paths = existing(workspace, (place + name for place in places for name in names))
    found = dict.fromkeys(paths, always_below(folder, "tested")._replace(if_blocked="sent"))
    return with_imports(resolver, unsent | found, imports_of, _MOST_HOPS)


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


_READ_LIMITS = (
    ReadLimit(
        "is named as a binary file, so a read is refused",
        "tested",
        ("read", "mention"),
        endings=(".bin", ".zip", ".jar"),
    ),
    ReadLimit("probably has over 2,000 lines, where a read or a mention stops", "estimated", over_lines=2000),
)
_RULE_NOTES = {
    "placebo-file": RuleNote("Gemini CLI does not read a `.geminiignore` below the root."),
    "disputed-pattern": RuleNote("Gemini CLI was seen to do so."),
}


ASSISTANT = Assistant(
    name="gemini-cli",
    title="Gemini CLI",
    access_rules=access_rules,
    blocker=lambda workspace: Blocker.ignore_file(".geminiignore"),
    search_name="grep",
    caveat="The model may switch the ignore files off for a search.",
    hider=".ignore",
    remedies=remedies,
    reopeners=dict.fromkeys([GEMINIIGNORE.name, GITIGNORE_FOR_READS.name], (".geminiignore",)),
    stores=(STORE,),
    instructions=load_instructions,
    extensions=EXTENSIONS,
    read_limits=_READ_LIMITS,
    rule_notes=_RULE_NOTES,
    settings=all_settings,
    copied_keys="""
        context.fileName context.fileFiltering context.importFormat context.includeDirectoryTree
        context.discoveryMaxDirs context.memoryBoundaryMarkers skills.enabled skills.disabled
    """,
    can_be_run=True,
    misnamed=Misspellings({"geminiignore": ".geminiignore", "geminiingore": ".geminiignore"}, "gemini"),
    unread_ignore_files=(
        UnreadIgnoreFile(
            ".geminiignore", "Gemini CLI reads only the one in its start folder", only_below_root=True
        ),
    ),
)
