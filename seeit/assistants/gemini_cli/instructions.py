"""The files that Gemini CLI sends unasked. No ignore file stops them, or what they import."""

import re
from collections.abc import Iterator

from seeit.assistants.gemini_cli.settings import all_settings, setting, user_folder
from seeit.assistants.instructions import (
    Instruction,
    always_below,
    existing,
    imported_path,
    with_imports,
    without_code,
)
from seeit.ignore.access import AccessResolver
from seeit.parsers.records import texts
from seeit.workspace.tree import is_outside, label_of

_MOST_HOPS = 5


def load(resolver: AccessResolver, folder: str) -> dict[str, Instruction]:
    workspace = resolver.workspace
    chosen = setting(all_settings(workspace), "fileName")[0]
    names = ["GEMINI.md", *([chosen] if isinstance(chosen, str) else texts(chosen))]
    places, user = [folder], workspace.folder_label(user_folder(workspace.environment))
    if not folder:
        places = [*workspace.ancestors(within_repository=True), ""]
        if not workspace.isolated:
            places.insert(0, user)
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
    return with_imports(resolver, found, imports_of, _MOST_HOPS)
