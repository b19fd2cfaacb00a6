import os
import shutil
import subprocess

import pytest

from seeit.assistants.chats.shell import printed_files
from tests.support.project import posix_only

MARKER = "k=marker"


@posix_only
@pytest.mark.parametrize(
    "command",
    [
        *(
            "cat .env",
            "cat .env | sort",
            "head -n 5 .env",
            "tail -n5 ./.env",
            "sed -n 1p .env",
            "sed -e s/x/y/ .env",
        ),
        *(
            "grep k .env",
            "grep -A 2 -e k .env",
            "awk -F = '{print}' .env",
            "sort < .env",
            "cut -d , -f 1 '.env'",
        ),
        *(
            "cd sub && cat ../.env",
            "ls; cat .env 2>/dev/null",
            "A=1 /bin/cat .env",
            "echo $(cat .env)",
            'echo "`cat .env`"',
        ),
        *(
            "bash -c 'cat .env'",
            "cat .env | tee copy",
            "(cat .env)",
            "ls\ncat .env",
            "cat -- .env",
            "diff .env other; true",
        ),
        *(
            "ls -l .env",
            "cp .env copy",
            "wc -l .env",
            "echo cat .env",
            "echo 'x; cat .env'",
            "ls # cat .env",
            "test -f .env",
        ),
        *(
            "cat .env > copy",
            "cat .env >> copy 2>&1",
            "cat .env | wc -l",
            "cat other > .env",
            "cat .env | sort > copy",
        ),
        *(
            "grep -q k .env",
            "grep -c k .env",
            "grep -il k .env",
            "grep .env other",
            "sed -i.bak s/a/b/ .env",
            ". ./.env",
        ),
        *(
            "export $(cat .env | xargs)",
            "cat <<END\ncat .env\nEND",
            "cat .env | grep -q k",
            "sort -o copy .env",
        ),
        *("(cat .env) > copy", "{ cat .env; echo a; } > copy", "(cat .env) | wc -l", "{ cat .env; } | sort"),
        *("(cd sub && ls); cat .env", "cd sub; cd -; cat .env", "time cat .env", "cat .env{,.local}"),
    ],
)
def test_a_command_counts_if_bash_prints_the_file(folder, command):
    folder.write({".env": f"{MARKER}\n", "other": "x\n", "sub/x": ""})
    shown = subprocess.run([shutil.which("bash"), "-c", command], capture_output=True, text=True).stdout
    counted = [os.path.normpath(each.located) for each in printed_files(command) if each.is_certain]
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
        (each.located, "entered" if each.is_certain else "possible") for each in printed_files(command)
    ] == expected


def test_an_exit_code_speaks_for_the_last_command_only():
    assert printed_files("cat .env", 1) == []
    assert [each.is_certain for each in printed_files("cat .env && make", 1)] == [False]
    assert [each.is_certain for each in printed_files("diff .env other", 1)] == [True, True]


@posix_only
@pytest.mark.parametrize("word", ["{a,{b,c}}.txt", "f{1..3}", "{a,b}{c,d}", "a{b}", "{,x}y"])
def test_braces_are_expanded_as_bash_does(word):
    expected = subprocess.run(
        ["bash", "-c", f"echo {word}"], capture_output=True, text=True, check=True
    ).stdout.split()
    assert [each.path for each in printed_files(f"cat {word}")] == expected
