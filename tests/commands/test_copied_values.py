import pytest

from tests.support.planted import PASSWORD, PLAIN
from tests.support.settings import BLOCK


@pytest.fixture
def far_secret(repo):
    repo.touch(*(f"near{number}/file" for number in range(600)))
    repo.commit({".gitignore": ".env\n", BLOCK: ".env\n", "AGENTS.md": "Be brief.\n"})
    return repo.write({"a/b/c/d/.env": "DB_PASSWORD=harbor52wick\nMAIL_PASSWORD=blue-horse-lamp\n"})


@pytest.mark.parametrize("password", ["harbor52wick", "blue-horse-lamp"])
def test_a_copied_password_stops_the_commit_however_far_its_file_is(far_secret, password):
    far_secret.write({"notes.txt": f"Log in with {password}\n"}).git("add", "notes.txt")
    result = far_secret.run("check", "--staged")
    assert (result.code, "from a/b/c/d/.env" in result.out) == (1, True)


def test_a_plain_check_compares_instructions_with_every_secret(far_secret):
    result = far_secret.write({"AGENTS.md": "Log in with blue-horse-lamp\n"}).run("check")
    assert (result.code, "from a/b/c/d/.env" in result.out) == (1, True)


@pytest.mark.parametrize(
    ("copy", "code"),
    [
        (f"DB_PASSWORD={PASSWORD}", 1),
        (f"Log in with {PASSWORD}.", 1),
        (f"SESSION={PLAIN}", 1),
        ("PORT=3000", 0),
        ("MAIL_PASSWORD=harbor52Lwick", 0),
        (f"DB_PASSWORD={PASSWORD} <!-- seeit: allow -->", 0),
    ],
    ids=range(6),
)
def test_a_blocked_value_that_is_copied_stops_the_commit(repo, copy, code):
    shared = "PORT=3000\nMAIL_PASSWORD=harbor52Lwick\n"
    repo.commit(
        {
            ".gitignore": ".env\n",
            ".cursorignore": ".env\n",
            "AGENTS.md": "Be brief.\n",
            "api/.env.example": shared,
        }
    )
    repo.write(
        {
            "api/.env": f"{shared}DB_PASSWORD={PASSWORD}\nSESSION={PLAIN}\n",
            "AGENTS.md": f"Be brief.\n{copy}\n",
        }
    )
    repo.git("add", "AGENTS.md")
    for result in (repo.run("check", "--staged"), repo.run("check")):
        assert (result.code, "from api/.env on line 2" in result.out) == (code, bool(code))
        assert PASSWORD not in result.out and PLAIN not in result.out  # noqa: PT018
