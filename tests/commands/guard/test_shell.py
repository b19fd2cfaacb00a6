"""A command behaves the same below the guard as in a plain shell, which is the oracle."""

import json
import os
import shutil
import signal
import subprocess
import sys

import pytest

from seeit.secrets.guard.masks import NOTE
from tests.support.guard import ENV, MASK, PASSWORD, reply
from tests.support.project import posix_only

pytestmark = posix_only
SHELLS = [
    pytest.param(name, marks=pytest.mark.skipif(not shutil.which(name), reason=f"needs {name}"))
    for name in ("bash", "zsh")
]


@pytest.fixture
def code(repo, home, monkeypatch):
    """The shell code that Claude Code puts before each command."""
    monkeypatch.setenv("CLAUDE_ENV_FILE", str(home / "start.sh"))
    for _ in range(2):
        reply(repo.write(ENV), "claude-code", "SessionStart")
    return (home / "start.sh").read_text()


def run(shell, command, **options):
    done = subprocess.run(
        [shutil.which(shell), "-c", command],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        timeout=60,
        **options,
    )
    return done.returncode, done.stdout


@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.parametrize(
    "command",
    [
        "echo one; echo two >&2; printf 'no end'; exit 7",
        "trap 'echo cleaned' EXIT; exec printf '\\377\\0%s' \"$0\"",
        "kill -TERM $$",
        "yes | head -2; echo $?",
        "read line; echo $line; cat .env > copy; wc -c < copy",
        "seq 200000",
        "echo $LC_CTYPE",
    ],
)
def test_a_command_without_a_key_is_unchanged(code, shell, command):
    assert run(shell, code + command, input=b"typed\n") == run(shell, command, input=b"typed\n")


@pytest.mark.parametrize("shell", SHELLS)
def test_a_failing_command_is_masked_and_keeps_its_exit_code(code, shell):
    assert run(shell, code + "tail -1 .env >&2; exit 3") == (3, f"DB_PASSWORD={MASK}\n\n{NOTE}\n".encode())


def test_it_ends_with_the_command_and_still_masks_what_was_left_running(repo, code):
    os.mkfifo(repo.root / "go")
    command = "(read _ < go; tail -1 .env) & echo started"
    with subprocess.Popen(["bash", "-c", code + command], stdout=subprocess.PIPE) as process:
        assert process.wait(60) == 0
        (repo.root / "go").write_text("\n")
        assert process.stdout.read().decode().startswith(f"started\nDB_PASSWORD={MASK}\n")


def test_a_file_that_the_command_deletes_is_still_masked(code):
    assert run("bash", code + "cut -d= -f2 .env | tail -1; rm .env")[1].startswith(MASK.encode())


def test_a_command_ends_when_nobody_reads_it(code):
    with subprocess.Popen(["bash", "-c", code + "yes"], stdout=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.wait(60) == -signal.SIGPIPE


def test_a_signal_reaches_the_command(code):
    command = "trap 'echo stopped; exit 5' TERM; echo ready; while sleep 0.05; do :; done"
    with subprocess.Popen(["bash", "-c", code + command], stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"ready\n"
        process.terminate()
        assert (process.stdout.read(), process.wait()) == (b"stopped\n", 5)


def test_a_command_still_has_a_terminal(code):
    reading, writing = os.openpty()
    subprocess.run(["bash", "-c", code + "test -t 1 && tail -1 .env"], stdout=writing, check=True)
    assert os.read(reading, 1000).startswith(f"DB_PASSWORD={MASK}\r\n".encode())


def test_a_command_runs_as_it_is_once_seeit_has_gone(code):
    assert run("bash", code.replace(sys.executable, "/gone/python") + "echo fine; exit 2") == (2, b"fine\n")


def test_after_an_error_the_output_is_withheld_and_the_command_goes_on(repo):
    program = (
        "import sys; from seeit.cli.main import main; from seeit.secrets.guard.masker import Masker;"
        "Masker.keys_in = None; main()"
    )
    command = [sys.executable, "-c", program, "guard", "--run", str(repo.write(ENV).root), "/bin/sh", "-c"]
    done = subprocess.run(
        [*command, "cat .env; seq 500000; touch done; exit 4"], capture_output=True, text=True
    )
    assert (done.returncode, (repo.root / "done").exists()) == (4, True)
    assert (
        done.stdout.strip()
        == "seeit's guard withheld the rest of this output, after an error of its own (TypeError)."
    )


@pytest.mark.parametrize("shell", SHELLS)
def test_codex_s_start_up_file_filters_only_its_own_shell_in_a_guarded_chat(repo, home, monkeypatch, shell):
    repo.write(ENV).run("guard", "--write", "--assistant", "codex")
    folder = home / ".codex/seeit-guard"
    (home / ".zshenv").write_text("export MINE=yes\n")
    variables = os.environ | {
        "BASH_ENV": str(folder / ".zshenv"),
        "ZDOTDIR": str(folder),
        "CODEX_SESSION_ID": "one",
        "SHLVL": "1",
    }

    def printed(**options):
        return run(shell, "cat .env; echo $MINE", env=variables, stdin=subprocess.DEVNULL, **options)[
            1
        ].decode()

    assert PASSWORD in printed(start_new_session=True)
    assert json.dumps(reply(repo, "codex", "PreToolUse")) == "null"
    assert MASK in printed(start_new_session=True)
    assert PASSWORD in printed()
    assert ("yes" in printed(start_new_session=True)) == (shell == "zsh")
