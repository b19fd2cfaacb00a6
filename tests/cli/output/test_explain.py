import pytest

from tests.support.project import CHECKOUT, disputed
from tests.support.settings import FOR_ALL

EXAMPLE = ["--root", CHECKOUT / "fixtures/shop", "--chat-store", CHECKOUT / "fixtures/chat.vscdb"]


@pytest.mark.parametrize(("typed", "said"), [(":4", "line 4 is in the"), ("#L1", "line 1 is not in the")])
def test_a_line_is_in_the_window_or_not(repo, typed, said):
    assert said in repo.run(f"src/auth/login.ts{typed}", *EXAMPLE).out.lower()


def test_a_line_past_the_end_is_in_no_window(repo):
    result = repo.write({"AGENTS.md": "one\ntwo\n"}).run("AGENTS.md:3")
    assert ("ends at line 2" in result.err, "line 3 is in" in result.out) == (True, False)


def test_an_answer_leaves_out_doubts_and_advice_that_do_not_matter(repo):
    repo.write({"logo.png": b"\x89PNG\0", "yarn.lock": "", ".env": "", "a.py": ""})
    assert "?" not in repo.run("a.py").out
    assert "Disputed" not in repo.run("scan").out
    assert "blocked" in disputed(repo.answer(".env"))
    assert not any(
        "@" in step["message"] for name in ("logo.png", ".env") for step in repo.answer(name)["advice"]
    )
    assert repo.run("a.py", "--assistant", "ALL", "--chat", "None").out.count("FINDABLE") == 1


def test_a_findable_file_has_its_reasons_and_rules_with_several_assistants(repo):
    repo.write({"src/a.ts": "", ".cursor/rules/style.mdc": "---\nglobs: src/**\n---\nUse tabs.\n"})
    shown = repo.run("src/a.ts", *FOR_ALL).out
    assert shown.count("Nothing excludes it") == shown.count(".cursor/rules/style.mdc") == 1


def test_assistants_that_agree_share_a_phrase(repo):
    options = ["--assistant", "cursor", "--assistant", "claude-code", "--assistant", "codex"]
    first = repo.touch(".tool/a.py").run(".tool/a.py", *options).out.splitlines()[0]
    assert first == ".tool/a.py  FINDABLE  Cursor and Claude Code can find it; Codex's search skips it."


def test_the_five_questions_wait_for_verbose_and_a_gap_does_not(repo):
    assert "Excluded?" not in repo.run("src/auth/session.ts", *EXAMPLE).out
    assert "Excluded?" in repo.run("src/auth/session.ts", *EXAMPLE, "-v").out
    assert repo.touch("a.py").run("a.py", *FOR_ALL).out.count("No chat was read") == 1


def test_several_files_give_a_table_and_v_the_long_form(repo):
    repo.touch("a", "b.csv")
    assert [line.split()[:2] for line in repo.run("a", "b.csv").out.splitlines()[1:3]] == [
        ["a", "findable"],
        ["b.csv", "hidden*"],
    ]
    assert repo.run("a", "b.csv", "-v").out.count("No chat was read") == 2


def test_the_first_line_is_the_answer_and_says_when_a_block_is_disputed(repo):
    repo.write({".cursorignore": "KEY\n", "key": ""})
    assert repo.run("key").out.startswith("key  BLOCKED (disputed)")


def test_a_hidden_secret_gets_a_plain_warning(repo):
    assert "is named like a secret, and Cursor can read it" in repo.touch(".env").run(".env").out


def test_a_mention_is_told_once(repo):
    assert repo.run("src/cart.ts", *EXAMPLE).out.count("on the latest turn") == 1
