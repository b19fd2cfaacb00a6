"""Which of the files that never load are findings, and whom each names."""

import pytest

SKILL = "---\nname: a\ndescription: For tests\n---\nBody\n"
CLAUDE = {"CLAUDE.md": "Be brief.\n"}


def places(repo, *options):
    findings = repo.json("check", *options)["findings"]
    inert = [finding for finding in findings if finding["rule"] == "inert-rule-file"]
    return [place["message"] for finding in inert for place in finding["places"]]


@pytest.mark.parametrize(
    ("path", "text", "assistant", "whom"),
    [
        (".claude/agents/a.md", "Review.\n", "claude-code", " (Claude Code)"),
        (".claude/agents/a.md", "---\nname: a\n---\nReview.\n", "claude-code", " (Claude Code)"),
        (".claude/agents/a.md", "---\ndescription: b\n---\nReview.\n", "claude-code", " (Claude Code)"),
        (".claude/skill/a/SKILL.md", SKILL, "claude-code", " (Claude Code)"),
        (".claude/skills/flat.md", SKILL, "claude-code", " (Claude Code)"),
        (".cursor/rule/a.mdc", "---\nalwaysApply: true\n---\nx\n", "cursor", ""),
        (".cursor/command/a.md", "Ship.\n", "cursor", ""),
        (".codex/agents/a.md", SKILL, "codex", " (Codex)"),
        (".gemini/commands/a.md", "Ship.\n", "gemini-cli", " (Gemini CLI)"),
    ],
)
def test_a_slip_has_the_cause_that_context_gives(repo, path, text, assistant, whom):
    (rule,) = repo.commit({path: text}).json("context", "--rules", "--assistant", assistant)["rules"]
    cause = rule["assistants"][assistant]["loading"]["cause"]
    assert places(repo) == [f"{path} is not sent, because {cause}{whom}"]


@pytest.mark.parametrize(
    "files",
    [
        {".agents/skills/a/SKILL.md": SKILL},
        {".claude/skills/a/SKILL.md": "Body\n"},
        {".claude/commands/a.md": "Ship.\n", ".codex/config.toml": ""},
        {".github/agents/a.md": "x", ".windsurf/rules/a.md": "x", "skills/a/SKILL.md": SKILL},
        {".claude/archive/a/SKILL.md": SKILL, "api/.claude/agents/a.md": SKILL},
        {".claude/agents/README.md": "x", ".claude/agents/empty.md": ""},
        {".claude/skills/a/SKILL.md": SKILL, ".claude/settings.json": '{"skillOverrides": {"a": "off"}}'},
        {".codex/agents/a.toml": 'name = "a"\n'},
        {".claude/agents/a.md": "Review.\n", "CLAUDE.md": "@.claude/agents/a.md\n"},
        {"AGENTS.md": "x", "api/AGENTS.md": "x", ".codex/config.toml": "", ".gemini/settings.json": "{}"},
    ],
)
def test_what_loads_elsewhere_or_is_off_on_purpose_is_no_finding(repo, files):
    assert places(repo.commit(CLAUDE | files)) == []


@pytest.mark.parametrize(
    ("signs", "whom"),
    [
        ({".codex/config.toml": ""}, " (Codex)"),
        ({".codex/config.toml": "", ".cursorignore": ""}, " (Cursor, Codex)"),
        (CLAUDE, ""),
    ],
)
def test_a_shared_skill_names_the_assistants_in_use_that_it_concerns(repo, signs, whom):
    path = ".agents/skills/a/SKILL.md"
    repo.commit(signs | {path: "Body\n"})
    assert places(repo) == [f"{path} is not sent, because it has no front matter{whom}"]


def test_the_number_of_places_stands_before_the_cause(repo):
    repo.commit({f".cursor/rules/{number}.mdc": "x" for number in range(9)})
    said = "(1 of 9 shown): .cursor/rules/0.mdc is not sent, because it has no front matter."
    assert said in " ".join(repo.run().out.split())
    (finding,) = repo.json("check")["findings"]
    assert all(words in finding["message"] for words in ("never loaded (8 of 9 shown): ", "`seeit PATH`"))
