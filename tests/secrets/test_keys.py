import subprocess
import sys

import pytest

from tests.support.keys import kinds
from tests.support.planted import GITHUB, PLAIN

PASSWORD = "tidal47Kmarsh9"


@pytest.mark.parametrize("seed", range(3))
def test_planted_secrets_of_every_kind_are_found_and_never_shown(repo, seed):
    planted = kinds(seed).values()
    repo.write({name: text for name, text, _ in planted})
    report = repo.json("protect")
    assert {each["path"] for each in report["secrets"] + report["left_readable"]} == {
        name for name, *_ in planted
    }
    commands = [["protect"], ["scan", "--contents"], ["explain", *(name for name, *_ in planted), "-v"]]
    results = [repo.run(*command, "--format", form) for command in commands for form in ("text", "json")]
    results += (
        repo.run("check", "--format", form)
        for form in ("text", "json", "markdown", "github", "sarif", "gitlab")
    )
    shown = "".join(each.out + each.err for each in results)
    assert [
        name
        for name, _, value in planted
        if value.strip("-")[-40:][:12] in shown and "KEY-" not in value[-9:]
    ] == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("database.yml", "password: <%= ENV['DB_PASSWORD'] %>"),
        ("database.yml", "password: ${DB_PASSWORD}"),
        ("database.yml", "password: postgres"),
        ("database.yml", "password: changeme"),
        ("database.yml", "password: SuperSecret123"),
        ("database.yml", "password: !vault |"),
        ("compose.yml", "POSTGRES_USER: umami7\nPOSTGRES_PASSWORD: umami7"),
        ("compose.yml", "URL: postgres://shop:shop@db/shop"),
        ("values.yaml", "existingSecret: shop-db-7\nsecret: shop-tls-cert\npasswordKey: db-pass"),
        ("ci.yml", "token: ${{ secrets.GITHUB_TOKEN }}\nkey: build-cache-v2"),
        ("app.properties", "password=${MYSQL_PASS:petclinic}"),
        ("app.json", '{"password": "Enter your password", "secret": "/run/secrets/db"}'),
        ("app.json", f'{{"publicKey": "{PLAIN}", "key": "{PLAIN}"}}'),
        ("locales/de.json", '{"password": "Kennwort123x"}'),
        ("tests/database.yml", f"password: {PASSWORD}"),
        ("app.py", "password = read_password(path)\ntoken = request.headers.token2"),
        ("wp-config.php", "define('DB_PASSWORD', getenv('DB_PASSWORD'));"),
        ("app.py", f"TOKEN = '{GITHUB}'  # seeit: allow"),
        ("app.js", f"const token = '{GITHUB}' // gitleaks:allow"),
    ],
    ids=range(19),
)
def test_references_placeholders_and_usual_values_are_no_secrets(folder, name, text):
    assert not folder.write({name: f"{text}\n"}).answer(name)["secret"]


def test_an_allow_comment_covers_only_its_own_line(folder):
    folder.write({"app.py": f"a = '{GITHUB}'  # seeit: allow\nb = '{GITHUB}'\n"})
    assert [each["lines"] for each in folder.json("protect")["left_readable"]] == [[[2, 2]]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_password_as_people_save_it(folder, encoding, newline):
    text = f"password: {PASSWORD}{newline}user: caf\u00e9 \u0130{newline}"
    assert folder.write({"db.yml": text.encode(encoding)}).answer("db.yml")["secret_by"] == "contents"


def test_a_key_at_the_end_of_a_large_file(repo):
    repo.commit().write({"dump.sql": "INSERT INTO t VALUES (1);\n" * 450_000 + GITHUB})
    assert [each["path"] for each in repo.json("protect")["left_readable"]] == ["dump.sql"]
    repo.git("add", "dump.sql")
    assert repo.run("check", "--staged").code == 1


def test_a_file_that_is_cut_is_named(repo, monkeypatch):
    monkeypatch.setattr("seeit.core.limits.SEARCHED_FOR_KEYS_BYTES", 2**20)
    result = repo.write({"dump.sql": "text\n" * 2**19}).run("protect")
    assert "were searched for keys: dump.sql" in result.err


def loads_the_scanner(*arguments):
    script = (
        "import sys; from seeit.cli.main import run; run(sys.argv[1:]); "
        "sys.exit('kingfisher_sdk' in sys.modules)"
    )
    return bool(subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True).returncode)


def test_ordinary_source_does_not_load_the_scanner(repo):
    repo.commit({".gitignore": ".env\n", ".cursorignore": ".env\n"}).write({".env": f"TOKEN={GITHUB}\n"})
    repo.write({"app.ts": "expect(findUserByIdOrFail(base64UrlEncodedToken)).toBeInTheDocument()\n"})
    repo.git("add", "app.ts")
    assert not loads_the_scanner("app.ts")
    assert not loads_the_scanner("check", "--staged")
    assert loads_the_scanner(str(repo.write({"notes": GITHUB}).root / "notes"))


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
