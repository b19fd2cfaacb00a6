"""The cause that is given when an instruction file or a skill is not loaded.

The conformance suite has the facts.
"""

import os
import re

import pytest

from tests.support.planted import DB_ENV
from tests.support.project import posix_only, write_files

SKILL = "---\nname: a\ndescription: For tests\n{}---\nBody\n"


def told(repo, path, assistant, *options):
    return " ".join(repo.run(path, "--assistant", assistant, *options).out.split())


def test_a_git_ignored_gemini_md_is_sent_as_meant(repo):
    answer = repo.write({".gitignore": "GEMINI.md\n", "GEMINI.md": "Be brief.\n"}).answer("GEMINI.md")
    assert (answer["verdict"], answer["access"], answer["advice"][0]["lines"]) == (
        "present",
        "blocked",
        ["!/GEMINI.md"],
    )
    repo.write({".geminiignore": "!GEMINI.md\n"})
    assert "overrides .gitignore:1 for a read, but not for" in told(repo, "GEMINI.md", "gemini-cli", "-v")
    assert repo.write({".geminiignore": "GEMINI.md\n"}).answer("GEMINI.md")["verdict"] == "leaked"


@pytest.mark.parametrize(
    ("assistant", "files", "cause", "rule"),
    [
        (
            "gemini-cli",
            {".gemini/skills/flat.md": SKILL.format("")},
            "skills/NAME/SKILL.md",
            "inert-rule-file",
        ),
        ("claude-code", {".claude/skills/a/skill.md": SKILL.format("")}, "in capitals", "inert-rule-file"),
        (
            "claude-code",
            {".claude/skills/a/SKILL.md": SKILL.format("disable-model-invocation: true\n")},
            "disable-model-invocation",
            None,
        ),
        ("gemini-cli", {"AGENTS.md": "x"}, "context.fileName", None),
        ("claude-code", {"AGENTS.md": "x", "CLAUDE.md": "y"}, "CLAUDE.md takes its place", None),
        (
            "claude-code",
            {"AGENTS.md": "x", "CLAUDE.md": "AGENTS.md"},
            "CLAUDE.md takes its place",
            "broken-link",
        ),
        (
            "claude-code",
            {"CLAUDE.md": "@docs/gone.md\n@types/node"},
            "imports docs/gone.md, which does not exist",
            "broken-link",
        ),
        (
            "claude-code",
            {".claude/rules/a.md": "---\nglobs: web/**\nalwaysApply: false\n---\nx"},
            "only `paths` limits it",
            "bad-front-matter",
        ),
        ("codex", {"api/AGENTS.md": "x"}, "below the folder in which Codex starts", None),
    ],
)
def test_the_cause_is_given_and_a_mistake_is_a_finding(repo, assistant, files, cause, rule):
    assert cause in told(repo.write(files), next(iter(files)), assistant)
    assert repo.rules("--assistant", assistant) == ([(rule, "warning")] if rule else [])


def test_any_entry_named_git_ends_the_walk_of_codex(repo):
    (repo.write({"AGENTS.md": "x"}).root / "api/.git").mkdir(parents=True)
    assert "does not load it: the search" in told(
        repo, str(repo.root / "AGENTS.md"), "codex", "--root", "api"
    )


@posix_only
def test_codex_skips_a_skill_file_that_is_a_link(repo):
    (repo.write({"kit/a.md": SKILL.format("")}).root / ".agents/skills/a").mkdir(parents=True)
    os.symlink("../../../kit/a.md", ".agents/skills/a/SKILL.md")
    assert "a SKILL.md that is a symlink is skipped" in told(repo, ".agents/skills/a/SKILL.md", "codex")


def test_a_line_past_the_cut_is_not_in_the_window(repo):
    said = told(repo.write({"AGENTS.md": ("x" * 99 + "\n") * 400}), "AGENTS.md:400", "codex")
    assert all(
        phrase in said for phrase in ("Line 400 is not in the window", "in line 328", "project_doc_max_bytes")
    )
    assert "line 327 is in the window" in told(repo, "AGENTS.md:327", "codex").lower()


def test_auto_memory_is_part_of_the_load(repo, home):
    path = f".claude/projects/{re.sub('[^A-Za-z0-9]', '-', str(repo.root))}/memory/MEMORY.md"
    write_files(home, {path: "note\n" * 300})
    (item,) = repo.json("context", "--new-chat", "--assistant", "claude-code")["standing"]
    assert (item["bytes"], repo.answer(home / path, "--assistant", "claude-code")["verdict"]) == (
        1000,
        "present",
    )


def test_every_skill_is_named_and_only_some_are_described(repo, home):
    write_files(
        home, {f".claude/skills/s{n}/SKILL.md": f"---\ndescription: {'x' * 350}\n---\n" for n in range(120)}
    )
    parts = [
        item["part"] for item in repo.json("context", "--new-chat", "--assistant", "claude-code")["standing"]
    ]
    assert (len(parts), 60 < parts.count("description") <= 70) == (120, True)


def test_an_instruction_file_or_setting_that_cannot_be_read_is_named(repo, home, close):
    repo.write({"CLAUDE.md": "@.env\n", ".env": DB_ENV})
    write_files(home, {".claude.json": "{"})
    assert ".claude.json is not valid JSON" in repo.run("context", "--new-chat").err
    close("CLAUDE.md")
    assert "cannot read CLAUDE.md" in repo.run(".env").err
