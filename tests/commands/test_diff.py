import os
from pathlib import Path
from random import Random

import pytest

from seeit.core import limits
from tests.support.project import Project, needs_git, posix_only
from tests.support.random_rules import NAMES, random_line, random_tree
from tests.support.settings import BLOCK


def changes(repo, *arguments):
    return [
        (change["path"], change["before"], change["after"])
        for change in repo.json("diff", *arguments)["changes"]
    ]


@pytest.mark.parametrize("seed", range(40))
def test_it_equals_the_difference_of_two_scans(repo, seed):
    random = Random(seed)
    paths = random_tree(random, random.sample([name for name in NAMES if name != "A"], 5))
    nested = next(path for path in paths if "/" in path).partition("/")[0]
    names = [BLOCK, ".gitignore", ".ignore", f"{nested}/{BLOCK}", f"{nested}/.gitignore"]
    lines = {name: [random_line(random, odd=False) for _ in range(4)] for name in names}
    sides = []
    for _ in range(2):
        repo.touch(*paths).commit({name: "\n".join(file_lines) for name, file_lines in lines.items()})
        sides.append(repo.everything("--isolated"))
        random.shuffle(lines[random.choice(names)])
        lines[random.choice(names)][random.randrange(4)] = random_line(random, odd=False)
    expected = sorted(
        (path, access, sides[1][path]) for path, access in sides[0].items() if access != sides[1][path]
    )
    assert sorted(changes(repo, "HEAD~", "HEAD")) == sorted(changes(repo, "HEAD~")) == expected


