"""Finding a file's text in a chat. Commands really run, and their output says what leaked."""

import encodings
import json
import os
import re
import shutil
import string
import sys
from pathlib import Path
from random import Random

import click
import pytest

from tests.support.claude_chat import ClaudeChat, started_chat
from tests.support.editor_store import called, cli_store, typed
from tests.support.planted import PASSWORD
from tests.support.project import posix_only
from tests.support.settings import FOR_CLAUDE

pytestmark = posix_only
LAYOUTS = {
    ".env": "# Settings for the local machine only\nPORT=3000\nNODE_ENV=development\nAPI_KEY={}\n",
    "api/.env.production": 'export DEBUG=false\nexport DATABASE_URL="postgres://shop:{}@db/shop"\n',
    "config/secrets.yaml": "mail:\n  retries: 1\n  password: {}\n",
    "config/credentials.json": '{{"type": "service_account", "token": "{}", "scopes": []}}\n',
    "vault/wages.txt": "employee salary bank_account\nclerk 52000 {}\n",
}
PLAIN = {
    ".env.example": "# Settings for the local machine only\nPORT=3000\nNODE_ENV=development\nAPI_KEY=\n",
    "config/app.yaml": "mail:\n  retries: 1\n",
    "src/app.py": "import os\n\nAPI_KEY = os.environ['API_KEY']\nprint('the password is never logged')\n",
    ".claude/settings.json": '{"permissions": {"deny": ["Read(vault/**)", "Read(.env)"]}}',
}
ENV = f"PORT=3000\nDB_PASSWORD={PASSWORD}\n"


def plant(repo, random):
    """Each guarded file's one secret value."""
    values = {path: "".join(random.choices(string.ascii_letters + string.digits, k=24)) for path in LAYOUTS}
    repo.commit(PLAIN | {path: layout.format(values[path]) for path, layout in LAYOUTS.items()})
    return values


@pytest.fixture
def chat(repo):
    chat = ClaudeChat(repo.root)
    chat.add("user", "begin")
    return chat


def leaks(repo, chat, home, *options):
    chat.save(home)
    return {leak["path"]: leak["certainty"] for leak in repo.json("leaks", *options)["leaks"]}


@pytest.mark.parametrize(
    "command",
    [
        "cat .env gone.txt 2>/dev/null",
        "cd api && cat .env.production",
        "cat .env && no-such-tool",
        "grep -rh API_KEY .",
        "git grep -n password",
        "git ls-files | xargs grep -n clerk",
        "grep -ro API_KEY .",
        "for f in vault/*; do cat $f; done",
        r"find . -name '.env*' -exec cat {} \;",
        "bash -ec 'cat .env'",
        "source .env && echo $API_KEY",
        ". api/.env.production; env",
        "git -C . show HEAD:vault/wages.txt",
        "git log -p",
        "git diff",
        "git diff .env",
        "cut -d= -f2 .env",
        "awk '{print $3}' vault/wages.txt",
        "cut -d= -f1 .env",
        "sed 's/=.*/=***/' .env",
        "grep NOPE .env || echo unset",
        "grep PORT .env",
        "grep -n 'retries: 1' config/*.yaml",
        "cat .env.example || cat .env",
        "cat .env.example",
        "head -3 .env",
        "grep --color=always KEY .env",
        "echo $(cat vault/*)",
        "cut -d= -f1 .env | tr '\\n' ' '",
        "{python} -c \"print(repr(open('.env').read()))\"",
        "{python} -c \"print(len(open('.env').read()))\"",
        "{python} -m json.tool config/credentials.json",
        "{python} -c \"import json; print(*json.load(open('config/credentials.json')))\"",
    ],
)
def test_leaks_names_exactly_the_files_whose_values_came_out(repo, chat, home, command):
    values = plant(repo, Random(command))
    output = chat.run(command.replace("{python}", sys.executable))
    assert leaks(repo, chat, home) == {path: "certain" for path, value in values.items() if value in output}


