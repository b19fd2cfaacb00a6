"""What is masked in a text, and what is not."""

import base64
import html
import json
import subprocess
import unicodedata
from urllib.parse import quote

import pytest

from tests.support.guard import ENV, MASK, PASSWORD, filtered
from tests.support.keys import kinds, random_text
from tests.support.project import needs_git, posix_only, write_files

KINDS = kinds()
PRIVATE_KEY = KINDS["rsa"][2]
BODY = PRIVATE_KEY.split("\n")[1:-1]


def secret_parts(value):
    return [part for part in value.replace(",", "\n").split("\n") if not part.startswith(("-----", "AKIA"))]


@pytest.mark.parametrize("kind", KINDS)
def test_a_key_in_any_file_of_the_project_is_masked_without_its_name(repo, kind):
    name, text, value = KINDS[kind]
    repo.write({name: text})
    printed = "\n".join(secret_parts(value)) + ("==" if kind == "storage.conf" else "")
    out = filtered(repo, f"failed: {printed}\n")
    assert [part for part in secret_parts(value) if part in out] == []
    assert out.startswith("failed: [seeit:")


@pytest.mark.parametrize(
    "kind",
    [
        kind
        for kind, (name, _, _) in KINDS.items()
        if name.startswith("ops/") and kind not in ("google", "jwt")
    ],
)
def test_a_key_of_a_known_shape_is_masked_though_no_file_has_it(repo, kind):
    _, text, value = KINDS[kind]
    out = filtered(repo, text)
    assert [part for part in secret_parts(value) if part in out] == []
    assert out.count("\n") == text.count("\n")


@pytest.mark.parametrize("padding", ["", "a line\n" * 100_000], ids=["short", "long"])
def test_many_keys_are_masked_as_a_few_are(repo, padding):
    values = [random_text(12 + number % 20, seed=number) + "7!" for number in range(100)]
    repo.write({".env": "".join(f"DB_PASSWORD='{value}'\n" for value in values)})
    text = "".join(f"x{value}y\n" for value in values) + KINDS["github"][2] + "\n"
    assert filtered(repo, padding + text) == padding + f"x{MASK}y\n" * 100 + "[seeit:github-token]\n"


def test_only_the_value_is_replaced(repo):
    repo.write(ENV)
    assert filtered(repo, ENV[".env"]) == ENV[".env"].replace(PASSWORD, MASK)


@pytest.mark.parametrize("value", ["postgres", "true", "admin123", "5432", "changeme", "secret"])
def test_a_plain_value_is_never_masked(repo, monkeypatch, value):
    repo.write({".env": f"DB_PASSWORD={value}\nAPI_TOKEN={value}\n"})
    monkeypatch.setenv("APP_SECRET", value)
    text = f"image: {value}\nDB_PASSWORD={value}\npostgres://app:{value}@db/app\n"
    assert filtered(repo, text) == text


def test_a_word_is_masked_only_after_its_name(repo):
    repo.write({".env": "DB_PASSWORD=elephant\n"})
    assert filtered(repo, "DB_PASSWORD=elephant\nan elephant\n") == f"DB_PASSWORD={MASK}\nan elephant\n"


@needs_git
def test_settings_and_a_template_s_defaults_are_not_masked(repo):
    settings = "MODEL=gpt-4o-mini-2024\nUPLOADS=shop-uploads-2024\nDB_PASSWORD=shopdev2024x\n"
    settings += "MAILER=App.Services.V2Mailer\n"
    repo.commit({".env.example": settings}).write({".env": settings})
    assert filtered(repo, settings) == settings


def test_a_real_key_is_masked_though_the_template_has_it_too(repo):
    text = f"API_KEY={random_text(32)}\n"
    repo.write({".env": text, ".env.example": text})
    assert filtered(repo, text) == "API_KEY=[seeit:API_KEY]\n"


def test_a_translation_and_a_test_s_keys_are_not_masked(repo):
    files = {
        "lang/de.json": '{\n"password": "E-Mail-Kennwort"\n}\n',
        "tests/key.txt": PRIVATE_KEY + "\n",
        "tests/test_login.py": f'API_KEY="{random_text(32)}"\n',
        "setup.cs": 'Run("user-secrets", "<path/to/Project.csproj>");\n',
    }
    text = "".join(files.values())
    assert filtered(repo.write(files), text) == text


