import json
import os
import tomllib
from pathlib import Path

import pytest

from tests.support.planted import GITHUB, HARMLESS, PLAIN, PRIVATE_KEY, SECRETS, VALUES
from tests.support.project import needs_git, posix_only, write_files
from tests.support.settings import BLOCK, CLAUDE, CODEX, CURSOR_USER, global_list

ASSISTANTS = ("cursor", "cursor-cli", "claude-code", "gemini-cli", "codex")
ENV = {".env": "A=b\n"}


def blocked(repo, assistant="cursor"):
    return {
        path
        for path, access in repo.everything("--isolated", "--assistant", assistant).items()
        if access == "blocked"
    }


def files(repo):
    return {
        path: path.read_bytes()
        for path in repo.root.rglob("*")
        if path.is_file() and ".git" not in path.parts
    }


@posix_only
def test_twenty_secrets_and_no_other_file_are_blocked(repo):
    before = files(repo.commit(HARMLESS).write(SECRETS))
    shown = repo.run("protect", "--assistant", "all")
    assert (shown.code, files(repo)) == (0, before)
    printed = shown.out + shown.err + repo.run("protect", "--format", "json").out
    assert [value for value in VALUES if value in printed] == []

    assert repo.run("protect", "--assistant", "all", "--write").code == 0
    # Gemini CLI refuses all that git ignores, and so this new file too.
    own = {".claude/settings.local.json"}
    assert [blocked(repo, name) - own for name in ASSISTANTS] == [set(SECRETS)] * len(ASSISTANTS)
    assert repo.run("check", "--strict").code == 0
    repo.git("add", "-A")
    repo.git("commit", "-qm", "Block the secrets")
    assert repo.run("check", "--strict").code == 0
    assert repo.json("protect", "--assistant", "all")["edits"] == []


def test_git_applies_the_diff_that_is_shown(repo):
    repo.commit({BLOCK: "# mine\r\ndist/", "CLAUDE.md": "x", "a.pem": "", ".env": ""})
    for edit in repo.json("protect")["edits"]:
        repo.git("apply", stdin=edit["diff"].encode())
    applied = files(repo)
    repo.git("reset", "-q", "--hard")
    repo.git("clean", "-qfd")
    repo.run("protect", "--write")
    assert files(repo) == applied
    assert repo.read(BLOCK).startswith("# mine\r\ndist/\r\n")


@pytest.mark.parametrize(
    ("sign", "assistant"),
    [("CLAUDE.md", "claude-code"), (".gemini/settings.json", "gemini-cli"), (CODEX, "codex")],
)
def test_it_covers_the_assistants_that_show_signs(repo, sign, assistant):
    assert repo.touch(".env").json("protect")["assistants"] == ["cursor"]
    assert repo.touch(sign).json("protect")["assistants"] == ["cursor", assistant]
    assert repo.json("protect", "--assistant", assistant)["assistants"] == [assistant]


@pytest.mark.parametrize("indent", [None, 2, "\t"])
def test_other_settings_stay_and_are_not_shown(repo, indent):
    settings = {"env": {"TEAM": PLAIN}, "permissions": {"allow": ["Bash(ls)"], "deny": ["WebFetch"]}}
    codex = f'# ours\nteam = "{PLAIN}"\n[tui]\nanimations = false # slow\n'
    project = '[project]\nname = "shop" # kept\n\n[tool.seeit.check]\nexclude = ["/old/"]\n'
    repo.write(
        {CLAUDE: json.dumps(settings, indent=indent), CODEX: codex, "pyproject.toml": project, "a.key": ""}
    )
    assert PLAIN not in repo.run("protect", "--format", "json").out + repo.run("protect", "--write").out
    settings["permissions"]["deny"].append("Read(**/a.key)")
    assert repo.read(CLAUDE) == json.dumps(settings, indent=indent)
    assert set(codex.splitlines()) <= set(repo.read(CODEX).splitlines())
    assert repo.read("pyproject.toml").startswith(project)
    assert tomllib.loads(repo.read("pyproject.toml"))["tool"]["seeit"]["expect"]["blocked"] == ["a.key"]
    assert not Path("seeit.toml").exists()


