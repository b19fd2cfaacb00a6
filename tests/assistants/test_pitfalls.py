"""Why a rule that was meant for a file does nothing."""

import pytest

from tests.support.project import posix_only, write_files
from tests.support.settings import CLAUDE, CODEX, denying

PROFILE = '[permissions.p.filesystem.":workspace_roots"]\n"key" = "deny"\n'
CHOSEN = f'default_permissions = "p"\n{PROFILE}'


@posix_only
@pytest.mark.parametrize(
    ("assistant", "in_project", "in_home", "cause"),
    [
        ("claude-code", {CLAUDE: denying("Read(ROOT/key)")}, {}, "write Read(/ROOT/key)"),
        (
            "claude-code",
            {},
            {CLAUDE: '{"permissions": {"read": {"deny": ["**/key"]}}}'},
            "permissions.read.deny",
        ),
        *(
            ("claude-code", {CLAUDE: denying(rule)}, {}, "write Read(key)")
            for rule in (
                "Grep(key)",
                "Read(key",
                " Read(key)",
                "read(key)",
                "Read( key)",
                "Read('key')",
                "Read({key,pin})",
                "Read(key, pin)",
            )
        ),
        ("claude-code", {CLAUDE: denying("./key")}, {}, "write Read(./key)"),
        ("claude-code", {}, {CLAUDE: denying("Read(/key)")}, "write Read(**/key)"),
        ("claude-code", {".claudeignore": "key\n"}, {}, "does not read that file"),
        ("claude-code", {}, {CLAUDE: denying("Read(key)", model=4)}, "model must be a string"),
        (
            "gemini-cli",
            {".geminiignore": "key\n"},
            {".gemini/settings.json": '{"context": {"fileFiltering": {"respectGeminiIgnore": false}}}'},
            "switches respectGeminiIgnore off",
        ),
        ("codex", {".codexignore": "key\n"}, {}, "does not read that file"),
        ("codex", {CODEX: CHOSEN}, {}, "trust_level"),
        ("codex", {}, {CODEX: f'default_permissions = ":workspace"\n{PROFILE}'}, "does not choose p"),
        (
            "codex",
            {CODEX: 'sandbox_mode = "read-only"\n'},
            {CODEX: f'{CHOSEN}[projects."ROOT"]\ntrust_level = "trusted"\n'},
            "sandbox_mode",
        ),
    ],
)
def test_a_rule_that_does_nothing_is_named_with_its_cause(repo, home, assistant, in_project, in_home, cause):
    for folder, files in ((repo.root, in_project), (home, in_home)):
        write_files(folder, {name: text.replace("ROOT", str(repo.root)) for name, text in files.items()})
    answer = repo.answer("key", "--assistant", assistant)
    assert (answer["access"], answer["reasons"][0]["applied"]) == ("findable", False)
    assert cause.replace("ROOT", str(repo.root)) in answer["reasons"][0]["message"]