@needs_git
def test_a_test_s_old_keys_in_git_s_history_are_not_masked_but_others_are(repo):
    text = f"{PRIVATE_KEY}\nDB_PASSWORD={PASSWORD}\n"
    repo.commit({"tests/old.txt": text}).git("rm", "-q", "tests/old.txt")
    log = repo.commit().git("log", "-p")
    assert filtered(repo, log) == log
    out = filtered(repo, log + log.replace("tests/", "deploy/"))
    assert [part for part in (*BODY, PASSWORD) if part in out] == []


def test_what_the_project_clears_or_allows_is_not_masked(repo):
    token, other = KINDS["github"][2], KINDS["npm"][2]
    text = f"{token}\n{other} # seeit:allow\n"
    repo.write({"demo.txt": token, "seeit.toml": '[secrets]\nclear = ["demo.txt"]\n'})
    assert filtered(repo, text) == text


@pytest.mark.parametrize(
    "spelled",
    [
        lambda value: json.dumps(value)[1:-1],
        lambda value: json.dumps(value)[1:-1].replace("/", "\\/"),
        lambda value: quote(value, safe=""),
        lambda value: json.dumps(value)[1:-1].replace("&", "\\u0026"),
        html.escape,
        lambda value: repr(value.encode())[2:-1],
        lambda value: unicodedata.normalize("NFD", value),
        lambda value: value.replace("$", "$$"),
    ],
)
def test_a_key_is_masked_as_other_programs_write_it(repo, spelled):
    password = 'Zk3/v8"Wm1@r&6$üTb9'
    repo.write({".env": f"DB_PASSWORD='{password}'\n"})
    assert filtered(repo, f"<{spelled(password)}>") == f"<{MASK}>"


@posix_only
@pytest.mark.parametrize("command", ["declare -p X", 'printf %q "$X"', 'set -x; : "$X"'])
def test_a_key_is_masked_as_bash_quotes_it(repo, command):
    password = "Tr0ub4#dor$x&9'q"
    repo.write({".env": f'DB_PASSWORD="{password}"\n'})
    printed = subprocess.run(
        ["bash", "-c", f"exec 2>&1; {command}"], env={"X": password}, capture_output=True, text=True
    )
    assert filtered(repo, printed.stdout).rstrip("\"'\n").endswith(MASK)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("password: 'Rt5''k9Lm2Xq8Zv'\n", ["k9Lm2Xq8Zv"]),
        ('db_password: "Zq8\\u00fc3Lm9Xv2Tr7Wb"\n', ["3Lm9Xv2Tr7Wb"]),
        ("api_key: >-\n  Zq8Lm2Vx9Kd3Rt7Yp1Wn\n  PLt4C4s1WMBiVwPifiYl\n", ["Zq8Lm2Vx", "PLt4C4s1"]),
        ("port: 1\n# old login: root / Xk29vLq8Zr4TmB7w\n", ["Xk29vLq8"]),
    ],
    ids=range(4),
)
def test_a_secret_file_is_masked_however_it_writes_a_key(repo, text, parts):
    out = filtered(repo.write({"secrets.yml": text}), text)
    assert [part for part in parts if part in out] == []


@pytest.mark.parametrize(
    "form",
    ["API_KEYS=Zq8Lm2Vx9Kd3Rt7Yp1Wn,{}", "BASIC_AUTH=admin:{}", "HOOK_URL=https://hooks.corp.net/in/{}"],
)
def test_a_key_inside_a_longer_value_is_masked_alone(repo, form):
    key = random_text(20, seed=5)
    assert key not in filtered(repo.write({".env": form.format(key) + "\n"}), f"bad key {key}")


def test_the_login_that_curl_shows_is_masked(repo):
    login, example = (
        base64.b64encode(text.encode()).decode() for text in (f"shop:{PASSWORD}", "user:password")
    )
    assert filtered(repo, f"Basic {login}\nBasic {example}\n") == f"Basic [seeit:login]\nBasic {example}\n"


@needs_git
def test_keys_that_are_only_in_git_s_history_are_masked(repo):
    first, second = random_text(20, seed=6), random_text(20, seed=7)
    old = {
        "secrets/db.txt": "hunter2Zebra\n",
        "app.json": f'{{"apiKey": "{first}"}}\n',
        "run.sh": f"MYSQL_PWD={second}\n",
    }
    repo.commit(old).commit(dict.fromkeys(old, "\n"))
    out = filtered(repo, repo.git("log", "-p"))
    assert [key for key in ("hunter2Zebra", first, second) if key in out] == []


def test_a_password_in_a_log_is_no_sample(repo):
    text = f"could not connect to postgres://shop:{PASSWORD}@db.internal.net/shop\n"
    assert PASSWORD not in filtered(repo.write({"error.log": text}), text)


