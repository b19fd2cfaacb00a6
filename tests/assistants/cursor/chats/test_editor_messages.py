"""Invented stores in the shapes of Cursor 3.x, and which chat is the current one."""

import base64
import hashlib
import json
import re

import pytest

from tests.support.editor_store import (
    Blobs,
    EditorStore,
    attaching,
    called,
    cli_store,
    message,
    put,
    read,
    tool,
    typed,
    user,
)
from tests.support.project import write_files

LINE = "def settle_the_ledger(accounts, day):"


@pytest.fixture
def store(repo):
    return EditorStore(repo.root)


def seen(repo, path, *options):
    answer = repo.answer(path, *options)
    return answer["presence"], answer.get("lines")


def without_result(name, arguments, call=None, **fields):
    bubble = tool(name, arguments, call=call)
    del bubble["toolFormerData"]["result"]
    bubble["toolFormerData"] |= fields
    return bubble


def nested(path, *fields):
    data = message(*fields)
    for number in reversed(path):
        data = message((number, data))
    return data


def grep(total, *files, mode="content", **fields):
    details = {"outputMode": mode, "totalFiles": total, "topFiles": [{"uri": f"./{file}"} for file in files]}
    return without_result("ripgrep_raw_search", {"pattern": "x"}, "g", additionalData=details, **fields)


@pytest.mark.parametrize(
    ("bubble", "listed", "other"),
    [
        (grep(1, "a.py"), "read", "absent"),
        (grep(2, "a.py"), "read", "unknown"),
        (grep(0), "absent", "absent"),
        (grep(1, "a.py", mode="files_with_matches"), "absent", "absent"),
        (without_result("ripgrep_raw_search", {"pattern": "x"}), "unknown", "unknown"),
        (without_result("semantic_search_full", {"query": "x"}), "unknown", "unknown"),
        (without_result("brand_new_tool", {}), "unknown", "unknown"),
        (tool("brand_new_tool", {"file": "a.py"}, {"done": "yes"}), "unknown", "absent"),
        (without_result("glob_file_search", {"globPattern": "a.py"}), "absent", "absent"),
    ],
)
def test_what_is_not_recorded_or_not_known_is_unknown(repo, store, bubble, listed, other):
    store.chat("one", [user(), bubble])
    assert (seen(repo, "a.py")[0], seen(repo, "b.py")[0]) == (listed, other)


def test_a_greps_lines_come_from_its_binary_record_or_the_live_list(repo, store):
    file = message((1, b"b.py"), (2, message((1, 7))), (2, message((1, 8))))
    binary = nested([5, 2, 1, 4], (1, str(repo.root).encode()), (2, nested([3], (1, file))))
    store.chat("one", [user(), grep(9, toolCallBinary=base64.b64encode(binary).decode())])
    assert (seen(repo, "b.py"), seen(repo, "c.py")) == (("read", [[7, 8]]), ("absent", None))
    result = '<workspace_result workspace_path="/w">\nc.py\n  3:x\n</workspace_result>'
    store.chat(
        "one",
        [user(), grep(9)],
        conversationState=store.state([typed("go on"), *called("g", "Grep", result)]),
    )
    assert seen(repo.touch("c.py"), "c.py") == ("read", [[3, 3]])


def test_renamed_tools_edits_and_negative_offsets(repo, store):
    block = {"relativeWorkspacePath": "near.py", "range": {"endPosition": {"line": 6}}}
    new_file = {"precomputedDiff": {"lines": [{"originalLineNumber": 1}, {"modifiedLineNumber": 1}]}}
    patch = without_result(
        "ApplyPatch", {}, params="*** Begin Patch\n*** Update File: patched.py\n@@\n*** End Patch"
    )
    ranged = base64.b64encode(nested([8, 2, 1], (4, 30), (8, message((1, 2), (2, 9))))).decode()
    bubbles = [
        user(),
        tool("semantic_search_full", {}, {"codeResults": [{"codeBlock": block}]}),
        without_result("edit_file_v2", {"relativeWorkspacePath": "new.py"}, additionalData=new_file),
        patch,
        read("tail.py", total=100, offset=-10),
        without_result("read_file_v2", {"path": "ranged.py"}, toolCallBinary=ranged),
        tool("run_terminal_command", {"command": "cat x.py", "workingDirectory": "lib"}),
        user("<system_notification>a task has ended</system_notification>"),
    ]
    store.chat("one", bubbles, promptTokenBreakdown={"totalUsedTokens": 30, "maxTokens": 120})
    expected = {
        "near.py": [[1, 6]],
        "new.py": [[1, 1]],
        "patched.py": None,
        "tail.py": [[91, 100]],
        "ranged.py": [[2, 9]],
        "lib/x.py": None,
    }
    assert {path: seen(repo, path) for path in expected} == {
        path: ("read", lines) for path, lines in expected.items()
    }
    context = repo.json("context")
    assert (context["turns"], context["chat"]["tokens_used"], context["chat"]["token_limit"]) == (1, 30, 120)


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        (None, ("attached", "estimated")),
        (f"1|{LINE}", ("attached", "observed")),
        ("a.py", ("absent", "observed")),
    ],
)
def test_a_mention_is_an_estimate_until_its_text_is_seen(repo, store, sent, expected):
    repo.write({"a.py": f"{LINE}\n"})
    live = [{"role": "user", "content": f"<files>\n{sent}\n</files><user_query>go on</user_query>"}]
    state = {"conversationState": store.state(live)} if sent else {}
    store.chat("one", [attaching("a.py", createdAt="2999-01-01T00:00:00Z")], **state)
    answer = repo.answer("a.py")
    assert (answer["presence"], answer["reasons"][0]["evidence"]) == expected


