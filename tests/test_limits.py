"""A limit that is reached either cannot change an answer, or is named in it."""

import json
import os
import shutil
import subprocess
from datetime import UTC, datetime
from pathlib import Path
from random import Random

import jsonschema
import pytest

from seeit.assistants.chats import chat as chat_module
from seeit.core import limits
from tests.support.claude_chat import ClaudeChat
from tests.support.editor_store import EditorStore, user
from tests.support.keys import ALPHANUMERIC
from tests.support.planted import GITHUB, STRIPE
from tests.support.project import CHECKOUT, disputed, posix_only, unavailable, write_files
from tests.support.settings import codex_profile

BLOCK = ".cursorignore"
CLAUDE = ("--assistant", "claude-code")
PASSWORD = "tidal47Kmarsh9"
ENV = f"PORT=3000\nDB_PASSWORD={PASSWORD}\n"


def random_text(length, seed=0):
    return "".join(Random(seed).choices(ALPHANUMERIC, k=length))


def started_chat(root):
    chat = ClaudeChat(root)
    chat.add("user", "look")
    return chat


# Patterns


def test_many_braces_are_expanded_as_ripgrep_does(repo):
    if not shutil.which("rg"):
        unavailable("needs rg")
    names = ["a1.x", "e5.z", "f1.x", "a1.w"]
    repo.write({".ignore": "{a,b,c,d,e}{1,2,3,4,5}.{x,y,z}\n"}).touch(*names)
    listing = subprocess.run(
        ["rg", "--files", "."], cwd=repo.root, capture_output=True, text=True, check=True
    )
    found = {os.path.basename(path) for path in listing.stdout.split()}
    assert repo.access(names) == {name: "findable" if name in found else "hidden" for name in names}


@pytest.mark.parametrize("text", ["{a,b}" * 10 + "\n", ("{a,b}" * 9 + "\n") * 200], ids=["a line", "a file"])
def test_braces_past_the_limit_give_no_answer(repo, text):
    result = repo.write({".ignore": text}).run("explain", "a")
    assert (result.code, result.out) == (2, "")
    assert "the braces in .ignore stand for too many patterns" in result.err


def codex_answer(repo, home, depth, levels):
    """The answer for a key file at so many levels. Codex hands the depth to `rg --max-depth`."""
    table = "[permissions.mine.filesystem]\n"
    profile = codex_profile("**/*.key").replace(table, f"{table}glob_scan_max_depth = {depth}\n")
    write_files(home, {".codex/config.toml": profile})
    path = "d/" * (levels - 1) + "a.key"
    return repo.touch(path).answer(path, "--assistant", "codex")


@pytest.mark.parametrize(
    ("depth", "levels", "access"), [(13, 13, "blocked"), (13, 14, "findable"), (500, 3, "blocked")]
)
def test_a_deny_glob_of_codex_reaches_only_to_its_depth(repo, home, depth, levels, access):
    answer = codex_answer(repo, home, depth, levels)
    assert (answer["access"], disputed(answer)) == (access, set())


def test_a_file_below_the_levels_that_seeit_follows_is_open_and_disputed(repo, home):
    answer = codex_answer(repo, home, depth=40, levels=41)
    assert (answer["access"], disputed(answer)) == ("findable", {"blocked"})


# Advice


def edits_for(repo, path, *options):
    advice = repo.answer(path, *options)["advice"]
    return [step["message"] for step in advice], [step for step in advice if step.get("edit")]


def test_advice_opens_no_folder_whose_files_are_too_many_to_search(repo, monkeypatch):
    repo.write({BLOCK: "vault/\n"}).touch("vault/a.txt", "vault/b.txt", "vault/c.txt")
    monkeypatch.setattr(limits, "SEARCHED_IN_A_FOLDER", 3)
    assert edits_for(repo, "vault/")[1]
    messages, edits = edits_for(repo.write({"vault/d.txt": GITHUB}), "vault/")
    assert not edits
    assert "would have to be searched for keys first" in messages[0]


def test_advice_opens_no_folder_with_a_file_that_was_cut(repo, monkeypatch):
    monkeypatch.setattr(limits, "SEARCHED_FOR_KEYS_BYTES", 2**20)
    repo.write({BLOCK: "vault/\n", "vault/dump.txt": "a row\n" * 200_000 + GITHUB})
    assert not edits_for(repo, "vault/")[1]
    assert "searched for keys: vault/dump.txt" in repo.run("explain", "vault/").err


# The gate


def test_a_negation_is_alive_however_late_its_folder_is_reopened(repo):
    others = "".join(f"!other{number}\n" for number in range(60))
    lines = f"{others}/apps/*\n!/apps/web/\n/apps/web/*\n!/apps/*/main.py\n"
    repo.write({".gitignore": lines}).touch("apps/web/main.py")
    assert "apps/web/main.py" in repo.git("ls-files", "--others", "--exclude-standard")
    assert "dead-negation" not in dict(repo.rules())


