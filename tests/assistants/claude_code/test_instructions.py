from pathlib import Path

from tests.support.project import claude_answer, posix_only


def test_claude_memory_and_its_imports(repo):
    sent = {
        "CLAUDE.md": "See @docs/1.md, not `@quoted.md`.\n```\n@fenced.md\n```\n",
        "../CLAUDE.md": "x",
        "CLAUDE.local.md": "x",
        ".claude/CLAUDE.md": "x",
        ".claude/rules/deep/a.md": "x",
        **{f"docs/{hop}.md": f"@{hop + 1}.md" for hop in range(1, 5)},
    }
    unsent = {"docs/5.md": "x", "quoted.md": "x", "fenced.md": "x", "AGENTS.md": "x", "lib/CLAUDE.md": "x"}
    repo.write(sent | unsent)
    assert [path for path in sent | unsent if claude_answer(repo, path)["presence"] == "injected"] == list(
        sent
    )


@posix_only
def test_the_target_of_a_linked_memory_file_is_sent(repo):
    repo.write({"AGENTS.md": "x"})
    Path("CLAUDE.md").symlink_to("AGENTS.md")
    assert claude_answer(repo, "AGENTS.md")["presence"] == "injected"
