"""What is an error, what is a warning, and what is only a sample."""

import base64
import json

import pytest

from tests.support.planted import AWS, AWS_ID, GITHUB, PLAIN, PRIVATE_KEY, noise
from tests.support.project import Project

GOOGLE = "AI" + "za" + noise(35)
DISCORD = f"https://discord.com/api/webhooks/{'8642097531' * 2}/{noise(68)}"
UUID = "3f9a1c52-7be4-4d08-9a61-c20e5d7f84b3"


def jwt(**claims):
    parts = (base64.urlsafe_b64encode(json.dumps(section).encode()) for section in ({"alg": "HS256"}, claims))
    return ".".join([*(part.decode().rstrip("=") for part in parts), noise(43)])


def standing(repo, path, text, *options):
    """The severity of a file's finding, or `sample`, or None."""
    repo.commit({"a.txt": "a"}).write({path: text})
    repo.git("add", "-f", ".")
    result = repo.run("check", "--format", "json", *options)
    report = result.json
    severities = [
        finding["severity"]
        for finding in report["findings"]
        if finding["rule"] == "exposed-secret" and finding["file"] == path
    ]
    assert result.code == ("error" in severities)
    assert not any(value in result.out + result.err for value in (GITHUB, PLAIN, GOOGLE, DISCORD))
    return severities[0] if severities else "sample" if path in report["samples"] else None


@pytest.mark.parametrize("options", [(), ("--staged",)], ids=["check", "staged"])
@pytest.mark.parametrize(
    "path",
    ["README.md", "CLAUDE.md", ".env.example", "tests/a.py", "package-lock.json", "gradlew", "logo.svg"],
)
def test_a_token_is_an_error_wherever_it_stands(repo, path, options):
    assert standing(repo, path, f"{GITHUB}\n", *options) == "error"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("notify.py", f"URL = '{DISCORD}'"),
        ("docs/setup.md", PRIVATE_KEY),
        ("deploy.txt", AWS),
        ("examples/object_detection.py", f"TOKEN = '{GITHUB}'"),
        (".env.example", f"GEMINI_API_KEY={GOOGLE}"),
        ("db.js", f"createClient(url, '{jwt(iss='supabase', role='service_role', ref=PLAIN)}')"),
    ],
    ids=range(6),
)
def test_a_certain_key_of_another_kind_is_an_error(repo, path, text):
    assert standing(repo, path, text) == "error"


@pytest.mark.parametrize("options", [(), ("--staged",)], ids=["check", "staged"])
@pytest.mark.parametrize(
    "path",
    [
        "CLAUDE.md",
        "examples/shop/AGENTS.md",
        "tests/.mcp.json",
        "doc-service/app.py",
        "backtest/app.py",
        "src/main/java/com/example/demo/App.java",
        "job_template.py",
        "DEPLOY.md",
    ],
)
def test_a_guess_is_a_warning_and_no_path_hides_it(repo, path, options):
    assert standing(repo, path, f'api_key = "{PLAIN}"\n', *options) == "warning"


@pytest.mark.parametrize(
    ("path", "form"),
    [
        (".env.example", "GOOGLE_API_KEY={}"),
        ("A.java", 'public static String apiKey = "{}";'),
        ("run.sh", "GOOGLE_MAPS_SERVER_KEY={}"),
    ],
)
def test_a_google_key_of_unknown_use_is_a_guess(repo, path, form):
    assert standing(repo, path, form.format(GOOGLE)) == "warning"


@pytest.mark.parametrize("options", [(), ("--staged",)], ids=["check", "staged"])
@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".github/workflows/e2e.yml", f"SECRET_KEY: {PLAIN}"),
        ("docs/deploy.md", f"API_KEY={PLAIN}"),
        (".env.example", f"APP_KEY={PLAIN}"),
        ("scripts/seed.py", f"password = '{PLAIN}'"),
        ("docker-compose.yml", "DB_PASSWORD: Marigold2024!"),
        ("README.md", "Password: Marigold2024!"),
        ("app.json", f'{{"description": "Your client secret - {PLAIN} or so"}}'),
    ],
    ids=range(7),
)
def test_a_guess_of_a_kind_that_is_mostly_made_up_is_a_note(repo, path, text, options):
    assert standing(repo, path, f"{text}\n", *options) == "note"
    assert repo.answer(path)["secret"]


