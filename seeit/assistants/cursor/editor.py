"""Cursor, the editor."""

from seeit.assistants.base import Assistant, Chatting, Probing, Reading, ReadLimit
from seeit.assistants.cursor import RESERVED_MENTIONS, instructions, settings
from seeit.assistants.cursor.access import editor_rules
from seeit.assistants.cursor.traces import CLI, EDITOR, TRANSCRIPTS
from seeit.assistants.late import called_late, imported_late
from seeit.assistants.loaded import Loaders
from seeit.assistants.pitfalls import Misspellings, Pitfalls, RuleNote
from seeit.assistants.remedies import Blocker, Editing

_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
_REFUSED = (".zip", ".tar", ".gz", ".tgz", ".7z", ".rar", ".exe", ".dll", ".so", ".mp4", ".mov", ".avi")
_READ_LIMITS = (
    ReadLimit("is an image: only vision models can see it", "reported", endings=_IMAGES),
    ReadLimit("is a PDF: the model gets its text alone", "reported", endings=(".pdf",)),
    ReadLimit(
        "is binary: a read is refused",
        "reported",
        closes=("read", "search", "mention"),
        endings=_REFUSED,
        if_binary=True,
    ),
    ReadLimit(
        "is over 100,000 characters: it is read in parts, and a mention is cut to an outline",
        "reported",
        over_characters=100_000,
    ),
)
_RULE = ".cursor/rules/style.mdc"
_ALWAYS = {_RULE: "---\nalwaysApply: true\n---\nUse tabs.\n"}
_RULE_NOTES = {
    "bad-front-matter": RuleNote(
        "Cursor reads `alwaysApply`, `globs` and `description`, from the first front matter only.",
        before={_RULE: "---\nalways_apply: true\n---\nUse tabs.\n"},
        after=_ALWAYS,
    ),
    "inert-rule-file": RuleNote(
        "In `.cursor/rules`, a rule is an `.mdc` file with front matter.",
        before={".cursor/rules/style.md": "Use tabs.\n"},
        after=_ALWAYS,
    ),
    "unmatched-globs": RuleNote(
        "In Cursor, `*.ts` matches only at the top, and `src/` matches no file.",
        before={_RULE: "---\nglobs: *.py\n---\nUse tabs.\n", "api/app.py": ""},
        after={_RULE: "---\nglobs: **/*.py\n---\nUse tabs.\n", "api/app.py": ""},
    ),
    "misnamed-file": RuleNote(
        "Cursor reads no ignore file from inside `.cursor/`.",
        before={".cursor/.cursorignore": "keys/\n"},
        after={".cursorignore": "keys/\n"},
    ),
    "disputed-pattern": RuleNote("Cursor is reported to do so."),
}
_SPELLINGS = {
    "cursorignore": ".cursorignore",
    "cursorignores": ".cursorignore",
    "cursoringore": ".cursorignore",
    "cursorindexingignore": ".cursorindexingignore",
    "cursorindexignore": ".cursorindexingignore",
    "cursorignoreindex": ".cursorindexingignore",
    "cursorignoreindexing": ".cursorindexingignore",
}

ASSISTANT = Assistant(
    name="cursor",
    title="Cursor",
    reading=Reading(
        rules=editor_rules,
        permissions=imported_late(f"{__package__}.loosening", "IN_THE_EDITOR"),
        limits=_READ_LIMITS,
        caveat=(
            "Tab completion skips it too. The terminal can read it unless Cursor's sandbox is "
            "on, and MCP servers always can."
        ),
    ),
    editing=Editing(
        blocker=lambda workspace: Blocker.ignore_file(".cursorignore"),
        remedies=called_late(f"{__package__}.remedies", "remedies"),
        hider=".ignore",
        reopeners={
            "cursorignore": (".cursorignore",),
            "global": (".cursorignore",),
            # The lines that keep its siblings out only hide them in .ignore, and block them in .cursorignore.
            "gitignore": (".ignore", ".cursorignore"),
            "rgignore": (".ignore", ".rgignore"),
            "defaults": (".cursorignore",),
            "indexingignore": (".cursorindexingignore", ".cursorignore"),
        },
    ),
    loading=Loaders(
        instructions.load,
        called_late(f"{__package__}.extensions", "load"),
        instructions.HOMES,
        called_late(f"{__package__}.extensions", "load_nested"),
    ),
    chatting=Chatting(
        stores=(EDITOR, CLI, TRANSCRIPTS),
        modes=("agent", "ask", "plan", "debug", "edit", "custom"),
        mentions_chats=True,
        reserved_mentions=RESERVED_MENTIONS,
        summarize_command="/summarize",
    ),
    pitfalls=Pitfalls(
        misnamed=Misspellings(_SPELLINGS, word="cursor", is_also_misplaced=True), rule_notes=_RULE_NOTES
    ),
    probing=Probing(settings.read_sandbox, copied_keys="type readBoundary permissions.deny sandbox.mode"),
    guarding=imported_late(f"{__package__}.guarding", "GUARDING"),
)
