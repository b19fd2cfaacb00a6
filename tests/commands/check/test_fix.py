import os
import subprocess
from random import Random

import pytest

from tests.support.project import needs_git
from tests.support.random_rules import random_tree
from tests.support.settings import BLOCK

ENV = {".env": "A=b\n"}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# top\nkey # why\nlast", "# top\n# why\nkey\nlast"),
        ("\ufeff./a\r\n*.{b,c}\r\n", "\ufeff/a\r\n*.b\r\n*.c\r\n"),
        ('"a b"\nlib\\x\n!\n', "a b\nlib/x\n"),
        ("./*.{b,c} # both\n", "# both\n/*.b\n/*.c\n"),
        ("app/[id]/\n", "app/\\[id\\]/\n"),
        ("web/\n!web/a\n!web/css/b\n", "web/\n!/web/\nweb/*\n!web/a\n!web/css/\nweb/css/*\n!web/css/b\n"),
        ("a\r\nb\r\n".encode("utf-16"), "a\r\nb\r\n"),
        (b"a\n" + "b\r\n".encode("utf-16-le") + b"c\n", "a\nb\r\nc\n"),
    ],
)
def test_repairs_keep_the_rest_and_are_idempotent(repo, before, after):
    repo.commit({BLOCK: before, "app/[id]/x": ""})
    untouched = repo.read(BLOCK)
    assert "Would fix" in repo.run("check", "--fix", "--dry-run").out
    assert repo.read(BLOCK) == untouched
    assert (repo.run("check", "--fix").code, repo.read(BLOCK)) == (0, after)
    assert (repo.json("check", "--fix")["fixes"], repo.read(BLOCK)) == ([], after)


def test_it_says_which_files_changed(repo):
    repo.commit({BLOCK: "key # why\n", ".gitignore": "out/\n", "key": ""}).touch("out/key", "other")
    (fix,) = repo.json("check", "--fix")["fixes"]
    assert [(change["path"], change["before"], change["after"]) for change in fix["changes"]] == [
        ("key", "findable", "blocked"),
        ("out/key", "hidden", "blocked"),
    ]


@pytest.mark.parametrize(("existing", "merged"), [({}, "b\n"), ({BLOCK: "a"}, "a\nb\n")])
def test_a_misnamed_file_is_moved_into_place(repo, existing, merged):
    assert repo.commit({".cursor/.cursorignore": "b\n", **existing}).run("check", "--fix").code == 0
    assert (repo.read(BLOCK), os.listdir(".cursor")) == (merged, [])


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({BLOCK: "conf/\n!conf/.env\n"}, "would open a file such as conf/.env"),
        ({BLOCK: "conf/\n!conf/a/\n", "conf/a/id_rsa": ""}, "would open conf/a/id_rsa"),
        ({BLOCK: ".env*\n!.env.local # mine\n"}, "would open a file such as .env.local"),
        ({BLOCK: "web/\n!web/a\n!*.md\n", "web/b.md": ""}, "would unblock web/b.md"),
        ({BLOCK: "!web/a\nweb/\n"}, "not be enough"),
        ({BLOCK: ".env*\n!conf/* # settings\n"}, "would open a file such as conf/.env"),
        ({BLOCK: "data/\n", ".cursor/.cursorignore": "!*/\n", "data/a": ""}, "would unblock data/a"),
    ],
)
def test_repairs_that_are_refused(repo, files, why):
    result = repo.commit(files).run("check", "--fix")
    assert (result.code, why in result.out, repo.read(BLOCK)) == (1, True, files[BLOCK])


def test_a_gitignore_is_left_alone(repo):
    repo.commit({".gitignore": "a # b\n"}).run("check", "--fix")
    assert repo.read(".gitignore") == "a # b\n"


def slips(random, paths):
    """Pairs of a line as it was mistyped, and as it was meant."""
    path, name = random.choice(paths), random.choice(paths).rpartition("/")[2]
    top = path.partition("/")[0]
    return [
        [(f"{name} # note", name)],
        [(f"./{path}", f"/{path}")],
        [(f'"{path}"', path)],
        [(path.replace("/", "\\"), path)],
        [(f"{{{name},{top}}}", f"{name}\n{top}")],
        [(f"/{top}", None), (f"!/{path}", f"/{path}")],
        [(f"!{name}", None)],
        [(f"{top}/*", None)],
    ]


