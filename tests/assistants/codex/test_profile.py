from unittest import mock

import pytest
import tomli

from tests.support.planted import PRIVATE_KEY
from tests.support.project import disputed, write_files
from tests.support.settings import CODEX, codex_profile


def codex_answer(repo, home, depth, levels):
    """The answer for a key file at so many levels. Codex hands the depth to `rg --max-depth`."""
    table = "[permissions.mine.filesystem]\n"
    profile = codex_profile("**/*.key").replace(table, f"{table}glob_scan_max_depth = {depth}\n")
    write_files(home, {".codex/config.toml": profile})
    path = "d/" * (levels - 1) + "a.key"
    return repo.touch(path).answer(path, "--assistant", "codex")


@pytest.mark.parametrize(
    ("depth", "levels", "access"), [(13, 13, "blocked"), (13, 14, "findable"), (500, 3, "blocked")]
)
def test_a_deny_glob_of_codex_reaches_only_to_its_depth(repo, home, depth, levels, access):
    answer = codex_answer(repo, home, depth, levels)
    assert (answer["access"], disputed(answer)) == (access, set())


def test_a_file_below_the_levels_that_seeit_follows_is_open_and_disputed(repo, home):
    answer = codex_answer(repo, home, depth=40, levels=41)
    assert (answer["access"], disputed(answer)) == ("findable", {"blocked"})


def test_many_blank_lines_in_a_profile_change_nothing(repo):
    repo.write({CODEX: codex_profile("a") + "\n" * 20_000 + '"b" = "deny"\n', ".env": ""}).run(
        "protect", "--write"
    )
    assert set(repo.access(["b", ".env"], "--isolated", "--assistant", "codex").values()) == {"blocked"}


@pytest.mark.parametrize("command", ["check", "protect"])
def test_toml_is_not_parsed_once_for_each_line(repo, command):
    def parses(count):
        repo.write({f"d{n}/key{n}.txt": PRIVATE_KEY for n in range(count)} | {CODEX: codex_profile("a")})
        with mock.patch("tomli.loads", wraps=tomli.loads) as loads:
            repo.run(command)
        return loads.call_count

    assert parses(10) >= parses(100)


def test_the_lines_of_the_advice_for_codex_block_the_file_when_pasted(repo, home):
    repo.write({".env": ""})
    (advice,) = repo.answer(".env", "--assistant", "codex")["advice"]
    write_files(home, {CODEX: "\n".join(advice["lines"])})
    assert repo.answer(".env", "--assistant", "codex")["access"] == "blocked"


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ('default_permissions = "typo"\n', "no file defines"),
        ('default_permissions = "p"\n[permissions.p.filesystem]\nkey = "deny"\n', "a relative path"),
        ('project_doc_fallback_filenames = ["a\\u0000"]\ndefault_permissions = "q"\n', "no file defines"),
    ],
)
def test_a_configuration_on_which_codex_does_not_start_is_named(repo, home, config, cause):
    write_files(home, {CODEX: config})
    assert cause in repo.run("key", "--assistant", "codex").err


def test_codex_settings_with_no_profile_bring_no_notice(repo):
    assert repo.commit({".codex/config.toml": "[features]\nfast = true\n"}).run("check").err == ""
