"""The files that Codex sends unasked. There are no imports, and none from below the start folder."""

from seeit.assistants.codex.config import project_folders, read_config, user_folder
from seeit.assistants.instructions import Instruction, always_below, beyond, cut_at, existing, never
from seeit.assistants.settings import Place, labels_of
from seeit.ignore.access import AccessResolver
from seeit.parsers.records import number, texts
from seeit.workspace.contents import size_of, text_of
from seeit.workspace.text import as_bytes

_NAMES = ("AGENTS.override.md", "AGENTS.md")
_SHARED_BYTES = 32_768


def load(resolver: AccessResolver, folder: str) -> dict[str, Instruction]:
    workspace = resolver.workspace
    if folder:
        nested = existing(workspace, [folder + name for name in _NAMES])
        return dict.fromkeys(nested, never("Codex loads no instruction file from below its start folder"))
    config = read_config(workspace)
    always = always_below("", "tested")
    own = existing(workspace, labels_of(workspace, *(Place(name, user_folder) for name in _NAMES)))
    found = dict.fromkeys([path for path in own if size_of(workspace, path)][:1], always)
    names = [*_NAMES, *texts(config.value("project_doc_fallback_filenames"))]
    limit = number(config.value("project_doc_max_bytes"))
    limit = spare = _SHARED_BYTES if limit is None else limit
    places = project_folders(workspace, config)
    found |= beyond(workspace, places, names)
    for place in places:
        first, *others = existing(workspace, [place + name for name in names]) or [""]
        found |= dict.fromkeys(others, never(f"{first} takes its place"))
        if not first:
            continue
        size = size_of(workspace, first)
        if config.trust_level == "untrusted":
            found[first] = never("the project is marked as untrusted")
        elif spare <= 0:
            found[first] = never(f"the files above it use up the {limit:,} bytes of project_doc_max_bytes")
        else:
            data = as_bytes(text_of(workspace, first)) if size > spare else b""
            found[first] = cut_at(always, data, spare, "the limit is project_doc_max_bytes")
        if resolver.resolve(first).access == "blocked":
            workspace.add_notice(f"{first} is denied, so Codex does not start")
        spare -= size
    return found
