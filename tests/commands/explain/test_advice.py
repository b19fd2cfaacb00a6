"""Advice is applied with `git apply`, and a full scan before and after is the judge."""

from random import Random

import pytest

from tests.support.planted import ENV
from tests.support.project import linux_only, needs_git, write_files
from tests.support.random_rules import NAMES, ODD_NAMES, random_file, random_tree
from tests.support.settings import FOR_CLAUDE


def applied(repo, path, *options):
    """The files whose access the advised edit changes, or None if there is no edit."""
    edits = [advice["edit"] for advice in repo.answer(f"./{path}", *options)["advice"] if "edit" in advice]
    if not edits:
        return None
    before = repo.everything(*options)
    repo.git("apply", "--whitespace=nowarn", stdin=edits[0]["diff"].encode())
    after = repo.everything(*options)
    return {name: after[name] for name in before if before[name] != after[name]}


@pytest.mark.parametrize(
    ("files", "path", "others"),
    [
        ({".cursorignore": "web/*\n!web/css/a.css"}, "web/css/a.css", ["web/css/b.css"]),
        ({".cursorignore": "web/\r\n!keep\r\n"}, "web/keep", ["web/x/keep"]),
        ({".cursorignore": "app/\n"}, "app/[id]/[slug].tsx", ["app/i/s.tsx", "app/[id]/b.tsx"]),
        ({".cursorignore": "*.sql\n"}, "seed.sql", ["db/seed.sql"]),
        ({".cursorignore": "*\n"}, "a b/#1 !.md", ["a b/c"]),
        ({"web/.cursorignore": "*.ts\n"}, "web/a.ts", ["web/b.ts"]),
        ({".cursorignore": "/only\n"}, "only", ["x/only"]),
        ({".gitignore": "out/\n"}, "out/x/a.js", ["out/x/b.js", "out/c.js", "web/out/x/a.js"]),
        ({}, "data/a.csv", ["data/b.csv"]),
        ({".gitignore": "*.csv\n"}, "a.csv", ["b.csv"]),
    ],
)
def test_the_edit_lets_one_file_through(repo, files, path, others):
    assert applied(repo.write(files).touch(path, *others), path) == {path: "findable"}


def test_a_git_ignored_file_is_revealed_in_dot_ignore(repo):
    answer = repo.write({".gitignore": "out/\n"}).touch("out/a.js").answer("out/a.js")
    assert answer["advice"][0]["edit"]["file"] == ".ignore"


@pytest.mark.parametrize("assistant", ["cursor", "claude-code", "gemini-cli"])
@pytest.mark.parametrize("path", ["local.env", "app/[id]/server.key"])
def test_an_exposed_secret_gets_the_line_that_blocks_it(repo, assistant, path):
    repo.touch(path, f"other/{path}")
    changed = applied(repo, path, "--assistant", assistant)
    assert changed == dict.fromkeys([path, f"other/{path}"], "blocked")
    answer = repo.answer(path, "--assistant", assistant)
    # All that is left to advise is how to close the ways round the block.
    assert not any("can read it" in advice["message"] for advice in answer["advice"])
    assert len(answer["advice"]) >= len(answer["open_ways"]) > 0


def test_without_a_clean_edit_it_says_so_and_advises_a_mention(repo):
    advice = repo.touch("node_modules/x/a.js", "node_modules/x/b.js").answer("node_modules/x/a.js")["advice"]
    assert "no clean edit" in advice[0]["message"]
    assert "@node_modules/x/a.js" in advice[1]["message"]


@linux_only
@pytest.mark.parametrize("seed", range(60))
def test_an_edit_never_changes_another_file(repo, seed):
    random = Random(seed)
    files = random_tree(random, [*random.sample(NAMES + ODD_NAMES, 4), "a", "A"], size=25)
    rules = {
        name: random_file(random, odd=False) + "\n" for name in (".cursorignore", ".gitignore", ".ignore")
    }
    repo.touch(*files).write(
        rules | {".gitignore": rules[".gitignore"] + files[0].split("/")[0].replace("\\", "?") + "*\n"}
    )
    excluded = [path for path, access in repo.everything().items() if access != "findable" and path in files]
    for path in excluded[:4]:
        assert list(applied(repo, path) or [path]) == [path]


@pytest.mark.parametrize(
    "name", [".cursor/.cursorignore", ".cursorignore.txt", "lib/cursorignore", ".cursorindexignore"]
)
def test_a_misnamed_file_that_would_have_matched_is_pointed_out(repo, name):
    repo.write({name: "*.sql\n"}).touch("lib/a.sql", "lib/a.py")
    assert f"{name}:1" in repo.run("lib/a.sql").out
    assert name not in repo.run("lib/a.py").out


@needs_git
def test_a_key_at_home_gets_the_line_that_blocks_it(repo, home):
    write_files(home, {".aws/credentials": ENV})
    (advice,) = repo.answer(home / ".aws/credentials", *FOR_CLAUDE)["advice"]
    assert "Read(~/.aws/credentials)" in advice["lines"][0]


def test_a_long_list_gets_the_same_answers_on_one_core_as_on_several(repo, monkeypatch):
    paths = [f"lib/{number}.py" for number in range(250)]
    repo.touch(*paths).write(
        {".cursorignore": "7*.py\n", ".gitignore": "13*.py\n", "CLAUDE.md": "Use tabs.\n"}
    )
    reports = []
    for cores in (1, 2):
        monkeypatch.setattr("seeit.core.processes.usable_cores", lambda cores=cores: cores)
        reports.append(repo.json("--stdin", stdin="\n".join(paths).encode()))
    assert len(reports[0]["files"]) == 2 * len(paths)
    assert reports[0] == reports[1]


def test_advice_claims_no_trial_if_the_assistant_has_no_line_to_try(repo):
    repo.write({".gitignore": "*.log\n"}).touch("debug.log")
    advice = repo.answer("debug.log", "--assistant", "claude-code")["advice"]
    assert advice[0]["message"] == "seeit knows no clean edit that lets this file through for Claude Code."