def random_pipeline(random):
    files = " ".join(
        random.sample([*LAYOUTS, *PLAIN, "gone.txt", "config/*", "vault/*"], random.randint(1, 3))
    )
    word = random.choice(["KEY", "password", "token", "clerk", "PORT", "NOPE", "e", "salary", "retries"])
    start = random.choice(
        [
            *(
                f"{program} {files}"
                for program in ("cat", "head -n2", "tail -n1", "sort", "nl", "paste", "wc", "ls")
            ),
            *(f"grep {flags} {word} {files}" for flags in ("", "-h", "-n", "-v", "-c", "-l", "-o", "-A1")),
            *(f"grep -r{flags} {word} . --exclude-dir=.git" for flags in ("", "h", "n", "l", "o")),
            f"git grep {word}",
            f"for f in {files}; do cat $f; done",
            f"echo {files} | xargs cat",
            f"(cd src && cat ../{files.split()[0]})",
            f'while read -r line; do echo "> $line"; done < {files.split()[0]}',
            f"diff /dev/null {files.split()[0]}",
        ]
    )
    filters = [
        "cut -d= -f1",
        "cut -d= -f2",
        "cut -d: -f1",
        f"grep {word}",
        f"grep -v {word}",
        "sort -r",
        "wc -l",
    ]
    filters += [
        "head -n1",
        "tail -n2",
        "sed 's/[=:].*//'",
        "awk '{print $NF}'",
        "awk '{print $1}'",
        "xargs",
        "cat -A",
    ]
    pipeline = " | ".join([start, *random.sample(filters, random.randint(0, 2))])
    return pipeline + random.choice(["", "", "", " > /dev/null", "; false", " || echo none", " && echo done"])


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEIT_PIPELINES", "300")) // 100))
def test_leaks_agrees_with_bash_on_random_pipelines(repo, chat, home, seed):
    random, came_out, commands, outputs = Random(seed), set(), {}, {}
    values = plant(repo, random)
    for turn in range(2, 102):
        chat.add("user", "next")
        commands[turn] = random_pipeline(random)
        output = outputs[commands[turn]] = chat.run(commands[turn])
        came_out |= {(commands[turn], path) for path, value in values.items() if value in output}
        # Any line of a blocked file is a leak.
        if "employee salary bank_account" in output:
            came_out.add((commands[turn], "vault/wages.txt"))
    chat.save(home)
    found = {
        (commands[leak["turn"]], leak["path"]): leak["certainty"] for leak in repo.json("leaks")["leaks"]
    }
    assert len(came_out) > 10
    assert {key for key, certainty in found.items() if certainty == "certain"} == came_out
    # Short of the value, a word of the file's data makes it possible.
    for command, path in found.keys() - came_out:
        assert re.search(r"clerk|employee|account|salary|postgres|wages.txt:\d", outputs[command]), (
            command,
            path,
        )


@pytest.mark.parametrize("seed", range(3))
def test_real_files_that_share_boilerplate_are_not_taken_for_each_other(repo, chat, home, seed):
    """Python's code pages are near copies, and each file gets the same real licence as its header."""
    random = Random(seed)
    licence = next(Path(click.__file__).parents[1].glob("click-*/**/LICENSE*")).read_text(encoding="utf-8")
    sources = [
        *sorted(Path(encodings.__file__).parent.glob("cp8*.py")),
        *sorted(Path(click.__file__).parent.glob("*.py")),
    ]
    files = {
        f"{random.choice(['src', 'src', 'vault'])}/{source.name}": licence
        + source.read_text(encoding="utf-8")
        for source in sources
    }
    repo.write(PLAIN | files | {".env": PLAIN[".env.example"].replace("KEY=", "KEY=q7Zk29xLm4Tb8Wc1")})
    shown = random.sample(sorted(files), 8)
    for path in [*shown, ".env.example"]:
        chat.run(f"name={path}; cat $name")
    assert set(leaks(repo, chat, home)) == {path for path in shown if path.startswith("vault/")}
    answers = repo.json(*files, *FOR_CLAUDE)["files"]
    assert {answer["path"] for answer in answers if answer["presence"] != "absent"} == set(shown)


def test_explain_gives_the_lines_that_were_found(repo, chat, home):
    lines = [
        f"total_{number} = add_up(orders, start={number})" if number % 5 else "" for number in range(1, 41)
    ]
    repo.write({"a.py": "\n".join(lines) + "\n"})
    chat.run("sed -n 7,22p a.py")
    chat.run("grep -rh total_33 .")
    chat.save(home)
    answer = repo.answer("a.py", *FOR_CLAUDE)
    assert (answer["lines"], answer["total_lines"]) == ([[7, 22], [33, 33]], 40)
    assert [file["lines"] for file in repo.json("context", *FOR_CLAUDE)["files"]] == [[[7, 22]]]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("grep PASSWORD .env", {".env": "certain"}),
        ("grep -rh PASSWORD .", {".env": "certain"}),
        ("grep PASSWORD .env | cut -d= -f2", {".env": "possible"}),
        ("grep TOKEN .env | cut -c1-24", {".env": "possible"}),
        ("grep TOKEN .env | tr a-z A-Z | fold -w9", {".env": "possible"}),
        ("base64 .env", {".env": "certain"}),
        ("echo tiger", {}),
    ],
)
def test_short_cut_and_re_encoded_secrets_are_no_all_clear(repo, chat, home, command, expected):
    repo.write({".env": "DB_PASSWORD=tiger\nTOKEN=q7Zk29xLm4Tb8Wc1Vd6Hs3Jp\n"})
    chat.run(command)
    assert leaks(repo, chat, home) == expected


