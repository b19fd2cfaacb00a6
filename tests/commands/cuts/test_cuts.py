"""What `seeit context` says to cut. Sizes come from the files and records that each test writes."""

import json

import pytest

from tests.support.claude_chat import started_chat
from tests.support.codex_chat import said, save_codex_chat
from tests.support.planted import GITHUB
from tests.support.project import posix_only, write_files


def part(heading, lines):
    return f"## {heading}\n\n" + "".join(f"Rule {at} of {heading} is é.\n" for at in range(lines)) + "\n"


def size(*texts):
    return len("".join(texts).encode())


PARTS = {"Style": part("Style", 500), "Database": part("Database", 2300), "Tests": part("Tests", 800)}
LARGE = "# Shop\n\n" + "".join(PARTS.values())
SHARED = "Run the linter before each commit, and never push to the main branch. " * 4 + "\n"
CODEX_LIMIT = 32_768


def new_chat(repo, *assistants):
    return repo.json("context", "--new-chat", *(f"--assistant={name}" for name in assistants))


def read(chat, path, text, first, count):
    lines = {"file": {"startLine": first, "numLines": count}}
    chat.call("Read", {"file_path": str(chat.root / path)}, lines, text)


@pytest.mark.parametrize("assistant", ["cursor", "claude-code", "codex"])
def test_a_large_file_says_so_and_points_to_its_sections(repo, assistant):
    repo.write({"AGENTS.md": LARGE})
    assert size(LARGE) > 93_000
    shown = repo.run("AGENTS.md", "--assistant", assistant).out
    assert f"It is large ({size(LARGE):,} bytes). `seeit context --new-chat`" in shown
    (file,) = new_chat(repo, assistant)["large_files"]
    found = [(section["heading"], section["bytes"]) for section in file["sections"]]
    assert found[:3] == [(heading, size(PARTS[heading])) for heading in ("Database", "Tests", "Style")]


def test_a_small_instruction_file_and_a_large_document_get_no_advice(repo):
    repo.write({"AGENTS.md": part("Style", 20), "notes.md": LARGE})
    assert "large" not in repo.run("AGENTS.md").out + repo.run("notes.md").out
    assert new_chat(repo)["advice"] == []


@pytest.mark.parametrize("heading", PARTS)
def test_a_saving_is_what_the_move_saves_even_where_the_file_is_cut(repo, heading):
    (file,) = new_chat(repo.write({"AGENTS.md": LARGE}), "claude-code", "codex")["large_files"]
    (section,) = (section for section in file["sections"] if section["heading"] == heading)
    first, last = section["lines"]
    assert "".join(LARGE.splitlines(keepends=True)[first - 1 : last]) == PARTS[heading]
    left = size(LARGE.replace(PARTS[heading], ""))
    assert section["saves"] == {"claude-code": size(LARGE) - left, "codex": max(CODEX_LIMIT - left, 0)}
    arrives = LARGE.encode()[size(LARGE.partition(PARTS[heading])[0]) : CODEX_LIMIT][: size(PARTS[heading])]
    assert section["cut_off"] == {"claude-code": 0, "codex": size(PARTS[heading]) - len(arrives)}


@pytest.mark.parametrize("assistant", ["cursor", "cursor-cli", "claude-code", "gemini-cli", "codex"])
def test_a_section_in_each_advised_place_is_found_and_not_always_sent(repo, assistant):
    repo.write({"GEMINI.md" if assistant == "gemini-cli" else "AGENTS.md": LARGE})
    places = [
        line.split(": ")[1].split()[0].rstrip(",")
        for line in new_chat(repo, assistant)["advice"][-1]["lines"]
    ]
    assert len(places) == (1 if assistant == "codex" else 2)
    paths = [place.replace("NAME", "db") if "/" in place else f"db/{place}" for place in places]
    for path in paths:
        front = "name: db\ndescription: Tables." if "SKILL" in path else "globs: db/**\npaths: db/**"
        repo.write({path: f"---\n{front}\n---\n{PARTS['Database']}"})
    rules = repo.json("context", "--rules", "--assistant", assistant)["rules"]
    loads = {rule["path"]: rule["assistants"][assistant]["loads"] for rule in rules}
    assert [loads[path] for path in paths] == ["with a matching file", "on request"][-len(paths) :]


