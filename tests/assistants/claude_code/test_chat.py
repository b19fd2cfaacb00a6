import pytest

from tests.support.claude_chat import ClaudeChat
from tests.support.planted import STRIPE


@pytest.fixture
def chat(repo):
    chat = ClaudeChat(repo.root)
    chat.add("user", "begin")
    return chat


@pytest.fixture
def ask(repo, chat, home):
    def ask(*paths):
        chat.save(home)
        return repo.json(*paths, "--assistant", "claude-code")["files"]

    return ask


def presences(answers):
    return [answer["presence"] for answer in answers]


def test_reads_edits_and_what_counts_as_a_turn(chat, ask):
    chat.read("a.py", first=5, count=3)
    chat.call("Read", {"file_path": "window.py", "offset": 2, "limit": 2})
    chat.call("Edit", {"file_path": "edited.py"})
    chat.read("denied.py", is_error=True)
    chat.add("user", "<command-name>/cost</command-name>")
    chat.add("user", "a reminder", isMeta=True)
    chat.add("progress")
    chat.add("user", [{"type": "text", "text": "next"}])
    chat.add("attachment", attachment={"type": "file", "filename": "mentioned.py"})
    chat.add("attachment", attachment={"type": "opened_file_in_ide", "filename": "open.py"})
    answers = ask("a.py", "window.py", "edited.py", "denied.py", "mentioned.py", "open.py")
    assert presences(answers) == ["read", "read", "read", "absent", "attached", "absent"]
    assert [(answer["lines"], answer["age"]["turns"]) for answer in answers[:2]] == [
        ([[5, 7]], 1),
        ([[2, 3]], 1),
    ]


def test_grep_counts_only_where_it_showed_text(repo, chat, ask):
    repo.touch("lib/hit.py", "listed.py", "one.py")
    chat.call("Grep", {"path": "lib"}, {"mode": "content", "content": "lib/hit.py:4:x", "filenames": []})
    chat.call("Grep", {"path": "one.py"}, {"mode": "content", "content": "2:x", "filenames": []})
    chat.call("Grep", {}, {"mode": "files_with_matches", "filenames": ["listed.py"]})
    assert presences(ask("lib/hit.py", "one.py", "listed.py")) == ["read", "read", "absent"]


def test_compaction_and_reattachment(chat, ask):
    for path in ("old.py", "back.py", "named.py"):
        chat.read(path)
    chat.compact()
    chat.add("attachment", attachment={"type": "file", "filename": "back.py"})
    chat.add("attachment", attachment={"type": "compact_file_reference", "filename": "named.py"})
    answers = ask("old.py", "back.py", "named.py")
    assert presences(answers) == ["summarized", "read", "summarized"]
    assert answers[0]["age"] == {"turns": 0, "summaries": 1}


@pytest.mark.parametrize(
    "kept",
    [
        {"preservedSegment": {"headUuid": "u3", "tailUuid": "u4"}},
        {"preservedMessages": {"uuids": ["u3", "u4"]}},
    ],
)
def test_preserved_messages_outlive_a_compaction(chat, ask, kept):
    chat.read("old.py")
    chat.read("spared.py")
    chat.compact(**kept)
    assert presences(ask("old.py", "spared.py")) == ["summarized", "read"]


def test_micro_compaction_takes_single_calls(chat, ask):
    chat.read("kept.py")
    gone = chat.read("gone.py")
    chat.add("system", subtype="microcompact_boundary", microcompactMetadata={"compactedToolIds": [gone]})
    assert presences(ask("kept.py", "gone.py")) == ["read", "summarized"]


def test_parallel_calls_count_and_a_rewound_branch_does_not(chat, ask):
    chat.read("rewound.py")
    chat.add("user", "again", parentUuid="u0")
    chat.read("parallel.py")
    chat.read("main.py", parentUuid=chat.lines[-2]["uuid"])
    chat.read("after-a-gap.py", parentUuid="missing")
    chat.lines.append(chat.lines[1])
    assert presences(ask("rewound.py", "parallel.py", "main.py", "after-a-gap.py")) == [
        "absent",
        "read",
        "read",
        "read",
    ]


def test_a_subagents_reads_stay_in_its_own_window(repo, chat, ask, home):
    child = ClaudeChat(repo.root)
    child.read("delegated.py", isSidechain=True)
    child.save(home, "chat/subagents/agent-1")
    chat.read("inline.py", isSidechain=True)
    assert presences(ask("delegated.py", "inline.py")) == ["elsewhere"] * 2


def test_context_chats_and_leaks_read_the_same_chat(repo, chat, home):
    chat.call("Bash", {"command": "cat .env"})
    chat.call("Bash", {"command": "cat id_rsa"}, output="Exit code 1", is_error=True)
    chat.add(
        "assistant",
        message={
            "usage": {"input_tokens": 1, "cache_creation_input_tokens": 20, "cache_read_input_tokens": 300}
        },
    )
    chat.save(home)
    options = ("--assistant", "claude-code")
    assert [(leak["path"], leak["via"]) for leak in repo.json("leaks", *options)["leaks"]] == [
        (".env", "terminal")
    ]
    assert [file["path"] for file in repo.json("context", *options)["files"]] == [".env"]
    assert [chat["tokens_used"] for chat in repo.json("chats", *options)["chats"]] == [321]
    assert repo.json("a", "--assistant", "cursor")["chat"] is None