def test_the_older_archive_field(repo, store):
    blobs = Blobs()
    archive = blobs.add(message(*((1, blobs.add(each)) for each in called("c1"))))
    state = blobs.state([typed("two")], more=[(11, archive)])
    store.put({f"agentKv:blob:{key}": value for key, value in blobs.items()})
    store.chat("one", [user("one"), read("a.py", call="c1"), user("two")], conversationState=state.hex())
    assert seen(repo, "a.py")[0] == "summarized"


def test_a_wrapped_empty_grep_is_no_leak(repo, tmp_path):
    result = '<workspace_result workspace_path="/w">\nNo matches found\n</workspace_result>'
    path = cli_store(
        tmp_path / "c/store.db", [typed("go"), *called("c", "Grep", result, path=".env", pattern="x")]
    )
    assert repo.touch(".env").json("leaks", "--chat-store", path)["leaks"] == []


def test_in_a_transcript_a_prompt_that_repeats_within_its_turn_is_a_summary(repo, home):
    def said(text):
        return {"role": "user", "message": {"content": [{"type": "text", "text": text}]}}

    def reads(path):
        use = {"type": "tool_use", "name": "Read", "input": {"path": path}}
        return {"role": "assistant", "message": {"content": [use]}}

    go = said("<user_query>go</user_query>")
    lines = [go, reads("old.py"), said("<dynamic_tools>x"), go, reads("new.py"), {"type": "turn_ended"}, go]
    slug = re.sub("[^A-Za-z0-9]+", "-", str(repo.touch("my lib/x").root / "my lib")).strip("-")
    write_files(
        home / ".cursor/projects" / slug, {"agent-transcripts/t.jsonl": "\n".join(map(json.dumps, lines))}
    )
    assert [seen(repo, f"my lib/{name}")[0] for name in ("old.py", "new.py")] == ["summarized", "read"]
    assert repo.json("context")["turns"] == 2


def current(repo):
    return repo.json("a.py")["chat"]["id"]


def test_the_agents_windows_focus_wins_and_an_archived_chat_or_a_subagent_never_does(repo, store):
    store.chat("stale", [user()], index="window").chat("picked", [user()]).chat("latest", [user()], updated=2)
    store.chat("archived", [user()], updated=3, header={"isArchived": True})
    store.chat("agent", [user()], updated=4, header={"isSubagent": True}).focus("stale")
    chosen = []
    for selected in ("picked", "another project's", "archived", "agent"):
        put(store.path, "ItemTable", {"cursor/glass.selectedAgent": selected})
        chosen.append(current(repo))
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
    assert (current(repo), seen(repo, "lib/a.py")[0]) == ("one", "read")


def test_a_copied_store_maps_its_folder_to_the_root(repo, tmp_path):
    copy = EditorStore("/srv/shop", tmp_path / "copy.db").chat("one", [user(), read("/srv/shop/a.py")])
    assert seen(repo, "a.py", "--chat-store", copy.path)[0] == "read"


def test_the_clis_chats_in_a_subfolder_and_from_another_editor(repo, home):
    below = home / ".cursor/chats" / hashlib.md5(str(repo.touch("lib/x").root / "lib").encode()).hexdigest()
    cli_store(below / "c1/store.db", [typed("go"), *called("c", path=".env")])
    session = cli_store(home / ".cursor/acp-sessions/c2/store.db", [typed("go"), *called("c", path="id_rsa")])
    session.with_name("meta.json").write_text(json.dumps({"cwd": str(repo.root)}))
    cli_store(below / "c3/store.db", [typed("go")], subagentInfo={"parent": "c1"})
    assert [each["path"] for each in repo.json("leaks")["leaks"]] == ["id_rsa", "lib/.env"]
    assert current(repo) == "c2"
