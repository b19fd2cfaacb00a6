"""Claude Code's deny rules. tests/conformance has what the real program did."""

import pytest

from tests.support.project import claude_answer, disputed, posix_only, write_files
from tests.support.settings import CLAUDE, LOCAL, deny


@pytest.mark.parametrize(
    ("rules", "path", "access", "disputes"),
    [
        ([], ".env", "findable", ""),
        (["Read"], "lib/a.py", "blocked", ""),
        (["Read(.env)"], "a/b/.env", "blocked", ""),
        (["Read(./.env)"], ".env", "blocked", ""),
        (["Read(./.env)"], "a/.env", "blocked", ""),
        (["Read(/key)"], "key", "blocked", ""),
        (["Read(/key)"], "a/key", "findable", ""),
        (["Read(vault/**)"], "a/vault/key", "blocked", ""),
        (["Read(a/b/**)"], "a/b/key", "blocked", ""),
        (["Read(a/b/**)"], "x/a/b/key", "findable", ""),
        (["Read(vault/)"], "vault/key", "blocked", ""),
        (["Read(KEY)"], "key", "blocked", ""),
        (["Read(*.key)", "Read(!demo.key)"], "demo.key", "findable", ""),
        (["Read(!demo.key)", "Read(*.key)"], "demo.key", "blocked", ""),
        (["Read(/demo.key)", "Read(!demo.key)"], "demo.key", "blocked", ""),
        (["Read(vault/**)", "Read(!vault/a)"], "vault/a", "blocked", ""),
        (["Glob(key)", "Write(key)", "Bash(cat key)"], "key", "findable", ""),
    ],
)
def test_what_a_deny_rule_blocks(repo, platform, rules, path, access, disputes):
    platform("linux")
    answer = claude_answer(repo.write({CLAUDE: deny(*rules)}), path)
    assert (answer["access"], disputed(answer)) == (access, set(disputes.split()))


def test_claude_cites_the_entry_and_its_line(repo):
    (reason,) = claude_answer(repo.write({CLAUDE: deny("Read(a)", "Read(key)")}), "key")["reasons"]
    assert (reason["file"], reason["pattern"]) == (CLAUDE, "Read(key)")
    assert "Read(key)" in repo.read(CLAUDE).splitlines()[reason["line"] - 1]


def test_claude_deny_beats_ask_and_allow_across_files_and_a_negation_stays_in_its_own(repo):
    repo.write(
        {
            CLAUDE: deny("Read(a)", ask=["Read(b)"]),
            LOCAL: deny("Read(!a)", allow=["Read(a)"], ask=["Read(a)"]),
        }
    )
    assert claude_answer(repo, "a")["access"] == "blocked"
    asked = claude_answer(repo, "b")
    assert (asked["access"], asked["reasons"][0]["effect"]) == ("findable", "asks")


@posix_only
def test_claude_anchors_outside_the_root(repo, home):
    repo.write({CLAUDE: deny(f"Read(/{repo.root}/key)", "Read(~/.ssh/**)")})
    write_files(home, {".claude/settings.json": deny("Read(/own)", "Read(everywhere)")})
    paths = ["key", home / ".ssh/id", home / ".claude/own", "everywhere", "own"]
    assert [claude_answer(repo, path, "--root", ".")["access"] for path in paths] == [
        *["blocked"] * 4,
        "findable",
    ]
    assert claude_answer(repo, "everywhere", "--isolated")["access"] == "findable"


def test_claude_gitignore_only_hides(repo):
    assert claude_answer(repo.write({".gitignore": "key\n"}), "key")["access"] == "hidden"