def test_headings_are_shown_without_keys_and_no_other_text_is(repo):
    text = part(f"Token {GITHUB.strip()}", 1) + part("Login password: swordfish", 1)
    text += "```sh\n# unseen\n```\nSetext\n---\n" + "Unseen prose.\n" * 1000
    repo.write({"CLAUDE.md": f"---\n# unseen\n---\n{text}@.env @run.sh\n"})
    repo.write({".env": "# unseen\nA=1\n" * 1000, "run.sh": "# unseen\nls\n" * 1000})
    for form in ("text", "json"):
        shown = repo.run("context", "--new-chat", "--assistant", "claude-code", "--format", form, "-v").out
        assert all(word in shown for word in ("Setext", "Token", "Login", "run.sh"))
        assert not any(
            word.lower() in shown.lower() for word in (GITHUB.strip()[-20:], "swordfish", "unseen")
        )


def test_a_large_rule_that_a_mention_brings_has_sections_too(repo):
    repo.write({".cursor/rules/db.mdc": f"---\nglobs: db/**\n---\n{LARGE}", "db/a.sql": ""})
    assert new_chat(repo)["large_files"] == []
    (file,) = repo.json("context", "--new-chat", "--mention", "db/a.sql")["large_files"]
    assert file["sections"][0]["heading"] == "Database"


def test_a_paragraph_in_two_imports_is_sent_twice_however_it_is_wrapped(repo):
    wrapped = SHARED.replace(", ", ",\n")
    repo.write({"CLAUDE.md": "@a.md @b.md\n", "a.md": part("A", 30) + SHARED, "b.md": f"# B\n\n{wrapped}"})
    report = new_chat(repo, "claude-code")
    where = {"path": "b.md", "lines": [[3, 7]], "bytes": size(wrapped), "also_in": "a.md"}
    assert report["shared_text"] == [where | {"assistants": ["claude-code"]}]
    assert report["advice"][0]["message"].startswith("Delete lines 3-7 from b.md")
    assert "linter" not in repo.run("context", "--new-chat").out + json.dumps(report)


def test_it_never_says_to_delete_text_that_another_assistant_gets_only_there(repo):
    repo.write({"AGENTS.md": f"# A\n{SHARED}", "CLAUDE.md": f"# C\n{SHARED}"})
    report = new_chat(repo, "cursor", "claude-code", "codex")
    assert [text["assistants"] for text in report["shared_text"]] == [["cursor"]]
    assert "Delete" not in report["advice"][0]["message"]
    assert new_chat(repo, "claude-code", "codex")["shared_text"] == []


def test_in_a_chat_it_does_not_say_so_either(repo, home):
    repo.write(
        {"AGENTS.md": SHARED, "CLAUDE.md": f"@AGENTS.md\n\n{part('C', 3)}{SHARED}", ".codex/config.toml": ""}
    )
    started_chat(repo.root).save(home)
    (advice,) = repo.json("context")["advice"]
    assert "from CLAUDE.md" in advice["message"]


@posix_only
def test_a_link_and_a_shared_heading_are_no_repeat(repo):
    repo.write({"AGENTS.md": f"# Tests\n{SHARED}", ".cursorrules": "# Tests\nBe brief.\n"})
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    assert new_chat(repo, "all")["shared_text"] == []


def test_a_long_chat_names_its_commands_and_ends_with_what_to_do(repo, home):
    chat = started_chat(repo.root)
    for _ in range(3):
        chat.call("Bash", {"command": "cd web && TOKEN=swordfish npm test | cat"}, output="x" * 20_000)
    chat.call("Bash", {"command": "git log -p --grep swordfish"}, output="y" * 30_000)
    chat.call("Bash", {"command": "ls"}, output="z" * 100)
    chat.save(home)
    shown = repo.run("context").out
    ranking, steps = (" ".join(text.split()) for text in shown.split("What to do:"))
    assert (
        "60,000 66% 1 the output of `npm test`, run 3 times 30,000 33% 1 the output of `git log`" in ranking
    )
    assert [word in steps for word in ("`npm test`", "--oneline", "`ls`", "/compact")] == [
        True,
        True,
        False,
        True,
    ]
    report = repo.json("context")
    assert [item["command"] for item in report["items"][:2]] == ["git log", "npm test"]
    assert "swordfish" not in shown + json.dumps(report)


def test_a_command_that_a_script_ran_is_named(repo, home):
    output = "commit 1\n" * 2000
    step = {"type": "CommandExecution", "command": ["bash", "-lc", "git log"], "aggregated_output": output}
    save_codex_chat(
        home,
        ("session_meta", {"cwd": str(repo.root)}),
        said("Look."),
        ("response_item", {"type": "custom_tool_call", "call_id": "1", "name": "exec", "input": "run()"}),
        ("event_msg", {"item": step}),
        ("response_item", {"type": "custom_tool_call_output", "call_id": "1", "output": output}),
    )
    assert repo.json("context", "--assistant", "codex")["items"][0]["command"] == "git log"


