from tests.support.codex_chat import said, save_codex_chat
from tests.support.planted import DB_ENV


def test_the_headline_of_leaks_says_what_was_left_out(repo, home):
    repo.write({".env": DB_ENV})
    save_codex_chat(home, ("session_meta", {"cwd": str(repo.root)}), said(DB_ENV))
    assert "--after leaves out 1 chat" in repo.run("leaks", "--after", "2999-01-01").out
    assert "--names-only turns off" in repo.run("leaks", "--names-only").out.split("\n")[0]
    (key,) = repo.json("leaks", "--chat", "LATEST")["keys"]
    assert repo.run("leaks", "--handled", key["fingerprint"]).out.startswith("Apart from 1 key")


def test_a_clean_result_is_one_short_line_that_says_what_it_covered(repo, home):
    save_codex_chat(home, ("session_meta", {"cwd": str(repo.root)}), said("Hello."))
    assert repo.run("leaks").out == "No leak was found in the 1 chat read (Codex; names and contents).\n"
    assert "deleted chats" in repo.run("leaks", "--verbose").out
