"""The files that Codex sends unasked: one `AGENTS.md` from each folder down to the start folder."""

from seeit.assistants.codex import user_folder
from seeit.assistants.codex.settings import project_folders, read_config
from seeit.assistants.instructions import Instruction, always_below, beyond, cut_at, existing_in, never
from seeit.assistants.settings import Place, labels_of
from seeit.core.records import number, texts
from seeit.core.text import as_bytes
from seeit.core.workspace import size_of, text_of
from seeit.ignore.access import AccessResolver

_NAMES = ("AGENTS.override.md", "AGENTS.md")
_SHARED_BYTES = 32_768
_ALWAYS = always_below("", "tested")


def load(resolver: AccessResolver, folder: str) -> dict[str, Instruction]:
    workspace = resolver.workspace
    if folder:
        nested = existing_in(workspace, [folder], _NAMES)
        return dict.fromkeys(nested, never("Codex loads no instruction file from below its start folder"))
    config = read_config(workspace)
    users = existing_in(workspace, labels_of(workspace, Place("", user_folder)), _NAMES)
    loaded = dict.fromkeys([path for path in users if size_of(workspace, path)][:1], _ALWAYS)
    names = [*_NAMES, *texts(config.files.value("project_doc_fallback_filenames"))]
    chosen_limit = number(config.files.value("project_doc_max_bytes"))
    limit = spare = _SHARED_BYTES if chosen_limit is None else chosen_limit
    places = project_folders(workspace, config.files)
    loaded |= beyond(workspace, places, names)
    for place in places:
        if not (paths := existing_in(workspace, [place], names)):
            continue
        first, *others = paths
        loaded |= dict.fromkeys(others, never(f"{first} takes its place"))
        size = size_of(workspace, first)
        if config.trust_level == "untrusted":
            loaded[first] = never("the project is marked as untrusted")
        elif spare <= 0:
            loaded[first] = never(f"the files above it use up the {limit:,} bytes of project_doc_max_bytes")
        else:
            data = as_bytes(text_of(workspace, first)) if size > spare else b""
            loaded[first] = cut_at(_ALWAYS, data, spare, "the limit is project_doc_max_bytes")
        if resolver.blocks(first):
            workspace.add_notice(f"{first} is denied, so Codex does not start")
        spare -= size
    return loaded