def test_a_wide_negation_is_tried_with_every_guarded_name(repo):
    guards = "".join(f"host{number}.pem\n" for number in range(30))
    repo.write({BLOCK: f"{guards}id_rsa\n!deploy/*_r*a\n"})
    assert repo.access(["id_rsa", "deploy/id_rsa"]) == {"id_rsa": "blocked", "deploy/id_rsa": "findable"}
    assert "reopened-secret" in dict(repo.rules())


def test_a_moved_file_is_not_mistaken_for_one_with_the_same_start(repo):
    start = "".join(f"row {number}\n" for number in range(20_000))
    repo.commit({BLOCK: "/vault/\n", "a.csv": f"{start}public\n", "vault/b.csv": f"{start}private\n"})
    os.remove("a.csv")
    os.rename("vault/b.csv", "c.csv")
    changes = repo.json("diff")["changes"]
    assert [(change["path"], change["from"]) for change in changes] == [("c.csv", "vault/b.csv")]


def test_a_file_that_is_too_large_to_follow_is_named(repo, monkeypatch):
    repo.commit({BLOCK: "/vault/\n", "vault/b.csv": "row\n" * 300_000})
    os.rename("vault/b.csv", "c.csv")
    monkeypatch.setattr(limits, "FILE_BYTES", 2**20)
    assert "only the first 1 MB of c.csv were compared" in repo.run("diff").err


@pytest.fixture
def far_secret(repo):
    repo.touch(*(f"near{number}/file" for number in range(600)))
    repo.commit({".gitignore": ".env\n", BLOCK: ".env\n", "AGENTS.md": "Be brief.\n"})
    return repo.write({"a/b/c/d/.env": "DB_PASSWORD=harbor52wick\nMAIL_PASSWORD=blue-horse-lamp\n"})


@pytest.mark.parametrize("password", ["harbor52wick", "blue-horse-lamp"])
def test_a_copied_password_stops_the_commit_however_far_its_file_is(far_secret, password):
    far_secret.write({"notes.txt": f"Log in with {password}\n"}).git("add", "notes.txt")
    result = far_secret.run("check", "--staged")
    assert (result.code, "from a/b/c/d/.env" in result.out) == (1, True)


def test_a_plain_check_compares_instructions_with_every_secret(far_secret):
    result = far_secret.write({"AGENTS.md": "Log in with blue-horse-lamp\n"}).run("check")
    assert (result.code, "from a/b/c/d/.env" in result.out) == (1, True)


@pytest.mark.parametrize(("most", "left_out"), [(3, 2), (5, 0)])
def test_sarif_keeps_the_worst_results_and_counts_the_rest(repo, monkeypatch, most, left_out):
    monkeypatch.setattr(limits, "SARIF_RESULTS", most)
    repo.write({BLOCK: "!a.json\n!b.json\n!c.json\n*.json\n./x\n./y\n"})
    result = repo.run("check", "--format", "sarif")
    for schema in (CHECKOUT / "tests/support/sarif-subset.json", os.environ.get("SEEIT_SARIF_SCHEMA")):
        if schema:
            jsonschema.validate(result.json, json.loads(Path(schema).read_bytes()))
    (run,) = result.json["runs"]
    assert [found["level"] for found in run["results"]] == ["error"] * 2 + ["warning"] * (most - 2)
    assert result.code == 1
    if left_out:
        (notification,) = run["invocations"][0]["toolExecutionNotifications"]
        assert "leaves out 2 of 5" in notification["message"]["text"]
        assert "leaves out 2 of 5" in result.err
    else:
        assert ("invocations" in run, result.err) == (False, "")


# Keys


@pytest.mark.parametrize(
    ("form", "length"),
    [
        ('api_key = "{}"', 5000),
        ("api_key = '{}'", 5000),
        ("api_key = {}", 5000),
        ("index = ftp://aws:{}@packages.internal.net/simple", 1200),
        ("api_key" + " " * 60 + "= {}", 32),
    ],
    ids=["double quotes", "single quotes", "bare", "URL", "aligned"],
)
def test_a_key_is_found_however_long_its_line_is(repo, form, length):
    repo.write({"app.ini": form.format(random_text(length)) + "\n"})
    assert "exposed-secret" in dict(repo.rules())


def test_reading_a_late_key_of_many_is_a_leak(repo, home):
    repo.write({"hosts.ini": "".join(f"password = {random_text(14, seed)}\n" for seed in range(1200))})
    chat = started_chat(repo.root)
    chat.read("hosts.ini", first=1150, count=5)
    chat.lines[-1]["timestamp"] = datetime.now(UTC).isoformat()
    chat.save(home)
    assert [leak["path"] for leak in repo.json("leaks")["leaks"]] == ["hosts.ini"]


def pasting(repo, home, text):
    chat = ClaudeChat(repo.root)
    chat.add("user", text)
    chat.save(home)


