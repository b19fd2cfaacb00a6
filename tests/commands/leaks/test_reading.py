import json
import os
import shutil
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from tests.support.claude_chat import ClaudeChat
from tests.support.editor_store import EditorStore, terminal, user
from tests.support.keys import kinds
from tests.support.planted import GITHUB, PLAIN, STRIPE
from tests.support.project import SEEIT, Project, linux_only, posix_only, unavailable, write_files

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

PASSWORD = "tidal47Kmarsh9"
ENV = f"PORT=3000\nSTRIPE_KEY={STRIPE}\nDB_PASSWORD={PASSWORD}\n"
MARCH, JUNE = (datetime(2026, month, 1, 12, tzinfo=UTC) for month in (3, 6))


@pytest.fixture
def shop(repo):
    return repo.commit({".gitignore": ".env\n"}).write({".env": ENV})


def printing(root, output, command="cat .env", when=MARCH):
    chat = ClaudeChat(root)
    chat.add("user", "look")
    chat.call("Bash", {"command": command}, output=output)
    chat.lines[-1]["timestamp"] = when.isoformat()
    return chat


def codex_chat(folder, output):
    call = {
        "type": "function_call",
        "call_id": "c",
        "name": "exec_command",
        "arguments": '{"cmd": "cat .env"}',
    }
    items = [call, {"type": "function_call_output", "call_id": "c", "output": output}]
    records = [{"type": "session_meta", "payload": {"id": "one", "cwd": str(folder)}}]
    return "".join(
        json.dumps(each) + "\n"
        for each in [*records, *({"type": "response_item", "payload": each} for each in items)]
    )


def gemini_files(folder, said):
    records = [
        {"sessionId": "s", "projectHash": "h"},
        {"id": "m", "type": "user", "content": [{"text": said}]},
    ]
    return {
        ".project_root": str(folder),
        "chats/s.jsonl": "".join(json.dumps(each) + "\n" for each in records),
    }


def swept(project, *options):
    result = project.run("leaks", "--format", "json", *options)
    return result.code, [(key["name"], key["path"], key["line"]) for key in result.json["keys"]]


BOTH = (1, [("STRIPE_KEY", ".env", 2), ("DB_PASSWORD", ".env", 3)])


def test_a_key_has_its_chats_assistants_and_dates(shop, home):
    printing(shop.root, ENV).save(home, "all")
    printing(shop.root, f"STRIPE_KEY={STRIPE}", "grep STRIPE .env", JUNE).save(home, "one")
    report = shop.json("leaks")
    stripe, password = report["keys"]
    assert [each["chat"] for each in stripe.pop("sent")] == ["all", "one"]
    assert stripe | {"fingerprint": "", "stored_in": []} == {
        "places": [{"project": str(shop.root), "path": ".env", "line": 2}],
        "rotate_at": "dashboard.stripe.com/apikeys",
        "stored_in": [],
        "name": "STRIPE_KEY",
        "kind": "a Stripe access token",
        "fingerprint": "",
        "path": ".env",
        "line": 2,
        "project": str(shop.root),
        "assistants": ["claude-code"],
        "chats": ["all", "one"],
        "first": MARCH.timestamp(),
        "last": JUNE.timestamp(),
    }
    assert password["chats"] == ["all"]
    assert {each["chat"]: each["lines"] for each in report["leaks"]} == {"all": [[1, 3]], "one": [[2, 2]]}
    assert swept(shop, "--after", "2026-05-01") == (1, [("STRIPE_KEY", ".env", 2)])
    assert shop.run("leaks").out.startswith("2 keys to rotate")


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


@pytest.mark.parametrize("assistant", ["claude-code", "codex", "gemini-cli", "cursor"])
def test_a_chat_in_a_worktree(shop, home, assistant):
    tree = home / ".codex/worktrees/1a2b/shop"
    shop.git("worktree", "add", "-q", str(tree))
    if assistant == "claude-code":
        printing(tree, ENV).save(home)
    elif assistant == "codex":
        write_files(home, {".codex/sessions/rollout-a.jsonl": codex_chat(tree, ENV)})
        assert swept(shop) == BOTH
        shop.git("worktree", "remove", str(tree))
    elif assistant == "gemini-cli":
        write_files(home / ".gemini/tmp/tree", gemini_files(tree, ENV))
    else:
        EditorStore(tree).chat("one", [user(), terminal("cat .env", output=ENV)])
    assert swept(shop) == BOTH


