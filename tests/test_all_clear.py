"""An all-clear has to be earned: what seeit could not read or place is named in the answer."""

import errno
import json
import os
import random
from functools import partial
from string import ascii_letters, digits

import pytest

import seeit
from tests.support.claude_chat import ClaudeChat
from tests.support.project import needs_git, posix_only, write_files

PASSWORD = "k3Jd8sLq0Zx7Vb2N"
ENV = f"DB_PASSWORD={PASSWORD}\n"
PLAN = "The merger with the northern branch closes on the ninth of May.\n"
SETTINGS = ".claude/settings.json"


@pytest.fixture
def close(monkeypatch):
    """Call it with the end of a path to refuse that path, which a mode cannot do to the superuser."""

    def refuse(ending):
        def guarded(real, path=".", *arguments, **options):
            if str(path).replace(os.sep, "/").rstrip("/").endswith(ending):
                raise PermissionError(errno.EACCES, "Permission denied")
            return real(path, *arguments, **options)

        for name in ("open", "scandir", "listdir"):
            monkeypatch.setattr(os, name, partial(guarded, getattr(os, name)))

    return refuse


def codex_chat(home, *records, start=""):
    lines = (json.dumps({"type": kind, "payload": payload}) + "\n" for kind, payload in records)
    write_files(home, {".codex/sessions/rollout.jsonl": start + "".join(lines)})


def said(text):
    return "response_item", {"type": "message", "role": "user", "content": [{"text": text}]}


@needs_git
@pytest.mark.parametrize(("closed", "named"), [("conf/db.yml", "conf/db.yml"), ("/conf", "conf/")])
@pytest.mark.parametrize("command", ["overview", "protect", "check", "scan"])
def test_what_could_not_be_searched_is_in_the_answer(repo, close, command, closed, named):
    repo.write({"conf/db.yml": f"password: {PASSWORD}\n"})
    close(closed)
    assert repo.json(command)["not_searched"] == [named]
    text = repo.run(command).out
    assert f"could not be searched in full: {named}" in text
    assert command == "scan" or "but 1 path could not be searched" in text.split("\n")[0]


def test_leaks_is_not_clean_if_a_folder_is_closed(repo, home, close):
    repo.write({"conf/.env": ENV})
    codex_chat(home, ("session_meta", {"cwd": str(repo.root)}), said(f"try {PASSWORD}"))
    assert repo.run("leaks").code == 1
    close("/conf")
    assert repo.run("leaks").code == 2


def test_a_chat_whose_first_record_is_cut_is_still_searched(repo, home):
    repo.write({".env": ENV})
    codex_chat(home, ("turn_context", {"cwd": str(repo.root)}), said(ENV), start='{"type": "session_me\n')
    assert [key["name"] for key in repo.json("leaks")["keys"]] == ["DB_PASSWORD"]


@pytest.mark.parametrize(
    "files",
    [
        {".codex/sessions/rollout.jsonl": json.dumps({"type": "response_item", "payload": said(ENV)[1]})},
        {".gemini/tmp/shop/chats/session.jsonl": '{"sessionId": "s", "projectHash": "h"}\n'},
    ],
)
def test_a_chat_of_no_known_project_is_named(repo, home, files):
    write_files(home, files)
    assert "does not record its project" in repo.run("leaks").err


@pytest.mark.parametrize("assistant", ["codex", "claude-code"])
def test_a_record_of_an_unknown_kind_may_have_been_sent(repo, home, assistant):
    repo.write({"plan.txt": PLAN, "seeit.toml": '[secrets]\nadd = ["plan.txt"]\n'})
    if assistant == "codex":
        codex_chat(home, ("session_meta", {"cwd": str(repo.root)}), said("hi"), ("novelty", {"text": PLAN}))
    else:
        chat = ClaudeChat(repo.root)
        chat.add("user", "hi")
        chat.add("novelty", text=PLAN)
        chat.save(home)
    assert [each["path"] for each in repo.json("leaks")["leaks"]] == ["plan.txt"]


def test_a_call_without_a_result_makes_the_chat_incomplete(repo, home):
    call = "response_item", {"type": "function_call", "call_id": "c", "name": "shell", "arguments": "{}"}
    codex_chat(home, ("session_meta", {"cwd": str(repo.root)}), said("hi"), call, said("again"))
    assert repo.json("leaks")["chats_incomplete"] == 1


def test_a_changed_password_that_a_command_printed_as_yaml(repo, home):
    repo.write({".env": ENV})
    chat = ClaudeChat(repo.root)
    chat.add("user", "debug")
    chat.call("Bash", {"command": "docker compose config"}, output="    DB_PASSWORD: Summer2024\n")
    chat.save(home)
    assert [(key["name"], key["path"]) for key in repo.json("leaks")["keys"]] == [("DB_PASSWORD", None)]


def test_the_headline_of_leaks_says_what_was_left_out(repo, home):
    repo.write({".env": ENV})
    codex_chat(home, ("session_meta", {"cwd": str(repo.root)}), said(ENV))
    assert "--after leaves out 1 chat" in repo.run("leaks", "--after", "2999-01-01").out
    assert "--names-only turns off" in repo.run("leaks", "--names-only").out.split("\n")[0]
    (key,) = repo.json("leaks", "--chat", "LATEST")["keys"]
    assert repo.run("leaks", "--handled", key["fingerprint"]).out.startswith("Apart from 1 key")


def test_an_instruction_file_or_setting_that_cannot_be_read_is_named(repo, home, close):
    repo.write({"CLAUDE.md": "@.env\n", ".env": ENV})
    write_files(home, {".claude.json": "{"})
    assert ".claude.json is not valid JSON" in repo.run("context", "--new-chat").err
    close("CLAUDE.md")
    assert "cannot read CLAUDE.md" in repo.run(".env").err


