"""What Gemini CLI sends unasked: its context files and their imports. No ignore file stops them."""

import os
import re
import sys
from collections.abc import Iterator
from fnmatch import fnmatchcase

from seeit.assistants.gemini_cli import user_folder
from seeit.assistants.gemini_cli.settings import (
    EXTENSIONS_FOLDER,
    all_settings,
    extension_folders,
    included_folders,
    setting,
    why_untrusted,
)
from seeit.assistants.instructions import (
    Instruction,
    always_below,
    beyond,
    existing,
    folders_up_to,
    imported_path,
    never,
    with_imports,
)
from seeit.assistants.settings import Place, Settings, labels_of, reads_own_settings
from seeit.core.records import field, mapping, text, texts
from seeit.core.tree import is_inside, is_outside, listing_if_possible, split
from seeit.core.workspace import Workspace, json_of, text_of
from seeit.ignore.access import AccessResolver

_MOST_HOPS = 5
_USUAL_NAME = "GEMINI.md"
_OF_OTHER_ASSISTANTS = ("AGENTS.md", "CLAUDE.md")
_USER = Place("", user_folder)
# Only backticks make code, and they pair up across lines. So a `~~~` fence or an unclosed one hides nothing.
_CODE = re.compile(r"(?s)(`{1,20}).*?\1")
_IMPORT = re.compile(r"(?<![^ \t\r\n])@([./A-Za-z][^ \t\r\n]*)")


def load_instructions(resolver: AccessResolver, folder: str) -> dict[str, Instruction]:
    workspace = resolver.workspace
    files = all_settings(workspace)
    names = [_USUAL_NAME, *_one_or_more(setting(files, "fileName")[0])]
    chosen_markers = setting(files, "memoryBoundaryMarkers")[0]
    markers = [".git"] if chosen_markers is None else texts(chosen_markers)
    sent = always_below(folder, "tested")._replace(if_blocked="sent")

    others = existing(workspace, [folder + name for name in _OF_OTHER_ASSISTANTS if name not in names])
    found = dict.fromkeys(
        others, never("Gemini CLI loads only GEMINI.md, and the names that context.fileName adds")
    )
    places = [folder]
    if not folder:
        places = folders_up_to(workspace, markers)
        found |= beyond(workspace, places, names)
        places += _around_included_folders(workspace, files, markers)
        found |= dict.fromkeys(_own_files(workspace, names), sent)
    of_the_project = existing(workspace, (place + name for place in places for name in names))
    why_not = why_untrusted(workspace) if of_the_project else ""
    found |= dict.fromkeys(of_the_project, never(why_not) if why_not else sent)

    def imports_of(importer: str, markdown: str, origin: str) -> Iterator[str]:
        """A file's imports. They must stay in the repository, or else the folder, where the chain began."""
        top = folders_up_to(workspace, markers, split(origin)[0])[0]
        within = workspace.absolute(resolver.real_path(top))
        for written in _IMPORT.findall(_CODE.sub("`", markdown)):
            path = imported_path(workspace, importer, written)
            if "\0" not in path and is_inside(within, workspace.absolute(resolver.real_path(path))):
                yield path

    # The flat format has no limit, and applies only to the files that are loaded at the start.
    is_flat = not folder and setting(files, "importFormat")[0] == "flat"
    return with_imports(resolver, found, imports_of, sys.maxsize if is_flat else _MOST_HOPS)


def _one_or_more(value: object) -> list[str]:
    return [value] if isinstance(value, str) else texts(value)


def _around_included_folders(workspace: Workspace, files: list[Settings], markers: list[str]) -> list[str]:
    """An included folder is searched as the start folder is, up to the top of its repository."""
    return [
        place
        for included in included_folders(workspace, files)
        if reads_own_settings(workspace) or not is_outside(included)
        for place in folders_up_to(workspace, markers, included)
    ]


def _own_files(workspace: Workspace, names: list[str]) -> Iterator[str]:
    """The user's own files, which are sent in an untrusted project too."""
    for user in labels_of(workspace, _USER):
        yield from existing(workspace, [user + name for name in names])
        for memory in _memory_folders(workspace, user):
            index = existing(workspace, [f"{memory}MEMORY.md"])
            yield from index or existing(workspace, [memory + name for name in names])
    for folder in extension_folders(workspace):
        yield from _context_of_extension(workspace, folder)


def _memory_folders(workspace: Workspace, user: str) -> Iterator[str]:
    """The folder in which it keeps its notes on this project, if there is one."""
    tree = workspace.tree
    for name in listing_if_possible(tree, f"{user}tmp/").folders:
        place = f"{user}tmp/{name}/"
        if not tree.kind(f"{place}memory"):
            continue
        if owner := text_of(workspace, f"{place}.project_root").strip():
            owners = [owner]
        else:
            projects = mapping(json_of(workspace, f"{user}projects.json"), "projects")
            owners = [root for root in projects if projects[root] == name]
        if os.path.normcase(workspace.root) in map(os.path.normcase, owners):
            yield f"{place}memory/"


def _context_of_extension(workspace: Workspace, folder: str) -> list[str]:
    manifest = json_of(workspace, f"{folder}gemini-extension.json")
    if not text(manifest, "name") or not _is_enabled(workspace, text(manifest, "name")):
        return []
    names = _one_or_more(field(manifest, "contextFileName") or _USUAL_NAME)
    paths = [workspace.label(workspace.absolute(folder + name)) for name in names]
    return existing(workspace, [path for path in paths if path.startswith(folder)])


def _is_enabled(workspace: Workspace, name: str) -> bool:
    """Whether an extension is on in the root. Of the folders that are listed for it, the last match wins."""
    (extensions,) = labels_of(workspace, EXTENSIONS_FOLDER)
    overrides = texts(json_of(workspace, f"{extensions}extension-enablement.json"), name, "overrides")
    root = "/" + workspace.root.replace("\\", "/").strip("/") + "/"
    for override in reversed(overrides):
        # Only `*` is special in them.
        if fnmatchcase(root, re.sub(r"[\[?]", r"[\g<0>]", override.removeprefix("!"))):
            return not override.startswith("!")
    return True