def test_a_key_is_placed_in_a_file_beyond_the_compared_start(repo, home, monkeypatch):
    monkeypatch.setattr(limits, "COMPARED_BYTES", 1000)
    repo.write({"dump.txt": "a row\n" * 1000 + f"used {PASSWORD} today\n"})
    pasting(repo, home, f"DB_PASSWORD={PASSWORD}")
    assert [(key["path"], key["line"]) for key in repo.json("leaks")["keys"]] == [("dump.txt", 1001)]


def test_a_key_in_no_file_comes_with_the_places_that_were_not_searched(repo, home, monkeypatch):
    monkeypatch.setattr(limits, "COMPARED_BYTES", 1000)
    repo.write({".gitignore": "node_modules/\n", "node_modules/a/b.js": STRIPE, "app.db": "\0" * 2000})
    pasting(repo, home, f"try {STRIPE}")
    result = repo.run("leaks")
    assert "in no file that was searched" in result.out
    assert "which were not searched in full: app.db, node_modules/" in result.err


def test_a_long_key_is_not_split_between_two_pieces_of_a_store(repo, home, monkeypatch):
    monkeypatch.setattr(chat_module, "_PIECE_BYTES", 1000)
    monkeypatch.setattr(chat_module, "_OVERLAP_BYTES", 100)
    key = random_text(3000)
    pasting(repo.write({".env": f"API_KEY={key}\n"}), home, f"try {key}")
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


# Chats


def test_a_chat_that_ends_in_a_huge_record_is_not_taken_for_an_old_one(repo, home):
    chat = ClaudeChat(repo.root)
    chat.add("user", "look", timestamp="2020-01-01T00:00:00Z")
    chat.add("user", f"{STRIPE} {'word ' * 60_000}", timestamp="2020-06-01T00:00:00Z")
    chat.save(home)
    assert len(repo.json("leaks", "--after", "2020-03-01")["keys"]) == 1


def test_a_chat_is_placed_however_late_it_names_its_folder(repo, home):
    chat = ClaudeChat(repo.root / "api")
    chat.add("user", f"try {STRIPE}")
    chat.lines[:0] = [{"type": "file-history-snapshot"}] * 300
    chat.save(home)
    assert len(repo.touch("api/a.py").json("leaks")["keys"]) == 1


def test_a_store_that_cannot_say_whose_chats_it_holds_is_not_clean(repo):
    store = EditorStore(repo.root)
    store.chat("one", [user(f"try {STRIPE}")], index="window")
    assert repo.run("leaks").code == 1
    link = store.window / "workspace.json"
    link.write_bytes(link.read_bytes() + b" " * limits.FILE_BYTES)
    result = repo.run("leaks")
    assert (result.code, "workspace.json" in result.err) == (2, True)


@pytest.mark.parametrize(("others", "is_named"), [(10, False), (11, True)])
def test_the_answer_for_a_secret_says_that_older_chats_were_left_out(repo, home, others, is_named):
    for number in range(others + 1):
        started_chat(repo.root).save(home, f"chat{number}")
    result = repo.write({".env": ENV}).run("explain", ".env", *CLAUDE)
    assert ("only the 10 latest other chats" in result.err) == is_named


def test_leaks_says_that_it_does_not_search_below_the_home_folder(folder, home, monkeypatch):
    chat = started_chat(home)
    chat.call("Bash", {"command": "make"})
    chat.save(home)
    monkeypatch.chdir(home)
    assert "the folders below the home folder were not searched" in folder.run("leaks").err


@posix_only
def test_a_very_long_pipeline_after_a_group_is_unknown(repo, home):
    chat = started_chat(repo.write({"notes.txt": "one\n"}).root)
    assert chat.run("(cat notes.txt)" + " | cat" * 25 + " > /dev/null") == ""
    chat.save(home)
    assert "too long or too deeply nested" in repo.run("explain", "notes.txt", *CLAUDE).err


@posix_only
def test_an_old_version_counts_however_many_options_git_is_given(repo, home):
    repo.commit({".env": ENV}).write({".env": "MAIL_HOST=mail.internal.example.net\n"})
    chat = started_chat(repo.root)
    assert PASSWORD in chat.run(f"git {'--no-pager ' * 30}show HEAD:.env")
    chat.save(home)
    assert [leak["path"] for leak in repo.json("leaks")["leaks"]] == [".env"]


@posix_only
def test_a_diff_counts_however_long_its_header_is(repo, home):
    same = "".join(f"PORT_{number}=300{number}\n" for number in range(20))
    repo.commit({".env": same + ENV}).git("mv", ".env", "notes.txt")
    repo.commit({"notes.txt": f"{same}PORT=3000\n"})
    chat = started_chat(repo.root)
    assert PASSWORD in chat.run("git show -M")
    chat.save(home)
    assert [leak["path"] for leak in repo.json("leaks")["leaks"]] == [".env"]


def test_a_path_of_another_project_is_named_however_late_it_comes(repo, tmp_path):
    write_files(tmp_path, {"other/.git/HEAD": "ref: refs/heads/main\n", "other/a.py": ""})
    own = [f"file{number}.py" for number in range(25)]
    assert "is another project" in repo.touch(*own).run("explain", *own, tmp_path / "other/a.py").err
