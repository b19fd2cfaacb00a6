import pytest

from seeit.core import limits
from tests.support.planted import AWS, GITHUB
from tests.support.settings import BLOCK


def test_a_folder_gets_the_line_that_lets_it_through(repo):
    repo.write({".gitignore": "repos/*\n"}).touch("repos/svc/src/a.go", "repos/other/b.go")
    assert repo.run("repos/").out.split("\n")[0].count("Nothing in it is findable") == 1
    (advice,) = repo.answer("repos/svc/")["advice"]
    assert advice["lines"] == ["!repos/svc/"]
    repo.git("apply", stdin=advice["edit"]["diff"].encode())
    assert list(repo.access(["repos/svc/src/a.go", "repos/other/b.go"]).values()) == ["findable", "hidden"]


@pytest.mark.parametrize(
    ("path", "text"), [("deep/server.key", ""), ("deploy.yml", AWS)], ids=["name", "key"]
)
def test_no_advice_opens_a_folder_that_holds_a_secret(repo, path, text):
    repo.write({BLOCK: "vault/\ndocs/\n", f"vault/{path}": text, "docs/a.md": "x"})
    messages, edits = edits_for(repo, "vault/")
    assert messages
    assert not edits
    assert "edit" in repo.answer("docs/")["advice"][0]


def edits_for(repo, path, *options):
    advice = repo.answer(path, *options)["advice"]
    return [step["message"] for step in advice], [step for step in advice if step.get("edit")]


def test_advice_opens_no_folder_whose_files_are_too_many_to_search(repo, monkeypatch):
    repo.write({BLOCK: "vault/\n"}).touch("vault/a.txt", "vault/b.txt", "vault/c.txt")
    monkeypatch.setattr(limits, "SEARCHED_IN_A_FOLDER", 3)
    assert edits_for(repo, "vault/")[1]
    messages, edits = edits_for(repo.write({"vault/d.txt": GITHUB}), "vault/")
    assert not edits
    assert "would have to be searched for keys first" in messages[0]


def test_advice_opens_no_folder_with_a_file_that_was_cut(repo, monkeypatch):
    monkeypatch.setattr(limits, "SEARCHED_FOR_KEYS_BYTES", 2**20)
    repo.write({BLOCK: "vault/\n", "vault/dump.txt": "a row\n" * 200_000 + GITHUB})
    assert not edits_for(repo, "vault/")[1]
    assert "searched for keys: vault/dump.txt" in repo.run("explain", "vault/").err
