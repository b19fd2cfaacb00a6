"""What fills a window. The conformance suite compares the sizes with real requests."""

import re

import pytest

from tests.support.claude_chat import ClaudeChat

RULE = "---\nglobs: src/**\n---\n" + "Use tabs.\n" * 3200
FILES = {"src/a.ts": "a\n" * 1500, "src/b.ts": "b\n" * 500}


@pytest.fixture
def chat(repo):
    chat = ClaudeChat(repo.write(FILES).root)
    chat.add("user", "Fix it.")
    return chat


def read(chat, path):
    lines = {"file": {"startLine": 1, "numLines": FILES[path].count("\n")}}
    chat.call("Read", {"file_path": str(chat.root / path)}, lines, FILES[path])


def test_each_item_has_its_size_and_the_largest_come_first(repo, home, chat):
    read(chat, "src/b.ts")
    chat.call("Bash", {"command": "npm test"}, output="é" * 10_000)
    chat.call("Grep", {"pattern": "x"}, output="s" * 5000)
    chat.call("mcp__docs__find", {}, output="m" * 8000)
    chat.add("user", "p" * 2000)
    chat.save(home)
    items = [(item["kind"], item["bytes"]) for item in repo.json("context")["items"] if item["bytes"] >= 1000]
    assert items == [("command", 20_000), ("mcp", 8000), ("search", 5000), ("paste", 2000), ("file", 1000)]
    shown = repo.run("context").out
    assert re.search(r"(?s)20,000 .*`npm test`.*8,000 .*mcp__docs__find.*1,000 .*src/b\.ts", shown)
    assert "éé" not in shown
    assert "pp" * 2 not in shown


def test_repeated_reads_of_one_file_are_marked(repo, home, chat):
    for path in ("src/a.ts", "src/b.ts", "src/a.ts"):
        read(chat, path)
    chat.save(home)
    files = [(item["path"], item["repeated"]) for item in repo.json("context")["items"] if item["path"]]
    assert files == [("src/a.ts", True), ("src/a.ts", True), ("src/b.ts", False)]
    assert re.search(r"6,000 .* src/a\.ts, read 2 times", repo.run("context").out)


def test_a_summary_takes_the_place_of_what_came_before(repo, home, chat):
    read(chat, "src/a.ts")
    chat.compact()
    chat.save(home)
    report = repo.json("context")
    assert [item["kind"] for item in report["items"] if item["fate"] == "kept"] == ["summary"]
    assert report["accounted"]["bytes"] == len("the summary")


def test_it_says_how_much_of_the_recorded_total_it_accounts_for(repo, home, chat):
    chat.call("Bash", {"command": "npm test"}, output="x" * 40_000)
    chat.add("assistant", [{"type": "text", "text": "Done."}])
    chat.lines[-1]["message"]["usage"] = {"input_tokens": 20_000}
    chat.save(home)
    assert repo.json("context")["accounted"]["recorded_tokens"] == 20_000
    assert "50% of the 20,000" in repo.run("context").out


def test_a_mention_adds_its_file_and_the_rule_that_comes_with_it(repo):
    repo.write(FILES | {".cursor/rules/style.mdc": RULE, "AGENTS.md": "x" * 100})
    what_if = ("context", "--new-chat", "--mention", "src/b.ts")
    added = {item["path"]: item["bytes"] for item in repo.json(*what_if)["adds"]}
    assert added == {".cursor/rules/style.mdc": len(RULE), "src/b.ts": 1000}
    assert f"the first request has {len(RULE) + 1000 + 100:,} bytes" in repo.run(*what_if).out
    assert "first turn" not in repo.run("context", "--new-chat").out


def test_a_new_chat_is_one_table_for_all_and_names_who_gets_nothing(repo):
    shown = repo.write({"AGENTS.md": "Be brief.\n"}).run("context", "--new-chat", "--assistant", "all").out
    assert shown.count("AGENTS.md") == 1
    assert re.search(r"Gemini CLI starts with no rule, instruction file", shown)


def test_one_table_has_every_rule_with_its_trigger_and_who_loads_it(repo):
    skill = "---\nname: ship\ndescription: Ship it.\n---\nSteps.\n"
    files = {".cursor/rules/style.mdc": RULE, ".cursor/rules/old.md": "x\n", "GEMINI.md": "Be brief.\n"}
    files |= {".claude/skills/ship/SKILL.md": skill}
    rules = {rule["path"]: rule for rule in repo.write(files).json("context", "--rules")["rules"]}
    assert {path: rule["bytes"] for path, rule in rules.items()} == {path: len(files[path]) for path in files}
    assert rules[".cursor/rules/style.mdc"]["trigger"] == "src/**"
    assert ".mdc" in rules[".cursor/rules/old.md"]["assistants"]["cursor"]["why"]
    loads = {name: loading["loads"] for name, loading in rules["GEMINI.md"]["assistants"].items()}
    assert loads == {"cursor": "never", "claude-code": "never", "gemini-cli": "always"}
    shown = repo.run("context", "--rules").out
    assert all(shown.count(f" {path}") == 1 for path in files if path != "GEMINI.md")