def test_source_that_holds_a_key_is_reported_and_stays_readable(repo):
    report = repo.write({"app.py": f"\n\nTOKEN = '{GITHUB}'\n"}).json("protect", "--write")
    assert [(secret["path"], secret["lines"]) for secret in report["left_readable"]] == [("app.py", [[3, 3]])]
    assert blocked(repo) == set()


def test_git_ignored_secrets_count_whether_or_not_this_clone_has_them(repo):
    repo.commit({".gitignore": ".env*\n!.env.example\nlocal/\nnode_modules/\n", ".env.example": ""})
    repo.write({"local/blob": PRIVATE_KEY, "node_modules/x/test.key": ""}).run("protect", "--write")
    assert blocked(repo.touch("api/.env.local")) == {"local/blob", "api/.env.local"}


def test_it_ends_with_what_is_still_open(repo):
    out = repo.touch(".env", "CLAUDE.md").run("protect").out
    assert "sandbox" in out.partition("Still open")[2]
    ways = {(way["assistant"], way["channel"]) for way in repo.json("protect")["still_open"]}
    assert ways == {("cursor", "terminal"), ("claude-code", "terminal")}


def test_settings_that_cannot_be_edited_are_a_failure_and_stay_as_they_are(repo):
    result = repo.write({CLAUDE: "{,}", ".env": ""}).run("protect", "--write")
    assert (result.code, "Claude Code" in result.out, repo.read(CLAUDE), blocked(repo)) == (
        1,
        True,
        "{,}",
        {".env"},
    )


@posix_only
def test_one_secret_that_no_line_can_single_out_does_not_stop_the_rest(repo):
    result = repo.write({"a?b": PRIVATE_KEY, "axb": "", ".env": ""}).run("protect", "--write")
    assert (result.code, "No line blocks a?b" in result.out, blocked(repo)) == (1, True, {".env"})


def test_a_failure_half_way_leaves_every_file_as_it_was(repo, monkeypatch):
    before, replace = files(repo.write({BLOCK: "a\n", "CLAUDE.md": "", ".env": ""})), os.replace

    def failing(source, target):
        if target.endswith("seeit.toml"):
            raise OSError(28, "No space left on device")
        replace(source, target)

    monkeypatch.setattr(os, "replace", failing)
    assert (repo.run("protect", "--write").code, files(repo), Path(".claude").exists()) == (2, before, False)


@posix_only
def test_it_writes_through_no_link(repo):
    repo.write({"../shared-rules": "a\n", ".env": ""})
    Path(BLOCK).symlink_to("../shared-rules")
    assert (repo.run("protect", "--write").code, repo.read("../shared-rules")) == (1, "a\n")


def test_an_assistant_without_negation_does_not_narrow_the_lines_of_the_others(repo):
    report = repo.commit({".env.example": ""}).touch(".env").json("protect", "--assistant", "all", "--write")
    assert report["remarks"][0].startswith("For Codex, a new env file")
    assert repo.run("check", "--strict").code == 0
    repo.touch(".env.qa")
    assert [blocked(repo, name) for name in ("cursor", "claude-code")] == [{".env", ".env.qa"}] * 2


@posix_only
def test_a_secret_that_is_a_link_out_of_the_project(repo):
    repo.write({"../shared.txt": PLAIN})
    Path(".env").symlink_to("../shared.txt")
    assert [secret["path"] for secret in repo.json("protect", "--write")["secrets"]] == [".env"]
    assert repo.answer(".env")["access"] == "blocked"
    assert repo.run("protect", "--assistant", "codex").code == 1


def test_a_git_ignored_script_with_a_key_is_blocked(repo):
    repo.write({".gitignore": "keys.sh\n", "keys.sh": GITHUB}).run("protect", "--write")
    assert blocked(repo) == {"keys.sh"}