def test_a_list_of_addresses_is_no_line_of_a_password_file(repo):
    text = 'ORIGINS="http://localhost,http://localhost:5173,https://localhost,https://localhost:5173"\n'
    assert filtered(repo.write({".env": text}), text) == text


def test_names_in_code_are_not_taken_for_passwords(repo):
    text = "token = oauth2Client.token;\nconnect({ password: base64Password, key: sha256Digest })\n"
    assert filtered(repo, text) == text


@pytest.mark.parametrize("password", ["Winter2024!Berlin", "sunshine2024x"])
def test_a_fresh_copy_as_a_template_unmasks_nothing(repo, password):
    text = f"DB_PASSWORD={password}\n"
    assert filtered(repo.write({".env": text, ".env.example": text}), password) == MASK


def test_a_key_is_masked_as_cat_prints_utf_16(repo):
    wide = "\0".join(PASSWORD)
    assert filtered(repo.write({".env": ENV[".env"].encode("utf-16")}), f"=\0{wide}\0") == f"=\0{MASK}\0"


def test_a_key_is_masked_next_to_a_colour_code_or_an_escape(repo):
    repo.write(ENV)
    assert filtered(repo, f"\x1b[31m{PASSWORD}\x1b[0m \\n{PASSWORD}x") == f"\x1b[31m{MASK}\x1b[0m \\n{MASK}x"


def test_a_kubernetes_secret_is_masked_when_it_is_decoded_too(repo):
    encoded = base64.b64encode(PASSWORD.encode()).decode()
    repo.write({"db.yaml": f"kind: Secret\nmetadata:\n  name: db\ndata:\n  password: {encoded}\n"})
    assert filtered(repo, f"{encoded} {PASSWORD}") == "[seeit:password] [seeit:password]"


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(PRIVATE_KEY.split("\n")[:3]),
        "\n".join(PRIVATE_KEY.split("\n")[:2]) + "\n" + PRIVATE_KEY,
        json.dumps({"private_key": PRIVATE_KEY}),
        "\n".join(f"deploy/host:{number}:{line}" for number, line in enumerate(PRIVATE_KEY.split("\n"))),
        "\n".join(f"-{line}" for line in PRIVATE_KEY.split("\n")),
        PRIVATE_KEY.replace("\n", "\r\n"),
    ],
)
def test_a_private_key_is_masked_line_by_line_in_any_form(repo, text):
    expected = text
    for line in BODY:
        expected = expected.replace(line, "[seeit:private-key]")
    assert filtered(repo, text) == expected


def test_the_short_last_line_of_a_private_key_is_masked(repo):
    assert "Zk3Qv8==" not in filtered(repo, PRIVATE_KEY.replace("\n-----END", "\nZk3Qv8==\n-----END"))


def test_code_that_names_a_private_key_s_header_is_not_masked(repo):
    text = 'if text.startswith("-----BEGIN PRIVATE KEY-----"):\n    return loadPrivateKeyFromText(text)\n'
    assert filtered(repo, text) == text


def test_credential_files_and_variables_are_masked(repo, home, monkeypatch):
    first, second = random_text(40, seed=1), random_text(24, seed=2)
    write_files(home, {".aws/credentials": f"[default]\naws_secret_access_key = {first}\n"})
    monkeypatch.setenv("DEPLOY_TOKEN", second)
    monkeypatch.setenv("DATABASE_URL", f"postgres://shop:{PASSWORD}@db.internal.net/shop")
    out = filtered(repo, f"{first} {second} {PASSWORD} db.internal.net")
    assert out == "[seeit:aws_secret_access_key] [seeit:DEPLOY_TOKEN] [seeit:DATABASE_URL] db.internal.net"


@pytest.mark.parametrize(
    ("form", "name"),
    [
        ("could not connect to postgres://shop:{}@db.internal.net/shop", "password-in-a-url"),
        ("-DB_PASSWORD={}", "DB_PASSWORD"),
        ("      SMTP_PASSWORD: {}", "SMTP_PASSWORD"),
    ],
)
def test_a_strong_password_that_no_file_has_is_masked_by_its_place(repo, form, name):
    assert filtered(repo, form.format(PASSWORD)) == form.format(f"[seeit:{name}]")


def test_masking_twice_changes_nothing(repo):
    repo.write(ENV)
    once = filtered(repo, f"DB_PASSWORD={PASSWORD}\npostgres://shop:{PASSWORD}@db.internal.net/shop\n")
    assert filtered(repo, once) == once
