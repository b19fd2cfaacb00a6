"""Questions as people put them, and answers that read at a glance."""

import json
import unicodedata

import pytest

from tests.support.editor_store import EditorStore, read, user
from tests.support.project import CHECKOUT, disputed, write_files

EXAMPLE = ["--root", CHECKOUT / "fixtures/shop", "--chat-store", CHECKOUT / "fixtures/chat.vscdb"]
BOTH = json.dumps({"folders": [{"path": "api"}, {"path": "web"}]})


def test_the_end_of_a_path_lists_its_matches_and_one_match_is_answered(repo):
    repo.write({".cursorignore": "vault/\n"}).touch("vault/db/prod.yml", "app/prod.yml", "app/xprod.yml")
    assert repo.answer("prod.yml")["candidates"] == [
        {"path": "app/prod.yml", "access": "findable"},
        {"path": "vault/db/prod.yml", "access": "blocked"},
    ]
    assert "vault/db/prod.yml  BLOCKED" in repo.run("db/prod.yml").out
    assert not any("FINDABLE" in repo.run(typed).out for typed in ("db/prod.yml", "prod.yml", "nothing"))


@pytest.mark.parametrize(("typed", "said"), [(":4", "line 4 is in the"), ("#L1", "line 1 is not in the")])
def test_a_line_is_in_the_window_or_not(repo, typed, said):
    assert said in repo.run(f"src/auth/login.ts{typed}", *EXAMPLE).out


def test_a_folder_gets_the_line_that_lets_it_through(repo):
    repo.write({".gitignore": "repos/*\n"}).touch("repos/svc/src/a.go", "repos/other/b.go")
    assert repo.run("repos/").out.split("\n")[0].count("Nothing in it is findable") == 1
    (advice,) = repo.answer("repos/svc/")["advice"]
    assert advice["lines"] == ["!repos/svc/"]
    repo.git("apply", stdin=advice["edit"]["diff"].encode())
    assert list(repo.access(["repos/svc/src/a.go", "repos/other/b.go"]).values()) == ["findable", "hidden"]


def test_no_advice_opens_a_folder_that_holds_a_secret(repo):
    repo.write({".cursorignore": "vault/\n"}).touch("vault/deep/server.key")
    assert not any("edit" in advice for advice in repo.answer("vault/")["advice"])


def test_a_prompt_alone_lists_where_it_leads(repo):
    repo.write({"a/auth/index.ts": "", "b/index.ts": "", "c.py": "refreshToken()", "d.py": "other"})
    answers = repo.json("--prompt", "为什么refreshToken在auth/index.ts里失败")["files"]
    assert [(each["path"], each["search"]["rivals"]) for each in answers] == [
        ("a/auth/index.ts", 0),
        ("c.py", 0),
    ]
    assert "search: maybe" in repo.run("b/index.ts", "--prompt", "see index.ts").out


def test_letters_beyond_ascii_match_in_any_case_and_encoding(repo):
    repo.write({"a.txt": "Заказ ÉCHOUE"})
    prompt = unicodedata.normalize("NFD", "заказ échoue")
    assert repo.answer("a.txt", "--prompt", prompt)["search"]["terms"] == ["заказ", "échoue"]


def test_each_folder_of_a_workspace_file_is_judged_by_its_own_rules(repo):
    always = "---\nalwaysApply: true\n---\nBe brief.\n"
    rules = {"api/.cursor/rules/a.mdc": always, "web/.cursor/rules/b.mdc": always}
    repo.write({"both.code-workspace": f"// two\n{BOTH}", ".cursorignore": "*.mdc\n", **rules})
    repo.write({"web/.cursorignore": "keys/\n"}).touch("web/keys/k.txt", "api/keys/k.txt")
    answers = repo.json("--root", "both.code-workspace", *rules, "web/keys/k.txt", "api/keys/k.txt")["files"]
    assert [each["verdict"] for each in answers] == ["present", "present", "blocked", "findable"]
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
    assert [each["verdict"] for each in repo.json("context", *options)["files"]] == ["leaked"]
    assert [each["path"] for each in repo.json("leaks", *options)["leaks"]] == [key]


