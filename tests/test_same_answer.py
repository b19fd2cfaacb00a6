"""An answer depends on the question alone: not on the run, nor on what else is asked with it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from seeit.assistants.cursor import user_folder
from seeit.core.environment import Environment
from tests.support.editor_store import EditorStore, read, terminal, user
from tests.support.planted import GITHUB
from tests.support.project import write_files

SEEDS = range(6)
RUN_ALL = """
import sys
from seeit.cli.main import run
for command in sys.argv[1:]:
    run([*command.split(), "--format", "json"])
    print(end="\\0", flush=True)
"""


def same_reports(*commands):
    """The JSON of each command, which must be the same text under every hash seed."""
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", RUN_ALL, *commands], env=os.environ | {"PYTHONHASHSEED": str(seed)}
        )
        for seed in SEEDS
    }
    (output,) = outputs
    return [json.loads(text) for text in output.split(b"\0")[:-1]]


@pytest.mark.parametrize(
    ("rules", "expected"), [(["*.env", "!ok.env"], "findable"), (["!ok.env", "*.env"], "blocked")]
)
def test_of_two_rules_on_one_line_the_later_wins(repo, rules, expected):
    denied = {"permissions": {"deny": [f"Read({rule})" for rule in rules]}}
    repo.write({".claude/settings.json": json.dumps(denied)}).touch("ok.env")
    listed = json.dumps({"cursor.general.globalCursorIgnoreList": rules})
    write_files(Path(user_folder(Environment.current())), {"settings.json": listed})
    (report,) = same_reports("ok.env --assistant all")
    access = {file["assistant"]: file["access"] for file in report["files"]}
    assert (access["cursor"], access["claude-code"]) == (expected, expected)


def test_every_command_prints_the_same_under_any_hash_seed(repo):
    rules = "*.key\n!a*.key\n!*b.key\nout/\n!out/a\n./x\n"
    repo.commit({"ab.key": "", "a/.env": "", "b/.env": "", "out/a": "", "AGENTS.md": "Use tabs.\n"})
    repo.write({".cursorignore": rules, "a/.cursorignore": rules})
    repo.write({"seeit.toml": '[expect]\nblocked = ["*.key", ".env"]\n'})
    EditorStore(repo.root).chat("one", [user(), terminal("cat */.env"), read("ab.key"), read("out/a")])
    reports = same_reports("scan --all", "check", "diff", "context", "leaks")
    assert [report["schema"] for report in reports] == [1] * 5


@pytest.mark.parametrize("number", [1, 6, 201])
def test_a_file_gets_the_same_answer_alone_and_among_others(repo, number):
    others = [f"docs/{index}.md" for index in range(number - 1)]
    repo.touch("src/a.py", *others)
    store = EditorStore(repo.root).chat("earlier", [user(), terminal("cat src/*.py")], updated=1)
    store.chat("current", [user()], updated=2)
    alone, among = repo.answer("src/a.py"), repo.json("src/a.py", *others)["files"][0]
    assert among["presence"] == "elsewhere"
    details = {"advice": [], "brings": []}
    assert among | details == alone | details


def test_a_scan_prints_the_same_on_every_run(repo):
    """Python orders a set differently in each process. Here each file has a dispute of its own."""
    repo.write({".cursorignore": "UPPER\n*.{js,ts}\nbuild/\n"}).touch("upper", "a.js", "build", "logo.png")
    (report,) = same_reports("scan")
    assert len(report["disputes"]) == 4


def test_201_paths_get_the_answers_that_200_get(repo):
    files = {"deploy.yaml": GITHUB, "a.bin": b"\0", "vault/a": "", ".cursorignore": "vault/\n"}
    paths = [*repo.write(files).git("ls-files", "-o").split(), *(f"f{n}" for n in range(197))]
    few, many = (repo.touch(*paths[4:]).json("explain", *paths[:count])["files"] for count in (200, 201))
    assert many[:200] == few
    assert [answer["path"] for answer in many if answer["secret"]] == ["deploy.yaml"]
