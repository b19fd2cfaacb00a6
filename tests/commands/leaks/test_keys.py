"""The keys to rotate: one row for each, with its places, chats and dates."""

import base64
import json
import os
import sys
import time
from datetime import UTC, datetime

import pytest

from seeit.core import limits
from tests.support.claude_chat import ClaudeChat, save_prompt
from tests.support.keys import kinds
from tests.support.leaks import ENV, JUNE, MARCH, gemini_files, printing, swept
from tests.support.planted import DB_ENV, GITHUB, PASSWORD, PLAIN, STRIPE, noise
from tests.support.project import (
    write_files,
)

if sys.version_info >= (3, 14):
    pass
else:
    pass


def test_every_key_of_a_leaked_file_is_listed(shop, home):
    names = ["EMAIL_HOST_PASSWORD", "NEXT_AUTH_SECRET", "GPG_PASSPHRASE", "FB_PAGE_ACCESS_TOKEN", "SESSION"]
    text = "".join(f"{name}={noise(20 + number)[::-1]}\n" for number, name in enumerate(names))
    printing(shop.write({".env": text}).root, text).save(home)
    assert swept(shop) == (1, [(name, ".env", line) for line, name in enumerate(names, start=1)])


def test_a_usual_password_that_the_template_shows_is_no_key_to_rotate(shop, home):
    line = "DB_PASSWORD=postgres\n"
    printing(shop.write({".env": line, ".env.example": line}).root, line, "cat .env.example").save(home)
    assert swept(shop) == (0, [])


def test_a_key_has_one_row_with_all_that_is_known_about_it(shop, home):
    shop.write({"api/.env": f"STRIPE={STRIPE}\n", "deploy.sh": f"\npay {STRIPE}\n"})
    chat = printing(shop.root, "nothing", "ls")
    chat.add("user", "again")
    chat.call("Bash", {"command": "printenv STRIPE_KEY"}, output=STRIPE)
    store = chat.save(home)
    backup = home / ".claude/file-history/chat/1a2b@v1"
    write_files(backup.parent, {backup.name: f"STRIPE_KEY={STRIPE}\n"})
    (key,) = shop.json("leaks")["keys"]
    assert [(place["path"], place["line"]) for place in key["places"]] == [
        (".env", 2),
        ("deploy.sh", 2),
        ("api/.env", 1),
    ]
    assert [(sending["chat"], sending["turn"], sending["via"]) for sending in key["sent"]] == [
        ("chat", 2, "terminal")
    ]
    assert (key["rotate_at"], key["stored_in"]) == ("dashboard.stripe.com/apikeys", [str(backup), str(store)])
    said = shop.run("leaks").out
    assert said.count(key["fingerprint"]) == 1
    assert ("dashboard.stripe.com" in said, "file-history" in said, STRIPE in said) == (True, True, False)


def test_a_snapshot_of_the_shell_is_stored_and_not_sent(shop, home):
    printing(shop.root, "a.txt", "ls").save(home)
    snapshot = home / ".codex/shell_snapshots/1a2b.sh"
    write_files(snapshot.parent, {snapshot.name: f'export GH_TOKEN="{GITHUB}"\n'})
    report = shop.json("leaks")
    assert [(key["name"], key["stored_in"]) for key in report["stored_keys"]] == [
        ("GH_TOKEN", [str(snapshot)])
    ]
    assert (swept(shop), any("cloud agents" in gap for gap in report["cannot_see"])) == ((0, []), True)


def test_an_env_file_from_outside_that_is_attached_unasked(shop, home, tmp_path):
    values = {
        "GH_TOKEN": GITHUB,
        "DB_PASSWORD": PASSWORD,
        "SESSION": PLAIN,
        "MAIL_PASS": "marigold",
        "PORT": "80",
    }
    snippet = "".join(f"{line}\t{name}={values[name]}\n" for line, name in enumerate(values, start=1))
    chat = ClaudeChat(shop.write({".env": "A=1\n"}).root)
    chat.add("user", "look")
    attachment = {"type": "edited_text_file", "filename": str(tmp_path / "other/.env"), "snippet": snippet}
    chat.add("attachment", attachment=attachment)
    chat.save(home)
    assert {name for name, _, _ in swept(shop)[1]} == values.keys() - {"PORT"}


