import pytest

from seeit.assistants.chats import chat as chat_module
from tests.support.claude_chat import ClaudeChat, save_prompt, started_chat
from tests.support.codex_chat import said, save_codex_chat
from tests.support.keys import random_text
from tests.support.project import write_files

PLAN = "The merger with the northern branch closes on the ninth of May.\n"


@pytest.mark.parametrize("assistant", ["codex", "claude-code"])
def test_a_record_of_an_unknown_kind_may_have_been_sent(repo, home, assistant):
    repo.write({"plan.txt": PLAN, "seeit.toml": '[secrets]\nadd = ["plan.txt"]\n'})
    if assistant == "codex":
        save_codex_chat(
            home, ("session_meta", {"cwd": str(repo.root)}), said("hi"), ("novelty", {"text": PLAN})
        )
    else:
        chat = ClaudeChat(repo.root)
        chat.add("user", "hi")
        chat.add("novelty", text=PLAN)
        chat.save(home)
    assert [leak["path"] for leak in repo.json("leaks")["leaks"]] == ["plan.txt"]


def test_a_long_key_is_not_split_between_two_pieces_of_a_store(repo, home, monkeypatch):
    monkeypatch.setattr(chat_module, "_PIECE_BYTES", 1000)
    monkeypatch.setattr(chat_module, "_OVERLAP_BYTES", 100)
    key = random_text(3000)
    save_prompt(repo.write({".env": f"API_KEY={key}\n"}), home, f"try {key}")
    assert [key["name"] for key in repo.json("leaks")["keys"]] == ["API_KEY"]


def test_a_long_private_key_is_not_split_in_a_file_that_is_no_chat(repo, home, monkeypatch):
    monkeypatch.setattr(chat_module, "_PIECE_BYTES", 4000)
    monkeypatch.setattr(chat_module, "_OVERLAP_BYTES", 100)
    label, body = "RSA PRIVATE KEY", "\n".join(random_text(64, seed) for seed in range(50))
    output = "a row\n" * 400 + f"-----BEGIN {label}-----\n{body}\n-----END {label}-----\n"
    write_files(started_chat(repo.root).save(home).parent, {"chat/tool-results/a.txt": output})
    assert [key["kind"] for key in repo.run("leaks", "--format", "json").json["unproven_keys"]] == [
        "a private key"
    ]
