"""Input that could end a whole run, take quadratic time, or get a key printed.

The benchmarks have the times.
"""

import signal
import subprocess
import sys
from unittest import mock

import pytest
import tomli

from tests.support.claude_chat import ClaudeChat
from tests.support.planted import GITHUB, PLAIN, PRIVATE_KEY
from tests.support.project import SEEIT, posix_only
from tests.support.settings import CLAUDE, CODEX, claude, codex_profile


def chat_with(repo, home, *commands, prompt="look"):
    chat = ClaudeChat(repo.write({".env": f"PASSWORD={PLAIN}\n"}).root)
    chat.add("user", prompt)
    for command in commands:
        chat.call("Bash", {"command": command}, output=f"PASSWORD={PLAIN}\n" if command == "cat .env" else "")
    return chat


@pytest.mark.parametrize("command", ["leaks", "chats", "context", ".env"])
@pytest.mark.parametrize("output", ["text", "json"])
def test_a_key_in_a_chats_title_is_masked(repo, home, command, output):
    chat = chat_with(repo, home, "cat .env")
    chat.add("custom-title", customTitle=f"use {GITHUB} to deploy")
    chat.save(home)
    out = repo.run(command, "--format", output).out
    assert ("to deploy" in out, GITHUB[4:12] in out) == (True, False)


@pytest.mark.parametrize(
    "command", ["cat " + "*/" * 1000 + "a", "echo " + "$(" * 5000 + ")" * 5000], ids=["globs", "nesting"]
)
def test_a_command_that_is_too_complex_costs_only_itself(repo, home, command):
    chat_with(repo, home, command, "cat .env").save(home)
    assert [each["path"] for each in repo.json("leaks")["leaks"]] == [".env"]
    assert repo.touch("a.py").answer("a.py")["presence"] in ("unknown", "absent")


def test_a_deep_toml_key_is_refused(repo):
    result = repo.write({"pyproject.toml": "[tool.seeit]\n" + ".".join("a" * 30_000) + " = 1\n"}).run("check")
    assert (result.code, "dotted key" in result.err) == (2, True)


def test_many_blank_lines_in_a_profile_change_nothing(repo):
    repo.write({CODEX: codex_profile("a") + "\n" * 20_000 + '"b" = "deny"\n', ".env": ""}).run(
        "protect", "--write"
    )
    assert set(repo.access(["b", ".env"], "--isolated", "--assistant", "codex").values()) == {"blocked"}


@pytest.mark.parametrize("command", ["check", "protect"])
def test_toml_is_not_parsed_once_for_each_line(repo, command):
    def parses(count):
        repo.write({f"d{n}/key{n}.txt": PRIVATE_KEY for n in range(count)} | {CODEX: codex_profile("a")})
        with mock.patch("tomli.loads", wraps=tomli.loads) as loads:
            repo.run(command)
        return loads.call_count

    assert parses(10) >= parses(100)


def test_two_runs_at_once_write_each_line_once(repo):
    repo.write({".env": "", CLAUDE: claude("a"), ".cursorignore": "a\n"})
    runs = [subprocess.Popen([*SEEIT, "protect", "--write"], stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [each.wait() for each in runs] == [0] * 3
    assert [repo.read(file).count(".env") for file in (CLAUDE, ".cursorignore", "seeit.toml")] == [1] * 3


@posix_only
def test_a_request_to_stop_waits_until_the_files_are_written(repo):
    script = (
        "import os, sys; from seeit.cli.main import run; replace = os.replace;"
        "os.replace = lambda *paths: (os.kill(os.getpid(), 15), replace(*paths)); run(['protect', '--write'])"
    )
    repo.write({".env": "", CLAUDE: claude("a"), ".cursorignore": ""})
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGTERM
    assert (list(repo.root.rglob(".seeit-*")), ".env" in repo.read(CLAUDE)) == ([], True)
