import json

import pytest

from tests.support.editor_store import put
from tests.support.project import disputed, reason_rows, write_files
from tests.support.settings import BLOCK

USER_STATE = (
    "src.vs.platform.reactivestorage.browser.reactiveStorageServiceImpl.persistentStorage.applicationUser"
)


def test_cursors_read_boundary_is_named(repo):
    repo.write({".cursor/sandbox.json": '{"readBoundary": "workspace"}', "../notes.txt": ""})
    assert "makes a read ask first" in repo.answer("../notes.txt", "--root", ".")["reasons"][0]["message"]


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
    assert reason_rows(repo.answer("a/b.key"))[0][::4] == ("global", 5)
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
    assert (answer["access"], reason_rows(answer)[0][:3]) == ("findable", ("parent", "blocks", False))


def test_corrupt_settings_are_named_and_cast_doubt(repo, home, platform):
    platform("linux")
    write_files(home, {".config/Cursor/User/settings.json": '{"a": '})
    report = repo.json("a.py")
    assert disputed(report["files"][0]) == {"blocked"}
    assert "settings.json" in json.dumps(report["notices"])
