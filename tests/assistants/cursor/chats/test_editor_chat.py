"""Invented stores in each of the editor's layouts."""

import json
import os
import sqlite3
from contextlib import closing

import pytest

from tests.support.editor_store import (
    EditorStore,
    attaching,
    called,
    execute,
    read,
    terminal,
    tool,
    typed,
    user,
)
from tests.support.project import posix_only, presence, write_files


@pytest.mark.parametrize("index", ["window", "global", "table"])
@pytest.mark.parametrize("order", ["inline", "plain", "chunked"])
def test_every_index_and_message_list(repo, store, index, order):
    bubbles = [user(), read("a.py", offset=5, limit=10), read("a.py", offset=15, limit=999), user(), user()]
    store.chat("one", bubbles, index=index, order=order)
    report = repo.json("a.py", "b.py")
    found, missing = report["files"]
    assert (report["chat"]["id"], missing["presence"]) == ("one", "absent")
    assert (found["verdict"], found["lines"], found["age"]) == (
        "present",
        [[5, 100]],
        {"turns": 2, "summaries": 0},
    )


@pytest.mark.parametrize(
    "spelling",
    [
        "lib/a b.py",
        "./lib/a b.py",
        "shop/lib/a b.py",
        "lib\\a b.py",
        "{root}/lib/a b.py",
        "{uri}/lib/a%20b.py",
    ],
)
def test_paths_in_any_spelling(repo, store, spelling):
    store.chat("one", [user(), read(spelling.format(root=repo.root, uri=repo.root.as_uri()))])
    assert presence(repo.touch("lib/a b.py"), "lib/a b.py") == "read"


def test_a_given_store_from_windows_is_read_against_this_root(repo, tmp_path):
    found = {"success": {"workspaceResults": {"c:\\Work\\shop": {}}}}
    store = EditorStore(None, tmp_path / "copy.db")
    store.chat("one", [user(), tool("grep", {}, found), read("/C:/work/shop/lib/a.py")], index=None)
    assert presence(repo, "lib/a.py", "--chat-store", store.path) == "read"


def test_each_kind_of_message_gives_its_presence_and_lines(repo, store):
    hits = {"content": {"matches": [{"file": "./hit.py", "matches": [{"lineNumber": 3}, {"lineNumber": 4}]}]}}
    selection = {
        "uri": {"fsPath": "picked.py"},
        "range": {"selectionStartLineNumber": 9, "positionLineNumber": 7},
    }
    chunks = [
        {"relativeWorkspacePath": name, "intent": intent}
        for name, intent in (("tab.py", 8), ("seen.py", 3), ("at.py", 5))
    ]
    context = {"selections": [selection], "folderSelections": [{"relativePath": "lib"}]}
    block = {"relativeWorkspacePath": "near.py", "range": {"startPosition": {}, "endPosition": {"line": 6}}}
    bubbles = [
        attaching("earlier.py"),
        tool("grep", {}, {"success": {"workspaceResults": {str(repo.root): hits}}}),
        tool(
            "grep",
            {},
            {"success": {"workspaceResults": {str(repo.root): {"files": {"files": ["listed.py"]}}}}},
        ),
        tool("codebase_search", {}, {"codeResults": [{"codeBlock": block}]}),
        tool(
            "apply_patch",
            {"relativeWorkspacePath": "edited.py"},
            {"diff": {"chunks": [{"newStart": 2, "newLines": 3}]}},
        ),
        terminal("head shown.py"),
        *(read(f"{status}.py", status=status) for status in ("error", "cancelled", "loading")),
        user(context=context, attachedFileCodeChunksMetadataOnly=chunks),
        user(isSimulatedMsg=True),
    ]
    store.chat("one", bubbles, context={"fileSelections": [{"uri": {"path": "draft.py"}}]})
    store.put({"bubbleId:one:discarded": read("branch.py")})
    absent = [
        "listed.py",
        "tab.py",
        "seen.py",
        "lib/a.py",
        "error.py",
        "cancelled.py",
        "loading.py",
        "draft.py",
        "branch.py",
    ]
    expected = dict.fromkeys(absent, ("absent", None)) | {
        "earlier.py": ("read", None),
        "hit.py": ("read", [[3, 4]]),
        "near.py": ("read", [[1, 6]]),
        "edited.py": ("read", [[2, 4]]),
        "shown.py": ("read", None),
        "picked.py": ("attached", [[7, 9]]),
        "at.py": ("attached", None),
    }
    assert {
        file["path"]: (file["presence"], file["lines"]) for file in repo.json(*expected)["files"]
    } == expected
    assert "Its folder, lib/, is mentioned" in repo.run("lib/a.py").out


