"""`protect --sandbox` and `--home`, and the machine's own keys. The conformance suite proves the settings."""

import json
import os
import tomllib

import pytest

from tests.support.planted import ENV, GITHUB, PLAIN
from tests.support.project import linux_only, needs_git, posix_only, write_files
from tests.support.settings import CLAUDE, CODEX, GEMINI, LOCAL, claude, codex_profile, trusting

pytestmark = needs_git
AT_HOME = {".aws/credentials": ENV, ".ssh/deploy": ENV, ".ssh/deploy.pub": "", ".ssh/known_hosts": ""}


def contents(folder):
    return {
        path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts
    }


@pytest.fixture
def shop(repo, home):
    write_files(home, AT_HOME | {"system/usr/bin/bwrap": "", "system/usr/bin/socat": ""})
    repo.commit({".env.example": "PASSWORD=\n", "CLAUDE.md": "", CODEX: "# Shared\n"})
    return repo.write({".env": ENV, "api/.env": ENV})


def channels(project, path, assistant):
    return project.answer(path, "--assistant", assistant)["channels"]


def test_nothing_outside_the_project_is_written_without_home(shop, home):
    before = contents(home)
    assert shop.run("protect", "--write", "--sandbox").code == 0
    assert contents(home) == before
    assert shop.json("overview")["next"] == "seeit protect --write --home"


def test_nothing_is_written_without_write(shop, home):
    before = contents(home), contents(shop.root)
    out = shop.run("protect", "--sandbox", "--home").out
    assert (contents(home), contents(shop.root)) == before
    assert all(cost in out for cost in ("network", "bubblewrap", "`git push` over SSH", "every project"))


def test_the_costs_are_given_before_anything_is_written(shop, monkeypatch):
    monkeypatch.setattr("os.replace", lambda *paths: os.rmdir("missing"))
    result = shop.run("protect", "--write", "--sandbox", "--home")
    assert result.code == 2
    assert result.err.index("bubblewrap") < result.err.index("nothing was changed")


def test_the_sandbox_and_home_close_every_way_and_leave_the_template(shop, home):
    shop.run("protect", "--write", "--sandbox", "--home")
    for assistant in ("claude-code", "codex"):
        for path in (".env", "api/.env", home / ".aws/credentials", home / ".ssh/deploy"):
            assert shop.answer(path, "--assistant", assistant)["open_ways"] == []
        for path in (".env.example", home / ".ssh/known_hosts"):
            assert channels(shop, path, assistant)["terminal"] == "yes"
    assert str(shop.root) not in (home / CODEX).read_text()
    assert shop.json("protect", "--sandbox", "--home")["edits"] == []


def test_all_that_the_user_has_is_kept(shop, home):
    toml = '# Mine\nmodel = "m"\nsandbox_mode = "read-only"\n\n[mcp_servers.a]\ncommand = "a"\n'
    settings = {"model": "m", "env": {"TOKEN": PLAIN}, "permissions": {"deny": ["Bash(rm:*)"]}}
    write_files(home, {CODEX: toml, CLAUDE: json.dumps(settings, indent=4)})
    result = shop.run("protect", "--write", "--home")
    assert PLAIN not in result.out + result.err
    edited = (home / CODEX).read_text()
    assert all(line in edited for line in toml.splitlines())
    assert tomllib.loads(edited)["permissions"]["guarded"]["extends"] == ":read-only"
    settings["permissions"]["deny"] += ["Read(~/.aws/credentials)", "Read(~/.ssh/deploy)"]
    assert json.loads((home / CLAUDE).read_text()) == settings


@posix_only
def test_settings_that_are_linked_from_a_dotfiles_folder_stay_linked(shop, home):
    write_files(home, {"dotfiles/codex.toml": codex_profile("a"), ".codex/keep": ""})
    (home / CODEX).symlink_to(home / "dotfiles/codex.toml")
    assert shop.run("protect", "--write", "--home").code == 0
    assert (home / CODEX).is_symlink()
    assert '"**/.env" = "deny"' in (home / "dotfiles/codex.toml").read_text()


def test_the_keys_at_home_stay_denied_under_the_projects_profile(shop, home):
    write_files(home, {CODEX: trusting(shop.root)})
    shop.write({CODEX: codex_profile("**/.env", name="team")}).run("protect", "--write", "--home")
    assert channels(shop, home / ".aws/credentials", "codex")["read"] == "no"
    assert tomllib.loads((home / CODEX).read_text())["default_permissions"] == "guarded"


