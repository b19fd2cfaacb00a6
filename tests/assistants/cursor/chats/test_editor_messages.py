"""Invented messages in the shapes of Cursor 3.x."""

import base64

import pytest

from tests.support.editor_store import (
    Blobs,
    attaching,
    called,
    message,
    read,
    tool,
    typed,
    user,
)
from tests.support.project import presence_and_lines

LINE = "def settle_the_ledger(accounts, day):"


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
    assert (presence_and_lines(repo, "a.py")[0], presence_and_lines(repo, "b.py")[0]) == (listed, other)


def test_a_greps_lines_come_from_its_binary_record_or_the_live_list(repo, store):
    file = message((1, b"b.py"), (2, message((1, 7))), (2, message((1, 8))))
    binary = nested([5, 2, 1, 4], (1, str(repo.root).encode()), (2, nested([3], (1, file))))
    store.chat("one", [user(), grep(9, toolCallBinary=base64.b64encode(binary).decode())])
    assert (presence_and_lines(repo, "b.py"), presence_and_lines(repo, "c.py")) == (
        ("read", [[7, 8]]),
        ("absent", None),
    )
    result = '<workspace_result workspace_path="/w">\nc.py\n  3:x\n</workspace_result>'
    store.chat(
        "one",
        [user(), grep(9)],
        conversationState=store.state([typed("go on"), *called("g", "Grep", result)]),
    )
    assert presence_and_lines(repo.touch("c.py"), "c.py") == ("read", [[3, 3]])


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
    assert {path: presence_and_lines(repo, path) for path in expected} == {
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
    archive = blobs.add(message(*((1, blobs.add(part)) for part in called("c1"))))
    state = blobs.state([typed("two")], more=[(11, archive)])
    store.put({f"agentKv:blob:{key}": value for key, value in blobs.items()})
    store.chat("one", [user("one"), read("a.py", call="c1"), user("two")], conversationState=state.hex())
    assert presence_and_lines(repo, "a.py")[0] == "summarized"