CUT = {"truncationLastBubbleIdInclusive": "b1"}


@pytest.mark.parametrize(
    ("on_chat", "on_message", "expected"),
    [
        ({"latestConversationSummary": {"summary": CUT}}, {}, "summarized"),
        (
            {"latestConversationSummary": {"summary": {"truncationLastBubbleIdInclusive": "server"}}},
            {},
            "summarized",
        ),
        ({}, {"conversationSummary": CUT}, "summarized"),
        ({}, {"conversationSummary": json.dumps(CUT)}, "summarized"),
        ({}, {"capabilityType": 22}, "summarized"),
        ({}, {"capabilityType": 22, "summarizationAborted": True}, "read"),
        ({}, {"cachedConversationSummary": CUT}, "read"),
        ({}, {"conversationSummary": {"truncationLastBubbleIdInclusive": "gone"}}, "unknown"),
        ({"contextTokensUsed": 99, "contextTokenLimit": 100}, {}, "read"),
    ],
)
def test_the_older_forms_of_a_summary_are_recognized(repo, store, on_chat, on_message, expected):
    bubbles = [
        user(),
        read("old.py") | {"serverBubbleId": "server"},
        user(),
        {"type": 2, **on_message},
        read("new.py"),
    ]
    store.chat("one", bubbles, **on_chat)
    assert (presence(repo, "old.py"), presence(repo, "new.py")) == (expected, "read")


@pytest.mark.parametrize("as_hex", [False, True])
def test_the_live_list_decides_what_remains(repo, store, as_hex):
    bubbles = [
        attaching("first.py", text="one"),
        read("a.py", call="c1", limit=10),
        read("old.py", call="c2"),
        attaching("second.py", text="two"),
        read("a.py", call="c3", offset=50, limit=10),
        read("neither.py", call="c4"),
        read("refused.py", call="c5", status="error"),
        user("three", mode=1),
    ]
    live = [typed("two"), *called("c3"), *called("c5"), typed("three")]
    state = store.state(live, [[typed("one"), *called("c1"), *called("c2")]], as_hex=as_hex)
    store.chat("one", bubbles, conversationState=state)
    expected = {
        "first.py": "summarized",
        "old.py": "summarized",
        "second.py": "read",
        "neither.py": "unknown",
        "refused.py": "absent",
    }
    assert {path: presence(repo, path) for path in expected} == expected
    assert repo.answer("a.py")["lines"] == [[50, 59]]
    assert repo.answer("old.py")["age"] == {"turns": 2, "summaries": 1}


def test_without_a_live_list_a_mode_switch_starts_a_fresh_window(repo, store):
    store.chat("one", [user(mode=1), read("a.py"), user(mode=2), read("b.py")])
    assert (presence(repo, "a.py"), presence(repo, "b.py")) == ("elsewhere", "read")


def test_subagents_side_chats_and_forks(repo, store):
    parent = [user(), read("seed.py"), user(), read("later.py")]
    side = {"parentComposerId": "main", "subagentTypeName": "side-chat", "sideChatSeedTurnCount": 1}
    store.chat("main", parent, updated=9, subagentComposerIds=["agent"])
    store.chat("agent", [user(), read("delegated.py")], index=None, subagentInfo={"parentComposerId": "main"})
    store.chat("side", [user(bubbleId="s0"), read("aside.py") | {"bubbleId": "s1"}], subagentInfo=side)
    store.chat("fork", parent[:2])
    assert [presence(repo, path) for path in ("delegated.py", "aside.py")] == ["elsewhere"] * 2
    assert [presence(repo, path, "--chat", "side") for path in ("seed.py", "later.py")] == [
        "read",
        "elsewhere",
    ]
    assert presence(repo, "seed.py", "--chat", "fork") == "read"


@pytest.mark.parametrize(
    ("options", "expected", "turns"),
    [
        ([], "attached", 0),
        (["--prompt", "more"], "read", 1),
        (["--prompt", "see @a.py"], "attached", 0),
        (["--mode", "agent"], "attached", 0),
        (["--mode", "ask"], "elsewhere", None),
        (["--new-chat"], "elsewhere", None),
        (["--summarized-turns-ago", "0"], "summarized", 0),
    ],
)
def test_stated_options_apply_on_top(repo, store, options, expected, turns):
    store.chat("one", [attaching("a.py")])
    answer = repo.touch("a.py").answer("a.py", *options)
    assert (answer["presence"], answer["age"] and answer["age"]["turns"]) == (expected, turns)


