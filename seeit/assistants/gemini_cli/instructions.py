"""What Gemini CLI sends unasked: its context files and their imports. No ignore file stops them."""

import os
import re
import sys
from collections.abc import Iterator
from fnmatch import fnmatchcase

from seeit.assistants import instructions
from seeit.assistants.gemini_cli import settings, user_folder
from seeit.assistants.homes import MISPLACED, Cure, Home, Homes
from seeit.assistants.instructions import Instruction, existing, existing_in, folders_up_to, never
from seeit.assistants.settings import Place, labels_of, may_follow
from seeit.core.records import field, mapping, one_or_more, text, texts
from seeit.core.tree import is_inside, listing_if_possible, split
from seeit.core.workspace import Workspace, json_of, text_of
from seeit.ignore.access import AccessResolver

_MOST_HOPS = 5
_USUAL_NAME = "GEMINI.md"
_OF_OTHER_ASSISTANTS = ("AGENTS.md", "CLAUDE.md")
# Only backticks make code, and they pair up across lines. So a `~~~` fence or an unclosed one hides nothing.
_CODE = r"(?s)(`{1,20}).*?\1"
_IMPORT = r"(?<![^ \t\r\n])@([./A-Za-z][^ \t\r\n]*)"

HOMES = Homes(
    {
        "instructions": Home(("",), Place("", user_folder), _USUAL_NAME),
        "skill": Home((".agents/skills/", ".gemini/skills/"), Place("skills/", user_folder)),
        "command": Home((".gemini/commands/",), Place("commands/", user_folder), ".toml"),
        "subagent": Home((".gemini/agents/",), Place("agents/", user_folder)),
    },
    can_import=True,
    plugins_left_out=settings.EXTENSIONS_FOLDER,
)
# Trust also switches on the project's own settings and hooks, so it is left to the user.
TRUSTING = Cure(by_hand="If you trust the project, say so with /permissions in Gemini CLI.")


def load(resolver: AccessResolver, folder: str) -> dict[str, Instruction]:
    workspace = resolver.workspace
    files = settings.in_force(workspace)
    names = [_USUAL_NAME, *one_or_more(files.value("context", "fileName"))]
    chosen_markers = files.value("context", "memoryBoundaryMarkers")
    markers = [".git"] if chosen_markers is None else texts(chosen_markers)
    sent = instructions.always_below(folder, "tested")._replace(if_blocked="sent")

    others = existing(workspace, [folder + name for name in _OF_OTHER_ASSISTANTS if name not in names])
    unnamed = never("an instruction file must be GEMINI.md, or be named in context.fileName", MISPLACED)
    loaded = dict.fromkeys(others, unnamed)
    places = [folder]
    if not folder:
        places = folders_up_to(workspace, markers)
        loaded |= instructions.beyond(workspace, places, names)
        # An included folder is searched as the start folder is, up to the top of its repository.
        for included in settings.included_folders(workspace, files):
            if may_follow(workspace, included):
                places += folders_up_to(workspace, markers, included)
        loaded |= dict.fromkeys(_users_files(workspace, names), sent)
    if of_the_project := existing_in(workspace, places, names):
        why_not = settings.why_untrusted(workspace)
        loaded |= dict.fromkeys(of_the_project, never(why_not, TRUSTING) if why_not else sent)
        setting = f"`context.fileName` in {workspace.for_people(files.origin('context', 'fileName'))}"
        for name in set(names) - {_USUAL_NAME}:
            for path in existing_in(workspace, places, [name]):
                loaded[path] = loaded[path]._replace(listed_as=instructions.ListEntry(setting, name))

    def imports_of(importer: str, markdown: str, origin: str) -> Iterator[str]:
        """A file's imports. They must stay in the repository, or else the folder, where the chain began."""
        top = folders_up_to(workspace, markers, split(origin)[0])[0]
        within = workspace.absolute(resolver.real_path(top))
        for written in re.findall(_IMPORT, re.sub(_CODE, "`", markdown)):
            path = instructions.imported_path(workspace, importer, written)
            if "\0" not in path and is_inside(within, workspace.absolute(resolver.real_path(path))):
                yield path

    # The flat format has no limit, and applies only to the files that are loaded at the start.
    is_flat = not folder and files.value("context", "importFormat") == "flat"
    return instructions.with_imports(resolver, loaded, imports_of, sys.maxsize if is_flat else _MOST_HOPS)


def _users_files(workspace: Workspace, names: list[str]) -> Iterator[str]:
    """The user's own files, which are sent in an untrusted project too."""
    for user in labels_of(workspace, Place("", user_folder)):
        yield from existing_in(workspace, [user], names)
        for memory in _memory_folders(workspace, user):
            yield from existing(workspace, [f"{memory}MEMORY.md"]) or existing_in(workspace, [memory], names)
    for folder in settings.extension_folders(workspace):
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
    names = one_or_more(field(manifest, "contextFileName") or _USUAL_NAME)
    paths = [workspace.label(workspace.absolute(folder + name)) for name in names]
    return existing(workspace, [path for path in paths if path.startswith(folder)])


def _is_enabled(workspace: Workspace, name: str) -> bool:
    """Whether an extension is on in the root. Of the folders that are listed for it, the last match wins."""
    (extensions,) = labels_of(workspace, settings.EXTENSIONS_FOLDER)
    overrides = texts(json_of(workspace, f"{extensions}extension-enablement.json"), name, "overrides")
    root = "/" + workspace.root.replace("\\", "/").strip("/") + "/"
    for override in reversed(overrides):
        # Only `*` is special in them.
        if fnmatchcase(root, re.sub(r"[\[?]", r"[\g<0>]", override.removeprefix("!"))):
            return not override.startswith("!")
    return True
