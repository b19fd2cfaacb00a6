import json
import os

from tests.support.editor_store import EditorStore, read, user
from tests.support.project import write_files

BOTH = json.dumps({"folders": [{"path": "api"}, {"path": "web"}]})


def test_each_folder_of_a_workspace_file_is_judged_by_its_own_rules(repo):
    always = "---\nalwaysApply: true\n---\nBe brief.\n"
    rules = {"api/.cursor/rules/a.mdc": always, "web/.cursor/rules/b.mdc": always}
    repo.write({"both.code-workspace": f"// two\n{BOTH}", ".cursorignore": "*.mdc\n", **rules})
    repo.write({"web/.cursorignore": "keys/\n"}).touch("web/keys/k.txt", "api/keys/k.txt")
    answers = repo.json("--root", "both.code-workspace", *rules, "web/keys/k.txt", "api/keys/k.txt")["files"]
    assert [answer["verdict"] for answer in answers] == ["present", "present", "blocked", "findable"]
    assert (answers[2]["path"], answers[2]["reasons"][0]["file"]) == ("web/keys/k.txt", "web/.cursorignore")
    repo.git("apply", stdin=answers[2]["advice"][0]["edit"]["diff"].encode())
    assert repo.answer("web/keys/k.txt", "--root", "both.code-workspace")["access"] == "findable"
    assert "api, web" in repo.run("scan", "--root", "both.code-workspace").err


def test_a_chat_in_a_multi_root_window_is_judged_folder_by_folder(repo, tmp_path):
    repo.write({"both.code-workspace": BOTH, "web/.cursorignore": "keys/\n"}).touch("web/keys/k.txt", "api/a")
    key = (repo.root / "web/keys/k.txt").as_posix()
    window = {"configPath": {"fsPath": str(repo.root / "both.code-workspace")}}
    EditorStore(None, tmp_path / "s.vscdb").chat(
        "c", [user(), read(key)], index=None, workspaceIdentifier=window
    )
    options = ["--root", "api", "--chat-store", tmp_path / "s.vscdb"]
    assert repo.answer(key, *options)["verdict"] == "leaked"
    assert [file["verdict"] for file in repo.json("context", *options)["files"]] == ["leaked"]
    assert [leak["path"] for leak in repo.json("leaks", *options)["leaks"]] == [key]


def test_a_multi_root_window_starts_with_the_rules_of_each_folder(repo, home):
    always = "---\nalwaysApply: true\n---\nText.\n"
    repo.write({"both.code-workspace": BOTH, "api/AGENTS.md": "abc", "web/.cursor/rules/a.mdc": always})
    write_files(home, {".cursor/rules/own.mdc": always})
    load = repo.json("context", "--new-chat", "--root", "both.code-workspace")["standing"]
    assert sorted(item["path"].rpartition("/rules/")[2] for item in load) == [
        "a.mdc",
        "api/AGENTS.md",
        "own.mdc",
    ]


def test_a_path_outside_the_folders_of_a_window_gets_a_notice(repo):
    repo.write({"both.code-workspace": BOTH}).touch("api/a", "web/a", "docs/a")
    notices = [repo.run("--root", "both.code-workspace", path).err for path in ("api/a", "docs/a")]
    assert ["in none of the workspace's folders" in notice for notice in notices] == [False, True]


def test_a_path_of_another_project_is_named_however_late_it_comes(repo, tmp_path):
    write_files(tmp_path, {"other/.git/HEAD": "ref: refs/heads/main\n", "other/a.py": ""})
    own = [f"file{number}.py" for number in range(25)]
    assert "is another project" in repo.touch(*own).run("explain", *own, tmp_path / "other/a.py").err


def test_the_root_without_git_is_the_nearest_marked_folder_but_never_home(folder, home):
    folder.write({".cursorignore": "key\n", "a/b/key": ""})
    os.chdir("a/b")
    assert folder.access(["key"]) == {"a/b/key": "blocked"}
    write_files(home, {".cursor/x": "", "notes/a": ""})
    os.chdir(home / "notes")
    assert folder.json("a")["root"] == str(home / "notes")


def test_a_path_in_another_project_is_not_taken_for_one_of_this(repo):
    repo.touch("a", "../other/.git/HEAD", "../other/key")
    os.chdir(repo.root.parent)
    report = repo.json("shop/a", "other/key")
    assert (report["files"][1]["exists"], "another project" in report["notices"][0]) == (True, True)
