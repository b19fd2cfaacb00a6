import pytest

from tests.support.planted import DB_PASSWORD, GITHUB
from tests.support.project import needs_git


@needs_git
@pytest.mark.parametrize(("closed", "named"), [("conf/db.yml", "conf/db.yml"), ("/conf", "conf/")])
@pytest.mark.parametrize("command", ["overview", "protect", "check", "scan"])
def test_what_could_not_be_searched_is_in_the_answer(repo, close, command, closed, named):
    repo.write({"conf/db.yml": f"password: {DB_PASSWORD}\n"})
    close(closed)
    assert repo.json(command)["not_searched"] == [named]
    text = repo.run(command).out
    assert f"could not be searched in full: {named}" in text
    assert command == "scan" or "but 1 path could not be searched" in text.split("\n")[0]


@needs_git
def test_a_key_is_found_in_every_batch_of_files(repo, monkeypatch):
    monkeypatch.setattr("seeit.secrets.decision._BATCH_SIZE", 2)
    planted = ["0.yml", "3.yml", "4.yml", "8.yml"]
    repo.write({f"{number}.yml": "port: 80\n" for number in range(9)})
    repo.write(dict.fromkeys(planted, f"password: {DB_PASSWORD}\n"))
    (finding,) = repo.json("check")["findings"]
    assert [place["file"] for place in finding["places"]] == planted


def test_a_binary_file_is_not_counted_as_searched(repo):
    repo.write({"a.txt": "a", "b.txt": "b", "c.bin": b"\x89PNG\r\n\x1a\n\0\0\0\r"})
    assert "2 files searched" in repo.run("protect").out


def test_a_scan_searches_an_instruction_file_of_any_size(repo):
    repo.write({"AGENTS.md": "Be brief.\n" * 10_000 + GITHUB})
    assert [secret["path"] for secret in repo.json("scan")["secrets"]] == ["AGENTS.md"]


def test_a_key_at_the_end_of_a_large_file(repo):
    repo.commit().write({"dump.sql": "INSERT INTO t VALUES (1);\n" * 450_000 + GITHUB})
    assert [secret["path"] for secret in repo.json("protect")["left_readable"]] == ["dump.sql"]
    repo.git("add", "dump.sql")
    assert repo.run("check", "--staged").code == 1


def test_a_file_that_is_cut_is_named(repo, monkeypatch):
    monkeypatch.setattr("seeit.core.limits.SEARCHED_FOR_KEYS_BYTES", 2**20)
    result = repo.write({"dump.sql": "text\n" * 2**19}).run("protect")
    assert "were searched for keys: dump.sql" in result.err
