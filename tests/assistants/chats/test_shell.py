import os
import shutil
import subprocess

import pytest

from seeit.assistants.chats.shell import printed_files
from tests.support.claude_chat import chat_with, started_chat
from tests.support.project import posix_only
from tests.support.settings import FOR_CLAUDE

MARKER = "k=marker"


@posix_only
@pytest.mark.parametrize(
    "command",
    [
        "cat .env",
        "cat .env | sort",
        "head -n 5 .env",
        "tail -n5 ./.env",
        "sed -n 1p .env",
        "sed -e s/x/y/ .env",
        "grep k .env",
        "grep -A 2 -e k .env",
        "awk -F = '{print}' .env",
        "sort < .env",
        "cut -d , -f 1 '.env'",
        "cd sub && cat ../.env",
        "ls; cat .env 2>/dev/null",
        "A=1 /bin/cat .env",
        "echo $(cat .env)",
        'echo "`cat .env`"',
        "bash -c 'cat .env'",
        "cat .env | tee copy",
        "(cat .env)",
        "ls\ncat .env",
        "cat -- .env",
        "diff .env other; true",
        "ls -l .env",
        "cp .env copy",
        "wc -l .env",
        "echo cat .env",
        "echo 'x; cat .env'",
        "ls # cat .env",
        "test -f .env",
        "cat .env > copy",
        "cat .env >> copy 2>&1",
        "cat .env | wc -l",
        "cat other > .env",
        "cat .env | sort > copy",
        "grep -q k .env",
        "grep -c k .env",
        "grep -il k .env",
        "grep .env other",
        "sed -i.bak s/a/b/ .env",
        ". ./.env",
        "export $(cat .env | xargs)",
        "cat <<END\ncat .env\nEND",
        "cat .env | grep -q k",
        "sort -o copy .env",
        "(cat .env) > copy",
        "{ cat .env; echo a; } > copy",
        "(cat .env) | wc -l",
        "{ cat .env; } | sort",
        "(cd sub && ls); cat .env",
        "cd sub; cd -; cat .env",
        "time cat .env",
        "cat .env{,.local}",
    ],
)
def test_a_command_counts_if_bash_prints_the_file(folder, command):
    folder.write({".env": f"{MARKER}\n", "other": "x\n", "sub/x": ""})
    shown = subprocess.run([shutil.which("bash"), "-c", command], capture_output=True, text=True).stdout
    counted = [os.path.normpath(file.located) for file in printed_files(command) if file.is_certain]
    assert (".env" in counted) == (MARKER in shown)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("type config\\.env", [("config/.env", "entered")]),
        ("Get-Content -Tail 5 -Path .\\.env | Select-Object -First 2", [("./.env", "entered")]),
        ("Select-String -Pattern KEY .env", [(".env", "entered")]),
        ('powershell -Command "gc .env"', [(".env", "entered")]),
        ("git show HEAD:.env", [(".env", "entered")]),
        ("git add .env", []),
        ("cat .env | ./upload", [(".env", "possible")]),
        ("git --no-pager blame .env", [(".env", "entered")]),
        ("git diff .env", [(".env", "possible")]),
        ("timeout 5 sudo -u root cat .env", [(".env", "entered")]),
        ("jq --arg token x .a keys.json", [("keys.json", "entered")]),
    ],
)
def test_other_shells_and_programs(command, expected):
    assert [
        (file.located, "entered" if file.is_certain else "possible") for file in printed_files(command)
    ] == expected


def test_an_exit_code_speaks_for_the_last_command_only():
    assert printed_files("cat .env", 1) == []
    assert [file.is_certain for file in printed_files("cat .env && make", 1)] == [False]
    assert [file.is_certain for file in printed_files("diff .env other", 1)] == [True, True]


@posix_only
@pytest.mark.parametrize("word", ["{a,{b,c}}.txt", "f{1..3}", "{a,b}{c,d}", "a{b}", "{,x}y"])
def test_braces_are_expanded_as_bash_does(word):
    expected = subprocess.run(
        ["bash", "-c", f"echo {word}"], capture_output=True, text=True, check=True
    ).stdout.split()
    assert [file.path for file in printed_files(f"cat {word}")] == expected


@posix_only
def test_a_very_long_pipeline_after_a_group_is_unknown(repo, home):
    chat = started_chat(repo.write({"notes.txt": "one\n"}).root)
    assert chat.run("(cat notes.txt)" + " | cat" * 25 + " > /dev/null") == ""
    chat.save(home)
    assert "too long or too deeply nested" in repo.run("explain", "notes.txt", *FOR_CLAUDE).err


@pytest.mark.parametrize(
    "command", ["cat " + "*/" * 1000 + "a", "echo " + "$(" * 5000 + ")" * 5000], ids=["globs", "nesting"]
)
def test_a_command_that_is_too_complex_costs_only_itself(repo, home, command):
    chat_with(repo, command, "cat .env").save(home)
    assert [leak["path"] for leak in repo.json("leaks")["leaks"]] == [".env"]
    assert repo.touch("a.py").answer("a.py")["presence"] in ("unknown", "absent")
