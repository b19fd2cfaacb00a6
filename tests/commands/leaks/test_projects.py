import sys

import pytest

from tests.support.claude_chat import started_chat
from tests.support.editor_store import EditorStore, terminal, user
from tests.support.leaks import BOTH, ENV, JUNE, codex_chat, printing, swept
from tests.support.planted import GITHUB
from tests.support.project import Project, write_files

if sys.version_info >= (3, 14):
    pass
else:
    pass


def test_leaks_says_that_it_does_not_search_below_the_home_folder(folder, home, monkeypatch):
    chat = started_chat(home)
    chat.call("Bash", {"command": "make"})
    chat.save(home)
    monkeypatch.chdir(home)
    assert "the folders below the home folder were not searched" in folder.run("leaks").err


@pytest.mark.parametrize("where", ["elsewhere", "home"])
def test_all_projects_lists_the_keys_of_each(shop, home, tmp_path, monkeypatch, where):
    gone, other = tmp_path.resolve() / "gone", tmp_path.resolve() / "other"
    printing(shop.root / "src", ENV, "cat ../.env").save(home)
    write_files(home, {".codex/sessions/rollout-a.jsonl": codex_chat(gone, f"TOKEN={GITHUB}")})
    write_files(other, {"db.yml": "password: harbor52Lwick\n"})
    EditorStore(other).chat("one", [user(), terminal("cat db.yml", output="password: harbor52Lwick")])
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(home if where == "home" else tmp_path / "elsewhere")
    report = Project(home).json("leaks", *([] if where == "home" else ["--all-projects"]))
    assert [(key["project"], key["path"]) for key in report["keys"]] == [
        (str(gone), None),
        (str(other), "db.yml"),
        *[(str(shop.root), ".env")] * 2,
    ]
    assert {leak["path"] for leak in report["leaks"]} == {".env", "db.yml"}


def test_one_broken_project_does_not_end_the_search(shop, home, tmp_path):
    write_files(tmp_path, {"broken/.claude/settings.json": " " * 11 * 2**20})
    printing(tmp_path / "broken", "fine", "ls").save(home)
    assert swept(shop, "--all-projects") == (2, [])
    printing(shop.root, ENV).save(home)
    assert swept(shop, "--all-projects") == BOTH


def test_a_key_of_two_projects_is_counted_once(shop, home, tmp_path):
    other = tmp_path / "other"
    write_files(other, {".env": ENV})
    printing(shop.root, ENV).save(home)
    printing(other, ENV, when=JUNE).save(home, "later")
    keys = shop.json("leaks", "--all-projects")["keys"]
    assert [(key["chats"], len(key["places"])) for key in keys] == [(["chat", "later"], 2)] * 2
    assert shop.run("leaks", "--all-projects").out.startswith("2 keys to rotate")
