"""Cursor, the editor. It also loads the skills and subagents that were written for other assistants."""

from typing import Any

from seeit.assistants.base import Assistant, Chatting, Loading, Probing, Reading, ReadLimit, imported_late
from seeit.assistants.cursor import CLI, EDITOR, RESERVED_MENTIONS, TRANSCRIPTS, instructions
from seeit.assistants.cursor.ignore_sources import PARENT, cursor_rules
from seeit.assistants.cursor.remedies import remedies
from seeit.assistants.cursor.settings import (
    EDITOR_KEYS,
    SANDBOX_KEYS,
    added_folders,
    editor_settings,
    global_list,
    hierarchical_switch,
    note_cursor_hooks,
    outside_root,
    sandbox_safeguards,
    sandbox_settings,
)
from seeit.assistants.extensions import Extensions, Shelf, SkillRules
from seeit.assistants.pitfalls import Misspellings, Pitfalls, RuleNote
from seeit.assistants.remedies import Blocker, Editing
from seeit.assistants.settings import Place, in_home, read_layers, read_lenient, unknown_settings
from seeit.core.records import mapping
from seeit.core.workspace import Workspace
from seeit.ignore.rules import AccessRules, Alternative, counting_as

_RULES = SkillRules(skips_hidden_folders=False, can_hold_back=True)


def _places(*names: str) -> tuple[Place, ...]:
    return (*map(Place, names), *map(in_home, names))


def _servers(workspace: Workspace) -> list[tuple[str, dict[str, Any]]]:
    files = read_layers(workspace, _places(".cursor/mcp.json"), read_lenient)
    return [(file.file, mapping(file.values, "mcpServers")) for file in files]


EXTENSIONS = Extensions(
    (
        Shelf(
            "skill",
            _places(".cursor/skills/", ".claude/skills/", ".codex/skills/", ".agents/skills/"),
            _RULES,
        ),
        Shelf("subagent", _places(".cursor/agents/", ".claude/agents/", ".codex/agents/"), _RULES),
    ),
    _servers,
)


_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
_REFUSED = (".zip", ".tar", ".gz", ".tgz", ".7z", ".rar", ".exe", ".dll", ".so", ".mp4", ".mov", ".avi")
_READ_LIMITS = (
    ReadLimit("is an image: only vision models can see it", "reported", endings=_IMAGES),
    ReadLimit("is a PDF: the model gets its text alone", "reported", endings=(".pdf",)),
    ReadLimit(
        "is binary: a read is refused", "reported", ("read", "search", "mention"), _REFUSED, if_binary=True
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
        {_RULE: "---\nalways_apply: true\n---\nUse tabs.\n"},
        _ALWAYS,
    ),
    "inert-rule-file": RuleNote(
        "In `.cursor/rules`, a rule is an `.mdc` file with front matter.",
        {".cursor/rules/style.md": "Use tabs.\n"},
        _ALWAYS,
    ),
    "unmatched-globs": RuleNote(
        "In Cursor, `*.ts` matches only at the top, and `src/` matches no file.",
        {_RULE: "---\nglobs: *.py\n---\nUse tabs.\n", "api/app.py": ""},
        {_RULE: "---\nglobs: **/*.py\n---\nUse tabs.\n", "api/app.py": ""},
    ),
    "misnamed-file": RuleNote(
        "Cursor reads no ignore file from inside `.cursor/`.",
        {".cursor/.cursorignore": "keys/\n"},
        {".cursorignore": "keys/\n"},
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


def access_rules(workspace: Workspace) -> AccessRules:
    note_cursor_hooks(workspace)
    switch = hierarchical_switch(workspace)
    parent = PARENT if switch else PARENT.disabled("the hierarchical switch is off")
    alternatives: tuple[Alternative, ...] = ()
    if switch is None:
        parent = parent.disabled("the hierarchical switch cannot be read, and is off by default")
        switched_on = counting_as(PARENT, lambda match: match.layer.stage is parent)
        alternatives = (Alternative("the hierarchical switch may be on", rewrite_matches=switched_on),)
    settings, sandbox = editor_settings(workspace), sandbox_settings(workspace)
    rules = cursor_rules(
        workspace, parent, global_list(workspace, settings), alternatives, outside_root(sandbox)
    )
    unknown = unknown_settings(workspace, [settings], [EDITOR_KEYS])
    unknown += unknown_settings(workspace, sandbox, [SANDBOX_KEYS])
    return rules._replace(
        added_folders=added_folders(workspace, sandbox),
        unknown_settings=unknown,
        safeguards=tuple(sandbox_safeguards(sandbox)),
    )


ASSISTANT = Assistant(
    name="cursor",
    title="Cursor",
    reading=Reading(
        rules=access_rules,
        permissions=imported_late(f"{__package__}.loosening", "IN_THE_EDITOR"),
        limits=_READ_LIMITS,
        caveat=(
            "Tab completion skips it too. The terminal can read it unless Cursor's sandbox is "
            "on, and MCP servers always can."
        ),
    ),
    editing=Editing(
        blocker=lambda workspace: Blocker.ignore_file(".cursorignore"),
        remedies=remedies,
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
    loading=Loading(instructions.load, EXTENSIONS),
    chatting=Chatting(
        stores=(EDITOR, CLI, TRANSCRIPTS),
        modes=("agent", "ask", "plan", "debug", "edit", "custom"),
        mentions_chats=True,
        reserved_mentions=RESERVED_MENTIONS,
    ),
    pitfalls=Pitfalls(
        misnamed=Misspellings(_SPELLINGS, "cursor", is_also_misplaced=True), rule_notes=_RULE_NOTES
    ),
    probing=Probing(sandbox_settings, copied_keys="type readBoundary permissions.deny sandbox.mode"),
)
