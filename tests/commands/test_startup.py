"""What every request starts with. The conformance suite confirms it for the assistants that can be run."""

import json

from tests.support.project import posix_only, write_files

ALWAYS = "---\nalwaysApply: true\n---\n" + "Use tabs.\n" * 3200
ON_REQUEST = "---\ndescription: Twelve bytes\n---\n" + "Use tabs.\n" * 3200
SKILL = "---\nname: ship\ndescription: Ships it\n%s---\nA long body.\n"
RULE = ".cursor/rules/style.mdc"


def standing(repo, *options):
    items = repo.json("context", "--new-chat", *options)["standing"]
    return [(item.get("name", item["path"]), item["kind"], item["part"], item["bytes"]) for item in items]


def test_cursor_starts_with_rules_descriptions_and_servers_largest_first(repo, home):
    servers = {"mcpServers": {"tracker": {"env": {"KEY": "planted-token"}}, "off": {"disabled": True}}}
    write_files(home, {".cursor/mcp.json": json.dumps(servers), ".claude/agents/a.md": SKILL % "" + "x"})
    repo.write({RULE: ALWAYS, ".cursor/rules/ask.mdc": ON_REQUEST.replace("bytes", "bytes!")})
    repo.write({"AGENTS.md": "Be brief, always.\n", "CLAUDE.md": "Be brief, always.\n", "api/AGENTS.md": "x"})
    repo.write({".agents/skills/a/b/SKILL.md": SKILL % "", ".cursor/rules/c.mdc": "---\nglobs: *.c\n---\nx"})
    repo.write({".cursor/skills/manual/SKILL.md": SKILL % "disable-model-invocation: true\n"})
    assert standing(repo, "--assistant", "cursor") == [
        (RULE, "rule", "whole", len(ALWAYS)),
        ("AGENTS.md", "instructions", "whole", 18),
        (".cursor/rules/ask.mdc", "rule", "description", 13),
        (".agents/skills/a/b/SKILL.md", "skill", "description", 12),
        ((home / ".claude/agents/a.md").as_posix(), "subagent", "description", 12),
        ("tracker", "mcp", "description", None),
    ]
    assert "planted-token" not in "".join(repo.run("context", "--new-chat", "--assistant", "all")[1:])
    assert len(standing(repo, "--isolated", "--assistant", "cursor")) == 4


def test_imports_count_and_codex_cuts(repo):
    repo.write({"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "x" * 40_000})
    assert standing(repo, "--assistant", "claude-code")[0] == ("AGENTS.md", "import", "whole", 40_000)
    assert standing(repo, "--assistant", "codex") == [("AGENTS.md", "instructions", "whole", 32_768)]


@posix_only
def test_a_skill_that_is_linked_from_several_folders_counts_once(repo):
    repo.write({".agents/skills/ship/SKILL.md": SKILL % "", ".claude/settings.json": "{}"})
    (repo.root / ".claude/skills").symlink_to("../.agents/skills")
    (repo.root / ".agents/skills/loop").symlink_to("..")
    assert len(standing(repo)) == 1


def test_with_no_chat_context_points_to_it(repo):
    assert "--new-chat" in repo.run("context").err
    assert "--new-chat" in repo.run("help").out


def test_diff_reports_a_rule_that_becomes_always_on(repo):
    repo.commit({RULE: ON_REQUEST}).commit({RULE: ALWAYS})
    (change,) = repo.json("diff", "HEAD~", "HEAD")["standing"]
    assert change["before"] == {"part": "description", "bytes": 12}
    assert change["after"] == {"part": "whole", "bytes": len(ALWAYS)}
    for form in ("text", "markdown"):
        shown = repo.run("diff", "HEAD~", "--format", form).out
        assert f"grows by {len(ALWAYS) - 12:,} bytes" in shown
        assert "Nothing changes" not in shown
    assert "Nothing changes" in repo.run("diff").out


def test_a_skill_says_that_every_request_lists_it(repo):
    skill = ".agents/skills/ship/SKILL.md"
    repo.write({skill: "---\nname: ship\ndescription: Ships.\n---\nSteps.\n"})
    assert "every request lists it" in repo.run(skill, "-v").out
    assert "every request lists it" not in repo.run(skill, "-v", "--assistant", "claude-code").out
