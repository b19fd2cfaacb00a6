"""Whether a rule or a skill loads, and the advice if it does not."""

import json
import os

import pytest

import seeit
from tests.support.following import follow
from tests.support.keys import kinds
from tests.support.project import needs_git, posix_only, write_files

SKILL = "---\nname: deploy\ndescription: Ships it.\n---\nPlanted prose.\n"
ALWAYS = "---\nalwaysApply: true\n---\nPlanted prose.\n"
FOREIGN = ".agents/skills/deploy/SKILL.md"
CLAUDE = ("--assistant", "claude-code")


def first_line(repo, *arguments):
    return repo.run(*arguments).out.splitlines()[0]


def advice(repo, path, *options):
    steps = repo.answer(path, *options)["advice"]
    return "\n".join(line for step in steps for line in (step["message"], *step["lines"]))


@pytest.mark.parametrize(
    ("assistant", "path", "text", "state", "when"),
    [
        ("claude-code", "CLAUDE.md", "x", "always", None),
        ("claude-code", "api/CLAUDE.md", "x", "on_demand", "works in api/"),
        ("claude-code", ".claude/rules/a.md", "---\npaths: api/**\n---\nx", "on_demand", "`api/**`"),
        ("claude-code", ".claude/commands/a.md", "x", "on_demand", "you call it"),
        ("claude-code", ".claude/agents/a.md", SKILL, "on_demand", "hands it a task"),
        ("claude-code", "api/.claude/skills/a/SKILL.md", SKILL, "on_demand", "works in api/"),
        ("cursor", "api/.cursor/skills/a/SKILL.md", SKILL, "on_demand", "works in api/"),
        ("cursor", ".cursor/rules/a.mdc", "---\nalwaysApply: false\n---\nx", "on_demand", "type @a"),
        ("cursor", ".cursor/commands/a.md", "x", "on_demand", "type /a"),
        ("gemini-cli", ".gemini/commands/git/a.toml", 'prompt = "x"', "on_demand", "type /git:a"),
        ("gemini-cli", ".gemini/agents/a.md", SKILL, "on_demand", "approved"),
        ("codex", ".codex/agents/a.toml", 'name = "a"', "never", None),
        ("codex", "api/AGENTS.md", "x", "never", None),
    ],
)
def test_the_state_and_when(repo, assistant, path, text, state, when):
    loading = repo.write({path: text}).answer(path, "--assistant", assistant)["loading"]
    assert (list(loading), loading["state"]) == (["state", "when", "cause"], state)
    assert when in loading["when"] if when else loading["when"] is None
    assert loading["cause"] or state != "never"


@pytest.mark.parametrize(
    "path",
    ["a.py", "docs/agents.md", ".claude/skills/a/notes.md", ".cursor/README.md", "debian/rules", "a.toml"],
)
def test_an_ordinary_file_has_no_loading(repo, path):
    assert "loading" not in repo.touch(path).answer(path, *CLAUDE)


def test_a_skill_in_another_vendors_folder(repo):
    repo.write({"CLAUDE.md": "x", FOREIGN: SKILL})
    said = "NOT LOADED  Claude Code does not load it: a skill must be in .claude/skills/."
    assert first_line(repo, FOREIGN) == f"{FOREIGN}  {said}"
    assert "ln -s ../../.agents/skills/deploy .claude/skills/deploy" in advice(repo, FOREIGN)
    (answer,) = seeit.explain(FOREIGN).files
    assert (answer.verdict, answer.loading.state) == ("findable", "never")


def test_assistants_that_agree_share_a_sentence(repo):
    said = first_line(
        repo.write({FOREIGN: SKILL}), FOREIGN, *CLAUDE, "--assistant=codex", "--assistant=gemini-cli"
    )
    assert "LOADED BY SOME  Claude Code does not load it" in said
    assert "Gemini CLI and Codex load it when" in said


