import json
import os
from pathlib import Path

import pytest

from seeit.commands.check.rules import RULES
from tests.support.project import posix_only, write_files

BLOCK, GIT = ".cursorignore", ".gitignore"


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_each_rules_own_example(repo, rule):
    """`--explain` and docs/rules.md show these very files."""
    repo.write({"../policy.toml": f"[check]\nenable = ['{rule.id}']\n"})
    options = [] if rule.on_by_default else ["--config", "../policy.toml"]
    if rule.committed:
        repo.commit(rule.committed).git("tag", "base")
        options += ["--since", "base"]
    assert repo.commit(rule.examples["Before"]).rules(*options) == [(rule.id, rule.severity)]
    repo.git("rm", "-rq", ".")
    assert repo.commit(rule.examples["After"]).rules(*options) == []
    assert rule.remedy in repo.run("check", "--explain", rule.id).out


@pytest.mark.parametrize(
    ("files", "rule", "severity"),
    [
        ({BLOCK: "out\n!out/**/a\n"}, "dead-negation", "error"),
        ({BLOCK: "*\n!lib/**\n"}, "dead-negation", "error"),
        ({BLOCK: "dist/\n!apps/*/dist/a.js\n"}, "dead-negation", "error"),
        ({BLOCK: "!a/b/\na/\n"}, "dead-negation", "error"),
        ({GIT: "out/\n!out/a\n"}, "dead-negation", "warning"),
        ({GIT: "out/\n", BLOCK: "!out/a\n"}, "dead-negation", "warning"),
        ({BLOCK: "!node_modules/x/\n"}, "dead-negation", "warning"),
        ({BLOCK: "a\t#note\n"}, "inline-comment", "error"),
        ({GIT: "a # note\n"}, "inline-comment", "warning"),
        *(
            ({BLOCK: f"{line}\n"}, "unmatchable-pattern", "error")
            for line in (
                "./a",
                "~/a",
                "../a",
                "a\\b",
                "a\\",
                "C:\\a",
                "*.{a,b}",
                '"a b"',
                "'a',",
                "^a",
                ".*\\.log$",
                "(a|b)",
                "a[b",
                "!",
                "a//b",
                "/home/dev/shop/keys",
                "$HOME/.ssh",
                "${workspaceFolder}/a",
                "\u201ca\u201d",
                "- a",
                "a.txt, b.txt",
                "<<<<<<< HEAD",
                "a\u200b",
                "a\u200bb",
                "read(.env)",
            )
        ),
        ({".geminiignore": "- a\n"}, "unmatchable-pattern", "error"),
        ({".geminiignore": "a # b\n"}, "inline-comment", "error"),
        ({BLOCK: "queries/\n", "db/queries/a.sql": ""}, "swallowed-source", "warning"),
        ({".seeit.toml": "[expect]\n"}, "unread-config", "warning"),
        ({"pyproject.toml": "[seeit.expect]\nblocked = ['a']\n"}, "unread-config", "warning"),
        ({"seeit.toml": "[tool.x]\n[expect]\nblocked = ['a']\n"}, "expectation", "error"),
        ({BLOCK: "logs/ \n"}, "disputed-pattern", "note"),
        ({BLOCK: "lib\\.key\n", "lib/x": ""}, "unmatchable-pattern", "error"),
        ({BLOCK: "[id].tsx\n", "app/[id].tsx": ""}, "unescaped-brackets", "error"),
        ({BLOCK: "app/[...all]/**\n", "app/[...all]/a": ""}, "unescaped-brackets", "error"),
        ({BLOCK: "a\r\n".encode("utf-16")}, "bad-encoding", "error"),
        ({GIT: b"a\n" + "b\n".encode("utf-16")}, "bad-encoding", "warning"),
        ({f"{BLOCK}/x": ""}, "bad-encoding", "error"),
        *(
            ({name: "a\n"}, "misnamed-file", "error")
            for name in (
                ".cursorindexignore",
                "cursorignore",
                ".cursor/ignore",
                ".cursorignore.txt",
                "a/.cursor-ignore",
            )
        ),
        ({"deploy/prod.env": ""}, "exposed-secret", "warning"),
        ({GIT: ".env*\n", BLOCK: ".env\n"}, "exposed-secret", "warning"),
        ({BLOCK: "!.env*\n"}, "reopened-secret", "warning"),
        ({BLOCK: "*.key\n!certs/*\n"}, "reopened-secret", "warning"),
        ({GIT: "db/\n", "db/a.sql": "", "lib/db/a.py": ""}, "swallowed-source", "warning"),
        ({GIT: "**/env.*\n", "lib/env.ts": ""}, "swallowed-source", "warning"),
        ({BLOCK: ".cursor/\n", ".cursor/rules/a.mdc": "---\n---\nx"}, "blocked-instructions", "warning"),
        ({".cursor/rules/a.mdc": "no front matter"}, "inert-rule-file", "warning"),
        ({BLOCK: "[!a]x\n"}, "disputed-pattern", "note"),
        ({BLOCK: "NOTES\n", "notes": ""}, "disputed-pattern", "note"),
        *(
            ({name: "a\n"}, "placebo-file", "warning")
            for name in (".codexignore", ".copilotignore", "a/.geminiignore")
        ),
        ({".claude/settings.json": "// x\n{}"}, "void-settings", "error"),
        (
            {".claude/settings.json": '{"permissions": {"deny": ["Glob(a)", "Write(a)"]}}'},
            "void-settings",
            "warning",
        ),
        ({".claude/settings.json": '{"permissions": {"read": {"deny": ["a"]}}}'}, "void-settings", "warning"),
        ({BLOCK: "out/\n", f"out/{BLOCK}": "!a\n"}, "dead-negation", "warning"),
        ({".claude/settings.json": "{}".encode("utf-16")}, "void-settings", "error"),
        ({".claude/settings.json": '{"deny": ["Read(a)"]}'}, "void-settings", "warning"),
        ({".claude/settings.json": '{"permissions": {"deny": "Read(a)"}}'}, "void-settings", "error"),
    ],
)
def test_faults(repo, files, rule, severity):
    assert repo.commit(files).rules() == [(rule, severity)]
    assert (repo.run("check").code, repo.run("check", "--strict").code) == (
        severity == "error",
        severity != "note",
    )