def test_a_tracked_env_file_with_no_key_yet_is_a_note_and_is_still_blocked(repo):
    assert standing(repo, ".env", "PORT=3000\nDB_USER=shop\nDB_PASSWORD=\nDEBUG=true\n") == "note"
    assert [secret["path"] for secret in repo.json("protect")["secrets"]] == [".env"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("examples/client.py", f'api_key = "{PLAIN}"'),
        ("server/login_test.go", f'password := "{PLAIN}"'),
        ("vendor/lib/config.yml", f"password: {PLAIN}"),
        ("vendor/lib/certs/server.key", PRIVATE_KEY),
        ("tests/fixtures/server.key", PRIVATE_KEY),
        ("tests/a.py", f"# A revoked token\ntoken = '{GITHUB}'"),
        ("docs/setup/database.md", f"PASSWORD = '{PLAIN}'"),
        ("src/lib.rs", f'#[cfg(test)]\nmod tests {{\n    let password = "{PLAIN}";\n}}'),
        ("form.tsx", f'<Input placeholder="{GITHUB}" />'),
        ("tests/a.py", f"FAKE_TOKEN = '{GITHUB}'"),
        (".env.example", "DB_PASSWORD=Marigold2024!"),
        ("api.http", f"Authorization: Bearer {jwt(sub=PLAIN, exp=1_600_000_000)}"),
    ],
    ids=range(12),
)
def test_a_sample_is_counted_and_is_not_called_a_secret(repo, path, text):
    assert standing(repo, path, f"{text}\n") == "sample"
    assert repo.json("overview")["secrets"] == []
    assert "Sample keys in 1 file" in " ".join(repo.run("overview").out.split())


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("user.go", "package a\n\nvar user = User{\n\tPassword: newPass2024\n}"),
        ("urls.py", r'ADDRESS = re.compile(r"postgres://[^:]+:[^@\s]+@[\w.]+")'),
        ("hook.json", f'{{"x-hubspot-correlation-id": "{UUID}"}}'),
        ("k8s/db-secret.yml", "kind: Secret\nmetadata:\n  name: db\nstringData:\n  password: ${DB_PASSWORD}"),
        ("k8s/tls-secret.yml", "kind: Secret\nmetadata:\n  name: tls\ntype: Opaque"),
        ("prod.tfvars", 'region = "us-east-1"\nproject_id = "shop"\nreplicas = 3'),
        (".env", "# Tools\nNODE_VERSION=22.11.0\nPYTHON_VERSION=3.12"),
        (
            "firebase.js",
            f"const config = {{\n  apiKey: '{GOOGLE}',\n  authDomain: 'shop.firebaseapp.com',\n}}",
        ),
        ("notes.md", f"aws_access_key_id = {AWS_ID}"),
        ("db.js", f"createClient(url, '{jwt(iss='supabase', role='anon', ref=PLAIN)}')"),
        ("form.tsx", PRIVATE_KEY.replace(noise(64), noise(20))),
        ("README.md", f"export GITHUB_TOKEN=ghp_{'x' * 36}"),
    ],
    ids=range(12),
)
def test_text_that_only_looks_secret_is_no_finding(repo, path, text):
    assert standing(repo, path, f"{text}\n") is None


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".env", ""),
        (".env", "PORT=3000\n"),
        (".env", "NODE_VERSION=22.11.0\nAPI_KEY=\n"),
        (".env", "NODE_VERSION=22.11.0\nDB_PASSWORD=postgres\n"),
        (".env", "NODE_VERSION=22.11.0\nthe door code is 4711\n"),
        ("db-secret.yml", "user: ${USER}\npassword: marigold\n"),
        ("apps/vendor/.env", f"SESSION={PLAIN}\n"),
        ("demo/.env", "DB_PASSWORD=Winter2024!x\n"),
        ("prod.tfvars", f'region = "eu"\nbucket = "a"\nlogins = ["{PLAIN}"]\n'),
        ("secrets.yml", f"host: ${{DB_HOST}}\ncodes:\n  - {PLAIN}\n"),
        ("secrets.yml", f"stripe: {PLAIN}\nsops:\n  version: 3.9.0\n"),
    ],
    ids=range(11),
)
def test_in_doubt_the_name_of_a_file_stands(repo, path, text):
    assert standing(repo, path, text) == "warning"


@pytest.mark.parametrize(
    ("path", "text"),
    [(".env", "NODE_VERSION=22.11.0\n"), ("examples/shop/.env", "DB_PASSWORD=tidal47Kmarsh9\n")],
)
def test_a_file_that_git_ignores_is_the_users_own_secret(repo, path, text):
    assert repo.commit({".gitignore": ".env\n"}).write({path: text}).answer(path)["secret"]


def test_a_token_in_the_config_of_git_is_found_from_a_linked_worktree(repo, tmp_path, monkeypatch):
    repo.commit({"a.txt": "a"}).git("remote", "add", "origin", f"https://{GITHUB}@github.com/a/b.git")
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    monkeypatch.chdir(tmp_path / "linked")
    secrets = Project(tmp_path / "linked").json("overview")["secrets"]
    assert [secret["path"] for secret in secrets] == [(repo.root / ".git/config").as_posix()]


@pytest.mark.parametrize(
    ("path", "text", "ignored"),
    [
        ("demo/secrets/payroll.txt", "the pay of the first clerk is 4,100\n", ""),
        ("examples/shop/.env", "the door code is 4711\n", ""),
        ("generated/tls.key", PRIVATE_KEY, ""),
        ("dist/app.js", PRIVATE_KEY, ""),
        ("locales/key.txt", PRIVATE_KEY, ""),
        ("demo/server.key", PRIVATE_KEY, "demo/\n"),
        ("build.js", f"const sourcemaps = true\nconst apiKey = '{GOOGLE}'\n", ""),
    ],
    ids=range(7),
)
def test_what_is_not_evidently_a_sample_stays_a_secret(repo, path, text, ignored):
    assert repo.commit({".gitignore": ignored}).write({path: text}).answer(path)["secret"]


def test_a_guess_is_not_stated_as_a_fact(repo):
    repo.commit({"a.py": f"password = '{PLAIN}'\n", "b.py": f"{GITHUB}\n"})
    said = " ".join(repo.run("check").out.split())
    assert ("a.py seems to hold a password" in said, "b.py holds a GitHub token" in said) == (True, True)