def test_a_change_on_disk_since_the_read_is_shown(repo, store):
    store.chat("one", [user(), read("a.py") | {"createdAt": "2020-01-02T00:00:00Z"}])
    assert "changed on disk" in repo.touch("a.py").run("a.py").out
    os.utime("a.py", (0, 1_000_000))
    assert "changed on disk" not in repo.run("a.py").out


def test_context_shows_the_window_and_marks_the_summary(repo, store):
    bubbles = [user(), read("old.py"), user(conversationSummary=CUT), read("new.py")]
    store.chat("one", bubbles, contextTokensUsed=50, contextTokenLimit=100)
    out = repo.write({"AGENTS.md": "x"}).run("context").out
    assert "50%" in out
    assert out.index("AGENTS.md") < out.index("old.py") < out.index("─ summary ─") < out.index("new.py")
    assert [(file["path"], file["turn"], file["fate"]) for file in repo.json("context")["files"]] == [
        ("old.py", 1, "summarized"),
        ("new.py", 2, "kept"),
    ]


def test_a_turn_that_is_only_in_the_wal_is_seen_while_another_is_being_written(repo, store):
    store.chat("one", [user()])
    with closing(sqlite3.connect(store.path)) as writer:
        writer.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0; SELECT 1 FROM ItemTable"
        )
        before = store.path.read_bytes()
        store.chat("one", [user(), read("wal-only.py")])
        writer.execute("DELETE FROM cursorDiskKV")
        assert presence(repo, "wal-only.py") == "read"
        assert store.path.read_bytes() == before


def test_an_idle_store_gets_no_files_beside_it(repo, store):
    store.chat("one", [user(), read("a.py")])
    execute(store.path, "PRAGMA journal_mode = WAL")
    assert presence(repo, "a.py") == "read"
    assert os.listdir(store.path.parent) == ["state.vscdb"]


def truncate(store):
    store.path.write_bytes(store.path.read_bytes()[:5000])


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (truncate, "truncated"),
        (lambda store: store.path.write_text("not a database"), "not an SQLite"),
        (lambda store: execute(store.path, "DROP TABLE cursorDiskKV"), "unknown layout"),
        (lambda store: store.put({"bubbleId:one:b1": None}), "row is missing"),
        (lambda store: store.put({"bubbleId:one:b1": b"\xff{"}), "malformed"),
        (lambda store: store.put({"composerData:one": None}), "record of chat"),
        (lambda store: store.chat("one", [user(), read("a.py")], conversationState="~CiA="), "blob"),
        (
            lambda store: store.chat("one", [user(), read("a.py")], conversationState="0a20" + "ab" * 32),
            "blob",
        ),
        (
            lambda store: store.chat("one", [user()], headerLog={"chunkCount": 1, "count": 1}),
            "list of messages",
        ),
    ],
)
def test_damage_gives_unknown_with_its_cause_and_access_is_still_given(repo, store, damage, cause):
    damage(store.chat("one", [user(), read("a.py")]))
    answer = repo.write({".gitignore": "a.py\n"}).answer("a.py")
    assert (answer["presence"], answer["verdict"]) == ("unknown", "hidden")
    assert cause in json.dumps(answer["reasons"])


def test_a_locked_store_gives_unknown(repo, store):
    store.chat("one", [user(), read("a.py")])
    with closing(sqlite3.connect(store.path)) as holder:
        holder.execute("BEGIN EXCLUSIVE")
        report = repo.json("a.py")
        assert repo.run("leaks").code == 2
    assert report["files"][0]["presence"] == "unknown"
    assert "locked" in report["notices"][0]


def test_a_record_past_the_limit(repo, store, monkeypatch):
    monkeypatch.setattr("seeit.core.limits.CHAT_RECORD_BYTES", 5000)
    store.chat("one", [user("x" * 6000), read("a.py")])
    report = repo.json("a.py")
    assert report["files"][0]["presence"] == "unknown"
    assert "over the limit" in report["notices"][0]


def test_a_given_file_of_no_known_kind(folder, tmp_path):
    write_files(tmp_path, {"notes.txt": "hello\n"})
    report = folder.json("a.py", "--chat-store", tmp_path / "notes.txt")
    assert (report["files"][0]["presence"], len(report["notices"])) == ("unknown", 1)
    assert folder.run("a.py", "--chat-store", tmp_path / "missing").code == 2


def test_naming_the_chats_own_mode_is_no_switch(repo, store):
    store.chat("one", [user(mode=None), read("a.py")], unifiedMode="agent")
    assert presence(repo, "a.py", "--mode", "agent") == "read"


@posix_only
def test_a_file_read_through_a_symlink_was_read(repo, store):
    os.symlink(repo.touch("real.py").root / "real.py", "link.py")
    store.chat("one", [user(), read("link.py")])
    assert presence(repo, "real.py") == "read"
