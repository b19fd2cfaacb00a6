"""The overview of several repositories."""

import re

import pytest

from tests.support.planted import GITHUB
from tests.support.project import write_files

FORMS = ["text", "markdown", "html"]


@pytest.fixture
def beside(repo, monkeypatch):
    """Call it to write files beside the project."""
    monkeypatch.chdir(repo.root.parent)
    return lambda files: write_files(repo.root.parent, files)


@pytest.mark.parametrize("form", FORMS)
def test_the_worst_comes_first_with_its_reasons(repo, beside, close, form):
    beside({f"hollow/app{n}/id_rsa": "" for n in range(23)})
    beside({"tidy/a.py": "", "murky/locked/a.py": "", "keyed/.env": f"TOKEN={GITHUB}\n"})
    beside({"keyed/.cursorignore": "docs/\n!docs/a.md\n", "keyed/docs/a.md": "", "broken/seeit.toml": "[a\n"})
    close("murky/locked")
    shown = repo.run("overview", "tidy", "hollow", "murky", "broken", "keyed", "--format", form).out
    names = re.findall("tidy|hollow|murky|broken|keyed", shown)
    assert names[:5] == ["keyed", "broken", "murky", "hollow", "tidy"]
    for reason in ("holds a GitHub token", "and is empty", "locked/", "does nothing", "seeit.toml"):
        assert reason in shown


def test_a_repository_that_was_not_searched_in_full_has_no_row_of_zeros(repo, beside, close):
    beside({"murky/locked/a.py": ""})
    assert "not searched  " not in repo.run("overview", "shop", "murky").out
    close("murky/locked")
    assert re.search(r"^murky .* 1 path ", repo.run("overview", "shop", "murky").out, re.M)


def test_json_keeps_the_order_that_was_typed(repo, beside):
    beside({"keyed/.env": f"TOKEN={GITHUB}\n"})
    found = repo.json("overview", "shop", "keyed")["repositories"]
    assert [repository["path"] for repository in found] == ["shop", "keyed"]