def test_a_broken_line_makes_silence_unknown(repo, chat, home):
    chat.read("a.py")
    path = chat.save(home)
    path.write_text(path.read_text() + '{"type": "us')
    assert presences(repo.json("a.py", "b.py", "--assistant", "claude-code")["files"]) == ["read", "unknown"]


def leaked(repo, chat, home):
    chat.save(home)
    return [(leak["path"], leak["via"], leak["assistant"]) for leak in repo.json("leaks")["leaks"]]


def test_the_instruction_files_that_it_recorded_outrank_our_model(repo, chat, ask, home):
    repo.write({"CLAUDE.md": "Be brief.\n", "CLAUDE.local.md": "Added later.\n"})
    files = [{"path": str(repo.root / name)} for name in ("CLAUDE.md", ".env")]
    chat.add("attachment", attachment={"type": "instructions", "files": files})
    chat.add("attachment", attachment={"type": "nested_memory", "path": "a/CLAUDE.md"})
    chat.add(
        "attachment",
        attachment={"type": "hook_additional_context", "content": ["Contents of b/AGENTS.md:\n\nx"]},
    )
    answers = ask("CLAUDE.md", ".env", "a/CLAUDE.md", "b/AGENTS.md", "CLAUDE.local.md")
    assert presences(answers) == ["injected"] * 4 + ["absent"]
    assert leaked(repo, chat, home) == [(".env", "instructions", "claude-code")]


def test_a_command_ran_in_the_folder_of_its_call(repo, chat, home):
    chat.call("Bash", {"command": "cd api && cat .env"})
    chat.lines[-1]["cwd"] = str(repo.root / "api")
    assert leaked(repo, chat, home) == [("api/.env", "terminal", "claude-code")]


def test_the_users_own_command(repo, chat, home):
    repo.write({".env": "TOKEN=q7Zk29xLm4Tb8Wc1\n"})
    chat.add("user", "<bash-input>env</bash-input>")
    chat.add("user", "<bash-stdout>TOKEN=q7Zk29xLm4Tb8Wc1</bash-stdout><bash-stderr></bash-stderr>")
    assert leaked(repo, chat, home) == [(".env", "terminal", "claude-code")]
    assert repo.json("context", "--assistant", "claude-code")["turns"] == 1


def test_a_leak_on_a_rewound_branch_has_still_left_the_machine(repo, chat, home):
    chat.read(".env")
    chat.add("user", "again", parentUuid="u0")
    assert leaked(repo, chat, home) == [(".env", "read", "claude-code")]


def test_an_unknown_tool_is_named_and_a_known_one_without_text_is_not(repo, chat, ask):
    repo.touch("a.py", "b.py", "c.py")
    chat.call("Outline", {"file_path": "a.py"})
    chat.call("Glob", {"pattern": "b.py"})
    first, second = ask("a.py", "b.py")
    assert (first["presence"], "Outline" in str(first["reasons"]), second["presence"]) == (
        "unknown",
        True,
        "absent",
    )
    chat.call("Recall", {})
    del chat.lines[-1]["message"]["content"][0]["content"]
    (third,) = ask("c.py")
    assert (third["presence"], "Recall" in str(third["reasons"])) == ("unknown", True)


@pytest.mark.parametrize(
    ("start", "path", "expected"), [("api", ".env", "api/.env"), ("..", "shop/.env", ".env")]
)
def test_a_chat_started_below_or_above_the_root(repo, home, start, path, expected):
    chat, sibling = ClaudeChat((repo.root / start).resolve()), ClaudeChat(repo.root.with_name("shop-old"))
    sibling.read(".env")
    sibling.save(home, "sibling")
    chat.call("Read", {"file_path": path})
    assert leaked(repo, chat, home) == [(expected, "read", "claude-code")]
    assert repo.answer(expected, "--assistant", "claude-code")["presence"] == "read"


def test_a_chat_that_ends_in_a_huge_record_is_not_taken_for_an_old_one(repo, home):
    chat = ClaudeChat(repo.root)
    chat.add("user", "look", timestamp="2020-01-01T00:00:00Z")
    chat.add("user", f"{STRIPE} {'word ' * 60_000}", timestamp="2020-06-01T00:00:00Z")
    chat.save(home)
    assert len(repo.json("leaks", "--after", "2020-03-01")["keys"]) == 1


def test_a_chat_is_placed_however_late_it_names_its_folder(repo, home):
    chat = ClaudeChat(repo.root / "api")
    chat.add("user", f"try {STRIPE}")
    chat.lines[:0] = [{"type": "file-history-snapshot"}] * 300
    chat.save(home)
    assert len(repo.touch("api/a.py").json("leaks")["keys"]) == 1
