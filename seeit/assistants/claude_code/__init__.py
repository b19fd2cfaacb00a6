"""Claude Code, as version 2.1.358 was seen to behave. The root stands for the folder that it starts in."""

from seeit.assistants.base import Assistant, ContentLimit, UnreadIgnoreFile
from seeit.assistants.claude_code import extensions, instructions, sandbox
from seeit.assistants.claude_code.permissions import BLOCKER, audit, policy
from seeit.assistants.claude_code.store import STORE

_LONGEST_READ = 256 * 1024
# About 25,000 tokens.
_LONGEST_PAGE = 100_000
_BINARY = (".bin", ".zip", ".db", ".sqlite")


def _content_limit(name: str, size: int, start: bytes) -> ContentLimit | None:
    if name.lower().endswith(_BINARY):
        return ContentLimit("is named as a binary file, so a read is refused", "tested", ("read", "mention"))
    if b"\0" in start:
        return ContentLimit("is binary, so grep shows none of it", "tested", ("search",))
    if size > _LONGEST_READ:
        return ContentLimit(
            "is over 256 KB: it is read in ranges, and a mention sends only its name", "tested", ("mention",)
        )
    if size > _LONGEST_PAGE:
        return ContentLimit(
            "is probably over 25,000 tokens: a read or a mention gets its first page", "estimated"
        )
    return None


ASSISTANT = Assistant(
    name="claude-code",
    title="Claude Code",
    policy=policy,
    blocker=lambda workspace: BLOCKER,
    search_name="grep -r",
    close_terminal='Turn its sandbox on: put "sandbox": {"enabled": true, "allowUnsandboxedCommands": false} '
    "in .claude/settings.json.",
    signs=(".claude", "CLAUDE.md", "CLAUDE.local.md", ".claudeignore"),
    close_search=sandbox.remedy,
    # No `reopeners`: a `!` in .gitignore would work, but would also get the file committed.
    stores=(STORE,),
    instructions=instructions.load,
    extensions=extensions.load,
    content_limit=_content_limit,
    audit=audit,
    unread_ignore_files=(UnreadIgnoreFile(".claudeignore", "Claude Code does not read it"),),
)