@posix_only
@needs_git
@pytest.mark.parametrize(
    ("assistant", "files", "loaded"),
    [
        ("claude-code", {".claude/skills/flat.md": SKILL}, ".claude/skills/flat/SKILL.md"),
        ("claude-code", {"AGENTS.md": "Planted prose.", ".claude/CLAUDE.md": "Planted @AGENTS.md."}, None),
        ("claude-code", {"GEMINI.md": "x", "AGENTS.md": "Planted prose."}, None),
        ("claude-code", {"AGENTS.md": "x", "CLAUDE.md": "Planted prose.\n```\n"}, None),
        ("claude-code", {".cursor/rules/a.mdc": ALWAYS}, ".claude/rules/a.md"),
        ("claude-code", {"SKILL.md": SKILL}, None),
        ("gemini-cli", {".claude/skills/flat.md": "Planted prose."}, ".claude/skills/flat/SKILL.md"),
        ("gemini-cli", {".claude/skills/a/SKILL.md": SKILL, ".gitignore": ".claude/\n"}, None),
        ("cursor", {".cursor/rules/a.md": "Planted prose."}, ".cursor/rules/a.mdc"),
        ("cursor", {".claude/rules/a.md": "---\npaths: '*.py'\n---\nPlanted prose."}, None),
        ("cursor", {".cursor/a.mdc": ALWAYS}, None),
        ("cursor", {"AGENTS.md": "Planted prose.", ".cursorignore": "*.md\n"}, None),
        ("codex", {".claude/skills/-a b/SKILL.md": SKILL}, None),
    ],
)
def test_following_the_advice_loads_it_and_no_prose_is_printed(repo, home, assistant, files, loaded):
    path, options = next(iter(files)), ("--assistant", assistant)
    answer = repo.write(files).answer(path, *options)
    assert answer["loading"]["state"] == "never"
    assert "Planted" not in json.dumps(answer)
    follow(answer["advice"], repo.root, home)
    assert repo.answer(loaded or path, *options)["loading"]["state"] != "never"


def test_a_wrong_import_is_the_cause(repo):
    repo.write({".claude/CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "x"})
    assert "has to be @../AGENTS.md" in first_line(repo, "AGENTS.md")
    assert "write @../AGENTS.md" in repo.run(".claude/CLAUDE.md").out


def test_a_new_file_may_not_take_the_place_of_one_that_loads(repo):
    assert "at the end of AGENTS.md" in advice(
        repo.write({"GEMINI.md": "x", "AGENTS.md": "y"}), "GEMINI.md", *CLAUDE
    )


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({"AGENTS.md": "@.env\n", ".env": "A=1\n"}, "it would send .env"),
        ({"AGENTS.md": "@notes.md\n", "notes.md": kinds()["anthropic"][1]}, "it would send notes.md"),
    ],
)
def test_no_edit_sends_a_secret(repo, files, why):
    assert f"suggests no edit, because {why}" in advice(repo.write({"CLAUDE.md": "x", **files}), "AGENTS.md")


def test_no_move_takes_a_file_out_of_its_block(repo):
    denying = {"permissions": {"deny": ["Read(/.claude/skills/a/b/data.txt)"]}}
    repo.write({".claude/skills/a/b/SKILL.md": SKILL, ".claude/skills/a/b/data.txt": "x"})
    repo.write({".claude/settings.json": json.dumps(denying)})
    assert "would no longer be blocked" in advice(repo, ".claude/skills/a/b/SKILL.md")


@posix_only
def test_no_move_breaks_the_link_that_another_assistant_loads_it_by(repo):
    (repo.write({".claude/skills/a/b/SKILL.md": SKILL}).root / ".gemini/skills").mkdir(parents=True)
    os.symlink("../../.claude/skills/a/b", ".gemini/skills/b")
    assert "mv " not in advice(repo, ".claude/skills/a/b/SKILL.md", *CLAUDE)