@pytest.mark.parametrize(
    "files",
    [
        {},
        {BLOCK: "\ufeffa\r\na \r\nunused/\n*$py.class\n~$*\n\\#*\\#\n*.py[cod]\nfoo\\.txt\n"},
        {BLOCK: "out/\n!keep.txt\n"},
        {BLOCK: "*.c++\n*.tx$\n* copy.*\n*,cover\n/home/\n"},
        {GIT: "logs/\n!logs/.gitkeep\n.vscode/\n!.vscode/settings.json\n.yarn\n!.yarn/releases\n"},
        {GIT: "*.pem\n.pypirc\n"},
        {BLOCK: "!.cursor**/*\n"},
        {BLOCK: "/*\n!/lib/\n"},
        {BLOCK: "apps/*\n!apps/web/\n*.md\n!apps/*/README.md\n"},
        {BLOCK: "!dist/\n!data.csv\n", GIT: "dist/\n"},
        {BLOCK: "!a\na\n!a\n"},
        {BLOCK: "!*.md\nprivate.md\n"},
        {BLOCK: ".env*\n!.env.example\n", GIT: ".env\n", ".env.example": ""},
        {BLOCK: "C #1.txt\n", "docs/C #1.txt": ""},
        {BLOCK: "app/[id]/\n"},
        {BLOCK: "models/\nvendor/\n", "models/a.py": "", "lib/vendor/b.py": ""},
        {BLOCK: "/third/\n", "third/AGENTS.md": "x"},
        {".ignore": "*.{a,b}\n", ".cursor/.gitignore": "a\n", "docs/cursorignore.md": "x"},
        {"lib/secrets.py": "", "lib/token.json": "", "cert.pem": ""},
        {
            ".cursor/rules/a.md": "",
            ".cursor/rules/README.md": "x",
            ".claude/settings.json": "",
            ".claudeignore": "\n",
        },
        {".geminiignore": "a\n", ".aiderignore": "a\n", ".windsurfignore": "a\n"},
        {BLOCK: "*\n!lib/\n!lib/**\n.\\#*\n", "scripts/cursor-ignore": "#!/bin/sh\n"},
    ],
)
def test_what_would_be_noise(repo, files):
    assert repo.commit(files).findings() == []


