import pytest

from tests.support.project import disputed, write_files
from tests.support.settings import deny


@pytest.mark.parametrize(
    ("rule", "path", "access", "disputes"),
    [
        ("Read(**/key)", "a/key", "blocked", ""),
        ("Read(key*)", "key.txt", "blocked", "findable"),
        ("Read(key*)", "a/key.txt", "findable", "blocked"),
        ("Shell(key)", "key", "findable", ""),
    ],
)
def test_what_a_deny_rule_blocks(repo, rule, path, access, disputes):
    answer = repo.write({".cursor/cli.json": deny(rule)}).answer(path, "--assistant", "cursor-cli")
    assert (answer["access"], disputed(answer)) == (access, set(disputes.split()))


@pytest.mark.parametrize(
    ("variable", "below"), [(None, ".cursor"), ("XDG_CONFIG_HOME", "cursor"), ("CURSOR_CONFIG_DIR", ".")]
)
def test_the_users_settings_are_found_in_each_place(repo, home, monkeypatch, variable, below):
    base = home / "set" if variable else home
    write_files(base / below, {"cli-config.json": deny("Read(**/key)")})
    if variable:
        monkeypatch.setenv(variable, str(base))
    assert repo.access(["key"], "--assistant", "cursor-cli") == {"key": "blocked"}


def test_cursor_cli_always_reads_parents_and_has_no_global_list(repo):
    repo.write({"../.cursorignore": "a\n"})
    assert repo.access(["a", "b"], "--assistant", "cursor-cli", "--global-ignore", "b") == {
        "a": "blocked",
        "b": "findable",
    }
