"""Cursor's stages, one documented or reported fact at a time."""

from pathlib import Path

import pytest

from tests.support.project import disputed, posix_only, reason_rows
from tests.support.settings import BLOCK, GIT

RG, INDEX = ".ignore", ".cursorindexingignore"


@pytest.mark.parametrize(
    ("files", "path", "access", "disputes"),
    [
        ({}, "lib/cart.py", "findable", ""),
        ({}, "report.CSV", "hidden", "findable"),
        ({}, ".env.staging", "hidden", "findable blocked"),
        ({BLOCK: "!.git/\n"}, ".git/config", "hidden", ""),
        ({BLOCK: "logs/\n!logs/today\n"}, "logs/today", "blocked", ""),
        ({BLOCK: "*\n!lib/\n"}, "lib/a.py", "blocked", ""),
        ({BLOCK: "*\n!lib/\n!lib/**\n"}, "lib/a.py", "findable", ""),
        ({BLOCK: "\ufeffkey\r\n"}, "key", "blocked", ""),
        ({BLOCK: "KEY\n"}, "key", "blocked", "findable"),
        ({BLOCK: "\tkey\n"}, "key", "blocked", "findable"),
        ({BLOCK: "key\t\n"}, "key", "blocked", "findable"),
        ({BLOCK: "out/\n"}, "out", "findable", "blocked"),
        ({BLOCK: "*.{a,b}\n"}, "x.a", "findable", "hidden"),
        ({BLOCK: "[!a].txt\n"}, "b.txt", "blocked", "findable"),
        ({BLOCK: "lib/**.py\n"}, "lib/x/a.py", "findable", ""),
        ({BLOCK: "*.sql\n", f"db/{BLOCK}": "!a.sql\n"}, "db/a.sql", "blocked", "findable"),
        ({f"db/{BLOCK}": "/a.sql\n"}, "db/a.sql", "blocked", ""),
        ({f"build/{BLOCK}": "a.sql\n"}, "build/a.sql", "blocked", "findable"),
        ({GIT: "gen/\n", f"gen/{BLOCK}": "a.sql\n"}, "gen/a.sql", "blocked", "hidden"),
        ({GIT: "gen/\n", BLOCK: "!gen/\n"}, "gen/a.py", "findable", "hidden"),
        ({GIT: "gen/\n", BLOCK: "!gen/a.py\n"}, "gen/a.py", "hidden", ""),
        ({GIT: "a.log\n", RG: "!a.log\n"}, "a.log", "findable", ""),
        ({RG: "a.py\n", ".rgignore": "!a.py\n"}, "a.py", "findable", ""),
        ({f"lib/{RG}": "!a.py\n", ".rgignore": "a.py\n"}, "lib/a.py", "hidden", ""),
        ({RG: "a.py\n", BLOCK: "!a.py\n"}, "a.py", "hidden", ""),
        ({RG: "*.{a,b}\n"}, "x.b", "hidden", ""),
        ({RG: "!a.csv\n", GIT: "!a.csv\n"}, "a.csv", "hidden", "findable"),
        ({BLOCK: "!a.csv\n"}, "a.csv", "findable", ""),
        ({BLOCK: "*\n!*/\n!*.js\n"}, "node_modules/a.js", "findable", "hidden"),
        ({INDEX: "notes/\n"}, "notes/a.md", "hidden", "findable"),
        ({INDEX: "*.md\n", f"notes/{INDEX}": "!a.md\n"}, "notes/a.md", "findable", ""),
        ({INDEX: "*.md\n", BLOCK: "!a.md\n"}, "a.md", "findable", ""),
    ],
)
def test_the_ignore_files_give_the_access_and_its_disputes(repo, files, path, access, disputes):
    answer = repo.write(files).answer(path)
    assert (answer["access"], disputed(answer)) == (access, set(disputes.split()))


def test_the_deciding_reason_is_first_and_every_stage_that_matches_is_given(repo):
    repo.write({GIT: "# env\n.env\n", BLOCK: ".env\n"})
    assert reason_rows(repo.answer(".env")) == [
        ("cursorignore", "blocks", True, BLOCK, 1),
        ("gitignore", "hides", True, GIT, 2),
        ("defaults", "hides", True, None, None),
    ]


@pytest.mark.parametrize(("text", "winner", "loser"), [("a/*\n!a/b/c\n", 1, 2), ("!a/b/c\nc\n", 2, 1)])
def test_a_negation_that_lost_is_named_with_the_line_that_beat_it(repo, text, winner, loser):
    assert reason_rows(repo.write({BLOCK: text}).answer("a/b/c")) == [
        ("cursorignore", "blocks", True, BLOCK, winner),
        ("cursorignore", "reincludes", False, BLOCK, loser),
    ]


def test_a_lifted_rule_is_not_applied(repo):
    answer = repo.write({BLOCK: "!demo.key\n"}).answer("demo.key", "--global-ignore", "*.key")
    assert [row[:3] for row in reason_rows(answer)] == [
        ("cursorignore", "reincludes", True),
        ("global", "blocks", False),
    ]


def test_gitignore_outside_a_repository_is_disputed(folder):
    answer = folder.write({GIT: "a.py\n"}).answer("a.py")
    assert (answer["access"], disputed(answer)) == ("hidden", {"findable"})


@posix_only
@pytest.mark.parametrize(
    ("link", "target", "path", "access", "disputes"),
    [
        ("open", "vault/key", "open", "blocked", set()),
        ("open", "vault", "open/key", "blocked", set()),
        ("vault/link", "../lib/a.py", "vault/link", "blocked", {"findable"}),
        ("open", "nowhere", "open", "blocked", set()),
        ("open", "open", "open", "blocked", set()),
        ("open", "../outside.py", "open", "hidden", set()),
        ("open", "lib/a.py", "open", "findable", set()),
    ],
)
def test_a_symlink_is_judged_by_its_target(repo, link, target, path, access, disputes):
    repo.write({BLOCK: "vault/\n"}).touch("vault/key", "lib/a.py", "../outside.py")
    Path(link).symlink_to(target)
    answer = repo.answer(path)
    assert (answer["path"], answer["access"], disputed(answer)) == (path, access, disputes)
    assert repo.everything().get(path, access) == access


def test_a_file_outside_the_root_is_hidden_and_keeps_its_absolute_path(repo):
    outside = repo.touch("../notes.md").root.parent / "notes.md"
    assert repo.access([outside]) == {outside.as_posix(): "hidden"}


@pytest.mark.parametrize(
    ("content", "word"),
    [(b"a\0b", "binary"), (b"x" * 100_001, "100,000"), ("é".encode() * 60_000, None)],
    ids=["binary", "long", "wide"],
)
def test_content_limits_are_reasons_that_leave_access_alone(repo, content, word):
    answer = repo.write({"data": content}).answer("data")
    assert answer["access"] == "findable"
    assert [word in reason["message"] for reason in answer["reasons"]] == [True] * bool(word)