@pytest.mark.parametrize(
    ("file", "data", "cause"),
    [
        (f"~/{CLAUDE}", b'{"model": "m",}', "trailing comma near line 1"),
        (f"~/{CLAUDE}", b'{\n"model" "m"}', "not valid JSON on line 2"),
        (f"~/{CLAUDE}", b'{"permissions": {"deny": "Read(a)"}}', "wrong type"),
        (f"~/{CLAUDE}", '{"model": "m"}'.encode("utf-16"), "UTF-8"),
        (f"~/{CODEX}", b"model = \n", "line 1"),
        (f"~/{CODEX}", b'permissions = "all"\n', "wrong type"),
        (CLAUDE, b'{"sandbox": true}', "wrong type"),
        (LOCAL, b"[]", "other than a JSON object"),
    ],
)
def test_bad_settings_get_a_clear_error_and_keep_every_byte(shop, home, file, data, cause):
    folder, name = (home, file[2:]) if file[0] == "~" else (shop.root, file)
    write_files(folder, {name: data})
    result = shop.run("protect", "--write", "--sandbox", "--home", "--format", "json")
    assert (result.code, (folder / name).read_bytes()) == (1, data)
    assert any(name in problem and cause in problem for problem in result.json["problems"])
    assert "nothing was" not in result.out + result.err
    overview = shop.json("overview")
    assert (overview["next"], name in " ".join(overview["left_to_you"] + overview["notices"])) == ("", True)


def test_a_write_that_cannot_be_undone_does_not_say_that_nothing_was_changed(shop, monkeypatch):
    replace, done = os.replace, []

    def failing_after_the_first(source, target):
        if done:
            raise OSError(28, "No space left on device")
        done.append(replace(source, target))

    shop.write({".cursorignore": "a\n"})
    monkeypatch.setattr("os.replace", failing_after_the_first)
    result = shop.run("protect", "--write")
    assert (result.code, "nothing was" in result.err) == (2, False)
    assert ".cursorignore could not be put back" in result.err


def test_a_tracked_secret_is_spared_by_the_sandboxes_until_it_leaves_git(shop):
    shop.write({"prod.pem": ENV}).git("add", "prod.pem")
    assert shop.run("protect", "--write", "--sandbox", "--home").code == 0
    assert [channels(shop, "prod.pem", name)["terminal"] for name in ("claude-code", "codex")] == [
        "yes",
        "yes",
    ]
    assert sum("git rm --cached" in step for step in shop.json("overview")["left_to_you"]) == 1
    shop.git("rm", "-q", "--cached", "prod.pem")
    while command := shop.json("overview")["next"]:
        assert shop.run(*command.split()[1:]).code == 0
    assert [channels(shop, "prod.pem", name)["terminal"] for name in ("claude-code", "codex")] == ["no", "no"]


def test_a_folder_of_tracked_files_is_spared_with_one_line(shop):
    shop.write({f"dist/{number}.js": "" for number in range(20)}).git("add", "dist")
    shop.write({CLAUDE: claude("dist/**")}).run("protect", "--write", "--sandbox")
    assert json.loads(shop.read(CLAUDE))["sandbox"]["filesystem"]["allowRead"] == [
        "**/.env.example",
        "./dist",
    ]


def test_a_sandbox_that_cannot_run_is_left_to_the_user(shop, home, monkeypatch):
    monkeypatch.setattr("seeit.core.environment.Environment.has_program", lambda *arguments: False)
    shop.run("protect", "--write", "--sandbox", "--home")
    overview = shop.json("overview")
    assert (overview["next"], sum("Install bubblewrap" in step for step in overview["left_to_you"])) == (
        "",
        1,
    )


def test_home_does_not_go_with_isolated(shop):
    assert shop.run("protect", "--home", "--isolated").code == 2


