"""Codex, as version 0.177.3 was seen to behave.

It reads with `cat`, searches with `rg`, and takes no mentions.
"""

from seeit.assistants.base import Assistant, Chatting, Probing, Reading
from seeit.assistants.codex import instructions
from seeit.assistants.codex.access import access_rules
from seeit.assistants.codex.settings import PLACES, REQUIREMENTS, read_one
from seeit.assistants.codex.traces import STORE
from seeit.assistants.late import called_late, imported_late
from seeit.assistants.loaded import Loaders
from seeit.assistants.pitfalls import Pitfalls, RuleNote, UnreadIgnoreFile
from seeit.assistants.remedies import Editing
from seeit.assistants.settings import read_layers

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
        blocker=called_late(f"{__package__}.remedies", "blocker"),
        remedies=called_late(f"{__package__}.remedies", "remedies"),
        shared_blocker=called_late(f"{__package__}.remedies", "shared_blocker"),
        personal_blocker=called_late(f"{__package__}.remedies", "personal_blocker"),
        hider=".ignore",
        reopeners=dict.fromkeys(["gitignore", "rgignore", "builtin"], (".ignore",)),
    ),
    loading=Loaders(
        instructions.load,
        called_late(f"{__package__}.extensions", "load"),
        instructions.HOMES,
    ),
    chatting=Chatting(stores=(STORE,), summarize_command="/compact"),
    pitfalls=Pitfalls(
        unread_ignore_files=(UnreadIgnoreFile(".codexignore", "Codex does not read it"),),
        rule_notes={"placebo-file": RuleNote("Codex has no ignore file, so `.codexignore` does nothing.")},
    ),
    probing=Probing(
        settings=lambda workspace: read_layers(workspace, [*PLACES, REQUIREMENTS], read_one),
        copied_keys=_COPIED_KEYS,
        program=imported_late(f"{__package__}.program", "PROGRAM"),
    ),
    guarding=imported_late(f"{__package__}.guarding", "GUARDING"),
)
