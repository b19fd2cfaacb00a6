"""Cursor, the editor."""

from seeit.assistants.base import Assistant, Blocker, ContentLimit, Misspellings
from seeit.assistants.cursor import RESERVED_MENTIONS, extensions, instructions
from seeit.assistants.cursor.chats.stores import CLI, EDITOR, TRANSCRIPTS
from seeit.assistants.cursor.ignore_stages import PARENT, cursor_policy
from seeit.assistants.cursor.settings import global_list, hierarchical_switch, note_cursor_hooks, outside_root
from seeit.ignore.policy import Alternative, Policy
from seeit.workspace.tree import split
from seeit.workspace.workspace import Workspace

_LONGEST_READ = 100_000
_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
_REFUSED = (".zip", ".tar", ".gz", ".tgz", ".7z", ".rar", ".exe", ".dll", ".so", ".mp4", ".mov", ".avi")
# What is left of a misspelling once case, separators and an editor's suffix are gone.
_SPELLINGS = {
    "cursorignore": ".cursorignore",
    "cursorignores": ".cursorignore",
    "cursoringore": ".cursorignore",
    "cursorindexingignore": ".cursorindexingignore",
    "cursorindexignore": ".cursorindexingignore",
    "cursorignoreindex": ".cursorindexingignore",
    "cursorignoreindexing": ".cursorindexingignore",
}


def _policy(workspace: Workspace) -> Policy:
    note_cursor_hooks(workspace)
    switch = hierarchical_switch(workspace)
    parent = PARENT if switch else PARENT._replace(disabled_because="the hierarchical switch is off")
    alternatives: tuple[Alternative, ...] = ()
    if switch is None:
        parent = parent._replace(
            disabled_because="the hierarchical switch cannot be read, and is off by default"
        )
        switched_on = Alternative(
            "the hierarchical switch may be on",
            rewrite_matches=lambda matches: [
                m.with_stage(PARENT) if m.layer.stage is parent else m for m in matches
            ],
        )
        alternatives = (switched_on,)
    return cursor_policy(workspace, parent, global_list(workspace), alternatives, outside_root(workspace))


def _content_limit(name: str, size: int, start: bytes) -> ContentLimit | None:
    name = name.lower()
    if name.endswith(_IMAGES):
        return ContentLimit("is an image: only vision models can see it", "reported")
    if name.endswith(".pdf"):
        return ContentLimit("is a PDF: the model gets its text alone", "reported")
    if b"\0" in start or name.endswith(_REFUSED):
        return ContentLimit("is binary: a read is refused", "reported", ("read", "search", "mention"))
    characters_per_byte = len(start.decode("utf-8", "replace")) / max(len(start), 1)
    if size * characters_per_byte > _LONGEST_READ:
        message = "it is read in parts, and a mention is cut to an outline"
        return ContentLimit(f"is over {_LONGEST_READ:,} characters: {message}", "reported")
    return None


def _meant_as(path: str) -> str | None:
    folder, name = split(path)
    if name == ".ignore":
        return None
    letters = "".join(letter for letter in name.lower().removesuffix(".txt") if letter not in "._- ")
    in_cursor_folder = f"/{folder}".endswith("/.cursor/")
    right_name = _SPELLINGS.get(letters) or (_SPELLINGS.get(f"cursor{letters}") if in_cursor_folder else None)
    meant = right_name and (folder.removesuffix(".cursor/") if in_cursor_folder else folder) + right_name
    return meant if meant != path else None


ASSISTANT = Assistant(
    name="cursor",
    title="Cursor",
    policy=_policy,
    blocker=lambda workspace: Blocker.ignore_file(".cursorignore"),
    caveat="Tab skips it too. Cursor's sandbox can stop the terminal, but not MCP or a command outside it.",
    close_terminal="Turn its sandbox on: that stops the commands that run inside it, though not MCP.",
    hider=".ignore",
    reopeners={
        "cursorignore": (".cursorignore",),
        "global": (".cursorignore",),
        # In .ignore, the lines that keep its siblings out only hide them; in .cursorignore they would block.
        "gitignore": (".ignore", ".cursorignore"),
        "rgignore": (".ignore", ".rgignore"),
        "defaults": (".cursorignore",),
        "indexingignore": (".cursorindexingignore", ".cursorignore"),
    },
    stores=(EDITOR, CLI, TRANSCRIPTS),
    mentions_chats=True,
    reserved_mentions=RESERVED_MENTIONS,
    root_markers=(".cursorignore", ".cursor"),
    modes=("agent", "ask", "plan", "debug", "edit", "custom"),
    instructions=instructions.load,
    extensions=extensions.load,
    content_limit=_content_limit,
    misnamed=Misspellings(_meant_as, ".cursor/", fragments=("cursor", "ignore")),
)
