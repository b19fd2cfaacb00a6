"""Cursor's stages, one documented or reported fact at a time."""

import json
from pathlib import Path

import pytest

from tests.support.editor_store import put
from tests.support.project import disputed, posix_only, write_files

USER_STATE = (
    "src.vs.platform.reactivestorage.browser.reactiveStorageServiceImpl.persistentStorage.applicationUser"
)
BLOCK, GIT, RG, INDEX = ".cursorignore", ".gitignore", ".ignore", ".cursorindexingignore"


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
def test_access(repo, files, path, access, disputes):
    answer = repo.write(files).answer(path)
    assert (answer["access"], disputed(answer)) == (access, set(disputes.split()))


def brief(answer):
    return [
        (each["stage"], each["effect"], each["applied"], each["file"], each["line"])
        for each in answer["reasons"]
    ]


def test_the_deciding_reason_is_first_and_every_stage_that_matches_is_given(repo):
    repo.write({GIT: "# env\n.env\n", BLOCK: ".env\n"})
    assert brief(repo.answer(".env")) == [
        ("cursorignore", "blocks", True, BLOCK, 1),
        ("gitignore", "hides", True, GIT, 2),
        ("defaults", "hides", True, None, None),
    ]


@pytest.mark.parametrize(("text", "winner", "loser"), [("a/*\n!a/b/c\n", 1, 2), ("!a/b/c\nc\n", 2, 1)])
def test_a_negation_that_lost_is_named_with_the_line_that_beat_it(repo, text, winner, loser):
    assert brief(repo.write({BLOCK: text}).answer("a/b/c")) == [
        ("cursorignore", "blocks", True, BLOCK, winner),
        ("cursorignore", "reincludes", False, BLOCK, loser),
    ]


def test_a_lifted_rule_is_not_applied(repo):
    answer = repo.write({BLOCK: "!demo.key\n"}).answer("demo.key", "--global-ignore", "*.key")
    assert [row[:3] for row in brief(answer)] == [
        ("cursorignore", "reincludes", True),
        ("global", "blocks", False),
    ]


def test_gitignore_outside_a_repository_is_disputed(folder):
    answer = folder.write({GIT: "a.py\n"}).answer("a.py")
    assert (answer["access"], disputed(answer)) == ("hidden", {"findable"})


@pytest.mark.parametrize(
    ("name", "user_folder"),
    [
        ("linux", ".config/Cursor/User"),
        ("darwin", "Library/Application Support/Cursor/User"),
        ("win32", "AppData/Roaming/Cursor/User"),
    ],
)
def test_settings_are_read_on_each_platform(repo, home, platform, name, user_folder):
    platform(name)
    settings = """{
        // a note
        "url": "http://x/*",
        "cursor.general.globalCursorIgnoreList": [
            "**/*.key", /* b */
        ],
    }"""
    write_files(home / user_folder, {"settings.json": settings})
    put(
        home / user_folder / "globalStorage/state.vscdb",
        "ItemTable",
        {USER_STATE: {"cursorIgnore": {"hierarchicalEnabled": True}}},
    )
    repo.write({f"../{BLOCK}": "*.sql\n"})
    assert brief(repo.answer("a/b.key"))[0][::4] == ("global", 5)
    assert repo.access(["a.sql"]) == {"a.sql": "blocked"}
    assert repo.access(["a.sql"], "--no-hierarchical") == {"a.sql": "findable"}
    assert set(repo.access(["a.sql", "a/b.key"], "--isolated").values()) == {"findable"}


def test_a_team_can_turn_the_switch_on_and_its_lists_are_named(repo, home, platform):
    platform("linux")
    state = {"teamAdminSettings": {"cursorIgnore": {"hierarchicalEnabled": True}}, "teamBlocklist": ["x"]}
    put(home / ".config/Cursor/User/globalStorage/state.vscdb", "ItemTable", {USER_STATE: state})
    result = repo.write({f"../{BLOCK}": "a.sql\n", ".cursor/hooks.json": "{}"}).run("a.sql")
    assert "BLOCKED" in result.out
    assert "team's block lists" in result.err
    assert ".cursor/hooks.json" in result.err


def test_a_parents_rule_is_shown_while_the_switch_is_off(repo):
    answer = repo.write({f"../{BLOCK}": "shop/a.sql\n"}).answer("a.sql")
    assert (answer["access"], brief(answer)[0][:3]) == ("findable", ("parent", "blocks", False))


def test_corrupt_settings_are_named_and_cast_doubt(repo, home, platform):
    platform("linux")
    write_files(home, {".config/Cursor/User/settings.json": '{"a": '})
    report = repo.json("a.py")
    assert disputed(report["files"][0]) == {"blocked"}
    assert "settings.json" in json.dumps(report["notices"])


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


RULE = ".cursor/rules/style.mdc"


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
def test_files_sent_unasked(repo, path, text, options, presence):
    assert repo.write({path: text}).answer(path, "--new-chat", *options)["presence"] == presence


def test_a_plain_md_rule_says_why_it_is_never_sent(repo):
    assert "only .mdc" in repo.write({".cursor/rules/a.md": "x"}).run(".cursor/rules/a.md").out


@pytest.mark.parametrize(
    ("path", "verdict", "disputes"),
    [("AGENTS.md", "blocked", set()), (".cursorrules", "leaked", set()), (RULE, "leaked", {"blocked"})],
)
def test_blocked_instructions(repo, path, verdict, disputes):
    answer = repo.write({path: "---\nalwaysApply: true\n---\n", BLOCK: f"{path}\n"}).answer(path)
    assert (answer["verdict"], disputed(answer)) == (verdict, disputes)
