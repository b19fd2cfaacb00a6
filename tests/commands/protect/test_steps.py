"""The overview says "Nothing is open" only if that is so. Git is the oracle for what its history holds."""

import json

import pytest

from tests.support.planted import ENV, PLAIN
from tests.support.project import linux_only, needs_git, write_files
from tests.support.settings import CLAUDE, CODEX, FOR_CLAUDE, GEMINI, STRICT_SANDBOX, claude

pytestmark = needs_git


@pytest.fixture(autouse=True)
def tools(home):
    write_files(home, {f"system/usr/bin/{name}": "" for name in ("bwrap", "socat", "rg")})


def at_the_end(project, *options):
    """What is left to the user once every next step is done. It is empty only with an all-clear."""
    for _ in range(5):
        if not (command := (overview := project.json("overview", *options))["next"]):
            break
        project.run(*command.split()[1:])
    assert not command
    assert ("Nothing is open" in project.run("overview", *options).out) == (not overview["left_to_you"])
    return " ".join(overview["left_to_you"])


def test_a_blocked_secret_in_an_excluded_folder(repo):
    repo.commit(
        {"samples/.env": ENV, CLAUDE: claude("**/.env"), "seeit.toml": '[check]\nexclude = ["samples/"]\n'}
    )
    assert "samples/.env" in at_the_end(repo, *FOR_CLAUDE)


def test_a_tracked_secret_where_git_itself_is_denied(repo):
    repo.commit({".env": ENV, CLAUDE: claude("./.git/**", sandbox=STRICT_SANDBOX)})
    assert "git rm --cached" in at_the_end(repo, *FOR_CLAUDE)


def test_a_key_that_was_committed_under_another_name(repo):
    repo.commit({"notes.txt": ENV}).git("rm", "-q", "notes.txt")
    repo.commit({".gitignore": ".env\n"}).write({".env": ENV})
    assert PLAIN in repo.git("log", "-p")
    assert "can get .env through git" in at_the_end(repo, *FOR_CLAUDE)


def test_a_copy_of_a_committed_template_is_no_committed_key(repo):
    repo.commit({".env.example": "PASSWORD=\n", ".gitignore": ".env\n"}).write({".env": "PASSWORD=\n"})
    assert at_the_end(repo, *FOR_CLAUDE) == ""


def test_a_committed_key_that_was_deleted_until_the_user_clears_it(repo):
    repo.commit({"deploy.pem": ENV, "CLAUDE.md": ""}).git("rm", "-q", "deploy.pem")
    assert PLAIN in repo.commit().git("log", "-p")
    assert "still holds deploy.pem" in at_the_end(repo)
    assert "still holds deploy.pem" in repo.run("protect").out
    assert at_the_end(repo.write({"seeit.toml": '[secrets]\nclear = ["deploy.pem"]\n'})) == ""


def test_the_step_to_rotate_a_key_does_not_wait_for_the_commands(repo):
    out = repo.commit({".env": ENV, "CLAUDE.md": ""}).run().out
    assert "Rotate any key" in out
    assert "Next:" in out


def test_an_env_file_that_is_loaded_from_the_home_folder(repo, home):
    write_files(home, {".env": ENV})
    repo.commit({"GEMINI.md": ""})
    assert [file["path"] for file in repo.json("overview")["machine"]["files"]] == [str(home / ".env")]
    assert "~/.env" in at_the_end(repo)


def test_an_assistant_that_is_not_installed_leaves_the_user_no_step(repo, home):
    write_files(home, {CLAUDE: "{}"})
    repo.commit({"CLAUDE.md": "", ".gitignore": ".env\n"}).write({".env": ENV})
    assert at_the_end(repo) == ""
    out = repo.run().out
    assert "Nothing is open to Claude Code." in out
    assert "through the terminal for Cursor" in out


def test_the_sandbox_asks_first_whatever_the_user_has_set(repo, home):
    write_files(home, {CLAUDE: json.dumps({"sandbox": {"autoAllowBashIfSandboxed": True}}), ".netrc": ENV})
    repo.write({".env": ENV}).run("protect", "--write", "--sandbox", *FOR_CLAUDE)
    assert json.loads(repo.read(CLAUDE))["sandbox"]["autoAllowBashIfSandboxed"] is False
    assert repo.json("overview", *FOR_CLAUDE)["machine"]["files"] == []


def test_a_spared_folder_gives_way_to_its_files_once_it_holds_a_secret(repo):
    repo.commit({f"exports/{number}.txt": "" for number in range(11)} | {CLAUDE: claude("/exports/**")})
    repo.run("protect", "--write", "--sandbox", *FOR_CLAUDE)
    assert at_the_end(repo.write({"exports/prod.pem": ENV}), *FOR_CLAUDE) == ""
    terminals = [
        repo.answer(f"exports/{name}", *FOR_CLAUDE)["channels"]["terminal"] for name in ("prod.pem", "1.txt")
    ]
    assert terminals == ["no", "yes"]


def test_no_path_of_this_machine_goes_into_a_tracked_file(repo):
    local = ".claude/settings.local.json"
    repo.commit({local: "{}"}).write({"api/notes.txt": ""}).run(
        "protect", "api/notes.txt", "--write", *FOR_CLAUDE
    )
    assert str(repo.root) not in repo.read(local)


@linux_only
def test_geminis_sandbox_goes_in_the_users_settings_if_it_would_open_other_clones(repo, home):
    write_files(home, {GEMINI: "{}", ".aws/credentials": ENV})
    repo.commit({"GEMINI.md": "", ".gitignore": ".env\n"}).write({".env": ENV})
    out = repo.run("protect", "--write", "--sandbox", "--home").out
    assert "can still get ~/.aws/credentials if you approve" in out
    assert ["toolSandboxing" in text for text in (repo.read(GEMINI), (home / GEMINI).read_text())] == [
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ('profile = "safe"\n[profiles.safe]\nsandbox_mode = "read-only"\n', "sets sandbox_mode"),
        ("[sandbox_workspace_write]\nnetwork_access = true\n", "[permissions.guarded.network]"),
    ],
)
def test_codexs_older_settings_are_not_undone(repo, home, settings, advice):
    write_files(home, {CODEX: settings})
    assert advice in at_the_end(repo.write({".env": ENV, "AGENTS.md": ""}))
    assert (home / CODEX).read_text() == settings


def test_read_only_settings_are_left_alone(repo, home):
    write_files(home, {CODEX: "# Mine\n"})
    (home / CODEX).chmod(0o444)
    result = repo.write({".env": ENV, "AGENTS.md": ""}).run("protect", "--write", "--home")
    assert (result.code, "is read-only" in result.out, (home / CODEX).read_text()) == (1, True, "# Mine\n")


def test_a_preview_that_hides_the_other_settings_shows_each_change(repo, home):
    write_files(home, {CODEX: f'sandbox_mode = "workspace-write" # {PLAIN}\ntoken = "{PLAIN}"\n'})
    out = repo.write({".env": ENV, "AGENTS.md": ""}).run("protect", "--home").out
    assert '-sandbox_mode = "workspace-write"\n+default_permissions = "guarded"\n' in out
    assert PLAIN not in out


def test_the_command_that_protect_names_keeps_its_options(repo):
    out = repo.write({".env": ENV}).run("protect", "--write", "--root", ".", *FOR_CLAUDE).out
    assert "--sandbox --root=. --assistant=claude-code`" in out
