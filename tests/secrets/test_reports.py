import json

import pytest

from tests.support.planted import PLAIN
from tests.support.project import scanned_secrets


def sarif(*uris, **more):
    locations = [[{"physicalLocation": {"artifactLocation": {"uri": uri}}}] for uri in uris]
    return json.dumps(
        {
            "runs": [
                {
                    "results": [
                        {"message": {"text": PLAIN}, "locations": location, **more} for location in locations
                    ]
                }
            ]
        }
    )


@pytest.mark.parametrize(
    "report",
    [
        sarif("a%20b/c.txt"),
        sarif("file:///scan/a%20b/c.txt", "gone.txt"),
        "a b/c.txt\n",
        ".\\a b\\c.txt:3\r\n".encode("utf-16"),
        "a b/c.txt\0",
    ],
    ids=["sarif", "container", "list", "powershell", "nul"],
)
def test_the_files_in_a_scanners_report_count_as_secrets(repo, report):
    repo.touch("a b/c.txt", "d.txt").write({"../report": report})
    assert scanned_secrets(repo, "--secrets-from", "../report") == {"a b/c.txt": "scanner"}
    assert repo.answer("a b/c.txt", "--secrets-from", "../report")["secret"]
    assert repo.rules("--secrets-from", "../report") == [("exposed-secret", "warning")]
    repo.run("protect", "--write", "--secrets-from", "../report")
    assert repo.access(["a b/c.txt", "d.txt"]) == {"a b/c.txt": "blocked", "d.txt": "findable"}


@pytest.mark.parametrize("report", [f'[{{"Secret": "{PLAIN}"}}]', f'{{"runs": "{PLAIN}', PLAIN], ids=range(3))
def test_a_report_of_another_kind_is_an_error_that_shows_none_of_it(repo, report):
    result = repo.write({"../report": report}).run("protect", "--secrets-from", "../report")
    assert (result.code, PLAIN in result.err + result.out) == (2, False)


def test_a_scanners_paths_all_start_in_one_folder(repo, monkeypatch):
    repo.write({"../found": "settings.yml\nother.yml\n"}).touch(
        "settings.yml", "other.yml", "api/settings.yml"
    )
    monkeypatch.chdir("api")
    report = repo.json("protect", "--secrets-from", "../../found")
    assert [secret["path"] for secret in report["secrets"]] == ["other.yml", "settings.yml"]


def test_an_empty_report_is_named(repo):
    result = repo.touch("report.sarif").run("scan", "--secrets-from", "report.sarif")
    assert (result.code, "report.sarif is empty" in result.err) == (0, True)
