import os
from pathlib import Path

import pytest

from tests.support.project import posix_only, write_files
from tests.support.settings import BLOCK, GIT


def test_like_findings_are_grouped(repo):
    repo.commit({BLOCK: "a # 1\nb # 2\n", f"x/{BLOCK}": "c # 3\n", "a.env": "", "x/b.env": ""})
    assert [(finding["rule"], finding["file"], len(finding["places"])) for finding in repo.findings()] == [
        ("inline-comment", BLOCK, 2),
        ("inline-comment", f"x/{BLOCK}", 1),
        ("exposed-secret", "a.env", 2),
    ]


def test_nothing_outside_the_repository_counts_nor_do_ignored_files(repo, home):
    expected = repo.commit({GIT: "local/\n", "a.env": ""}).findings()
    write_files(home, {".config/git/ignore": "*.env\n", ".config/Cursor/User/settings.json": "{"})
    repo.write(
        {
            f"../{BLOCK}": "*\n",
            ".git/info/exclude": "a # b\n",
            "local/.env": "",
            "nested/.git/HEAD": "",
            "nested/.env": "",
        }
    )
    assert repo.findings() == expected != []


def test_the_users_own_excludes_are_not_spoken_for(repo, home):
    write_files(home, {".config/git/ignore": "*.env\n"})
    assert "would be committed" not in repo.touch("a.env").run("check").out


@pytest.mark.parametrize(
    "files",
    [
        {GIT: ".env*\n!.env.example\n", BLOCK: "!.env.example\n", ".env.example": ""},
        {"a [b]/#c {d,e}!.key": "", "x/ lead.pem": "", "x/\u00e9$.env": "", "x/ca.pem": ""},
        {"seeit.toml": "[expect]\nblocked = ['keys/', '*.pem']\nassistants = ['cursor', 'gemini-cli']\n"},
    ],
)
def test_a_remedy_works_when_pasted(repo, files):
    before = repo.commit(files).everything()
    (finding,) = repo.findings()
    for paste in finding["add"]:
        assert "\n".join(["", *paste["lines"], ""]) in repo.run("check").out
        parts = [files.get(paste["file"], ""), "\n".join([*paste["lines"], ""])]
        repo.commit({paste["file"]: "".join(parts[::-1] if "the top" in paste["where"] else parts)})
    assert [finding for finding in repo.rules() if finding[1] != "note"] == []
    after = repo.everything()
    changed = {path for path, access in before.items() if after[path] != access}
    assert changed == {place["file"] for place in finding["places"]} - {GIT, "seeit.toml"}


@posix_only
@pytest.mark.parametrize("name", [BLOCK, ".geminiignore", ".claudeignore", ".cursorignore.txt", "seeit.toml"])
@pytest.mark.parametrize("target", [".env", ".git/notes"])
def test_no_line_of_a_links_target_is_shown(repo, name, target):
    repo.commit({"MARKER/a.py": ""}).write({target: "KEY=MARKER # x\n./MARKER\n!MARKER/b\n*\n*.{MARKER,b}\n"})
    os.rename("MARKER", "src")
    repo.commit()
    Path(name).symlink_to(target)
    commands = [
        ["check", "--format", form] for form in ("text", "json", "markdown", "github", "sarif", "gitlab")
    ]
    commands += [["check", "--fix", "--dry-run"], ["scan"], ["src/a.py", "--assistant", "all"], ["protect"]]
    for command in commands:
        result = repo.run(*command)
        assert "MARKER" not in result.out + result.err, command


def test_it_works_outside_git(folder):
    assert folder.write({BLOCK: "./a\n"}).rules() == [("unmatchable-pattern", "error")]


@posix_only
def test_an_ignore_file_that_links_out_of_the_repository_is_not_read(repo):
    Path(BLOCK).symlink_to(repo.write({"../private": "MARKER # x\n"}).root.parent / "private")
    result = repo.run("check")
    assert (result.code, "MARKER" in result.out) == (1, False)


@pytest.mark.parametrize(
    ("comment", "is_allowed"),
    [
        ("# seeit: allow reopened-secret -- test values", True),
        ("#seeit:allow dead-negation, reopened-secret: test values\n# more prose", True),
        ("# seeit: allow reopened-secret", False),
        ("# seeit: allow dead-negation -- another rule", False),
        ("# seeit: allow reopened-secret -- too far above\n", False),
    ],
)
def test_an_allow_comment_needs_the_rule_and_a_reason_just_above_the_line(repo, comment, is_allowed):
    repo.commit({BLOCK: f".env*\n{comment}\n!.env.test\n", ".env.test": ""})
    assert repo.rules() == ([] if is_allowed else [("reopened-secret", "warning")])


def test_since_reports_only_what_is_new_even_when_lines_move(repo):
    repo.commit({BLOCK: "old # 1\n", "a.env": ""})
    assert repo.rules("--since", "HEAD") == []
    repo.write({BLOCK: "new # 2\nold # 1\n", "b.env": "", "seeit.toml": "[expect]\nblocked = ['x']"})
    places = [
        (place["file"], place["line"])
        for finding in repo.findings("--since", "HEAD")
        for place in finding["places"]
    ]
    assert places == [(BLOCK, 1), ("seeit.toml", 2), ("b.env", 1)]