@pytest.mark.parametrize(
    ("assistant", "files"),
    [
        ("claude-code", {FOREIGN: SKILL, ".claude/skills/deploy/SKILL.md": SKILL}),
        ("claude-code", {"AGENTS.md": "x", "CLAUDE.md": "x"}),
        ("codex", {"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "x"}),
    ],
)
def test_a_copy_needs_no_edit(repo, assistant, files):
    assert advice(repo.write(files), next(iter(files)), "--assistant", assistant).startswith(
        "Nothing is lost"
    )


def test_a_near_copy_is_not_sent_twice(repo):
    shared = "".join(f"Rule {number}.\n" for number in range(20))
    repo.write({"AGENTS.md": f"# Agents\n{shared}", "CLAUDE.md": f"# Claude\n{shared}"})
    assert "has all but 1 line of it" in advice(repo, "AGENTS.md")


@pytest.mark.parametrize("name", ["lint", "deploy", "/deploy", "DEPLOY"])
def test_a_skill_is_found_by_its_folder_or_its_name(repo, name):
    path = ".claude/skills/lint/SKILL.md"
    assert first_line(repo.write({path: SKILL}), name).startswith(f"{path}  ON DEMAND")


def test_a_name_finds_the_users_own_and_lists_several(repo, home):
    write_files(home, {".claude/rules/deploy.md": "x"})
    assert repo.answer("deploy", *CLAUDE)["path"] == (home / ".claude/rules/deploy.md").as_posix()
    shown = repo.write({FOREIGN: SKILL}).run("deploy", *CLAUDE).out
    assert shown.startswith("2 files go by the name deploy")
    assert "not loaded" in shown
    assert repo.touch("deploy").answer("deploy", *CLAUDE)["path"] == "deploy"


def test_a_leak_matters_more_than_loading(repo):
    repo.write({"GEMINI.md": "@./.env\n", ".env": "A=1\n", ".geminiignore": ".env\n"})
    assert first_line(repo, ".env").startswith(".env  LEAKED")


def test_a_rule_in_cursors_home_folder_is_disputed(repo, home):
    write_files(home, {".cursor/rules/a.mdc": ALWAYS})
    shown = repo.run(home / ".cursor/rules/a.mdc", "--assistant", "cursor").out
    assert "LOADED (disputed)" in shown
    assert "several reports" in shown


def test_what_is_left_out_for_cursor_is_named(repo, home):
    skill = ".cursor/plugins/local/kit/skills/a/SKILL.md"
    write_files(home, {skill: SKILL})
    repo.write({".cursor/rules/a.mdc": ALWAYS + "See @form.ts.\n", "form.ts": ""})
    for option in ("--rules", "--new-chat"):
        notices = " ".join(repo.json("context", option)["notices"])
        assert "~/.cursor/plugins/" in notices
        assert "names form.ts with @" in notices
    assert "loading" not in repo.answer(home / skill)
    assert "named with @ in .cursor/rules/a.mdc" in repo.run("form.ts").out


def test_the_table_of_rules_gives_the_same_answers(repo):
    repo.write({"CLAUDE.md": "x", FOREIGN: SKILL, "api/.claude/skills/a/SKILL.md": SKILL, "AGENTS.md": "y"})
    rules = repo.json("context", "--rules")["rules"]
    assert len(rules) == 4
    for rule in rules:
        assert rule["assistants"]["claude-code"]["loading"] == repo.answer(rule["path"])["loading"]


@pytest.mark.parametrize(
    ("heading", "description"),
    [
        ("Ships it", "Ships it"),
        ("Login password: swordfish", "Use this for deploy."),
        ("With q8Zr2LxW7vNc4TkP", "Use this for deploy."),
        ("Long " * 100, "Use this for deploy."),
        ("A\x1b[0m", "Use this for deploy."),
    ],
)
def test_only_a_harmless_heading_becomes_the_description(repo, heading, description):
    said = advice(repo.write({FOREIGN: f"# {heading}\nx"}), FOREIGN, "--assistant=codex")
    assert f"description: {description}" in said.splitlines()


@pytest.mark.parametrize("name", ["..", "Planted prose", "a/b", "a" * 300, '"a\\u0000"'])
def test_an_unfit_name_does_not_become_a_folder(repo, name):
    path = ".claude/skills/SKILL.md"
    repo.write({path: SKILL.replace("deploy", name)})
    assert f"mv {path} .claude/skills/skill/SKILL.md" in advice(repo, path, *CLAUDE)


@pytest.mark.parametrize("odd", ["\f", "\u2028", "\r "])
@pytest.mark.parametrize(("line", "step"), [("description:", "replace"), ('description: "x', "end of")])
def test_an_edit_counts_lines_as_an_editor_does(repo, odd, line, step):
    repo.write({FOREIGN: f"---\nname: a{odd}{odd}b\n{line}\nlicense: MIT\n---\n"})
    assert f"{step} line 3 of" in advice(repo, FOREIGN, "--assistant=codex")


def test_a_new_name_replaces_every_line_of_the_old_one(repo):
    path = ".gemini/skills/b/SKILL.md"
    repo.write({FOREIGN: SKILL, path: "---\nname: >\n  deploy\ndescription: Other.\n---\n"})
    assert "replace lines 2-3 of" in advice(repo, path, "--assistant=gemini-cli")


@posix_only
def test_no_command_is_shown_that_could_not_be_copied(repo):
    path = ".agents/skills/a\nb/SKILL.md"
    assert advice(repo.write({path: SKILL}), path, *CLAUDE).endswith("a character that cannot be printed.")


@pytest.mark.parametrize(
    ("text", "neighbour"), [("", "x"), (ALWAYS, ALWAYS.replace("true", "true\npaths: api/**"))]
)
def test_an_unrelated_neighbour_is_not_taken_for_a_copy(repo, text, neighbour):
    repo.write({".claude/rules/a.mdc": text, ".claude/rules/b.md": neighbour})
    assert "mv .claude/rules/a.mdc .claude/rules/a.md" in advice(repo, ".claude/rules/a.mdc", *CLAUDE)


@posix_only
@pytest.mark.parametrize("path", ["CLAUDE.md", ".claude/rules/a.md", ".claude/skills/a/SKILL.md"])
@pytest.mark.parametrize("target", ["itself", "nothing", "a file in the home folder"])
def test_a_symlink_loads_only_if_it_leads_to_a_file(repo, home, path, target):
    write_files(home, {"a file in the home folder": SKILL})
    link = repo.root / path
    link.parent.mkdir(parents=True, exist_ok=True)
    link.symlink_to(link.name if target == "itself" else home / target)
    cause = repo.answer(path, *CLAUDE)["loading"]["cause"]
    assert (cause == "it is a symlink to no file") == (target in ("itself", "nothing"))


@pytest.mark.parametrize(
    ("assistant", "encoding"), [("codex", "utf-16"), ("codex", "utf-16-be"), ("gemini-cli", "utf-16-be")]
)
def test_a_skill_in_utf_16_does_not_load(repo, assistant, encoding):
    (repo.touch(FOREIGN).root / FOREIGN).write_bytes(SKILL.encode(encoding))
    answer = repo.answer(FOREIGN, "--assistant", assistant)
    assert answer["loading"] == {"state": "never", "when": None, "cause": "it is not saved as UTF-8"}
    assert answer["advice"][0]["message"].startswith("Save it as UTF-8")


@pytest.mark.parametrize(
    ("assistant", "path", "said"),
    [
        ("claude-code", ".claude/commands/a.txt", "mv .claude/commands/a.txt .claude/commands/a.md"),
        ("claude-code", ".claude/subagents/a.md", "mv .claude/subagents/a.md .claude/agents/a.md"),
        ("claude-code", ".claude/skills/a/README.md", "README.md .claude/skills/a/SKILL.md"),
        ("claude-code", "src/claude.md", "mv src/claude.md src/CLAUDE.md"),
        ("codex", "src/agents.md", "Rename it to AGENTS.md, and start Codex in src/."),
        ("cursor", ".cursorrules.md", "mv .cursorrules.md .cursorrules"),
        ("codex", ".codex/AGENTS.md", "mv .codex/AGENTS.md AGENTS.md"),
        ("claude-code", ".claude/CLAUDE.local.md", "mv .claude/CLAUDE.local.md CLAUDE.local.md"),
        ("gemini-cli", ".gemini/GEMINI.md", "mv .gemini/GEMINI.md GEMINI.md"),
    ],
)
def test_a_common_slip_gets_the_right_name_or_folder(repo, assistant, path, said):
    repo.write({path: SKILL, "src/a.py": "x"})
    assert repo.answer(path, "--assistant", assistant)["loading"]["state"] == "never"
    assert said in advice(repo, path, "--assistant", assistant)


@pytest.mark.parametrize(
    ("path", "beside"),
    [
        (".claude/skills/a/README.md", ".claude/skills/a/SKILL.md"),
        (".claude/skills/a/README.md", ".claude/skills/a/skill.md"),
        (".claude/skills/a/README.md", ".claude/skills/a/b/SKILL.md"),
        (".claude/skills/a/words.txt", ".claude/skills/a/SKILL.md"),
        (".claude/commands/data/words.txt", ".claude/commands/a.md"),
        (".semgrep/rules/words.txt", "a.py"),
        ("docs/agents.md", "docs/conf.py"),
        ("manual/agents.md", "manual/tools.md"),
        ("agents.txt", "a.py"),
    ],
)
def test_supporting_files_and_pages_are_no_slips(repo, path, beside):
    assert "loading" not in repo.write({path: "x", beside: "x"}).answer(path, *CLAUDE)


def test_a_rule_whose_globs_match_nothing(repo):
    rule = ".cursor/rules/a.mdc"
    repo.write({rule: "---\nglobs: api/*.ts\n---\nx", "src/api/a.ts": "x"})
    assert "no file matches `api/*.ts`, but some match `**/api/*.ts`" in advice(repo, rule)
    assert " src/api/a.ts does not match" in repo.run(rule, "--mention", "src/api/a.ts").out
    assert not advice(repo.touch("api/b.ts"), rule)


def test_a_skills_folder_and_a_mistyped_name_lead_to_the_file(repo):
    repo.write({FOREIGN: SKILL, ".claude/commands/ship.txt": "x"})
    assert f"seeit {FOREIGN}" in advice(repo, ".agents/skills/deploy", *CLAUDE)
    assert f"Did you mean {FOREIGN}?" in advice(repo, "deplyo", *CLAUDE)
    assert first_line(repo, "/ship", *CLAUDE).startswith(".claude/commands/ship.txt  NOT LOADED")


def test_a_files_own_assistant_comes_first(repo):
    repo.write({".cursorrules": "x", ".codex/agents/a.toml": 'name = "a"', ".x/agents/a.md": SKILL})
    both = (*CLAUDE, "--assistant=cursor")
    assert "LOADED BY SOME  Cursor" in first_line(repo, ".cursorrules", *both)
    table = repo.run("a", *CLAUDE, "--assistant=codex").out
    assert "Codex: the project is not marked as trusted; Claude Code: a subagent must be" in table


def test_text_is_to_be_copied_into_the_file_that_is_sent(repo):
    repo.write({"AGENTS.override.md": "a", "AGENTS.md": "b", ".codex/AGENTS.md": "c"})
    assert "into AGENTS.override.md." in advice(repo, ".codex/AGENTS.md", "--assistant=codex")


def test_the_lines_that_make_codex_trust_a_project(repo):
    path = ".codex/agents/a.toml"
    said = advice(repo.write({path: 'name = "a"'}), path, "--assistant=codex").splitlines()
    assert "~/.codex/config.toml" in said[0]
    assert (said[1][:10], said[2]) == ("[projects.", 'trust_level = "trusted"')
