"""From a leak to its end: one row for each key, where to rotate it, and marking it as handled."""

import base64
import os
import re
import time

import pytest

from tests.commands.leaks.test_reading import BOTH, ENV, JUNE, PASSWORD, codex_chat, gemini_files, printing, swept
from tests.support.claude_chat import ClaudeChat
from tests.support.editor_store import EditorStore, terminal, user
from tests.support.planted import GITHUB, PLAIN, STRIPE, noise
from tests.support.project import write_files


@pytest.fixture
def shop(repo):
    return repo.commit({".gitignore": ".env\n"}).write({".env": ENV})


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
    assert [(each["path"], each["line"]) for each in key["places"]] == [
        (".env", 2),
        ("deploy.sh", 2),
        ("api/.env", 1),
    ]
    assert [(each["chat"], each["turn"], each["via"]) for each in key["sent"]] == [("chat", 2, "terminal")]
    assert (key["rotate_at"], key["stored_in"]) == ("dashboard.stripe.com/apikeys", [str(backup), str(store)])
    said = shop.run("leaks").out
    assert said.count(key["fingerprint"]) == 1
    assert ("dashboard.stripe.com" in said, "file-history" in said, STRIPE in said) == (True, True, False)


def test_a_key_of_two_projects_is_counted_once(shop, home, tmp_path):
    other = tmp_path / "other"
    write_files(other, {".env": ENV})
    printing(shop.root, ENV).save(home)
    printing(other, ENV, when=JUNE).save(home, "later")
    keys = shop.json("leaks", "--all-projects")["keys"]
    assert [(key["chats"], len(key["places"])) for key in keys] == [(["chat", "later"], 2)] * 2
    assert shop.run("leaks", "--all-projects").out.startswith("2 keys to rotate")


def test_the_job_ends_once_each_key_is_handled_by_name(shop, home):
    chat = printing(shop.root, ENV)
    chat.add("user", "again")
    chat.read(".env", first=1, count=1)
    chat.save(home)
    assert swept(shop, "--handled", "STRIPE_KEY") == (1, [("DB_PASSWORD", ".env", 3)])
    assert swept(shop, "--handled", "db_password") == (0, [])
    assert swept(shop.write({".env": f"STRIPE_KEY={PLAIN}\n"})) == (0, [])
    stored = (home / ".config/seeit/config.toml").read_text()
    assert (len(re.findall(r'"[0-9a-f]{10}"', stored)), "STRIPE" in stored) == (2, False)


def test_a_file_is_handled_for_the_chats_so_far(shop, home):
    text = "name,city\nthe first customer of the shop,Lisbon\n"
    shop.write(
        {"people.csv": text, ".claude/settings.json": '{"permissions": {"deny": ["Read(people.csv)"]}}'}
    )
    printing(shop.root, text, "cat people.csv").save(home)
    assert [shop.run("leaks", *options).code for options in ((), ("--handled", "people.csv"), ())] == [
        1,
        0,
        0,
    ]
    printing(shop.root, text, "cat people.csv").save(home, "later")
    assert shop.run("leaks").code == 1


def test_a_name_of_two_keys_or_of_none_marks_nothing(shop, home):
    other = f"DB_PASSWORD={PLAIN}\n"
    printing(shop.write({"api/.env": other}).root, ENV + other, "cat .env api/.env").save(home)
    twice, unknown = (
        shop.run("leaks", "--handled", "STRIPE_KEY", "--handled", each) for each in ("DB_PASSWORD", PASSWORD)
    )
    assert (twice.code, "2 keys are named DB_PASSWORD" in twice.err) == (2, True)
    assert (unknown.code, PASSWORD in unknown.out + unknown.err) == (2, False)
    assert shop.json("leaks")["handled_keys"] == []


@pytest.mark.parametrize("place", [".cursor/worktrees/{name}/a1b", "elsewhere/fix"])
@pytest.mark.parametrize("assistant", ["claude-code", "codex", "gemini-cli", "cursor"])
def test_a_chat_in_a_worktree_that_was_removed(shop, home, assistant, place):
    tree = home / place.format(name=shop.root.name)
    shop.git("worktree", "add", "-q", str(tree))
    if assistant == "claude-code":
        printing(tree, ENV).save(home)
    elif assistant == "codex":
        write_files(home, {".codex/sessions/rollout-a.jsonl": codex_chat(tree, ENV)})
    elif assistant == "gemini-cli":
        write_files(home / ".gemini/tmp/tree", gemini_files(tree, ENV))
    else:
        EditorStore(tree).chat("one", [user(), terminal("cat .env", output=ENV)])
    shop.git("worktree", "remove", str(tree))
    assert swept(shop) == BOTH


def test_a_removed_worktree_had_keys_of_its_own(shop, home):
    printing(shop.root.with_name(f"{shop.root.name}-fix"), f"API_KEY={PLAIN}\n").save(home)
    assert swept(shop) == (1, [("API_KEY", None, None)])


def test_the_chats_of_other_deleted_folders_are_counted(shop, home):
    printing(shop.root, "a.txt", "ls").save(home)
    printing(home / "gone", f"TOKEN={GITHUB}\n").save(home, "other")
    result = shop.run("leaks")
    assert (result.code, "left out 1 chat from folders that are gone" in " ".join(result.out.split())) == (
        0,
        True,
    )


def test_gemini_in_its_sandbox_on_macos(shop, home):
    write_files(home / ".cache/.gemini/tmp/shop", gemini_files(shop.root, ENV))
    assert swept(shop) == BOTH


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


def test_the_overview_does_not_sound_clean_about_chats_that_it_did_not_search(shop, home):
    printing(shop.root, ENV).save(home)
    shop.run("protect", "--write", "--assistant", "claude-code")
    first_paragraph = " ".join(shop.run("overview").out.partition("\n\n")[0].split())
    assert "is blocked" in first_paragraph
    assert "The chats were not searched: `seeit leaks`" in first_paragraph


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
