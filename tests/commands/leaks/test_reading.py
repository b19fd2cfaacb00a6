"""Chats that are renamed, compressed, cut short or kept in a less usual place."""

import os
import sys

import pytest

from tests.support.claude_chat import ClaudeChat
from tests.support.leaks import BOTH, ENV, MARCH, codex_chat, gemini_files, printing, swept
from tests.support.project import write_files

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


@pytest.mark.parametrize(
    "name", ["chat/subagents/workflows/wf_1/agent-a.jsonl", "chat.jsonl.superseded-1790000000"]
)
def test_a_chat_under_any_name(shop, home, name):
    path = printing(shop.root, ENV).save(home)
    write_files(
        path.parent, {name: path.read_text(), "chat/subagents/workflows/wf_1/journal.jsonl": '{"step": 1}\n'}
    )
    path.unlink()
    report = shop.json("leaks")
    assert (swept(shop), report["chats_read"], report["other_files"], report["not_searched"]) == (
        BOTH,
        1,
        1,
        [],
    )


@pytest.mark.parametrize("is_set", [True, False])
def test_a_chosen_name_for_the_projects_chats(shop, home, monkeypatch, is_set):
    folder = printing(shop.root, ENV).save(home).parent
    folder.rename(folder.with_name("work"))
    if is_set:
        monkeypatch.setenv("CLAUDE_CODE_PROJECT_DIR_NAME", "work")
    assert swept(shop) == BOTH


def test_a_compressed_chat(shop, home):
    data = zstd.compress(codex_chat(shop.root, ENV).encode())
    write_files(home, {".codex/sessions/2026/rollout-a.jsonl.zst": data})
    assert swept(shop) == BOTH
    write_files(home, {".codex/sessions/2026/rollout-a.jsonl.zst": data[:40]})
    assert swept(shop) == (2, [])


def test_a_line_that_is_cut_short(shop, home):
    path = printing(shop.root, ENV).save(home)
    text = path.read_text()
    path.write_text(text[: text.index("DB_PASSWORD")])
    assert swept(shop) == (1, [("STRIPE_KEY", ".env", 2)])
    path.write_text(text[: text.index("STRIPE_KEY")])
    result = shop.run("leaks")
    assert (result.code, "chat chat" in result.err) == (2, True)


def test_a_hit_in_a_file_that_is_no_chat_is_unproven(shop, home):
    folder = printing(shop.root, "too long to show", "./dump").save(home).parent
    write_files(folder, {"chat/tool-results/a.txt": ENV})
    result = shop.run("leaks", "--format", "json")
    assert (result.code, result.json["keys"], len(result.json["unproven_keys"])) == (2, [], 2)
    assert {(leak["path"], leak["certainty"]) for leak in result.json["unproven"]} == {(".env", "unproven")}


def test_a_read_whose_text_is_not_kept_sent_the_keys_on_its_lines(shop, home):
    os.utime(".env", (1, 1))
    chat = ClaudeChat(shop.root)
    chat.read(".env", 1, 2)
    chat.lines[-1]["timestamp"] = MARCH.isoformat()
    chat.save(home)
    assert swept(shop) == (1, [("STRIPE_KEY", ".env", 2)])


def test_gemini_in_its_sandbox_on_macos(shop, home):
    write_files(home / ".cache/.gemini/tmp/shop", gemini_files(shop.root, ENV))
    assert swept(shop) == BOTH