@pytest.mark.parametrize("seed", range(40))
def test_moves_and_deletions_agree_with_two_scans(repo, seed):
    random = Random(seed)
    paths = random_tree(random, random.sample([name for name in NAMES if name != "A"], 5))
    folders = sorted({path[: path.rfind("/") + 1] for path in paths})
    lines = {name: [random_line(random, odd=False) for _ in range(4)] for name in (BLOCK, ".ignore")}
    texts = {path: f"{random.getrandbits(256):x}\n" for path in paths}
    before = repo.commit(
        texts | {name: "\n".join(file_lines) for name, file_lines in lines.items()}
    ).everything()
    origins = {path: path for path in paths}
    for number, path in enumerate(random.sample(paths, len(paths) // 2)):
        os.remove(origins.pop(path))
        if number % 3:
            new = f"{random.choice(folders)}{number}{random.choice(['m', '.x', 'mb'])}"
            repo.write({new: texts[path]})
            origins[new] = path
    lines[BLOCK][random.randrange(4)] = random_line(random, odd=False)
    after = repo.write({BLOCK: "\n".join(lines[BLOCK])}).everything()
    expected = {
        path: (origin, before[origin], after[path])
        for path, origin in (origins | {name: name for name in lines}).items()
        if before[origin] != after[path]
    }

    def found(*revisions):
        records = repo.json("diff", *revisions)["changes"]
        return {
            change["path"]: (change.get("from", change["path"]), change["before"], change["after"])
            for change in records
        }

    assert found() == expected
    repo.git("add", "-A")
    assert found() == expected
    repo.commit()
    assert found("HEAD~", "HEAD") == expected


def test_a_move_out_of_a_blocked_folder_is_named(repo):
    repo.commit({BLOCK: "vault/\n", "vault/plan.txt": "text\n"}).git("mv", "vault/plan.txt", "plan.txt")
    assert "plan.txt  from vault/plan.txt" in repo.run("diff").out
    assert "from vault/plan.txt" in repo.run("diff", "--format", "markdown").out


def test_a_folder_deleted_with_its_line_exposes_nothing(repo):
    repo.commit({BLOCK: "old/\n", ".gitignore": "dist\nold/dist/\n", "old/id_rsa": "a", "old/b": "b"}).git(
        "rm", "-rq", "old"
    )
    assert repo.write({BLOCK: ""}).run("diff").out.startswith("The ignore rules change, but every file")


def test_a_git_ignored_folder_that_loses_its_block(repo):
    repo.commit({BLOCK: "exports/\n", ".gitignore": "exports/\n"}).commit({BLOCK: ""})
    (change,) = repo.json("diff", "HEAD~", "HEAD")["secret_names"]
    assert (change["path"], change["before"], change["after"]) == ("exports/", "blocked", "hidden")


@pytest.mark.parametrize(
    ("policy", "weakened"),
    [
        (None, ["*.pem", "vault/"]),
        ("[expect]\nblocked = ['/*.pem', 'vault/']", ["*.pem"]),
        ("[expect]\nblocked = ['*.pem', 'vault/', '!ca.pem']", ["ca.pem"]),
        ("[expect]\nblocked = ['*.pem', 'vault/']\nassistants = ['codex']", ["cursor"]),
        ("[expect]\nblocked = ['*.pem', 'vault/']\n[check]\ndisable = ['expectation']", ["expectation"]),
        ("[expect]\nblocked = ['vault', '*.pem', '.env']", []),
    ],
)
def test_a_weakened_policy_is_reported(repo, policy, weakened):
    repo.commit({"seeit.toml": "[expect]\nblocked = ['*.pem', 'vault/']"}).git("rm", "-q", "seeit.toml")
    repo.write({"seeit.toml": policy} if policy else {})
    assert [weakening["entry"] for weakening in repo.json("diff")["policy"]] == weakened
    assert ("Nothing changes" in repo.run("diff").out) == (not weakened)


def test_each_assistant_in_use_on_either_side_is_compared(repo):
    repo.commit({".claude/settings.json": '{"permissions": {"deny": ["Read(key)"]}}', "key": ""})
    repo.git("rm", "-rq", ".claude")
    assert [(change["assistant"], change["after"]) for change in repo.json("diff")["changes"]] == [
        ("claude-code", "findable")
    ]


def test_a_submodule_is_named_as_left_out(repo):
    commit = repo.commit({"a": ""}).git("rev-parse", "HEAD").strip()
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{commit},lib")
    repo.git("commit", "-qm", "lib")
    assert repo.json("diff", "HEAD~", "HEAD")["submodules"] == ["lib/"]
    assert "Nothing changes" not in repo.run("diff", "HEAD~", "HEAD").out


def test_a_sparse_checkout_removes_nothing(repo):
    policy = "[expect]\nblocked = ['/api/key']"
    repo.commit({f"api/{BLOCK}": "key\n", "api/key": "", "web/a": "", "seeit.toml": policy})
    repo.git("sparse-checkout", "set", "web")
    assert not Path("api").exists()
    assert (repo.run("diff").out.startswith("Nothing changes"), repo.rules(), repo.rules("--staged")) == (
        True,
        [],
        [],
    )


def test_a_sha_256_repository(folder):
    folder.git("init", "-q", "--object-format=sha256")
    folder.commit({BLOCK: "a\n", "a": ""}).commit({BLOCK: "b # c\n"})
    assert changes(folder, "HEAD~", "HEAD") == [("a", "blocked", "findable")]
    assert folder.rules("--staged") == [("inline-comment", "error")]
    assert folder.rules("--since", "HEAD~") == [("inline-comment", "error"), ("new-exposure", "note")]


def test_secrets_and_source_come_first_each_with_the_line_responsible(repo):
    repo.commit(
        {BLOCK: "id_rsa\n*.md\n!b.md\n"} | dict.fromkeys(["a.txt", "b.md", "gone.py", "z/id_rsa"], "")
    )
    os.remove("gone.py")
    repo.write({BLOCK: "*.md\n*.txt\n*.py\n", "new.py": ""})
    rows = [
        (change["path"], change["line"], change["pattern"], change["removed"])
        for change in repo.json("diff")["changes"]
    ]
    assert rows == [
        ("z/id_rsa", 1, "id_rsa", True),
        ("new.py", 3, "*.py", False),
        ("a.txt", 2, "*.txt", False),
        ("b.md", 3, "!b.md", True),
    ]
    out = repo.run("diff").out
    assert out.index("id_rsa") < out.index("new.py") < out.index("a.txt")
    assert (repo.run("diff").code, repo.run("diff", "--fail-on", "findable").code) == (0, 1)


def test_a_tidy_up_changes_nothing(repo):
    repo.commit({BLOCK: "b\na\na\n", "a": "", "b": ""}).write({BLOCK: "# sorted\na\nb\n"})
    assert repo.run("diff").out.startswith("The ignore rules change, but every file")


def test_a_deleted_ignore_file(repo):
    repo.commit({f"web/{BLOCK}": "key\n", "web/key": ""}).git("rm", "-q", f"web/{BLOCK}")
    assert changes(repo) == [("web/key", "blocked", "findable")]


def test_three_dots_start_from_the_merge_base_and_nothing_is_checked_out(repo):
    repo.commit({"a": "", "b": ""}).git("branch", "topic")
    repo.commit({BLOCK: "a\n"}).git("checkout", "-q", "topic")
    repo.commit({BLOCK: "b\n"}).write({BLOCK: "dirty\n"})
    assert changes(repo, "main...topic") == changes(repo, "main...") == [("b", "findable", "blocked")]
    assert len(changes(repo, "main..topic")) == 2
    assert repo.read(BLOCK) == "dirty\n"


def test_another_assistant_and_a_root_below_the_top(repo):
    repo.commit({"web/key": "", "web/log": "", "key": ""})
    repo.write(
        {"web/.claude/settings.json": '{"permissions": {"deny": ["Read(key)"]}}', ".gitignore": "web/log\n"}
    )
    assert changes(repo, "--root", "web", "--assistant", "claude-code") == [("key", "findable", "blocked")]
    assert changes(repo, "--root", "web", "--assistant", "codex") == [("log", "findable", "hidden")]


@posix_only
def test_symlinks_are_followed_inside_a_revision(repo):
    repo.write({"rules": "", "vault/key": ""})
    Path(BLOCK).symlink_to("rules")
    Path("link").symlink_to("vault/key")
    repo.commit().commit({"rules": "vault/\n"})
    assert [path for path, *_ in changes(repo, "HEAD~", "HEAD")] == ["link", "vault/key"]


@needs_git
def test_an_empty_repository(repo):
    assert changes(repo) == repo.findings() == []
    assert changes(repo.write({BLOCK: "a\n", "a": ""})) == [("a", "findable", "blocked")]


def test_a_shallow_clone_says_how_to_fetch(repo):
    repo.commit().commit().git("clone", "-q", "--depth=1", repo.root.as_uri(), "../shallow")
    result = Project(repo.root).run("diff", "HEAD~", "--root", "../shallow")
    assert (result.code, "git fetch --unshallow" in result.err) == (2, True)


@pytest.mark.parametrize("revision", ["nope", "--output=x", "HEAD...--output=x", "^HEAD", "HEAD:a", ""])
def test_a_bad_revision_is_never_an_option(repo, revision):
    result = repo.commit({"a": ""}).run("diff", "--", revision)
    assert (result.code, result.err.count("\n"), sorted(os.listdir())) == (2, 1, [".git", "a"])


@posix_only
def test_no_program_from_the_repositorys_configuration_runs(repo):
    repo.commit({"a": "", ".gitattributes": "* filter=x diff=x\n"}).write(
        {"../spy": "#!/bin/sh\ntouch ran\n", BLOCK: "a\n"}
    )
    spy = repo.root.parent / "spy"
    spy.chmod(0o755)
    for key in (
        "core.fsmonitor",
        "core.pager",
        "filter.x.clean",
        "filter.x.smudge",
        "diff.x.textconv",
        "diff.external",
    ):
        repo.git("config", key, str(spy))
    assert [
        repo.run(*command).code for command in (["diff"], ["check", "--since", "HEAD"], ["scan"], ["a"])
    ] == [0] * 4
    assert not Path("ran").exists()
    repo.git("ls-files")
    assert Path("ran").exists()


def test_a_secret_that_git_never_sees(repo):
    repo.commit({BLOCK: ".env\n", ".gitignore": ".env\n"}).write({BLOCK: ""})
    report = repo.json("diff")
    assert [(change["path"], change["after"], change["removed"]) for change in report["secret_names"]] == [
        (".env", "hidden", True)
    ]
    assert (report["changes"], "Nothing changes" in repo.run("diff").out) == ([], False)


def test_a_verdict_that_diff_never_gives_is_named(repo):
    result = repo.commit({"a.py": ""}).run("diff", "--fail-on", "leaked,findable")
    assert (result.code, "this command reads no chat" in result.err) == (2, True)


RULE = ".cursor/rules/a.mdc"


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({RULE: "---\nglobs: **/*\n---\nUse tabs.\n"}, [(RULE, True, True)]),
        ({RULE: "---\nglobs: *.py\n---\nUse spaces.\n"}, []),
        ({"api/AGENTS.md": "Use tabs.\n"}, [("api/AGENTS.md", False, True)]),
        ({"AGENTS.md": "Use tabs.\n", "docs/a.md": "A page.\n"}, []),
        ({}, [(RULE, True, False)]),
    ],
)
def test_a_rule_that_applies_differently(repo, change, expected):
    repo.commit({RULE: "---\nglobs: *.py\n---\nUse tabs.\n"}).write(change)
    if not change:
        repo.git("rm", RULE)
    found = repo.json("diff")["instructions"]
    assert [(change["path"], bool(change["before"]), bool(change["after"])) for change in found] == expected
    assert ("Rule files apply differently" in repo.run("diff").out) == bool(expected)