@needs_git
def test_a_blocked_secret_that_is_imported_is_an_error(repo):
    repo.commit({"GEMINI.md": "@.env\n", ".gitignore": ".env\n", ".cursorignore": ".env\n"})
    repo.write({".env": ENV})
    assert repo.rules() == [("exposed-secret", "error")]
    assert repo.json("overview")["secrets"][0]["exposed"]
    assert "sent unasked" in repo.run().out


@needs_git
def test_the_overview_says_that_search_shows_a_blocked_secret(repo):
    repo.commit({SETTINGS: '{"permissions": {"deny": ["Read(.env)"]}}', ".env": ENV})
    assert "but .env can still get through a search" in repo.run().out.split("\n")[0]
    assert repo.json("overview")["secrets"][0]["searched"]


@needs_git
def test_a_password_in_the_url_of_a_remote(repo):
    repo.git("remote", "add", "origin", f"https://ci:{PASSWORD}@git.acme.io/shop.git")
    plan = repo.json("protect")
    assert ([each["path"] for each in plan["left_readable"]], plan["edits"]) == ([".git/config"], [])
    assert [each["path"] for each in repo.json("overview")["secrets"]] == [".git/config"]


@needs_git
def test_two_findings_do_not_advise_edits_that_undo_each_other(repo):
    policy = '[expect]\nblocked = ["/exports/"]\n'
    repo.commit({SETTINGS: '{"permissions": {"deny": []}}\n', "seeit.toml": policy, ".env": ENV})
    first, second = (each["add"] for each in repo.findings("--assistant", "claude-code"))
    assert first == second
    (line,) = first[0]["lines"]
    repo.write({SETTINGS: line})
    assert set(repo.access([".env", "exports/a.csv"], "--assistant", "claude-code").values()) == {"blocked"}


def test_advice_leaves_alone_what_an_allow_comment_spares(repo):
    lines = ".env.t*\n# seeit: allow reopened-secret -- for tests\n!.env.test\n"
    repo.write({".cursorignore": lines}).touch(".env", ".env.test")
    (advice,) = repo.answer(".env")["advice"]
    repo.write({".cursorignore": lines + "\n".join(advice["lines"])})
    assert repo.access([".env", ".env.test"]) == {".env": "blocked", ".env.test": "findable"}


@posix_only
@needs_git
def test_a_link_to_a_template_is_no_secret_to_any_command(repo):
    repo.write({".env.example": "DB_PASSWORD=\n"})
    os.symlink(".env.example", ".env")
    assert not repo.answer(".env")["secret"]
    assert [repo.json(command)["secrets"] for command in ("scan", "protect", "overview")] == [[], [], []]


@posix_only
def test_python_gets_no_key_from_a_pattern_that_looks_like_json(repo):
    token = "ghp_" + "".join(random.Random(1).choices(ascii_letters + digits, k=36))
    name = json.dumps({token: 1}, separators=(",", ":"))
    repo.write({".cursorignore": f"{name}\n"})
    (answer,) = seeit.explain(name, root=repo.root, isolated=True, verbatim=True, advice=False).files
    assert answer.verdict == "blocked"
    assert token not in repr(answer)


@needs_git
def test_the_hook_for_one_assistant_does_not_open_the_settings_of_another(repo):
    policy = '[expect]\nblocked = [".env"]\nassistants = ["claude-code"]\n'
    deny = json.dumps({"permissions": {"deny": ["Read(.env)"]}})
    repo.write({"seeit.toml": policy, SETTINGS: deny, ".cursor/sandbox.json": "{"}).commit()
    repo.write({"notes.txt": "hello\n"}).git("add", "notes.txt")
    assert repo.run("check", "--staged", "--assistant", "claude-code").code == 0


@needs_git
def test_a_key_is_found_in_every_batch_of_files(repo, monkeypatch):
    monkeypatch.setattr("seeit.secrets._BATCH_SIZE", 2)
    planted = ["0.yml", "3.yml", "4.yml", "8.yml"]
    repo.write({f"{number}.yml": "port: 80\n" for number in range(9)})
    repo.write(dict.fromkeys(planted, f"password: {PASSWORD}\n"))
    (finding,) = repo.json("check")["findings"]
    assert [place["file"] for place in finding["places"]] == planted


@needs_git
@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("", ("exposed-secret", "error")),
        ('disable = ["exposed-secret"]', ("expectation", "warning")),
        ('exclude = [".env"]', ("expectation", "warning")),
    ],
)
def test_an_import_of_a_file_that_should_be_blocked_is_always_one_finding(repo, setting, expected):
    policy = f'[expect]\nblocked = [".env"]\n[check]\n{setting}\n'
    repo.commit(
        {"seeit.toml": policy, ".gitignore": ".env\n", ".cursorignore": ".env\n", "GEMINI.md": "@.env\n"}
    )
    assert repo.write({".env": "A=b\n"}).rules() == [expected]


@posix_only
def test_the_overview_says_so_if_a_search_may_get_past_a_block(repo):
    settings = {
        "permissions": {"deny": ["Read(**/.env)"]},
        "sandbox": {"enabled": True, "excludedCommands": ["grep"]},
    }
    repo.write({".env": "A=b\n", SETTINGS: json.dumps(settings)})
    only = ("--assistant", "claude-code")
    assert repo.answer(".env", *only)["channels"]["search"] == "unknown"
    assert ".env may still get through a search" in repo.run("overview", *only).out.split("\n")[0]
    assert repo.json("overview", *only)["secrets"][0]["searched"] is True
