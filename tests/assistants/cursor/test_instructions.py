"""Which rules come with a file, and why one does not."""

import pytest

from tests.support.project import disputed
from tests.support.settings import BLOCK

RULE = ".cursor/rules/style.mdc"


def rule(front):
    return f"---\n{front}\n---\nCheck bounds.\n"


def test_a_file_names_what_it_brings(repo):
    repo.write({RULE: rule("globs: **/*.c # sources"), ".cursor/rules/h.mdc": rule("globs: *.c")})
    repo.touch("AGENTS.md", "src/AGENTS.md", "src/a.c", "b.py")
    assert repo.answer("src/a.c")["brings"] == [RULE, "src/AGENTS.md"]
    assert repo.answer("b.py")["brings"] == []
    assert repo.write({".cursorignore": "*.c\n"}).answer("src/a.c")["brings"] == []


@pytest.mark.parametrize(
    ("globs", "verdict", "why", "is_disputed"),
    [
        ("*.h, **/*.c", "present", "src/a.c matches `**/*.c`", False),
        ("*.c", "findable", "would match `**/*.c`", False),
        ("src/", "findable", "would match `src/**`", False),
        ("*.py", "findable", "no glob matches src/a.c", False),
        ('"**/*.c"', "present", "matches", True),
        ("\n  - src/*.c", "present", "matches", True),
    ],
)
def test_a_rule_says_how_a_file_fares(repo, globs, verdict, why, is_disputed):
    answer = repo.write({RULE: rule(f"globs: {globs}"), "src/a.c": ""}).answer(RULE, "--mention", "src/a.c")
    assert (answer["verdict"], bool(answer["disputes"])) == (verdict, is_disputed)
    assert why in answer["reasons"][0]["message"]


def test_a_glob_with_a_folder_in_brackets_gets_one_that_matches(repo):
    repo.write({".cursor/rules/a.mdc": "---\nglobs: app/[id]/**\n---\nUse tabs.\n"}).touch(
        "app/[id]/page.tsx"
    )
    assert "would match `app/*/**`" in repo.run(".cursor/rules/a.mdc", "--mention", "app/[id]/page.tsx").out
    assert "some match `app/*/**`" in repo.findings()[0]["message"]


@pytest.mark.parametrize(
    ("path", "text", "options", "presence"),
    [
        (RULE, "---\nalwaysApply: true\n---\n", [], "injected"),
        (RULE, "\ufeff---\r\nalwaysApply: true\r\n---\r\n", [], "injected"),
        (RULE, "---\nglobs: *.ts, lib/**/*.{py,rb}\n---\n", ["--mention", "lib/x/a.rb"], "injected"),
        (RULE, "---\nglobs:\n  - '*.ts'\n---\n", ["--mention", "a.ts"], "injected"),
        (RULE, "---\nglobs: *.ts\n---\n", ["--mention", "lib/a.ts"], "absent"),
        (RULE, "---\ndescription: Style\nalwaysApply: false\n---\n", [], "absent"),
        (RULE, "---\n---\n", ["--prompt", "follow @style"], "attached"),
        (RULE, "alwaysApply: true\n", [], "absent"),
        (".cursor/rules/style.md", "---\nalwaysApply: true\n---\n", [], "absent"),
        (".cursorrules", "x", [], "injected"),
        ("AGENTS.md", "x", [], "injected"),
        ("CLAUDE.md", "x", [], "injected"),
        ("../AGENTS.md", "x", [], "injected"),
        ("lib/AGENTS.md", "x", [], "absent"),
        ("lib/AGENTS.md", "x", ["--mention", "lib/a.py"], "injected"),
    ],
)
def test_which_rules_and_instructions_are_sent_unasked(repo, path, text, options, presence):
    assert repo.write({path: text}).answer(path, "--new-chat", *options)["presence"] == presence


def test_a_plain_md_rule_says_why_it_is_never_sent(repo):
    assert "must end in .mdc" in repo.write({".cursor/rules/a.md": "x"}).run(".cursor/rules/a.md").out


@pytest.mark.parametrize(
    ("path", "verdict", "disputes"),
    [("AGENTS.md", "blocked", set()), (".cursorrules", "leaked", set()), (RULE, "leaked", {"blocked"})],
)
def test_whether_a_block_stops_an_instruction_file(repo, path, verdict, disputes):
    answer = repo.write({path: "---\nalwaysApply: true\n---\n", BLOCK: f"{path}\n"}).answer(path)
    assert (answer["verdict"], disputed(answer)) == (verdict, disputes)
