"""Gemini CLI, as its source read in August 2026. Access only: its chats are not read."""

from seeit.assistants.base import Assistant, Blocker, UnreadIgnoreFile
from seeit.ignore.git import GITIGNORE, info_exclude
from seeit.ignore.matching.dialects import NPM_IGNORE, with_npm_quirks
from seeit.ignore.policy import Alternative, FixedOutcome, IgnoreList, Policy, Stage
from seeit.workspace.text import append_line
from seeit.workspace.workspace import Workspace

_VARIANTS = (("quirks", NPM_IGNORE._replace(to_git_syntax=with_npm_quirks)),)
_ALWAYS_BLOCKED = (".env", ".git", "node_modules", "gha-creds-*.json")
_BUILT_IN = Stage("builtin", "builtin", "blocks", "reported", NPM_IGNORE)
_GEMINIIGNORE = Stage(
    "geminiignore", "geminiignore", "blocks", "reported", NPM_IGNORE, ".geminiignore", variants=_VARIANTS
)
_GITIGNORE = Stage(
    GITIGNORE,
    GITIGNORE,
    "blocks",
    "reported",
    NPM_IGNORE,
    file_name=".gitignore",
    nested="reported",
    lifted_by=(_GEMINIIGNORE.kind,),
    variants=_VARIANTS,
    always_refuses_mentions=True,
)


def _policy(workspace: Workspace) -> Policy:
    stages = [_BUILT_IN, _GEMINIIGNORE]
    lists = [IgnoreList(_BUILT_IN, "", "", tuple(enumerate(_ALWAYS_BLOCKED)), "built-in list")]
    if workspace.repository:
        stages.append(_GITIGNORE)
        if not workspace.isolated:
            lists += info_exclude(workspace, _GITIGNORE, workspace.repository)
    return Policy(
        tuple(stages),
        tuple(lists),
        (Alternative("its matcher, npm `ignore`, departs from git on this syntax", "quirks"),),
        FixedOutcome(
            "hides",
            "estimated",
            "is outside the start folder: not searched; whether it can be read is unknown",
        ),
    )


_OPEN = {"read": "yes", "@-mention": "yes", "grep, glob and bulk reads": "yes", "terminal": "yes"}
ASSISTANT = Assistant(
    name="gemini-cli",
    title="Gemini CLI",
    policy=_policy,
    channels={
        "blocked": {
            "read": "no",
            "@-mention": "no",
            "grep, glob and bulk reads": "no, unless the model switches the ignore files off",
            "terminal": "yes",
        },
        "hidden": {**_OPEN, "read": "unknown", "@-mention": "unknown", "grep, glob and bulk reads": "no"},
        "findable": _OPEN,
    },
    blocker=Blocker(".geminiignore", str, append_line),
    reopeners={"geminiignore": (".geminiignore",), GITIGNORE: (".geminiignore",)},
    unread_ignore_files=(
        UnreadIgnoreFile(
            ".geminiignore", "Gemini CLI reads only the one in its start folder", only_below_root=True
        ),
    ),
)
