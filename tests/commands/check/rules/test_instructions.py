import pytest

from tests.support.project import posix_only

RULE = ".cursor/rules/c.mdc"


def rule(front):
    return f"---\n{front}\n---\nCheck bounds.\n"


@pytest.mark.parametrize(
    ("files", "finding", "said"),
    [
        ({RULE: rule("description:\nglobs: database conventions")}, "unmatched-globs", "is prose"),
        ({".claude/rules/a.md": rule("paths: lib/**")}, "unmatched-globs", "no file matches `lib/**`"),
        ({RULE: rule("glob: **/*.c")}, "bad-front-matter", "write `globs`"),
        ({RULE: rule("alwaysapply: true")}, "bad-front-matter", "write `alwaysApply`"),
        ({RULE: "---\nglobs:\n---\n\n" + rule("alwaysApply: true")}, "bad-front-matter", "second"),
        ({".claude/CLAUDE.md": "@a.md", "a.md": "x"}, "broken-link", "for a.md, write @../a.md"),
        (
            {"CLAUDE.md": "Hi.\n@.claude/rules/c.md\n", ".claude/rules/c.md": rule("paths: src/**")},
            "unscoped-rule",
            "CLAUDE.md imports .claude/rules/c.md",
        ),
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