@pytest.mark.parametrize(
    ("command", "output", "name"),
    [
        ("gh auth token", GITHUB, None),
        ("printenv", f"HOME=/h\nGH_TOKEN={GITHUB}\n", "GH_TOKEN"),
        ("./show-settings", "SMTP_PASSWORD=harbor52Lwick\n", "SMTP_PASSWORD"),
        ("./show-settings", "DATABASE_URL=postgres://shop:harbor52Lwick@db/shop\n", "DATABASE_URL"),
    ],
    ids=range(4),
)
def test_a_key_that_no_file_holds(shop, home, command, output, name):
    printing(shop.root, output, command).save(home)
    assert swept(shop) == (1, [(name, None, None)])


def test_a_pasted_key(shop, home):
    write_files(home / ".gemini/tmp/shop", gemini_files(shop.root, f"Private: {GITHUB} fails"))
    assert swept(shop) == (1, [(None, None, None)])


@pytest.mark.parametrize(
    ("holder", "command", "expected"),
    [
        ("notes.md", "grep DB_PASSWORD .env", 1),
        ("deploy.sh", "echo DB_PASSWORD=$DB_PASSWORD", 1),
        (".env.example", "grep DB_PASSWORD .env", 1),
    ],
)
def test_a_value_that_another_file_holds_too(shop, home, holder, command, expected):
    line = f"DB_PASSWORD={PASSWORD}\n"
    printing(shop.write({holder: line}).root, line, command, datetime.now(UTC)).save(home)
    assert swept(shop) == (expected, [("DB_PASSWORD", ".env", 3)] * expected)
    assert (".env" in [each["path"] for each in shop.json("leaks")["leaks"]]) == bool(expected)


def test_made_up_keys_are_no_leak(shop, home):
    files = {
        "tests/a.py": f"TOKEN = '{GITHUB}'  # seeit: allow\n",
        "tests/mail.txt": "SMTP_PASSWORD=harbor52Lwick\n",
    }
    printing(shop.write(files).root, f"{GITHUB}\nSMTP_PASSWORD=harbor52Lwick\n", "./build").save(home)
    assert swept(shop) == (0, [])


def test_the_end_of_a_large_secret(shop, home):
    state = {
        "resources": [{"id": number, "type": "bucket"} for number in range(30_000)],
        "outputs": {"db_password": {"value": PLAIN}},
    }
    shop.write({"terraform.tfstate": json.dumps(state, indent=2)})
    printing(shop.root, PLAIN, "terraform output -raw db_password").save(home)
    report = shop.json("leaks")
    assert [(key["name"], key["path"]) for key in report["keys"]] == [("db_password", "terraform.tfstate")]
    assert [each["path"] for each in report["leaks"]] == ["terraform.tfstate"]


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
    assert {(each["path"], each["certainty"]) for each in result.json["unproven"]} == {(".env", "unproven")}


def test_a_read_whose_text_is_not_kept_sent_the_keys_on_its_lines(shop, home):
    os.utime(".env", (1, 1))
    chat = ClaudeChat(shop.root)
    chat.read(".env", 1, 2)
    chat.lines[-1]["timestamp"] = MARCH.isoformat()
    chat.save(home)
    assert swept(shop) == (1, [("STRIPE_KEY", ".env", 2)])


def test_a_rotated_key_can_be_marked_as_handled(shop, home):
    printing(shop.root, ENV).save(home)
    first, second = (key["fingerprint"] for key in shop.json("leaks")["keys"])
    shop.write({".env": f"STRIPE_KEY={GITHUB}\nDB_PASSWORD=harbor52Lwick\n"})
    write_files(home, {".config/seeit/config.toml": "# Mine.\n"})
    assert swept(shop, "--handled", first) == (1, [("DB_PASSWORD", None, None)])
    assert swept(shop, "--handled", second.upper()) == swept(shop) == (0, [])
    assert (home / ".config/seeit/config.toml").read_text().startswith("# Mine.\n")
    refused = shop.run("leaks", "--handled", PASSWORD)
    assert (refused.code, PASSWORD in refused.err) == (2, False)