def test_the_overview_names_the_machines_keys_in_two_lines(shop, home, monkeypatch):
    monkeypatch.setenv("DEPLOY", GITHUB)
    monkeypatch.setenv("DB_PASSWORD", PLAIN)
    monkeypatch.setenv("SSH_AUTH_SOCK", "/tmp/ssh-h7Kq2mZx9L/agent.4821")
    machine = shop.json("overview")["machine"]
    assert machine["variables"] == ["DB_PASSWORD", "DEPLOY"]
    assert machine["files"] == [
        {"path": (home / name).as_posix(), "access": {"claude-code": "hidden", "codex": "hidden"}}
        for name in (".aws/credentials", ".ssh/deploy")
    ]
    out = shop.run().out
    assert [line for line in out.splitlines() if ".aws" in line or "DEPLOY" in line] == [
        "On this machine, Codex can read these without asking: ~/.aws/credentials, ~/.ssh/deploy.",
        "These exported variables hold a key, which `env` prints: DB_PASSWORD, DEPLOY.",
    ]
    assert (GITHUB in out, PLAIN in out) == (False, False)


@pytest.mark.parametrize(
    "command", ["overview --format html", "overview --format markdown", "overview --isolated", "check"]
)
def test_shared_output_says_nothing_of_the_machine(shop, monkeypatch, command):
    monkeypatch.setenv("DEPLOY", GITHUB)
    shop.run("protect", "--write")
    result = shop.run(*command.split())
    assert not any(name in result.out + result.err for name in (".aws", ".ssh", "DEPLOY", "exported"))


@pytest.mark.parametrize(("mode", "listed"), [("default", 0), ("bypassPermissions", 2)])
def test_a_file_that_the_assistant_asks_about_is_not_listed(shop, mode, listed):
    shop.write({LOCAL: claude(permissions={"defaultMode": mode})})
    assert len(shop.json("overview", "--assistant", "claude-code")["machine"]["files"]) == listed


def test_the_next_command_keeps_the_options_of_the_overview(shop, monkeypatch):
    monkeypatch.chdir(shop.root.parent)
    command = shop.json("overview", "shop", "--assistant", "claude-code", "--names-only")["next"]
    assert command == "seeit protect --write --root=shop --assistant=claude-code --names-only"


def test_it_says_when_nothing_is_open(shop):
    endings = {"protect --write --sandbox --home": "No way to the blocked", "overview": "Nothing is open"}
    for command, ending in endings.items():
        last = shop.run(*command.split(), "--assistant", "claude-code").out.splitlines()[-1]
        assert last.startswith(ending)


def test_the_users_profile_holds_where_the_projects_is_not_trusted(shop):
    shop.write({"old.pem": ENV}).run("protect", "--write", "--assistant", "codex")
    assert channels(shop, "old.pem", "codex")["read"] == "yes"
    assert shop.run("protect", "--write", "--home", "--assistant", "codex").code == 0
    assert [channels(shop, path, "codex")["read"] for path in (".env", "old.pem")] == ["no", "no"]


@pytest.fixture
def for_gemini(repo, home):
    write_files(home, {"system/usr/bin/bwrap": "", "system/usr/bin/rg": ""})
    return repo.commit({"GEMINI.md": ""}).write({".env": ENV})


def gemini_ways(project):
    project.run("protect", "--write", "--sandbox")
    return [way["way"] for way in project.answer(".env", "--assistant", "gemini-cli")["open_ways"]]


@linux_only
def test_gemini_gets_its_sandbox_and_stops_loading_the_env_file(for_gemini):
    assert gemini_ways(for_gemini) == []
    assert json.loads(for_gemini.read(GEMINI)) == {
        "security": {"toolSandboxing": True},
        "advanced": {"ignoreLocalEnv": True},
    }


@linux_only
def test_gemini_goes_on_loading_the_env_file_that_holds_its_own_key(for_gemini):
    assert "environment" in gemini_ways(for_gemini.write({".env": f"GEMINI_API_KEY={PLAIN}\n"}))
    assert any("GEMINI_API_KEY" in step for step in for_gemini.json("overview")["left_to_you"])


@linux_only
@pytest.mark.parametrize("obstacle", [".env.example", "elsewhere"])
def test_geminis_sandbox_stays_off_where_it_would_stop_the_work(for_gemini, home, obstacle):
    if obstacle == "elsewhere":
        (for_gemini.root / obstacle).symlink_to(home)
    else:
        for_gemini.write({obstacle: ""}).git("add", obstacle)
    assert gemini_ways(for_gemini) == ["terminal"]
    assert "toolSandboxing" not in for_gemini.read(GEMINI)
    assert any(obstacle in step for step in for_gemini.json("overview")["left_to_you"])
