import pytest

from tests.support.claude_chat import chat_with
from tests.support.planted import GITHUB, PLAIN


@pytest.mark.parametrize("command", ["leaks", "chats", "context", ".env"])
@pytest.mark.parametrize("output", ["text", "json"])
def test_a_key_in_a_chats_title_is_masked(repo, home, command, output):
    chat = chat_with(repo, "cat .env")
    chat.add("custom-title", customTitle=f"use {GITHUB} to deploy")
    chat.save(home)
    out = repo.run(command, "--format", output).out
    assert ("to deploy" in out, GITHUB[4:12] in out) == (True, False)


@pytest.mark.parametrize(
    "command",
    [
        ["protect"],
        [".env"],
        ["check"],
        ["check", "--fix", "--dry-run"],
        [".cursor/rules/a.mdc", "--mention", ".env"],
        ["diff"],
    ],
    ids=str,
)
@pytest.mark.parametrize("line", ["# was: GH={}", "dist/ # {}"])
def test_a_key_pasted_into_an_ignore_file_or_a_rule_is_not_shown(repo, command, line):
    rule = f"---\nglobs: {GITHUB}\n---\nUse tabs.\n"
    repo.commit().write(
        {".cursorignore": line.format(GITHUB) + "\n", ".env": "", ".cursor/rules/a.mdc": rule}
    )
    results = [repo.run(*command, "--format", form) for form in ("text", "json")]
    assert all(result.code < 2 and result.out and GITHUB not in str(result) for result in results)


def test_a_key_of_no_known_shape_is_masked_in_the_output(repo):
    result = repo.write({".cursorignore": f"cloudflare_api_token={PLAIN} # mine\n"}).run("check")
    assert ("(a key, not shown)" in " ".join(result.out.split()), PLAIN in result.out) == (True, False)