def test_mentioning_a_chat_brings_its_files_back_as_an_estimate(repo, tmp_path):
    store = EditorStore(None, tmp_path / "s.vscdb")
    side = {"subagentTypeName": "side-chat", "parentComposerId": "main"}
    store.chat("side", [user(), read("a.py")], index=None, updated=1, subagentInfo=side)
    store.chat("main", [user()], index=None, updated=2)
    options = ["--chat-store", tmp_path / "s.vscdb"]
    before = repo.touch("a.py").answer("a.py", *options)
    assert (before["presence"], before["advice"][-1]["lines"]) == ("elsewhere", ["--mention-chat side"])
    after = repo.answer("a.py", *options, "--mention-chat", "side")
    assert (after["verdict"], after["reasons"][0]["evidence"]) == ("present", "estimated")
    assert repo.run("a.py", *options, "--mention-chat", "none-such").code == 2


def test_context_ends_with_the_mentions_and_a_what_if_drops_the_title(repo):
    assert repo.run("context", *EXAMPLE).out.endswith("\n@src/auth/session.ts\n")
    for what_if in (["--new-chat"], ["--mode", "Ask"], ["--mention", "src/cart.ts"]):
        shown = repo.run("context", *EXAMPLE, *what_if).out
        assert not any(each in shown for each in ("Fix login retry", "░", "@secrets"))


def test_a_glob_rule_is_not_labelled_always(repo):
    repo.write({".cursor/rules/c.mdc": "---\nglobs: *.c\n---\nx", "a.c": ""})
    out = repo.run("context", "--mention", "a.c").out
    assert "unasked present .cursor/rules/c.mdc comes with a.c" in " ".join(out.split())
    assert "always" not in out


def test_little_noise(repo):
    repo.write({"logo.png": b"\x89PNG\0", "yarn.lock": "", ".env": "", "a.py": ""})
    assert "?" not in repo.run("a.py").out
    assert "Disputed" not in repo.run("scan").out
    assert "blocked" in disputed(repo.answer(".env"))
    assert not any(
        "@" in each["message"] for name in ("logo.png", ".env") for each in repo.answer(name)["advice"]
    )
    assert repo.run("a.py", "--assistant", "ALL", "--chat", "None").out.count("FINDABLE") == 1


def test_wide_characters_line_up_and_fit(repo, monkeypatch):
    def width(text):
        return sum(1 + (unicodedata.east_asian_width(each) == "W") for each in text)

    monkeypatch.setenv("COLUMNS", "80")
    rows = repo.touch("設定/説明書.md", "a.py").run("設定/説明書.md", "a.py").out.splitlines()
    assert len({width(row.partition("findable")[0]) for row in rows[1:]}) == 1
    assert max(map(width, repo.run("設定/説明書.md").out.splitlines())) <= 80


def test_a_multi_root_window_starts_with_the_rules_of_each_folder(repo, home):
    always = "---\nalwaysApply: true\n---\nText.\n"
    repo.write({"both.code-workspace": BOTH, "api/AGENTS.md": "abc", "web/.cursor/rules/a.mdc": always})
    write_files(home, {".cursor/rules/own.mdc": always})
    load = repo.json("context", "--new-chat", "--root", "both.code-workspace")["standing"]
    assert sorted(each["path"].rpartition("/rules/")[2] for each in load) == [
        "a.mdc",
        "api/AGENTS.md",
        "own.mdc",
    ]


def test_a_path_outside_the_folders_of_a_window_gets_a_notice(repo):
    repo.write({"both.code-workspace": BOTH}).touch("api/a", "web/a", "docs/a")
    notices = [repo.run("--root", "both.code-workspace", path).err for path in ("api/a", "docs/a")]
    assert ["in none of the workspace's folders" in each for each in notices] == [False, True]


def test_a_mention_may_be_the_end_of_a_path(repo):
    repo.write({".cursor/rules/db.mdc": "---\nglobs: app/**\n---\nText.\n"}).touch("app/lib/db.ts")
    assert repo.answer(".cursor/rules/db.mdc", "--mention", "db.ts")["verdict"] == "present"
    assert "there is no app/new.ts" in repo.run(".cursor/rules/db.mdc", "--mention", "app/new.ts").err
    assert "it is not being loaded" in repo.run(".cursor/rules/db.mdc").out.split("\n")[0]


@pytest.mark.parametrize("typed", ["web-app", "@web-app"])
def test_a_name_without_its_extension_gets_a_suggestion(repo, typed):
    assert "Did you mean docs/rules/web-app.mdc?" in repo.touch("docs/rules/web-app.mdc").run(typed).out


def test_a_line_past_the_end_is_in_no_window(repo):
    result = repo.write({"AGENTS.md": "one\ntwo\n"}).run("AGENTS.md:3")
    assert ("ends at line 2" in result.err, "line 3 is in" in result.out) == (True, False)