@pytest.mark.parametrize(
    ("tree", "named"),
    [
        ({"seeit.toml": "[check]\nexclude = ['/old/']\n", "old/.env": ""}, "old/.env"),
        ({"seeit.toml": "[secrets]\nclear = ['/old/']\n", "old/.env": ""}, "/old/"),
        ({".gitignore": ".claude/\n", "CLAUDE.md": "", "a.pem": ""}, "git add -f"),
        ({".cursorignore": "vault/\n", "CLAUDE.md": "", "vault/a/db.txt": PLAIN}, "in vault/a/,"),
        ({".gitignore": "*.pem\n"}, "`*.pem`, but a later file"),
        ({".gitignore": "*.pem\n", "a.pem": ""}, "`*.pem`, but a later file"),
    ],
)
def test_it_says_what_it_leaves(repo, tree, named):
    (remark,) = repo.write(tree).json("protect")["remarks"]
    assert named in remark


@pytest.mark.parametrize("indent", [None, 2])
def test_a_setting_that_is_a_number_is_not_shown(repo, indent):
    repo.write({CLAUDE: json.dumps({"pin": 48151623}, indent=indent), "a.key": ""})
    assert "48151623" not in repo.run("protect").out


@pytest.mark.parametrize(("first", "rest"), [("\r\n", "\n"), ("\n", "\r\n")])
def test_settings_with_both_kinds_of_line_end(repo, first, rest):
    text = json.dumps({"permissions": {"deny": ["WebFetch"]}}, indent=2)
    repo.write({CLAUDE: text.replace("\n", rest).replace(rest, first, 1), "a.key": ""})
    assert repo.run("protect", "--write").code == 0
    assert json.loads(repo.read(CLAUDE)) == {"permissions": {"deny": ["WebFetch", "Read(**/a.key)"]}}


def test_a_wide_line_that_the_policy_lists_is_added(repo):
    repo.write({".gitignore": "*.pem\n.env.*\n", "seeit.toml": "[expect]\nblocked = ['*.pem']\n", CODEX: ""})
    remarks = repo.json("protect", "--write")["remarks"]
    assert (repo.answer("later.pem", "--assistant", "cursor")["access"], "*.pem" in str(remarks)) == (
        "blocked",
        False,
    )
    assert '.env."' not in repo.read(CODEX)


@posix_only
@needs_git
def test_tracked_links_to_a_secret_that_comes_later_are_blocked(repo):
    repo.write({".env.example": "A=\n", ".cursorignore": "!.env.example\n", "apps/web/a.ts": ""})
    (repo.root / "apps/web/.env").symlink_to("../../.env")
    assert repo.commit().run("protect", "--write").code == 0
    assert repo.read(".cursorignore").count("!.env.example") == 1
    access = repo.write({".env": "A=1\n"}).access([".env", "apps/web/.env", ".env.example"])
    assert [path for path in access if access[path] == "blocked"] == [".env", "apps/web/.env"]


def test_a_folder_that_the_configuration_lists_is_blocked_with_its_later_files(repo):
    repo.write({"seeit.toml": "[secrets]\nadd = ['/ops/secrets/', '/absent/']\n", "ops/secrets/a.txt": ""})
    repo.run("protect", "--write")
    assert set(repo.access(["ops/secrets/later.txt", "absent/later.txt"]).values()) == {"blocked"}


def test_protect_says_why_a_file_that_is_blocked_here_needs_a_line(repo, home, platform):
    platform("linux")
    write_files(home, {CURSOR_USER: global_list(".env")})
    assert (
        "settings.json:1 blocks it for Cursor, but other clones lack that"
        in repo.write(ENV).run("protect").out
    )


@pytest.mark.parametrize("file", [".gitignore", ".cursorignore"])
def test_protect_says_when_it_overrules_the_owner(repo, file):
    repo.commit({file: ".env*\n!.env\n", ".env": f"API_KEY={PLAIN}\n"})
    said = " ".join(repo.run("protect").out.split())
    assert f"The `!` at {file}:2 lets .env through, and this block overrules it." in said
