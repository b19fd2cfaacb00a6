"""Which rules come with a file, and why one does not."""

import pytest

from tests.support.project import posix_only

RULE = ".cursor/rules/c.mdc"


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


@pytest.mark.parametrize(
    ("files", "finding", "said"),
    [
        ({RULE: rule("description:\nglobs: database conventions")}, "unmatched-globs", "is prose"),
        ({".claude/rules/a.md": rule("paths: lib/**")}, "unmatched-globs", "no file matches `lib/**`"),
        ({RULE: rule("glob: **/*.c")}, "bad-front-matter", "write `globs`"),
        ({RULE: rule("alwaysapply: true")}, "bad-front-matter", "write `alwaysApply`"),
        ({RULE: "---\nglobs:\n---\n\n" + rule("alwaysApply: true")}, "bad-front-matter", "second"),
        ({"GEMINI.md": "src/a.c\n"}, "broken-link", "checked out as text"),
    ],
)
def test_check_warns_of_a_rule_that_cannot_fire(repo, files, finding, said):
    (found,) = repo.write(files | {"src/a.c": ""}).findings()
    assert found["rule"] == finding
    assert said in found["message"]


def test_check_leaves_sound_rules_alone(repo):
    front = "title: C\nglobs: docs/*, {lib,src}/*.[ch]\nalways_apply: false"
    assert (
        repo.write({RULE: rule(front) + "---\nA\n---\n", "src/a.c": "", "notes.md": "src/a.c"}).rules() == []
    )


@posix_only
@pytest.mark.parametrize("name", ["CLAUDE.md", RULE])
def test_check_warns_of_a_dead_link(repo, name):
    (repo.root / name).parent.mkdir(parents=True, exist_ok=True)
    (repo.root / name).symlink_to("gone.md")
    assert repo.rules() == [("broken-link", "warning")]


def test_a_glob_with_a_folder_in_brackets_gets_one_that_matches(repo):
    repo.write({".cursor/rules/a.mdc": "---\nglobs: app/[id]/**\n---\nUse tabs.\n"}).touch(
        "app/[id]/page.tsx"
    )
    assert "would match `app/*/**`" in repo.run(".cursor/rules/a.mdc", "--mention", "app/[id]/page.tsx").out
    assert "some match `app/*/**`" in repo.findings()[0]["message"]
