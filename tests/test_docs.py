"""The docs say what the product does."""

import json
import re
import shlex
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.support import example_chat, rules_page
from tests.support.project import CHECKOUT, HAS_GIT, needs_git

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (CHECKOUT / page).read_text(encoding="utf-8"))


@pytest.fixture
def clone(folder):
    if HAS_GIT:
        folder.git("init", "-q")
    shutil.copytree(CHECKOUT / "fixtures", folder.root / "fixtures", copy_function=shutil.copyfile)
    return folder


@pytest.mark.parametrize(
    "example", blocks("README.md", "console"), ids=lambda example: example.split("\n")[0].split()[-1]
)
def test_the_readmes_examples_are_real_output(clone, example):
    command, _, shown = example.partition("\n")
    assert clone.run(*shlex.split(command)[2:]) == (0, shown, "")


def test_the_walk_through_of_a_skill_is_real_output(repo):
    (example,) = blocks("docs/walkthroughs.md", "console")
    repo.write({"CLAUDE.md": "Be brief.\n", ".agents/skills/deploy/SKILL.md": "Steps.\n"})
    assert repo.run("deploy") == (0, example.partition("\n")[2], "")


def test_the_python_example_runs(clone):
    (example,) = blocks("docs/interfaces.md", "python")
    names = {}
    exec(example, names)
    assert names["report"].files


@needs_git
def test_the_configuration_and_allow_comment_examples_are_accepted(repo):
    """Users have stored these forms, so they must open in every later release."""
    (configuration,), (allowing,) = blocks("docs/gate.md", "toml"), blocks("docs/gate.md", "gitignore")
    report = repo.write({"seeit.toml": configuration, ".cursorignore": allowing}).json("check")
    assert ({finding["rule"] for finding in report["findings"]}, report["notices"]) == ({"expectation"}, [])


def test_the_rules_page_is_current():
    assert rules_page.PATH.read_text(encoding="utf-8") == rules_page.page()


def test_the_example_chat_is_what_its_builder_makes(tmp_path):
    def rows(path):
        with closing(sqlite3.connect(path)) as database:
            return list(database.iterdump())

    example_chat.build(tmp_path / "chat.vscdb")
    assert rows(example_chat.PATH) == rows(tmp_path / "chat.vscdb")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([\w./]*)#?([\w-]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_the_editors_tasks_run_and_the_matcher_reads_a_finding(repo):
    (tasks,) = blocks("docs/editor.md", "json")
    repo.write({".cursorignore": "a.py\nb.py # note\n", "a.py": ""})
    values = {"file": repo.root / "a.py", "lineNumber": 3}
    asking, checking = json.loads(tasks)["tasks"]

    def output(task):
        return repo.run(
            *(
                re.sub(r"\$\{(\w+)\}", lambda name: str(values.get(name[1], repo.root)), argument)
                for argument in task["args"]
            )
        ).out

    assert output(asking).startswith("a.py  BLOCKED")
    pattern = checking["problemMatcher"]["pattern"]
    found = re.search(pattern["regexp"], output(checking), re.MULTILINE)
    fields = [found[pattern[key]] for key in ("file", "line", "severity", "code")]
    assert fields == [".cursorignore", "2", "error", "inline-comment"]


def test_the_skill_is_loaded_and_its_commands_run(repo):
    (skill,) = blocks("docs/editor.md", "markdown")
    repo.write({".agents/skills/seeit/SKILL.md": skill, "README.md": ""})
    assert [repo.run(*command.split()).code for command in re.findall(r"`seeit ([^`]+)`", skill)] == [0, 0, 0]
    assert [item["kind"] for item in repo.json("context", "--new-chat")["standing"]] == ["skill"]