def test_like_findings_are_grouped(repo):
    repo.commit({BLOCK: "a # 1\nb # 2\n", f"x/{BLOCK}": "c # 3\n", "a.env": "", "x/b.env": ""})
    assert [(each["rule"], each["file"], len(each["places"])) for each in repo.findings()] == [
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
    assert [each for each in repo.rules() if each[1] != "note"] == []
    changed = {path for path, access in before.items() if repo.everything()[path] != access}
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
        ["check", "--format", each] for each in ("text", "json", "markdown", "github", "sarif", "gitlab")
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
def test_allow_comments(repo, comment, is_allowed):
    repo.commit({BLOCK: f".env*\n{comment}\n!.env.test\n", ".env.test": ""})
    assert repo.rules() == ([] if is_allowed else [("reopened-secret", "warning")])


def test_since_reports_only_what_is_new_even_when_lines_move(repo):
    repo.commit({BLOCK: "old # 1\n", "a.env": ""})
    assert repo.rules("--since", "HEAD") == []
    repo.write({BLOCK: "new # 2\nold # 1\n", "b.env": "", "seeit.toml": "[expect]\nblocked = ['x']"})
    places = [
        (place["file"], place["line"])
        for each in repo.findings("--since", "HEAD")
        for place in each["places"]
    ]
    assert places == [(BLOCK, 1), ("seeit.toml", 2), ("b.env", 1)]


@pytest.mark.parametrize(
    ("expect", "files", "shown"),
    [
        ("blocked = ['.env', 'vault/']", {BLOCK: ".env\nvault/\n"}, None),
        ("blocked = ['.env*', '!.env.example']", {BLOCK: ".env*\n!.env.example\n"}, None),
        ("blocked = ['.env']", {GIT: ".env\n"}, ".env is hidden"),
        ("blocked = ['.env']", {BLOCK: "/.env\n"}, "/.env is hidden"),
        ("blocked = ['*.crt']", {BLOCK: "*.crt\n!a/demo.crt\n"}, "a/demo.crt is findable"),
        ("blocked = ['key']", {BLOCK: "KEY\n"}, "disputed"),
        ("blocked = ['key']", {BLOCK: "key\n", f"a/{BLOCK}": "!key\n"}, "a/key"),
        (
            "findable = ['/lib/']\nblocked = ['key']",
            {BLOCK: "key\n", "lib/key": "", "lib/a.png": "", "lib/a.py": ""},
            None,
        ),
        ("findable = ['/lib/']", {BLOCK: "*.sql\n", "lib/a.sql": ""}, "lib/a.sql is blocked"),
        (
            "blocked = ['vault/']\nassistants = ['cursor', 'claude-code']",
            {BLOCK: "vault/\n"},
            '"Read(**/vault/**)"',
        ),
        (
            "blocked = ['vault/']\nassistants = ['gemini-cli']",
            {BLOCK: "vault/\n"},
            "`vault/` to .geminiignore",
        ),
        ("blocked = ['*.crt']", {BLOCK: "*.crt\n!test*\n"}, "is findable"),
        ("blocked = ['./key']", {}, "can match nothing"),
        ("blocked = ['key']\nassistants = ['cursor', 'gemini-cli']", {BLOCK: "key\n"}, "gemini-cli"),
    ],
)
def test_expectations(repo, expect, files, shown):
    findings = repo.commit(files | {"seeit.toml": f"[expect]\n{expect}\n"}).findings()
    assert [shown in each["message"] for each in findings if each["rule"] == "expectation"] == [True] * bool(
        shown
    )


def test_the_line_that_an_expectation_asks_for_satisfies_it(repo):
    rules = ["Read(**/.env)", "Read(**/*.pem)", "Read(**/vault/**)", "Read(/a/b/**)"]
    repo.commit(
        {
            "seeit.toml": "[expect]\nblocked = ['.env', '*.pem', 'vault/', '/a/b/']\n"
            "assistants = ['claude-code']"
        }
    )
    assert all(rule in repo.findings()[0]["message"] for rule in rules)
    assert (
        repo.commit({".claude/settings.json": json.dumps({"permissions": {"deny": rules}})}).findings() == []
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(("name", "table"), [("seeit.toml", "check"), ("pyproject.toml", "tool.seeit.check")])
def test_configuration_as_people_save_it(repo, encoding, name, table):
    text = (
        f"[{table}]\r\nexclude = ['/x/']\r\nenable = ['duplicate-line']\r\ndisable = ['inline-comment']\r\n"
    )
    repo.commit({name: text.encode(encoding), BLOCK: "a\na\nb # c\n", f"x/{BLOCK}": "./a\n", "x/.env": ""})
    assert repo.rules() == [("duplicate-line", "warning")]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[expect]\nblockd = []", "did you mean 'blocked'"),
        ("[chek]", "did you mean 'check'"),
        ("[check]\nenable = ['dead-negaton']", "did you mean 'dead-negation'"),
        ("[expect]\nassistants = ['claude']", "did you mean 'claude-code'"),
        ("[expect]\nblocked = '.env'", "list of strings"),
        ("expect = 1", "must be a table"),
        ("[expect", "not valid TOML"),
    ],
)
def test_bad_configuration(repo, text, complaint):
    result = repo.write({"seeit.toml": text}).run("check")
    assert (result.code, complaint in result.err, result.err.count("\n")) == (2, True, 1)


def test_one_policy_for_many_repositories(repo):
    repo.commit().write({"../policy.toml": "[expect]\nblocked = ['key']"})
    os.chdir(repo.root.parent)
    assert repo.rules("--root", "shop", "--config", "policy.toml") == [("expectation", "error")]
