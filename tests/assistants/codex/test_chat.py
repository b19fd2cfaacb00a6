from tests.support.codex_chat import said, save_codex_chat
from tests.support.planted import DB_ENV


def test_a_chat_whose_first_record_is_cut_is_still_searched(repo, home):
    repo.write({".env": DB_ENV})
    save_codex_chat(
        home, ("turn_context", {"cwd": str(repo.root)}), said(DB_ENV), start='{"type": "session_me\n'
    )
    assert [key["name"] for key in repo.json("leaks")["keys"]] == ["DB_PASSWORD"]


def test_a_call_without_a_result_makes_the_chat_incomplete(repo, home):
    call = "response_item", {"type": "function_call", "call_id": "c", "name": "shell", "arguments": "{}"}
    save_codex_chat(home, ("session_meta", {"cwd": str(repo.root)}), said("hi"), call, said("again"))
    assert repo.json("leaks")["chats_incomplete"] == 1
