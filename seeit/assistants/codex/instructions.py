"""The files that Codex sends unasked: one `AGENTS.md` from each folder down to the start folder."""

from seeit.assistants.codex import user_folder
from seeit.assistants.codex.settings import USER, project_folders, read_config
from seeit.assistants.homes import Cure, Home, Homes, Switch
from seeit.assistants.instructions import Instruction, always_below, beyond, cut_at, existing_in, never
from seeit.assistants.settings import Layers, Place, in_home, labels_of
from seeit.core.records import number, texts
from seeit.core.text import as_bytes
from seeit.core.workspace import Workspace, size_of, text_of
from seeit.ignore.access import AccessResolver

_NAMES = ("AGENTS.override.md", "AGENTS.md")
_LIMIT = "project_doc_max_bytes"
_SHARED_BYTES = 32_768
_ALWAYS = always_below("", "tested")

HOMES = Homes(
    {
        "instructions": Home(("",), Place("", user_folder), "AGENTS.md"),
        "skill": Home((".agents/skills/", ".codex/skills/"), in_home(".agents/skills/")),
        "subagent": Home((".codex/agents/",), Place("agents/", user_folder), ".toml"),
    },
    reads_subfolders=False,
    plugins_left_out=Place("plugins/", user_folder),
)


def trusting(workspace: Workspace) -> Cure:
    """Trust also switches on the project's own settings and hooks, so it is left to the user."""
    from seeit.core.editing import toml_key

    file = workspace.for_people(USER.label(workspace))
    # TOML refuses a table that comes twice.
    said = (
        f"If you trust the project, put these lines in {file}, in place of any that it has for the project:"
    )
    return Cure(by_hand=said, lines=(f"[{toml_key('projects', workspace.root)}]", 'trust_level = "trusted"'))


def load(resolver: AccessResolver, folder: str) -> dict[str, Instruction]:
    workspace = resolver.workspace
    if folder:
        nested = existing_in(workspace, [folder], _NAMES)
        cure = Cure(by_hand=f"Start Codex there: `codex --cd {folder}`.")
        return dict.fromkeys(
            nested, never("it is below the folder in which Codex starts", cure)._replace(folder=folder)
        )
    config = read_config(workspace)
    users = existing_in(workspace, labels_of(workspace, Place("", user_folder)), _NAMES)
    users = [path for path in users if size_of(workspace, path)]
    loaded = dict.fromkeys(users[:1], _ALWAYS) | {path: _replaced_by(users[0]) for path in users[1:]}
    names = [*_NAMES, *texts(config.files.value("project_doc_fallback_filenames"))]
    chosen_limit = number(config.files.value(_LIMIT))
    limit = spare = _SHARED_BYTES if chosen_limit is None else chosen_limit
    places = project_folders(workspace, config.files)
    loaded |= beyond(workspace, places, names)
    for place in places:
        if not (paths := existing_in(workspace, [place], names)):
            continue
        first, *others = paths
        loaded |= dict.fromkeys(others, _replaced_by(first))
        size = size_of(workspace, first)
        if config.trust_level == "untrusted":
            loaded[first] = never("the project is marked as untrusted", trusting(workspace))
        elif spare <= 0:
            why = f"the files above it use up the {limit:,} bytes of project_doc_max_bytes"
            loaded[first] = never(why, _with_a_limit_of(limit - spare + size, config.files))
        else:
            data = as_bytes(text_of(workspace, first)) if size > spare else b""
            loaded[first] = cut_at(_ALWAYS, data, spare, "the limit is project_doc_max_bytes")
        if resolver.blocks(first):
            workspace.add_notice(f"{first} is denied, so Codex does not start")
        spare -= size
    return loaded


def _replaced_by(first: str) -> Instruction:
    return never(f"{first} takes its place", Cure(rival=first))


def _with_a_limit_of(size: int, files: Layers) -> Cure:
    """Raises the limit in the file that sets it, or else in the user's own."""
    setting = [file for file in files if file.value(_LIMIT) is not None] or files.in_scope("user")
    switches = tuple(Switch(file, (_LIMIT,), size) for file in setting[:1])
    return Cure(switches=switches, by_hand=f"Raise {_LIMIT} to {size} in your config.toml.")