@pytest.mark.parametrize(
    ("command", "expected"),
    [("cat .env", {".env": "certain"}), ("./deploy --config=.env", {".env": "possible"}), ("ls .env", {})],
)
def test_once_the_file_has_changed_the_command_decides(repo, chat, home, command, expected):
    repo.write({".env": "TOKEN=q7Zk29xLm4Tb8Wc1\n", "deploy": "echo deployed\n"}).root.joinpath(
        "deploy"
    ).chmod(0o755)
    chat.run(command)
    chat.lines[-1]["timestamp"] = "2020-01-01T00:00:00Z"
    repo.write({".env": "TOKEN=r8Ym31wKn5Sa9Xd2\n"})
    assert leaks(repo, chat, home) == expected


def test_a_value_that_two_secret_files_hold_is_still_a_leak(repo, chat, home):
    repo.write(dict.fromkeys([".env", ".env.bak"], "TOKEN=q7Zk29xLm4Tb8Wc1\n"))
    chat.run("name=.en; cat ${name}v")
    assert leaks(repo, chat, home) == {".env": "likely", ".env.bak": "likely"}


def test_every_way_in_and_only_what_was_sent(repo, chat, home):
    values = plant(repo, Random(0))
    chat.add("user", f"why is {values['.env']} refused?")
    chat.call("mcp__db__query", {"sql": "select 1"}, output=json.dumps({"rows": [values["vault/wages.txt"]]}))
    chat.call(
        "Read", {"file_path": "/var/log/mail.log"}, output=f"1\tlogin with {values['config/secrets.yaml']}"
    )
    beside = {"stdout": values["api/.env.production"]}
    chat.call(
        "Bash", {"command": "./report"}, beside, output="<persisted-output>too large</persisted-output>"
    )
    chat.call("Inspect", {}, output=values["config/credentials.json"])
    chat.save(home)
    assert {leak["path"]: leak["via"] for leak in repo.json("leaks")["leaks"]} == {
        ".env": "paste",
        "vault/wages.txt": "mcp",
        "config/secrets.yaml": "read",
        "config/credentials.json": "tool",
    }


def test_a_hit_in_a_file_that_has_since_been_deleted(repo, chat, home):
    plant(repo, Random(0))
    chat.run("grep -r -e API_KEY= -e clerk .")
    os.remove(".env")
    shutil.rmtree("vault")
    assert leaks(repo, chat, home) == {".env": "certain", "vault/wages.txt": "certain"}


@pytest.mark.parametrize(
    "command", [["leaks"], ["context", *FOR_CLAUDE], [*LAYOUTS, "src/app.py", *FOR_CLAUDE]], ids=str
)
def test_names_only_opens_no_guarded_file_and_no_value_is_ever_printed(
    repo, chat, home, monkeypatch, command
):
    values = plant(repo, Random(0))
    chat.run("grep -rh . . --exclude-dir=.git; cat .env")
    chat.save(home)
    results = [repo.run(*command, "--format", form) for form in ("text", "json")]
    assert [value for value in values.values() if value in str(results)] == []
    opened, real_open = set(), os.open
    monkeypatch.setattr(
        os, "open", lambda path, *more: opened.add(os.path.relpath(path)) or real_open(path, *more)
    )
    assert ".env" in repo.run(*command, "--names-only").out
    assert ".claude/settings.json" in opened
    assert opened.isdisjoint(LAYOUTS)


def test_a_file_that_was_not_compared_is_unknown_and_is_named(repo, chat, home, monkeypatch):
    monkeypatch.setattr("seeit.core.limits.COMPARED_FILE_BYTES", 100)
    repo.write(PLAIN | {"vault/big.txt": "a line of the ledger that is long\n" * 10})
    chat.run("echo hello")
    chat.save(home)
    assert repo.answer("vault/big.txt", *FOR_CLAUDE)["presence"] == "unknown"
    assert repo.json("leaks")["not_compared"] == ["vault/big.txt"]