def test_a_fingerprint_cannot_be_worked_out_without_the_users_salt(shop, home):
    printing(shop.root, ENV).save(home)
    first, again = ([key["fingerprint"] for key in shop.json("leaks")["keys"]] for _ in range(2))
    (home / ".config/seeit/fingerprint-salt").unlink()
    assert first == again != [key["fingerprint"] for key in shop.json("leaks")["keys"]]


def test_the_credentials_in_the_home_folder(shop, home):
    private = kinds()["openssh"][2]
    files = {".aws/credentials": f"[default]\naws_secret_access_key = {PLAIN}\n", ".ssh/work": private}
    write_files(
        home, files | {".netrc": "machine a.org login me password harbor52Lwick\n", ".ssh/config": "Host a\n"}
    )
    printing(shop.root, f"{PLAIN}\n{private}\nharbor52Lwick\nHost a", "./diagnose").save(home)
    assert {key["path"] for key in shop.json("leaks")["keys"]} == {
        (home / name).as_posix() for name in (*files, ".netrc")
    }


@pytest.mark.parametrize("where", ["elsewhere", "home"])
def test_all_projects(shop, home, tmp_path, monkeypatch, where):
    gone, other = tmp_path.resolve() / "gone", tmp_path.resolve() / "other"
    printing(shop.root / "src", ENV, "cat ../.env").save(home)
    write_files(home, {".codex/sessions/rollout-a.jsonl": codex_chat(gone, f"TOKEN={GITHUB}")})
    write_files(other, {"db.yml": "password: harbor52Lwick\n"})
    EditorStore(other).chat("one", [user(), terminal("cat db.yml", output="password: harbor52Lwick")])
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(home if where == "home" else tmp_path / "elsewhere")
    report = Project(home).json("leaks", *([] if where == "home" else ["--all-projects"]))
    assert [(key["project"], key["path"]) for key in report["keys"]] == [
        (str(gone), None),
        (str(other), "db.yml"),
        *[(str(shop.root), ".env")] * 2,
    ]
    assert {each["path"] for each in report["leaks"]} == {".env", "db.yml"}


def test_one_broken_project_does_not_end_the_search(shop, home, tmp_path):
    write_files(tmp_path, {"broken/.claude/settings.json": " " * 11 * 2**20})
    printing(tmp_path / "broken", "fine", "ls").save(home)
    assert swept(shop, "--all-projects") == (2, [])
    printing(shop.root, ENV).save(home)
    assert swept(shop, "--all-projects") == BOTH


@posix_only
def test_no_value_is_in_any_output_traceback_or_file(shop, home, rule_cache):
    planted = kinds(7).values()
    shop.write({name: text for name, text, _ in list(planted)[::2]})
    printing(shop.root, "\n".join(text for _, text, _ in planted), "./dump").save(home)
    results = [
        shop.run("leaks", *more, "--format", form)
        for more in ([], ["--all-projects"])
        for form in ("text", "json")
    ]
    assert len(results[1].json["keys"]) >= len(planted) - 3
    crash = (
        "import seeit.commands.leaks as m, seeit.cli.main as c; m.keys_to_rotate = lambda *a: "
        "{}[repr(a)]; c.run(['leaks'])"
    )
    traceback = subprocess.run([sys.executable, "-c", crash], capture_output=True, text=True).stderr
    assert "KeyError" in traceback
    files = [
        path for folder in (home / ".config", rule_cache) for path in folder.rglob("*") if path.is_file()
    ]
    shown = "".join(
        [
            traceback,
            *(each.out + each.err for each in results),
            *(each.read_text("latin-1") for each in files),
        ]
    )
    assert [
        name
        for name, _, value in planted
        if (value.split("\n")[2] if "\n" in value else value)[-10:] in shown
    ] == []


@linux_only
def test_no_socket_is_opened(shop, home, tmp_path):
    """The scanner is native code, so only the system's own record of calls can show this."""
    if not shutil.which("strace"):
        unavailable("needs strace")
    printing(shop.root, ENV + GITHUB).save(home)

    def calls(*command):
        subprocess.run(
            [
                "strace",
                "-fqq",
                "-e",
                "trace=socket,connect",
                "-e",
                "signal=none",
                "-o",
                tmp_path / "calls",
                *command,
            ],
            capture_output=True,
        )
        return (tmp_path / "calls").read_text()

    assert "socket(AF_INET" in calls(sys.executable, "-c", "import socket; socket.socket()")
    assert [calls(*SEEIT, command) for command in ("leaks", "protect", "check")] == ["", "", ""]
