"""Codex, as version 0.177.3 was seen to behave.

It reads with `cat`, searches with `rg`, and takes no mentions.
"""

import re
from collections.abc import Iterator

from seeit.assistants.base import Assistant, Chatting, Loading, Probing, Reading, imported_late
from seeit.assistants.codex import STORE, user_folder
from seeit.assistants.codex.blocking import blocker, personal_blocker, remedies, shared_blocker
from seeit.assistants.codex.config import (
    REQUIREMENTS,
    SETTINGS,
    Config,
    project_folders,
    read_config,
    read_toml,
)
from seeit.assistants.codex.profile import access_rules
from seeit.assistants.extensions import Extension, Extensions, Shelf, SkillRules
from seeit.assistants.instructions import (
    Instruction,
    always_below,
    beyond,
    cut_at,
    existing,
    files_below,
    never,
)
from seeit.assistants.pitfalls import Pitfalls, RuleNote, UnreadIgnoreFile
from seeit.assistants.remedies import Editing
from seeit.assistants.settings import Place, in_home, labels_of, read_layers
from seeit.core.editing import parse_toml
from seeit.core.records import field, items, mapping, number, text, texts
from seeit.core.text import as_bytes
from seeit.core.tree import split
from seeit.core.workspace import Workspace, size_of, text_of
from seeit.ignore.access import AccessResolver

_NAMES = ("AGENTS.override.md", "AGENTS.md")
_SHARED_BYTES = 32_768


def load_instructions(resolver: AccessResolver, folder: str) -> dict[str, Instruction]:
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
        if resolver.blocks(first):
            workspace.add_notice(f"{first} is denied, so Codex does not start")
        spare -= size
    return found


def _folders(workspace: Workspace) -> list[str]:
    return project_folders(workspace, read_config(workspace))[::-1]


def _with_settings(workspace: Workspace, found: list[Extension]) -> Iterator[Extension]:
    """Applies the configuration to the extensions, and adds the subagents, which are TOML files."""
    config = read_config(workspace)
    yield from (each._replace(why_not=each.why_not or _why_off(workspace, config, each)) for each in found)
    trusted = [Place(".codex/agents/", search=_folders)] if config.trust_level == "trusted" else []
    for folder in labels_of(workspace, *trusted, Place("agents/", user_folder)):
        for path in files_below(workspace, folder):
            if path.endswith(".toml") and (values := parse_toml(text_of(workspace, path))):
                name = text(values, "name")
                yield Extension(path, "subagent", name, len(as_bytes(name + text(values, "description"))))


def _why_off(workspace: Workspace, config: Config, skill: Extension) -> str:
    for file in config.files:
        for entry in items(file.values, "skills", "config"):
            is_meant = text(entry, "name") == skill.name or workspace.label(text(entry, "path")) == skill.path
            if is_meant and field(entry, "enabled") is False:
                return f"{file.file} switches it off"
    policy = f"{split(skill.path)[0]}agents/openai.yaml"
    is_manual = re.search(r"(?m)^\s*allow_implicit_invocation:\s*false\b", text_of(workspace, policy))
    return f"allow_implicit_invocation in {policy} keeps it back until you call it" if is_manual else ""


_SKILL_PLACES = (
    Place(".codex/skills/", search=_folders),
    Place(".agents/skills/", search=_folders),
    Place("skills/", user_folder),
    in_home(".agents/skills/"),
)
EXTENSIONS = Extensions(
    # The request was seen to hold a skill's name and path, and not its description.
    (Shelf("skill", _SKILL_PLACES, SkillRules(follows_file_links=False, lists_the_path=True)),),
    lambda workspace: [
        (file.file, mapping(file.values, "mcp_servers")) for file in read_config(workspace).files
    ],
    _with_settings,
)


_COPIED_KEYS = """
    default_permissions permissions sandbox_mode sandbox_workspace_write projects skills.config
    project_doc_fallback_filenames project_doc_max_bytes project_root_markers
"""

ASSISTANT = Assistant(
    name="codex",
    title="Codex",
    reading=Reading(
        rules=access_rules,
        permissions=imported_late(f"{__package__}.loosening", "PERMISSIONS"),
        # It reads with `cat`, which has no limits.
        limits=(),
        search_name="rg",
        caveat=(
            "A --sandbox or --profile flag can set the profile aside. "
            "A relative deny does not reach above the folder in which Codex starts."
        ),
    ),
    editing=Editing(
        blocker=blocker,
        remedies=remedies,
        shared_blocker=shared_blocker,
        personal_blocker=personal_blocker,
        hider=".ignore",
        reopeners=dict.fromkeys(["gitignore", "rgignore", "builtin"], (".ignore",)),
    ),
    loading=Loading(load_instructions, EXTENSIONS),
    chatting=Chatting(stores=(STORE,)),
    pitfalls=Pitfalls(
        unread_ignore_files=(UnreadIgnoreFile(".codexignore", "Codex does not read it"),),
        rule_notes={"placebo-file": RuleNote("Codex has no ignore file, so `.codexignore` does nothing.")},
    ),
    probing=Probing(
        settings=lambda workspace: read_layers(workspace, [*SETTINGS, REQUIREMENTS], read_toml),
        copied_keys=_COPIED_KEYS,
        program=imported_late(f"{__package__}.program", "PROGRAM"),
    ),
)
