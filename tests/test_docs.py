"""The docs say what the product does."""

import re
import shlex
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.support import example_chat, rules_page
from tests.support.project import CHECKOUT

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (CHECKOUT / page).read_text(encoding="utf-8"))


@pytest.fixture
def clone(repo):
    shutil.copytree(CHECKOUT / "fixtures", repo.root / "fixtures")
    return repo


@pytest.mark.parametrize(
    "example", blocks("README.md", "console"), ids=lambda example: example.split("\n")[0].split()[-1]
)
def test_the_readmes_examples_are_real_output(clone, example):
    command, _, shown = example.partition("\n")
    assert clone.run(*shlex.split(command)[2:]) == (0, shown, "")


def test_the_python_example_runs(clone):
    (example,) = blocks("docs/interfaces.md", "python")
    names = {}
    exec(example, names)
    assert names["report"].files


def test_the_configuration_and_allow_comment_examples_are_accepted(repo):
    """Users have stored these forms, so they must open in every later release."""
    (configuration,), (allowing,) = blocks("docs/gate.md", "toml"), blocks("docs/gate.md", "gitignore")
    report = repo.write({"seeit.toml": configuration, ".cursorignore": allowing}).json("check")
    assert ({each["rule"] for each in report["findings"]}, report["notices"]) == ({"expectation"}, [])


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
        headings = re.findall(
            r"(?m)^#+ (.*)", (page.parent / file if file else page).read_text(encoding="utf-8")
        )
        assert not anchor or anchor in [heading.lower().replace(" ", "-") for heading in headings]
