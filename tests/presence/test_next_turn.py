import pytest

from seeit.assistants.chats.chat import mentions_in
from seeit.assistants.cursor import RESERVED_MENTIONS
from tests.support.claude_chat import ClaudeChat
from tests.support.editor_store import EditorStore, read, user


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("see @a.py, and @lib/b.py.", ["a.py", "lib/b.py"]),
        ("write to me@a.py", []),
        ("(@a.py) `@b.py` @c.py's", ["a.py", "b.py", "c.py"]),
        ("@app/(auth)/[id].tsx?", ["app/(auth)/[id].tsx"]),
        ('@"a b.py" @lib/', ["a b.py", "lib/"]),
        ("@Branch @Commit @Terminals @Chats @Browser @", []),
    ],
)
def test_which_words_of_a_prompt_are_mentions(prompt, expected):
    assert mentions_in(prompt, RESERVED_MENTIONS) == expected


@pytest.mark.parametrize(
    ("path", "options", "verdict", "presence"),
    [
        ("lib/a.py", "", "findable", "unknown"),
        ("lib/a.py", "--mention lib/a.py", "present", "attached"),
        ("lib/a.py", "--prompt @a.py", "present", "attached"),
        ("lib/a.py", "--prompt @lib/a.py:12", "present", "attached"),
        ("lib/a.py", "--prompt @lib/", "findable", "unknown"),
        ("lib/twin.py", "--prompt @twin.py", "findable", "unknown"),
        ("lib/a.py", "--read-turns-ago 500", "present", "read"),
        ("lib/a.py", "--read-turns-ago 5 --summarized-turns-ago 2", "summarized", "summarized"),
        ("lib/a.py", "--read-turns-ago 2 --summarized-turns-ago 5", "present", "read"),
        ("lib/a.py", "--read-turns-ago 5 --summarized-turns-ago 2 --mention lib/a.py", "present", "attached"),
        ("lib/a.py", "--summarized-turns-ago 2", "findable", "unknown"),
        ("lib/a.py", "--new-chat", "findable", "absent"),
        ("lib/a.py", "--read-turns-ago 1 --new-chat", "findable", "elsewhere"),
        ("lib/a.py", "--read-turns-ago 1 --mode ask", "findable", "elsewhere"),
        ("lib/a.csv", "--prompt @a.csv", "present", "attached"),
        ("vault/key", "--mention vault/key", "blocked", "unknown"),
        ("vault/key", "--read-turns-ago 1", "leaked", "read"),
        ("vault/key", "--read-turns-ago 3 --summarized-turns-ago 1", "leaked", "summarized"),
        ("lib/a.py", "--read-turns-ago 0 --summarized-turns-ago 1 --prompt go", "present", "read"),
    ],
)
def test_stated_options_give_the_verdict_and_presence(repo, path, options, verdict, presence):
    repo.write({".cursorignore": "vault/\n"}).touch(
        "lib/a.py", "lib/a.csv", "lib/twin.py", "web/twin.py", "vault/key"
    )
    answer = repo.answer(path, *options.split())
    assert (answer["verdict"], answer["presence"]) == (verdict, presence)


@pytest.mark.parametrize("more", [[], ["--prompt", "go on"]])
def test_the_age_is_the_stated_one(repo, more):
    answer = repo.answer("a.py", "--read-turns-ago", 14, "--summarized-turns-ago", 3, *more)
    assert (answer["age"], answer["reasons"][0]["evidence"]) == ({"turns": 14, "summaries": 1}, "stated")


def test_a_read_stated_before_the_first_turn_leaves_a_summarys_age_alone(repo, home):
    chat = ClaudeChat(repo.touch("a.py").root)
    chat.add("user", "one")
    chat.compact()
    chat.add("user", "two")
    chat.save(home)
    answer = repo.answer("a.py", "--read-turns-ago", 50, "--assistant", "claude-code")
    assert "50 turns ago, summarized 1 turn ago" in answer["reasons"][0]["message"]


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


def test_a_mention_may_be_the_end_of_a_path(repo):
    repo.write({".cursor/rules/db.mdc": "---\nglobs: app/**\n---\nText.\n"}).touch("app/lib/db.ts")
    assert repo.answer(".cursor/rules/db.mdc", "--mention", "db.ts")["verdict"] == "present"
    assert "there is no app/new.ts" in repo.run(".cursor/rules/db.mdc", "--mention", "app/new.ts").err
    assert "ON DEMAND" in repo.run(".cursor/rules/db.mdc").out.split("\n")[0]
