import json
import os
import signal
import subprocess
import sys

import pytest

from seeit.cli.group import COMMANDS
from tests.support.project import SEEIT, linux_only, needs_git, posix_only


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("explain", "give a PATH"),
        ("a --nope", "--nope"),
        ("a --format sarif", "sarif"),
        ("a --fail-on safe", "safe"),
        ("a --root missing", "missing"),
        ("a --assistant nobody", "nobody"),
        ("a --read-turns-ago -1", "-1"),
        ("a --mode turbo", "turbo"),
        ("a -z", "--stdin"),
        ("a --chat 1 --assistant all", "no chat 1"),
        ("scan missing", "not a folder"),
        ("scan --fail-on leaked", "no chat"),
        ("check --explain nope", "unknown rule"),
        ("check --dry-run", "--fix"),
        ("check --config missing", "missing"),
        pytest.param("context", "no chat", marks=needs_git),
        ("--root . check", "after the command"),
        ("check .cursorignore", "no files"),
        ("scan .git", "never enters"),
        ("https://example.org/a", "URL"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_cause(repo, arguments, cause):
    result = repo.run(*arguments.split())
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err


def test_a_bug_exits_with_2_and_quotes_nothing(repo, monkeypatch):
    monkeypatch.delenv("SEEIT_DEBUG")
    monkeypatch.setattr("seeit.api.answer_all", lambda *_: int("MARKER"))
    result = repo.run("a")
    assert (result.code, "internal error" in result.err, "MARKER" in result.err) == (2, True, False)


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)])
def test_every_command_has_help(repo, command):
    result = repo.run(*command, "--help")
    assert (result.code, result.out.startswith("Usage: seeit")) == (0, True)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("sc", "plain,scan"),
        ("src/", "file,src/"),
        ("a --assis", "plain,--assistant"),
        ("check --format sa", "plain,sarif"),
    ],
)
def test_the_shell_completes_commands_paths_and_options(repo, typed, offered):
    variables = {
        "_SEEIT_COMPLETE": "bash_complete",
        "COMP_WORDS": f"seeit {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }
    assert subprocess.check_output(SEEIT, env=os.environ | variables, text=True).split() == [offered]


def imported_by(*arguments):
    trace = subprocess.run(
        [sys.executable, "-X", "importtime", *SEEIT[1:], *arguments], capture_output=True, text=True
    ).stderr
    return {line.rpartition("|")[2].strip() for line in trace.splitlines()}


def test_one_plain_question_imports_nothing_slow(repo):
    repo.write({".gitignore": "*.py[cod]\nout/\n", "a.py": ""})
    imported = imported_by("a.py")
    assert "seeit.api" in imported
    assert imported.isdisjoint({"git", "tabulate", "pathspec", "sqlite3", "importlib.metadata"})


def test_gitpython_is_imported_only_to_suggest_a_revision(repo):
    repo.commit({".cursorignore": "a.py\n", "a.py": ""})
    assert "git" not in imported_by("check", "--since", "HEAD")
    assert "did you mean main?" in repo.run("diff", "mian").err


@posix_only
@pytest.mark.parametrize(("command", "code"), [("a", 0), ("scan", 0), ("check", 1), ("diff", 2)])
def test_each_command_exits_without_a_traceback_if_git_is_missing(repo, command, code):
    repo.commit({".cursorignore": "./a\n"})
    done = subprocess.run(
        [*SEEIT, command], env=os.environ | {"PATH": "/nonexistent"}, capture_output=True, text=True
    )
    assert (done.returncode, "Traceback" in done.stderr) == (code, False)


@pytest.mark.parametrize(
    ("arguments", "code"), [(["a"], 0), (["a", "--fail-on", "findable"], 1), (["--help"], 0)]
)
def test_a_closed_pipe_changes_nothing(folder, arguments, code):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*SEEIT, *arguments], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (code, b"")


@posix_only
def test_ctrl_c_exits_with_130_and_prints_nothing(repo):
    def restore_the_signal():
        signal.signal(signal.SIGINT, signal.default_int_handler)

    with subprocess.Popen(
        [*SEEIT, "--stdin"], stdin=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=restore_the_signal
    ) as child:
        # This is more than a pipe holds, so it returns only once seeit is reading.
        child.stdin.write(b"a\n" * 200_000)
        child.stdin.flush()
        child.send_signal(signal.SIGINT)
        _, errors = child.communicate()
    assert (child.returncode, errors.strip()) == (130, b"")


@linux_only
def test_a_locale_that_is_not_utf_8_changes_no_verdict(repo):
    repo.write({".cursorignore": "résumé\n", "résumé": ""})
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert b"BLOCKED" in subprocess.check_output([*SEEIT, "résumé"], env=os.environ | ascii_only)


def test_a_word_that_is_meant_as_a_command_is_an_error_unless_it_is_a_file(repo):
    result = repo.run("status")
    assert (result.code, result.out, "`seeit overview`" in result.err) == (2, "", True)
    assert (
        json.loads(repo.touch("status").run("status", "--format", "json").out)["files"][0]["path"] == "status"
    )
