import os
from pathlib import Path

import pytest

from tests.support.project import linux_only, posix_only

CAFE = "lib/caf\u00e9 1.py"


@pytest.mark.parametrize(
    "typed",
    [
        f"./{CAFE}",
        f"lib/../{CAFE}",
        f"@{CAFE}",
        f"{CAFE}:12",
        f"{CAFE}:12:3",
        f"@{CAFE}#L1-L4",
        f" {CAFE} ",
        "lib\\caf\u00e9 1.py",
        "lib/cafe\u0301 1.py",
        '"lib/caf\\303\\251 1.py"',
        f"~/{CAFE}",
        "{root}/" + CAFE,
        "{uri}/lib/caf%C3%A9%201.py",
    ],
)
def test_every_spelling_gives_the_same_answer(repo, monkeypatch, typed):
    repo.write({".cursorignore": f"/{CAFE}\n", CAFE: ""})
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(repo.root))
    assert repo.answer(typed.format(root=repo.root, uri=repo.root.as_uri())) == repo.answer(CAFE)


@linux_only
@pytest.mark.parametrize("name", ["@a", "a:12", "a\\b", " a", '"a"', "~", "check", "cafe\u0301"])
def test_a_file_that_really_has_an_odd_name_wins(repo, name):
    assert repo.touch(name, "a", "caf\u00e9").answer(name)["path"] == name


def test_a_folder_with_or_without_its_slash(repo):
    repo.write({".cursorignore": "lib/b\nlib/c/\n"}).touch("lib/a", "lib/b", "lib/c/d")
    assert repo.answer("lib") == repo.answer("lib/")
    assert repo.answer("lib")["counts"] == {
        "blocked": 1,
        "hidden": 0,
        "findable": 1,
        "folders_not_entered": 1,
    }


def test_a_path_is_relative_to_the_current_folder_or_else_the_root(repo):
    repo.touch("lib/a")
    os.chdir("lib")
    assert repo.answer("a")["path"] == "lib/a"
    os.chdir(repo.root.parent)
    assert repo.answer("lib/a", "--root", "shop")["path"] == "lib/a"


@posix_only
def test_a_symlinked_root(repo):
    repo.write({".cursorignore": "/key\n", "key": ""})
    link = repo.root.parent / "link"
    link.symlink_to(repo.root)
    assert repo.answer(link / "key") == repo.answer("key", "--root", link) == repo.answer("key")
    assert Path(repo.json("key", "--root", link)["root"]) == repo.root


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_lists_on_stdin_as_people_save_them(repo, encoding):
    piped = f'a.py\r\n\r\n"lib/caf\\303\\251 1.py"\r{CAFE}'.encode(encoding)
    assert [file["path"] for file in repo.json("--stdin", stdin=piped)["files"]] == ["a.py", CAFE, CAFE]


@linux_only
def test_with_z_paths_are_verbatim(repo):
    paths = ["@a:1", "a\nb", '"c"']
    assert [
        file["path"] for file in repo.json("--stdin", "-z", stdin="\0".join(paths).encode())["files"]
    ] == paths


def test_a_path_past_the_limit_is_refused(repo):
    assert "2,000 levels" in repo.run("a/" * 2001).err
