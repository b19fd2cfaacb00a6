"""Which files count as secrets, and that no value is ever shown."""

import json
from operator import itemgetter

import pytest

from tests.support.planted import AWS, GITHUB, HARMLESS, PLAIN, PRIVATE_KEY, SECRETS, VALUES
from tests.support.project import posix_only


def secrets(repo, *options):
    return {each["path"]: each["by"] for each in repo.json("scan", *options)["secrets"]}


@posix_only
def test_names_and_contents(folder):
    by_contents = secrets(folder.write(SECRETS | HARMLESS), "--contents")
    assert set(by_contents) == set(SECRETS)
    assert set(secrets(folder)) == {path for path in SECRETS if not path.endswith((".py", ".ts", ".js"))}
    assert set(secrets(folder, "--contents", "--names-only")) == set(list(SECRETS)[:11])
    methods = [
        itemgetter("judged_by", "only_small_files")(folder.json("scan", *each))
        for each in (["--names-only"], [], ["--contents"])
    ]
    assert methods == [("names", False), ("contents", True), ("contents", False)]
    for command in (["scan", "--contents"], ["explain", "-v", "--", *SECRETS]):
        assert not any(value in folder.run(*command).out for value in VALUES)


@pytest.mark.parametrize(
    "saved",
    [
        PRIVATE_KEY.replace("\n", "\r\n"),
        PRIVATE_KEY.encode("utf-16"),
        "key: |\n  " + PRIVATE_KEY.replace("\n", "\n  "),
        PRIVATE_KEY.replace("PRIVATE KEY-----\n", "RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\n\n"),
        f"caf\udce9 {GITHUB}",
        f"https://{GITHUB}@example.org",
    ],
    ids=["crlf", "utf-16", "yaml", "encrypted", "latin-1", "url"],
)
def test_a_key_as_people_save_it(folder, saved):
    assert folder.write({"notes": saved}).answer("notes")["secret_by"] == "contents"


@pytest.mark.parametrize(
    "text", [f"x{AWS}", "gh" + "p_" + "x" * 36, f"\0{GITHUB}x", "ghp_short"], ids=range(4)
)
def test_what_only_resembles_a_key(folder, text):
    assert not folder.write({"notes": text}).answer("notes")["secret"]


@pytest.mark.parametrize(
    "name",
    [
        ".env~",
        ".env copy",
        ".env2",
        "#.env#",
        "env.production",
        "id_rsa~",
        "secrets.yaml.bak",
        "a.pem.orig",
        "credentials (1).json",
        "secrets copy 2.yaml",
        "secrets - Copy.json",
    ],
)
def test_a_copy_of_a_secret_is_one(folder, name):
    assert secrets(folder.touch(name, ".env.example~", "env.ts.bak", "notes (1).json")) == {name: "name"}


def test_the_configuration_adds_and_clears(repo):
    repo.touch("payroll/a.csv", "tests/a.key", "b.key").write({"tests/token": GITHUB})
    repo.write({"seeit.toml": "[secrets]\nadd = ['payroll/']\nclear = ['/tests/']\n"})
    assert secrets(repo, "--contents") == {"payroll/a.csv": "configuration", "b.key": "name"}
    assert {place["file"] for each in repo.findings() for place in each["places"]} == {
        "payroll/a.csv",
        "b.key",
    }


def sarif(*uris, **more):
    locations = [[{"physicalLocation": {"artifactLocation": {"uri": uri}}}] for uri in uris]
    return json.dumps(
        {
            "runs": [
                {"results": [{"message": {"text": PLAIN}, "locations": each, **more} for each in locations]}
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
def test_a_scanners_report(repo, report):
    repo.touch("a b/c.txt", "d.txt").write({"../report": report})
    assert secrets(repo, "--secrets-from", "../report") == {"a b/c.txt": "scanner"}
    assert repo.answer("a b/c.txt", "--secrets-from", "../report")["secret"]
    assert repo.rules("--secrets-from", "../report") == [("exposed-secret", "warning")]
    repo.run("protect", "--write", "--secrets-from", "../report")
    assert repo.access(["a b/c.txt", "d.txt"]) == {"a b/c.txt": "blocked", "d.txt": "findable"}


@pytest.mark.parametrize("report", [f'[{{"Secret": "{PLAIN}"}}]', f'{{"runs": "{PLAIN}', PLAIN], ids=range(3))
def test_a_report_of_another_kind_is_an_error_that_shows_none_of_it(repo, report):
    result = repo.write({"../report": report}).run("protect", "--secrets-from", "../report")
    assert (result.code, PLAIN in result.err + result.out) == (2, False)


@pytest.mark.parametrize(
    "name", ["schema-registry.env", "example.com.p12", "dist.keystore", "template-api.key"]
)
def test_a_templates_word_that_means_something_else(folder, name):
    templates = (".env-template", "sample-secrets.yaml", ".env.dist.local", "example.env")
    assert secrets(folder.touch(name, *templates)) == {name: "name"}


def test_a_scanners_paths_all_start_in_one_folder(repo, monkeypatch):
    repo.write({"../found": "settings.yml\nother.yml\n"}).touch(
        "settings.yml", "other.yml", "api/settings.yml"
    )
    monkeypatch.chdir("api")
    report = repo.json("protect", "--secrets-from", "../../found")
    assert [each["path"] for each in report["secrets"]] == ["other.yml", "settings.yml"]


def test_no_advice_opens_a_folder_that_holds_a_key(repo):
    repo.write({".cursorignore": "ops/\ndocs/\n", "ops/deploy.yml": AWS, "docs/a.md": "x"})
    assert ["edit" in repo.answer(each)["advice"][0] for each in ("ops/", "docs/")] == [False, True]


def test_an_empty_report_is_named(repo):
    result = repo.touch("report.sarif").run("scan", "--secrets-from", "report.sarif")
    assert (result.code, "report.sarif is empty" in result.err) == (0, True)


def test_a_key_outside_its_table_is_told_where_to_go(repo):
    result = repo.write({"seeit.toml": 'assistants = ["all"]\n[expect]\n'}).run("check")
    assert (result.code, "a key of [expect]" in result.err) == (2, True)


@pytest.mark.parametrize(
    ("path", "is_secret"),
    [("secrets/db.txt", True), ("secrets/README.md", False), ("src/secrets/load.py", False)],
)
def test_every_command_makes_the_same_decision(repo, path, is_secret):
    repo.commit({"a": ""}).write({path: "x"})
    found = (
        repo.json("scan")["secrets"],
        repo.json("diff")["new_secrets"],
        repo.json("protect")["secrets"],
        repo.findings(),
    )
    assert [repo.answer(path)["secret"], *map(bool, found)] == [is_secret] * 5
