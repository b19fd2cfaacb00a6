from collections import Counter
from random import Random

import pytest

from tests.support.planted import GITHUB
from tests.support.project import linux_only
from tests.support.random_rules import NAMES, ODD_NAMES, folders_of, random_file, random_tree


@pytest.fixture
def shop(repo):
    repo.write({".cursorignore": "vault/\n*.sql\n", ".gitignore": "out/\n"})
    return repo.touch("vault/a", "vault/b", "out/a", "db/a.sql", "db/b.sql", "db/c.py", ".env", "lib/a.py")


@linux_only
@pytest.mark.parametrize("seed", range(25))
def test_scan_and_explain_agree_on_every_file(repo, seed, monkeypatch):
    monkeypatch.setattr("seeit.core.limits.ADVISED_PATHS", 5)
    random = Random(seed)
    paths = random_tree(
        random, [*random.sample(NAMES + ODD_NAMES, 5), "node_modules", "x.png"], size=40 if seed % 2 else 400
    )
    for name in (".cursorignore", ".gitignore", ".ignore", ".cursorindexingignore"):
        repo.write(
            {
                f"{folder}/{name}": random_file(random, odd=True)
                for folder in [".", *random.sample(sorted(folders_of(paths)), 2)]
            }
        )
    scanned = repo.touch(*paths).json("scan", "--all")["files"]
    explained = repo.json("--stdin", "-z", stdin="\0".join(entry["path"] for entry in scanned).encode())[
        "files"
    ]
    assert {entry["path"] for entry in scanned} >= set(paths)
    for entry, answer in zip(scanned, explained, strict=True):
        deciding = answer["reasons"][0] if answer["access"] != "findable" else {}
        assert entry["access"] == answer["access"]
        assert all(entry[key] == deciding.get(key) for key in ("stage", "file", "line", "pattern"))


def test_an_excluded_folder_is_one_entry_unless_all(shop):
    report = shop.json("scan")
    assert report["counts"] == {"blocked": 2, "hidden": 1, "findable": 4, "folders_not_entered": 2}
    assert [file["path"] for file in report["files"] if file["path"].endswith("/")] == ["out/", "vault/"]
    assert "The counts leave out 2 excluded folders" in shop.run("scan").out
    assert Counter(shop.everything().values()) == {"blocked": 4, "hidden": 2, "findable": 4}


def test_the_summary_has_the_heaviest_rule_the_secrets_and_each_dispute_once(shop):
    out = shop.write({".cursorindexingignore": "*.txt\n"}).touch("a.png", "a.txt", "b.txt").run("scan").out
    assert out.index("*.sql") < out.index("vault/")
    assert "hidden  .env" in out
    assert (out.count("no longer work."), out.count("default list.")) == (1, 0)


def test_a_list_and_a_tree_show_the_root_or_a_subfolder(shop):
    assert shop.run("scan", "db", "--list", "blocked").out == "db/a.sql\ndb/b.sql\n"
    assert shop.run("scan", "--list", "hidden", "-z").out == ".env\0out/\0"
    tree = shop.run("scan", "--tree", "--color", "always").out
    assert "2 blocked, 1 findable" in next(line for line in tree.splitlines() if "db/" in line)
    assert "\x1b[31ma.sql" in tree
    assert [shop.run("scan", folder, "--fail-on", "blocked").code for folder in ("db", "lib")] == [1, 0]


def test_a_scan_reads_small_files_that_are_not_source_even_in_a_hidden_folder(repo):
    repo.write({".gitignore": "local/\n", "local/a.yaml": GITHUB, "b.yaml": GITHUB, "c.py": GITHUB})
    assert [secret["path"] for secret in repo.json("scan")["secrets"]] == ["b.yaml", "local/a.yaml"]
    assert "Source code and large files were not searched" in repo.run("scan").out
