"""The files that Gemini CLI sends unasked. No ignore file stops them, or what they import."""

import re
from collections.abc import Iterator

from seeit.assistants.gemini_cli.settings import all_settings, project_folders, setting, user_folder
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
from seeit.assistants.settings import Place, labels_of
from seeit.ignore.access import AccessResolver
from seeit.parsers.records import texts
from seeit.workspace.tree import is_outside, label_of

_MOST_HOPS = 5
_OF_OTHER_ASSISTANTS = ("AGENTS.md", "CLAUDE.md")


def load(resolver: AccessResolver, folder: str) -> dict[str, Instruction]:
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
        """A project's file imports only from the project, and the user's only from its own folder."""
        within = workspace.absolute(user) if origin.startswith(user) else project
        for written in re.findall(r"(?:^|\s)@([./A-Za-z]\S*)", without_code(markdown)):
            path = imported_path(workspace, importer, written)
            if not is_outside(label_of(within, workspace.absolute(path))):
                yield path

    paths = existing(workspace, (place + name for place in places for name in names))
    found = dict.fromkeys(paths, always_below(folder, "tested")._replace(if_blocked="sent"))
    return with_imports(resolver, unsent | found, imports_of, _MOST_HOPS)