def test_moving_a_key_out_of_its_file_does_not_undo_its_leak(shop, home):
    chat = printing(shop.root, "a.txt", "ls")
    chat.call("Read", {"file_path": str(shop.root / "settings.py")}, output=f"1\tMAIL_PASSWORD = '{PLAIN}'")
    chat.lines[-1]["timestamp"] = JUNE.isoformat()
    chat.save(home)
    shop.write({"settings.py": "MAIL_PASSWORD = os.environ['MAIL_PASSWORD']\n"})
    assert swept(shop) == (1, [("MAIL_PASSWORD", None, None)])


@pytest.mark.parametrize("is_older", [True, False])
def test_a_key_in_an_instruction_file_went_with_each_later_chat(shop, home, is_older):
    shop.write({"GEMINI.md": f"GH_TOKEN={GITHUB}\n"})
    write_files(home / ".gemini/tmp/shop", gemini_files(shop.root, "hello"))
    written = time.time() + (-60 if is_older else 60)
    os.utime(shop.root / "GEMINI.md", (written, written))
    assert swept(shop) == ((1, [("GH_TOKEN", "GEMINI.md", 1)]) if is_older else (0, []))


def test_a_kubernetes_secret_that_a_command_decodes(shop, home):
    encoded = base64.b64encode(PLAIN.encode()).decode()
    shop.write({"db.yaml": f"kind: Secret\ndata:\n  password: {encoded}\n"})
    printing(shop.root, PLAIN, "./show-secret | base64 -d").save(home)
    assert swept(shop) == (1, [("password", "db.yaml", 3)])


def test_a_changed_password_that_a_command_printed_as_yaml(repo, home):
    repo.write({".env": DB_ENV})
    chat = ClaudeChat(repo.root)
    chat.add("user", "debug")
    chat.call("Bash", {"command": "docker compose config"}, output="    DB_PASSWORD: Summer2024\n")
    chat.save(home)
    assert [(key["name"], key["path"]) for key in repo.json("leaks")["keys"]] == [("DB_PASSWORD", None)]


def test_a_key_is_placed_in_a_file_beyond_the_compared_start(repo, home, monkeypatch):
    monkeypatch.setattr(limits, "COMPARED_BYTES", 1000)
    repo.write({"dump.txt": "a row\n" * 1000 + f"used {PASSWORD} today\n"})
    save_prompt(repo, home, f"DB_PASSWORD={PASSWORD}")
    assert [(key["path"], key["line"]) for key in repo.json("leaks")["keys"]] == [("dump.txt", 1001)]


def test_a_key_in_no_file_comes_with_the_places_that_were_not_searched(repo, home, monkeypatch):
    monkeypatch.setattr(limits, "COMPARED_BYTES", 1000)
    repo.write({".gitignore": "node_modules/\n", "node_modules/a/b.js": STRIPE, "app.db": "\0" * 2000})
    save_prompt(repo, home, f"try {STRIPE}")
    result = repo.run("leaks")
    assert "in no file that was searched" in result.out
    assert "which were not searched in full: app.db, node_modules/" in result.err


def test_a_key_has_its_chats_assistants_and_dates(shop, home):
    printing(shop.root, ENV).save(home, "all")
    printing(shop.root, f"STRIPE_KEY={STRIPE}", "grep STRIPE .env", JUNE).save(home, "one")
    report = shop.json("leaks")
    stripe, password = report["keys"]
    assert [sending["chat"] for sending in stripe.pop("sent")] == ["all", "one"]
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
    assert {leak["chat"]: leak["lines"] for leak in report["leaks"]} == {"all": [[1, 3]], "one": [[2, 2]]}
    assert swept(shop, "--after", "2026-05-01") == (1, [("STRIPE_KEY", ".env", 2)])
    assert shop.run("leaks").out.startswith("2 keys to rotate")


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
    ("holder", "command"),
    [
        ("notes.md", "grep DB_PASSWORD .env"),
        ("deploy.sh", "echo DB_PASSWORD=$DB_PASSWORD"),
        (".env.example", "grep DB_PASSWORD .env"),
    ],
)
def test_a_value_that_another_file_holds_too(shop, home, holder, command):
    line = f"DB_PASSWORD={PASSWORD}\n"
    printing(shop.write({holder: line}).root, line, command, datetime.now(UTC)).save(home)
    assert swept(shop) == (1, [("DB_PASSWORD", ".env", 3)])
    assert ".env" in [leak["path"] for leak in shop.json("leaks")["leaks"]]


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
    assert [leak["path"] for leak in report["leaks"]] == ["terraform.tfstate"]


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
