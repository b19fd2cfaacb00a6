"""Claude Code, as version 2.1.358 was seen to behave. The root stands for the folder that it starts in."""

from seeit.assistants.base import Assistant, Chatting, Probing, Reading, ReadLimit
from seeit.assistants.claude_code import instructions
from seeit.assistants.claude_code.access import access_rules, audit
from seeit.assistants.claude_code.settings import PROJECT, all_settings
from seeit.assistants.claude_code.traces import STORE
from seeit.assistants.late import called_late, imported_late
from seeit.assistants.loaded import Loaders
from seeit.assistants.pitfalls import Pitfalls, RuleNote, UnreadIgnoreFile
from seeit.assistants.remedies import Editing

_READ_LIMITS = (
    ReadLimit(
        "is named as a binary file, so a read is refused",
        "tested",
        closes=("read", "mention"),
        endings=(".bin", ".zip", ".jar", ".db", ".sqlite"),
    ),
    ReadLimit("is binary, so grep shows none of it", "tested", closes=("search",), if_binary=True),
    ReadLimit(
        "is over 256 KB: it is read in ranges, and a mention sends only its name",
        "tested",
        closes=("mention",),
        over_bytes=256 * 1024,
    ),
    ReadLimit(
        "is probably over 25,000 tokens: a read or a mention gets its first page",
        "estimated",
        over_bytes=100_000,
    ),
)
_GOOD = {PROJECT: '{"permissions": {"deny": ["Read(keys/**)"]}}\n'}
_SCOPED = {".claude/rules/api.md": "---\npaths: api/**\n---\nUse tabs.\n", "api/app.py": ""}
_RULE_NOTES = {
    "bad-front-matter": RuleNote("Claude Code reads only `paths`, and always sends a rule that lacks it."),
    "inert-rule-file": RuleNote("In `.claude/rules`, only an `.md` file is a rule."),
    "unscoped-rule": RuleNote(
        "",
        before={"CLAUDE.md": "@.claude/rules/api.md\n", **_SCOPED},
        after={"CLAUDE.md": "Be brief.\n", **_SCOPED},
    ),
    "broken-link": RuleNote(
        "",
        before={"AGENTS.md": "Use tabs.\n", "CLAUDE.md": "AGENTS.md"},
        after={"AGENTS.md": "Use tabs.\n", "CLAUDE.md": "@AGENTS.md\n"},
    ),
    "placebo-file": RuleNote(
        "Claude Code does not read `.claudeignore`.", before={".claudeignore": "keys/\n"}, after=_GOOD
    ),
    "void-settings": RuleNote(
        "One comment, trailing comma or value of the wrong type makes Claude Code ignore the whole "
        "file. `Glob(path)` does nothing.",
        before={PROJECT: _GOOD[PROJECT].replace('"]', '",]')},
        after=_GOOD,
    ),
}

_COPIED_KEYS = """
    permissions.deny permissions.ask permissions.blockReadsOutsideWorkingDirectories
    allowManagedPermissionRulesOnly claudeMdExcludes autoMemoryEnabled disableBundledSkills skillOverrides
    sandbox.enabled sandbox.enabledPlatforms sandbox.failIfUnavailable sandbox.allowUnsandboxedCommands
    sandbox.autoAllowBashIfSandboxed sandbox.excludedCommands sandbox.filesystem sandbox.credentials.files
    sandbox.enableWeakerNestedSandbox pluginConfigs.agents-md@builtin
"""

ASSISTANT = Assistant(
    name="claude-code",
    title="Claude Code",
    reading=Reading(
        rules=access_rules,
        permissions=imported_late(f"{__package__}.loosening", "PERMISSIONS"),
        limits=_READ_LIMITS,
        search_name="grep -r",
    ),
    # No `reopeners`: a `!` in .gitignore would work, but would also get the file committed.
    editing=Editing(
        blocker=called_late(f"{__package__}.remedies", "blocker"),
        remedies=called_late(f"{__package__}.remedies", "remedies"),
    ),
    loading=Loaders(
        instructions.load,
        called_late(f"{__package__}.extensions", "load"),
        instructions.HOMES,
        called_late(f"{__package__}.extensions", "load_nested"),
    ),
    chatting=Chatting(stores=(STORE,), summarize_command="/compact"),
    pitfalls=Pitfalls(
        unread_ignore_files=(UnreadIgnoreFile(".claudeignore", "Claude Code does not read it"),),
        audit=audit,
        rule_notes=_RULE_NOTES,
    ),
    probing=Probing(all_settings, _COPIED_KEYS, imported_late(f"{__package__}.program", "PROGRAM")),
    guarding=imported_late(f"{__package__}.guarding", "GUARDING"),
)
