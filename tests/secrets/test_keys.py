import subprocess
import sys

import pytest

from tests.support.keys import kinds
from tests.support.planted import GITHUB, PASSWORD, PLAIN


@pytest.mark.parametrize("seed", range(3))
def test_planted_secrets_of_every_kind_are_found_and_never_shown(repo, seed):
    planted = kinds(seed).values()
    repo.write({name: text for name, text, _ in planted})
    report = repo.json("protect")
    assert {secret["path"] for secret in report["secrets"] + report["left_readable"]} == {
        name for name, *_ in planted
    }
    commands = [["protect"], ["scan", "--contents"], ["explain", *(name for name, *_ in planted), "-v"]]
    results = [repo.run(*command, "--format", form) for command in commands for form in ("text", "json")]
    results += (
        repo.run("check", "--format", form)
        for form in ("text", "json", "markdown", "github", "sarif", "gitlab")
    )
    shown = "".join(result.out + result.err for result in results)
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
    assert [secret["lines"] for secret in folder.json("protect")["left_readable"]] == [[[2, 2]]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_password_as_people_save_it(folder, encoding, newline):
    text = f"password: {PASSWORD}{newline}user: caf\u00e9 \u0130{newline}"
    assert folder.write({"db.yml": text.encode(encoding)}).answer("db.yml")["secret_by"] == "contents"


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
