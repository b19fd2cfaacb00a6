import pytest

from seeit.assistants.chats.chat import mentions_in
from seeit.assistants.cursor import RESERVED_MENTIONS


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
def test_mentions(prompt, expected):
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
def test_verdicts(repo, path, options, verdict, presence):
    repo.write({".cursorignore": "vault/\n"}).touch(
        "lib/a.py", "lib/a.csv", "lib/twin.py", "web/twin.py", "vault/key"
    )
    answer = repo.answer(path, *options.split())
    assert (answer["verdict"], answer["presence"]) == (verdict, presence)


@pytest.mark.parametrize("more", [[], ["--prompt", "go on"]])
def test_the_age_is_the_stated_one(repo, more):
    answer = repo.answer("a.py", "--read-turns-ago", 14, "--summarized-turns-ago", 3, *more)
    assert (answer["age"], answer["reasons"][0]["evidence"]) == ({"turns": 14, "summaries": 1}, "stated")
