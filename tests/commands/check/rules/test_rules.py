import pytest

from seeit.commands.check.rules import RULES
from tests.support.settings import BLOCK, CLAUDE, GIT, claude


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
def test_a_fault_gives_one_finding_and_its_exit_code(repo, files, rule, severity):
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
def test_sound_files_give_no_finding(repo, files):
    assert repo.commit(files).findings() == []


@pytest.mark.parametrize(
    ("lines", "rules"),
    [
        (["!schema.json", "*.json", "models/"], {"cancelled-negation", "swallowed-source"}),
        (["*.pem", "!*.pem"], {"reopened-secret"}),
        (["data/", "!data/a.txt"], {"dead-negation"}),
        (["*.md"], {"blocked-instructions"}),
    ],
)
@pytest.mark.parametrize("file", [".cursorignore", ".geminiignore", CLAUDE])
def test_the_general_rules_judge_each_assistants_own_lines(repo, file, lines, rules):
    repo.touch("schema.json", "models/a.bin", "src/models/user.py")
    repo.write(dict.fromkeys(["AGENTS.md", "GEMINI.md" if "gemini" in file else "a.md"], "Use tabs.\n"))
    repo.commit({file: claude(*lines) if file == CLAUDE else "\n".join(lines)})
    assert {finding["rule"] for finding in repo.findings() if finding["file"] == file} == rules
