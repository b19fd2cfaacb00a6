"""The files that Codex sends unasked. There are no imports, and none from below the start folder."""

from itertools import islice

from seeit.assistants.codex.config import read_config, user_folder
from seeit.assistants.instructions import Instruction, always_below, existing
from seeit.ignore.access import AccessResolver
from seeit.parsers.records import number, texts
from seeit.workspace.contents import size_of

_NAMES = ("AGENTS.override.md", "AGENTS.md")
_SHARED_BYTES = 32_768


def load(resolver: AccessResolver, folder: str) -> dict[str, Instruction]:
    if folder:
        return {}
    workspace = resolver.workspace
    config = read_config(workspace)
    always = always_below("", "tested")
    found = {}
    if not workspace.isolated:
        user = workspace.folder_label(user_folder(workspace.environment))
        filled = (
            path for path in existing(workspace, [user + name for name in _NAMES]) if size_of(workspace, path)
        )
        found = dict.fromkeys(islice(filled, 1), always)
    names = [*_NAMES, *texts(config.value("project_doc_fallback_filenames"))]
    limit = number(config.value("project_doc_max_bytes"))
    limit = spare = _SHARED_BYTES if limit is None else limit
    for place in [*workspace.ancestors(within_repository=True), ""]:
        first, *others = existing(workspace, [place + name for name in names]) or [""]
        found |= dict.fromkeys(others, _never(f"{first} takes its place"))
        if not first:
            continue
        size = size_of(workspace, first)
        if config.trust_level == "untrusted":
            found[first] = _never("the project is marked as untrusted")
        elif spare <= 0:
            found[first] = _never(f"the files above it use up the {limit:,} bytes that they share")
        elif size > spare:
            cut = f"but cut without warning after {spare:,} of its {size:,} bytes"
            found[first] = always._replace(message=f"{always.message}, {cut}", standing_bytes=spare)
        else:
            found[first] = always
        if resolver.resolve(first).access == "blocked":
            workspace.add_notice(f"{first} is denied, so Codex does not start")
        spare -= size
    return found


def _never(why: str) -> Instruction:
    return Instruction("never", "tested", f"is not sent, as {why}")
