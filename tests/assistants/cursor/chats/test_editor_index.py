"""Which chats belong to a project, and which one is the current chat."""

import json

import pytest

from seeit.core import limits
from tests.support.editor_store import (
    EditorStore,
    put,
    read,
    user,
)
from tests.support.planted import STRIPE
from tests.support.project import current_chat, posix_only, presence, presence_and_lines


def test_a_store_that_cannot_say_whose_chats_it_holds_is_not_clean(repo):
    store = EditorStore(repo.root)
    store.chat("one", [user(f"try {STRIPE}")], index="window")
    assert repo.run("leaks").code == 1
    link = store.window / "workspace.json"
    link.write_bytes(link.read_bytes() + b" " * limits.FILE_BYTES)
    result = repo.run("leaks")
    assert (result.code, "workspace.json" in result.err) == (2, True)


def test_the_agents_windows_focus_wins_and_an_archived_chat_or_a_subagent_never_does(repo, store):
    store.chat("stale", [user()], index="window").chat("picked", [user()]).chat("latest", [user()], updated=2)
    store.chat("archived", [user()], updated=3, header={"isArchived": True})
    store.chat("agent", [user()], updated=4, header={"isSubagent": True}).focus("stale")
    chosen = []
    for selected in ("picked", "another project's", "archived", "agent"):
        put(store.path, "ItemTable", {"cursor/glass.selectedAgent": selected})
        chosen.append(current_chat(repo))
    assert chosen == ["picked", "stale", "latest", "latest"]


@pytest.mark.parametrize("link", ["record", "multi-root", "worktree", "in a worktree", "parent", "subfolder"])
def test_how_a_chat_is_linked_to_the_root(repo, store, link):
    def window(folder):
        return {"workspaceIdentifier": {"uri": {"fsPath": str(folder)}}}

    root, other = repo.touch("lib/a.py").root, "/elsewhere/copy"
    record, path = {
        "record": (window(root), "lib/a.py"),
        "multi-root": (
            {
                "workspaceIdentifier": {"configPath": {"fsPath": "/gone.code-workspace"}},
                "trackedGitRepos": [{"repoPath": other}, {"repoPath": str(root)}],
            },
            root / "lib/a.py",
        ),
        "worktree": (window(root) | {"gitWorktree": {"worktreePath": other}}, f"{other}/lib/a.py"),
        "in a worktree": (window(other) | {"gitWorktree": {"worktreePath": str(root)}}, "lib/a.py"),
        "parent": (window(root.parent), "shop/lib/a.py"),
        "subfolder": (window(root / "lib"), "a.py"),
    }[link]
    store.chat("foreign", [user()], index=None, updated=9, **window("/other"))
    store.chat("one", [user(), read(path)], index=None, **record)
    assert (current_chat(repo), presence_and_lines(repo, "lib/a.py")[0]) == ("one", "read")


def test_a_copied_store_maps_its_folder_to_the_root(repo, tmp_path):
    copy = EditorStore("/srv/shop", tmp_path / "copy.db").chat("one", [user(), read("/srv/shop/a.py")])
    assert presence_and_lines(repo, "a.py", "--chat-store", copy.path)[0] == "read"


def test_the_current_chat_is_the_one_in_focus_or_else_the_latest_real_one(repo, store):
    store.chat("old", [user()], index="window", updated=1).chat("new", [user()], index="table", updated=2)
    store.chat("draft", [], updated=3).chat(
        "agent", [user()], updated=4, subagentInfo={"parentComposerId": "new"}
    )
    store.chat("foreign", [user()], updated=5, header={"workspaceIdentifier": {"uri": {"fsPath": "/other"}}})
    assert repo.json("a")["chat"]["id"] == "new"
    store.focus("old")
    assert [
        repo.json("a", *options)["chat"]["id"] for options in ([], ["--chat", "latest"], ["--chat", "ne"])
    ] == ["old", "new", "new"]
    assert [chat["id"] for chat in repo.json("chats")["chats"]] == ["agent", "new", "old"]
    assert repo.json("a", "--chat", "none")["chat"] is repo.json("a", "--isolated")["chat"] is None
    assert repo.run("a", "--chat", "nope").code == 2


def test_a_multi_root_window(repo, store):
    file = (
        repo.write({"../all.code-workspace": '{"folders": [{"path": "shop"},], // both\n}'}).root.parent
        / "all.code-workspace"
    )
    (store.window / "workspace.json").write_text(json.dumps({"workspace": file.as_uri()}))
    store.chat("one", [user()], index="window")
    assert repo.json("a")["chat"]["id"] == "one"


@posix_only
def test_under_wsl_the_store_is_on_the_windows_side(repo, home, platform, monkeypatch):
    platform("linux")
    monkeypatch.setenv("WSL_DISTRO_NAME", "Ubuntu")
    (home / "system/mnt/c/Users/dev/AppData/Roaming/Cursor/User").mkdir(parents=True)
    remote = f"vscode-remote://wsl%2Bubuntu{repo.root}"
    store = EditorStore(repo.root, uri=remote).chat(
        "one", [user(), read(f"{remote}/a%20b.py")], index="window"
    )
    assert "mnt/c/Users" in str(store.path)
    assert presence(repo, "a b.py") == "read"
