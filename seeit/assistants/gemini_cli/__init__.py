"""Gemini CLI, as version 0.72.0 was seen to behave. The root stands for the folder that it starts in."""

from seeit.assistants.base import (
    Assistant,
    Blocker,
    Misspellings,
    ReadLimit,
    Remedy,
    RuleNote,
    UnreadIgnoreFile,
)
from seeit.assistants.gemini_cli import instructions
from seeit.assistants.gemini_cli.extensions import EXTENSIONS
from seeit.assistants.gemini_cli.ignore_stages import GEMINIIGNORE, GITIGNORE_FOR_READS, policy
from seeit.assistants.gemini_cli.settings import has_ripgrep
from seeit.assistants.gemini_cli.store import STORE
from seeit.ignore.access import AccessResolver

_READ_LIMITS = (
    ReadLimit(
        "is named as a binary file, so a read is refused",
        "tested",
        ("read", "mention"),
        endings=(".bin", ".zip"),
    ),
    ReadLimit("probably has over 2,000 lines, where a read or a mention stops", "estimated", over_lines=2000),
)
_RULE_NOTES = {
    "placebo-file": RuleNote("Gemini CLI does not read a `.geminiignore` below the root."),
    "disputed-pattern": RuleNote("Gemini CLI was seen to do so."),
}


def _close_search(resolver: AccessResolver, path: str, text: str) -> Remedy:
    if has_ripgrep(resolver.workspace):
        return Remedy("Its grep skips what .geminiignore lists, so add this file there.")
    return Remedy(
        "Without rg, its grep skips only what git ignores. Install ripgrep system-wide, or git-ignore it."
    )


ASSISTANT = Assistant(
    name="gemini-cli",
    title="Gemini CLI",
    policy=policy,
    blocker=lambda workspace: Blocker.ignore_file(".geminiignore"),
    search_name="grep",
    caveat="The model may switch the ignore files off for a search.",
    close_terminal="No ignore file stops its shell: approve each command, or keep the files elsewhere.",
    signs=(".gemini", "GEMINI.md", ".geminiignore"),
    hider=".ignore",
    close_search=_close_search,
    reopeners=dict.fromkeys([GEMINIIGNORE.name, GITIGNORE_FOR_READS.name], (".geminiignore",)),
    stores=(STORE,),
    instructions=instructions.load,
    extensions=EXTENSIONS,
    read_limits=_READ_LIMITS,
    rule_notes=_RULE_NOTES,
    misnamed=Misspellings({"geminiignore": ".geminiignore", "geminiingore": ".geminiignore"}, "gemini"),
    unread_ignore_files=(
        UnreadIgnoreFile(
            ".geminiignore", "Gemini CLI reads only the one in its start folder", only_below_root=True
        ),
    ),
)