def test_a_lost_block_comes_before_excluded_source(repo):
    repo.commit({".cursorignore": "hr/\n", "hr/pay.csv": "a", "utils/a.py": ""})
    out = repo.write({".cursorignore": "utils/\n"}).run("diff").out
    assert "1 file no longer blocked" in out.split("\n")[0]
    assert out.index("hr/pay.csv  now readable") < out.index("utils/a.py")


def test_a_line_that_a_setting_switches_off_is_not_called_removed(repo):
    repo.commit({".geminiignore": "a.csv\n", "a.csv": "a"})
    repo.write({".gemini/settings.json": '{"context": {"fileFiltering": {"respectGeminiIgnore": false}}}'})
    assert [(change["path"], change["removed"]) for change in repo.json("diff")["changes"]] == [
        ("a.csv", False)
    ]
    assert ".geminiignore:1 (no longer in force)" in repo.run("diff").out


def test_a_moved_file_is_not_mistaken_for_one_with_the_same_start(repo):
    start = "".join(f"row {number}\n" for number in range(20_000))
    repo.commit({BLOCK: "/vault/\n", "a.csv": f"{start}public\n", "vault/b.csv": f"{start}private\n"})
    os.remove("a.csv")
    os.rename("vault/b.csv", "c.csv")
    changes = repo.json("diff")["changes"]
    assert [(change["path"], change["from"]) for change in changes] == [("c.csv", "vault/b.csv")]