def test_only_lines_that_the_window_still_holds_count_as_read_again(repo, home):
    line = "x" * 99 + "\n"
    chat = started_chat(repo.write(dict.fromkeys(["a.py", "b.py", "c.py"], line * 100)).root)
    read(chat, "c.py", line * 100, 1, 100)
    chat.compact()
    for path, first, count in [("a.py", 1, 60), ("a.py", 41, 60), ("b.py", 1, 50), ("b.py", 51, 50)]:
        read(chat, path, line * count, first, count)
    read(chat, "c.py", line * 100, 1, 100)
    chat.save(home)
    assert repo.json("context")["read_again"] == [{"path": "a.py", "times": 2, "bytes": size(line * 20)}]


def test_reading_an_instruction_file_sends_it_twice(repo, home):
    text = part("Style", 100)
    chat = started_chat(repo.write({"CLAUDE.md": text}).root)
    read(chat, "CLAUDE.md", text, 1, text.count("\n"))
    chat.save(home)
    assert repo.json("context")["read_again"] == [{"path": "CLAUDE.md", "times": 2, "bytes": size(text)}]


def test_a_short_chat_has_no_empty_section(repo, home):
    started_chat(repo.root).save(home)
    shown = repo.run("context").out
    assert not any(
        words in shown for words in ("What to do", "Sent twice", "Files,", "summarized", "four bytes")
    )
    assert "four bytes" in repo.run("context", "--verbose").out


def test_it_does_not_say_to_delete_what_only_a_personal_file_or_a_scoped_rule_would_keep(repo, home):
    write_files(home, {".claude/CLAUDE.md": SHARED})
    other = SHARED.upper()
    repo.write({"CLAUDE.md": SHARED, "a.py": ""})
    repo.write({f".claude/rules/{name}.md": f"---\npaths: '*.py'\n---\n{other}" for name in "ab"})
    report = repo.json("context", "--new-chat", "--assistant", "claude-code", "--mention", "a.py")
    assert [advice["message"].split()[0] for advice in report["advice"]] == ["Keep", "Keep"]


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": "@a.py @b.py\n", "a.py": SHARED, "b.py": SHARED},
        {"CLAUDE.md": f"@docs/a.md\n\n{SHARED}@b.md\n", "docs/a.md": f"{SHARED}@b.md\n", "b.md": "x"},
    ],
)
def test_it_does_not_say_to_delete_code_or_an_import(repo, files):
    (advice,) = new_chat(repo.write(files), "claude-code")["advice"]
    assert advice["message"].startswith("Keep ")


@pytest.mark.parametrize("block", ["<!--\n\n{}\n-->\n", "Never write:\n```\n\n{}\n```\n"])
def test_text_inside_a_comment_or_code_does_not_stand_for_the_same_prose(repo, block):
    repo.write({"CLAUDE.md": f"@a.md\n\n{SHARED}", "a.md": block.format(SHARED)})
    assert new_chat(repo, "claude-code")["shared_text"] == []


def listing(*names):
    return {".gemini/settings.json": json.dumps({"context": {"fileName": names}})}


def test_a_long_list_of_files_comes_first_and_each_saving_is_true(repo):
    files = {f"{name}.md": part(name, 500 + 100 * at) + SHARED for at, name in enumerate("abcd")}
    repo.write(files | listing(*files) | {"d.md": files["d.md"] + "\n@e.md\n", "e.md": "Be brief.\n"})

    def total():
        return sum(item["bytes"] for item in new_chat(repo, "gemini-cli")["standing"])

    before, (first, last) = total(), new_chat(repo, "gemini-cli")["advice"]
    assert first["message"].startswith("`context.fileName` in .gemini/settings.json lists 4 files")
    assert last["message"].startswith("Shorten")
    assert "Also large: a.md. " in repo.run("context", "--new-chat", "--assistant", "gemini-cli").out
    repo.write(listing("a.md", "b.md", "c.md"))
    assert first["lines"][0] == f"d.md: {before - total():,} bytes"


def test_it_does_not_say_to_take_the_only_name_off_a_list(repo):
    (advice,) = new_chat(repo.write(listing("AGENTS.md") | {"AGENTS.md": LARGE}), "gemini-cli")["advice"]
    assert advice["message"].startswith("Shorten")


def test_it_does_not_say_to_delete_from_a_listed_file(repo):
    repo.write(listing("a.md", "b.md") | {"a.md": SHARED, "b.md": SHARED})
    (advice,) = new_chat(repo, "gemini-cli")["advice"]
    assert advice["message"].startswith("Keep ")
