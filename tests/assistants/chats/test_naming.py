import pytest

from seeit.assistants.chats.shell.naming import command_name
from tests.support.planted import GITHUB


@pytest.mark.parametrize(
    ("script", "name"),
    [
        ("git log -p --all", "git log"),
        ("git --no-pager -C ../shop diff main", "git diff"),
        ("cd web && CI=1 timeout 60 npm test 2>&1 | grep -v ok", "npm test"),
        ("npm run test:unit -- --watch", "npm run test:unit"),
        ("uv run pytest tests/a.py", "uv run pytest"),
        (".venv/bin/python3.12 -m pytest -q", "python3.12 -m pytest"),
        ("docker compose -f a.yml logs web", "docker compose logs"),
        ("bash -lc 'cargo build --release'", "cargo build"),
        ("git status; echo ---; git diff", "git status; git diff"),
        ("ls; cat a; rg x; make", "ls; cat; rg; ..."),
        ("for f in *.py; do cat $f; done", "cat"),
        ("./scripts/release.sh now", "release.sh"),
        ("python - <<EOF\nprint(1)\nEOF", "python"),
        ("(" * 500, ""),
        ("", ""),
    ],
)
def test_a_command_is_named_by_its_program_and_subcommand(script, name):
    assert command_name([script], "some output") == name


@pytest.mark.parametrize("secret", ["swordfish", "Hunter2", GITHUB.strip()])
@pytest.mark.parametrize(
    "script",
    [
        "git %s",
        "npm run %s",
        "echo %s",
        "mysql -p%s",
        "redis-cli -a %s get x",
        "kubectl --token %s get pods",
        "PASSWORD=%s make deploy",
        "sudo -p %s ls",
        "WORDS=( %s ); ls",
        "case $a in b) ls;; %s) ls;; esac",
        "cat <<\\END\n%s\nEND",
        "$text = @'\nit's\n%s\n'@",
        "bash -c 'login %s'",
        "git commit -m '%s",
    ],
)
def test_no_argument_and_no_text_is_shown(script, secret):
    assert secret.lower() not in command_name([script % secret], "some output").lower()


def test_a_key_in_the_place_of_a_program_is_not_shown():
    assert command_name(["swordfish"], "bash: swordfish: command not found") == ""
    assert command_name([GITHUB], "") == ""
    assert command_name(["qzxvkwjpfqhzxbvk"], "") == ""


def test_a_password_that_is_also_a_subcommand_is_not_shown():
    assert command_name(["kubectl --password test get pods"], "") == "kubectl get"