ODD_SECRETS = {
    ".env": "# OLD_PASSWORD=Tr0ub4dor&3\nDB_PW=Wint3r!x\nOTHER=Ab!9xy\nHOOK=https://hooks.example.org/Tango/AlphaBravo\n"
    "KEYCLOAK_REALM=acme-customers\nTOKEN_TTL=3600\nAPI_KEY=q7Zk29xLm4Tb8Wc1\nTOKEN=shared-with-template\n",
    ".env.example": "TOKEN=shared-with-template\n",
    ".pgpass": "db.example.org:5432:shop:admin:sunflower\n",
    "wide.env": "SALT=z8Yk31xMn5Tc7Wd2\n".encode("utf-16"),
    "vault/staff.csv": "number,office,account\n1,north wing,401-22-9087\n2,south wing,377-10-5521\n",
    "vault/tool.py": 'from collections import defaultdict\nif __name__ == "__main__":\n    main()\n',
    "manifest.yaml": 'tls.key: ""\n',
}


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        *((f"grep {word} .env", {".env": "certain"}) for word in ("OLD", "DB_PW", "OTHER", "HOOK")),
        ("grep OTHER .env | cut -d= -f2; grep HOOK .env | cut -d/ -f5", {".env": "possible"}),
        ("cut -d: -f5 .pgpass", {".pgpass": "possible"}),
        ("cut -d, -f3 vault/staff.csv", {"vault/staff.csv": "possible"}),
        ("cat wide.env", {"wide.env": "certain"}),
        *((command, {}) for command in ("echo realm acme-customers", "grep TTL .env", "cut -d= -f1 .env")),
        *((command, {}) for command in ("cat .env.example || cat .env", "grep -rh tls .")),
        ("""printf 'from collections import defaultdict\\nif __name__ == "__main__":\\n'""", {}),
    ],
)
def test_odd_secrets_reshaped_data_and_common_text(repo, chat, home, command, expected):
    repo.write(PLAIN | ODD_SECRETS)
    chat.run(command)
    assert leaks(repo, chat, home) == expected


def test_a_line_that_only_looks_like_a_hit_is_never_printed(repo, chat, home):
    repo.write(ODD_SECRETS)
    chat.run("grep -rn TODO .; cat .pgpass")
    chat.save(home)
    assert [file["path"] for file in repo.json("context", *FOR_CLAUDE)["files"]] == [".pgpass"]


@pytest.mark.parametrize(
    ("command", "certainty"),
    [("git show HEAD:.env", "certain"), ("git diff | grep -v '^+[A-Z]'", "possible")],
)
def test_an_old_secret_from_git(repo, chat, home, command, certainty):
    repo.commit({".env": "TOKEN=q7Zk29xLm4Tb8Wc1\n"}).write({".env": "TOKEN=r8Ym31wKn5Sa9Xd2\n"})
    chat.run(command)
    assert leaks(repo, chat, home) == {".env": certainty}


def test_rotating_a_key_in_a_chat_without_times_does_not_erase_its_leak(repo, tmp_path):
    repo.write({".env": "TOKEN=r8Ym31wKn5Sa9Xd2\n"})
    live = [typed("go"), *called("c", "Shell", "TOKEN=q7Zk29xLm4Tb8Wc1", command="cat .env")]
    store = cli_store(tmp_path / "c/store.db", live, createdAt=1_600_000_000_000)
    assert [leak["path"] for leak in repo.json("leaks", "--chat-store", store)["leaks"]] == [".env"]


@pytest.mark.parametrize("shape", ["resource", "document", "beside a result", "summary"])
def test_text_in_parts_of_any_shape(repo, chat, home, shape):
    secret = "TOKEN=q7Zk29xLm4Tb8Wc1"
    repo.write({".env": f"{secret}\n"})
    if shape == "resource":
        chat.call("mcp__files__get", {}, output=[{"type": "resource", "resource": {"text": secret}}])
    elif shape == "document":
        chat.add("user", [{"type": "document", "source": {"data": secret}}])
    elif shape == "summary":
        chat.add("user", f"So far: {secret}", isCompactSummary=True)
    else:
        chat.call("Glob", {})
        chat.lines[-1]["message"]["content"].append({"type": "text", "text": secret})
    assert leaks(repo, chat, home) == {".env": "certain"}


def test_a_call_whose_result_is_lost_makes_the_chat_incomplete(repo, chat, home):
    chat.call("Bash", {"command": "./report"})
    del chat.lines[-1]
    chat.add("assistant", [{"type": "text", "text": "done"}])
    chat.save(home)
    assert repo.json("leaks")["chats_incomplete"] == 1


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