def test_a_file_that_is_too_large_to_follow_is_named(repo, monkeypatch):
    repo.commit({BLOCK: "/vault/\n", "vault/b.csv": "row\n" * 300_000})
    os.rename("vault/b.csv", "c.csv")
    monkeypatch.setattr(limits, "FILE_BYTES", 2**20)
    assert "only the first 1 MB of c.csv were compared" in repo.run("diff").err


def test_a_submodule_that_is_not_touched_is_not_named(repo):
    repo.commit({"a.txt": ""})
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor/lib")
    (repo.root / "vendor/lib").mkdir(parents=True)
    repo.git("commit", "-qm", "submodule")
    result = repo.write({".cursorignore": "a.txt\n"}).run("diff")
    assert ("a.txt" in result.out, "vendor/lib" in result.out + result.err) == (True, False)


def test_a_copy_counts_only_if_its_text_was_not_to_be_had(repo):
    texts = {
        "old/licence": "the licence\n",
        "licence": "the licence\n",
        "old/a": "{}\n",
        "old/b": "the plan\n",
    }
    repo.commit({BLOCK: "/old/\n", **texts}).commit({"new/" + path: text for path, text in texts.items()})
    (change,) = repo.json("diff", "HEAD~", "HEAD")["changes"]
    assert (change["path"], change["from"], change["copied"]) == ("new/old/b", "old/b", True)


def test_diff_names_a_secret_that_is_now_imported(repo):
    repo.commit({"GEMINI.md": "", ".gitignore": ".env\n"}).commit({"GEMINI.md": "@.env\n"})
    assert [(secret["path"], secret["sent"]) for secret in repo.json("diff", "HEAD~")["new_secrets"]] == [
        (".env", True)
    ]


@needs_git
@posix_only
def test_a_symlink_to_nothing_that_was_only_touched_is_no_change(repo):
    Path("link").symlink_to("nowhere")
    repo.commit()
    os.utime("link", (1, 1), follow_symlinks=False)
    assert changes(repo) == []
