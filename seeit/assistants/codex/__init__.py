"""Codex, as version 0.177.3 was seen to behave. The root stands for the folder that it starts in.

It has no read or search tool and takes no mentions. A read is `cat`, and its ordinary search is `rg`.
"""

from seeit.assistants.base import Assistant, RuleNote, UnreadIgnoreFile
from seeit.assistants.codex import instructions
from seeit.assistants.codex.blocking import blocker, shared_blocker
from seeit.assistants.codex.extensions import EXTENSIONS
from seeit.assistants.codex.profile import policy
from seeit.assistants.codex.store import STORE

ASSISTANT = Assistant(
    name="codex",
    title="Codex",
    policy=policy,
    blocker=blocker,
    shared_blocker=shared_blocker,
    search_name="rg",
    caveat="A --sandbox or --profile flag can set the permission profile aside, and its denies with it.",
    signs=(".codex", ".codexignore", "AGENTS.override.md"),
    hider=".ignore",
    reopeners=dict.fromkeys(["gitignore", "rgignore", "builtin"], (".ignore",)),
    stores=(STORE,),
    instructions=instructions.load,
    extensions=EXTENSIONS,
    # It reads with `cat`.
    read_limits=(),
    rule_notes={"placebo-file": RuleNote("Codex has no ignore file, so `.codexignore` does nothing.")},
    unread_ignore_files=(UnreadIgnoreFile(".codexignore", "Codex does not read it"),),
)