@needs_git
@pytest.mark.parametrize("seed", range(60))
def test_fix_changes_the_access_of_no_path_but_those_intended(repo, seed):
    """Git says which paths the meant lines name. A line that already worked intends no change."""
    random = Random(seed)
    paths = random_tree(random, ["a", "b", "c", "d.txt", "id_rsa"], size=20)
    lines = [pair for _ in range(4) for pair in random.choice(slips(random, paths))]
    repo.touch(*paths).write({BLOCK: "".join(f"{typed}\n" for typed, _ in lines)})
    meant = [line for _, line in lines if line]
    meant += [typed[1:] for typed, _ in lines if typed.startswith("!/")]
    repo.write({"../meant": "\n".join(meant) + "\n"})
    command = [
        "git",
        "-c",
        f"core.excludesFile={repo.root.parent / 'meant'}",
        "check-ignore",
        "--no-index",
        *paths,
    ]
    intended = set(subprocess.run(command, capture_output=True, text=True).stdout.split())
    before = repo.everything()
    fixes = repo.json("check", "--fix")["fixes"]
    after = repo.everything()
    changed = {path for path in before if before[path] != after[path]}
    assert changed <= intended
    assert changed <= {change["path"] for fix in fixes for change in fix["changes"]}
    assert not [path for path in changed if path.endswith("id_rsa") and after[path] != "blocked"]
    assert not [fix for fix in repo.json("check", "--fix")["fixes"] if fix["written"]]


def test_it_mends_a_broken_expectation_for_each_assistant(repo):
    repo.commit(
        {
            "seeit.toml": "[expect]\nblocked = ['keys/', '*.pem']\n",
            "a.pem": "",
            "CLAUDE.md": "",
            "GEMINI.md": "",
        }
    )
    assert (repo.run("check").code, repo.run("check", "--fix").code, repo.commit().run("check").code) == (
        1,
        0,
        0,
    )
    assert repo.answer("a.pem", "--assistant", "claude-code")["access"] == "blocked"


REOPENING = {"zz/.cursorignore": "*.pem\n!deploy* # keep these\n"}


def test_a_repair_that_unblocks_a_key_is_refused_among_hundreds_of_others(repo):
    packages = {
        f"p{number}/.cursorignore": "public/*\n!public/assets/b.css\n"
        + "".join(f"*.x{n}\n" for n in range(3))
        for number in range(250)
    }
    fixes = repo.write(packages | REOPENING).json("check", "--fix")["fixes"]
    assert [fix["file"] for fix in fixes if fix["refused"]] == ["zz/.cursorignore"]
    assert repo.access(["zz/deploy.pem"]) == {"zz/deploy.pem": "blocked"}


def test_a_repair_is_refused_if_there_are_too_many_patterns_to_compare(repo, monkeypatch):
    monkeypatch.setattr("seeit.changes.examples.MOST_PAIRS", 0)
    (fix,) = repo.write(REOPENING).json("check", "--fix")["fixes"]
    assert fix["refused"].startswith("it cannot be checked")
    assert repo.read("zz/.cursorignore") == REOPENING["zz/.cursorignore"]


@pytest.mark.parametrize(
    "line",
    [
        "clients/Acme, Inc/",
        "plans, drafts/",
        "Issue #12.txt",
        "Track #one.mp3",
        "Shot at 9.15\u202fAM.png",
        "- my notes",
    ],
)
def test_a_line_that_may_be_a_name_is_left_alone(repo, line):
    result = repo.write({".cursorignore": f"{line}\n"}).run("check", "--fix")
    assert (result.code, repo.read(".cursorignore")) == (0, f"{line}\n")


def test_lines_that_end_with_cr_alone_are_reported_after_protect_too(repo):
    repo.write(ENV | {".cursorignore": "vault/\rkeys/\r"}).run("protect", "--write")
    assert ("bad-encoding", "error") in repo.rules()
    repo.run("check", "--fix")
    assert set(repo.access([".env", "vault/a", "keys/a"]).values()) == {"blocked"}


def test_a_misnamed_file_of_gemini_cli_is_found(repo):
    repo.write({".gemini-ignore": "vault/\n"}).run("check", "--fix")
    assert repo.read(".geminiignore") == "vault/\n"
