"""Passwords and keys of no known shape. What was planted is the oracle."""

import base64
from random import Random
from string import ascii_letters, ascii_lowercase, digits

import pytest

from benchmarks.planted import cases
from seeit.secrets.keys import keys_in, keys_in_pieces
from seeit.secrets.origins import Origin, origin_of
from tests.support.keys import random_text
from tests.support.planted import GITHUB, PASSWORD, PLAIN, PRIVATE_KEY


def values_in(path, text, **origin):
    return [key.value for key in keys_in(text, origin_of(path, text, **origin))]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_forms_of_the_benchmark(newline):
    found, flagged = {}, []
    for case in cases(seed=7):
        values = values_in(case.path, case.text.replace("\n", newline))
        if case.is_secret:
            exact = {case.value, base64.b64encode(case.value.encode()).decode()}
            found.setdefault((case.path.partition("/")[2], case.form), []).append(
                not exact.isdisjoint(values)
            )
        elif values:
            flagged.append(case.text)
    # Now and then a random value spells a placeholder, or has the symbol that ends a value in its form.
    assert [form for form, results in found.items() if results.count(False) > 1] == []
    assert flagged == []


@pytest.mark.parametrize(
    "name",
    [
        "EMAIL_HOST_PASSWORD",
        "NEXT_AUTH_SECRET",
        "GPG_PASSPHRASE",
        "FB_PAGE_ACCESS_TOKEN",
        "HOST_PASSWORD",
        "PROXY_PASSWORD",
        "SECRET_KEY_BASE",
        "API_KEY_2",
        "NEXT_PUBLIC_CLIENT_SECRET",
        "PGPASSWORD",
    ],
)
def test_the_last_word_makes_a_name_secret(name):
    assert values_in("run.sh", f"{name}={PLAIN}") == [PLAIN]


@pytest.mark.parametrize(
    "name", ["PASSWORD_HOST", "SECRET_NAME", "API_KEY_ID", "NEXT_PAGE_TOKEN", "PUBLIC_KEY", "BYPASS", "PWD"]
)
def test_the_last_word_makes_a_name_harmless(name):
    assert values_in("run.sh", f"{name}={PLAIN}") == []


@pytest.mark.parametrize(
    ("prefix", "length", "alphabet"),
    [
        ("", 50, ascii_lowercase + digits + "!@#$%^&*(-_=+)"),
        ("django-insecure-", 50, ascii_lowercase + digits + "!@#$%^&*(-_=+)"),
        ("", 20, ascii_letters + digits + "!@#$%^&*"),
    ],
    ids=["Django", "Django's start", "password manager"],
)
def test_symbols_count_as_random(prefix, length, alphabet):
    random = Random(1)
    made = [prefix + "".join(random.choices(alphabet, k=length)) for _ in range(300)]
    assert sum(values_in("settings.py", f"SECRET_KEY = '{value}'") == [value] for value in made) >= 297


@pytest.mark.parametrize("value", [f"{PLAIN}=", f"{PLAIN}==", f"ab={PLAIN}"])
def test_a_value_with_an_equals_sign_is_not_taken_for_a_type(value):
    assert values_in("app.yml", f"password: {value}\n") == [value]


def test_in_source_only_a_string_or_a_comment_holds_a_value():
    text = (
        f'login(\n  password={PASSWORD}\n)\nNOTE = """\npassword={PASSWORD}x\n"""\n# password: {PASSWORD}y\n'
    )
    assert values_in("app.py", text) == [f"{PASSWORD}x", f"{PASSWORD}y"]


def test_in_a_secret_file_every_value_counts_unless_it_is_plainly_harmless():
    harmless = (
        "PORT=3000\nDEBUG=true\nNODE_ENV=production\nAPI_URL=https://api.shop.net/v2\nDB_HOST=10.0.0.12\n"
        "REGION=us-east-1\nADMIN=ops@shop.net\nLOG=/var/log/shop\nAPI_KEY=your-key-here\nTOKEN=${OTHER}\nEMPTY=\n"
    )
    secret = {
        "SESSION": PLAIN,
        "DOOR": PASSWORD,
        "DB_PASSWORD": "postgres",
        "MAIL_PASS": "qhzt wmbk rxeu plvd",
        "RECOVERY": "tulipgarden",
        "HOOK_URL": f"https://hooks.shop.net/{PLAIN}x",
    }
    text = harmless + "".join(f"{name}={value}\n" for name, value in secret.items())
    assert {key.name: key.value for key in keys_in(text, Origin(is_secret_file=True))} == secret


@pytest.mark.parametrize("size", [1000, 65_536, 131_073, 10**7])
@pytest.mark.parametrize("between", ["\n", " "], ids=["lines", "one line"])
def test_a_text_in_pieces_gives_each_key_once(size, between):
    entries = [f'"password": "{PASSWORD}{number}",{" " * 97}' for number in range(4000)]
    entries[1234], entries[2345] = GITHUB, PRIVATE_KEY.replace("\n", "\\n")
    text = between.join(entries)
    keys, is_whole = keys_in_pieces((text[at : at + size] for at in range(0, len(text), size)), Origin())
    assert [key.line for key in keys] == (list(range(1, 4001)) if between == "\n" else [1] * 4000)
    assert is_whole


def test_a_file_with_too_many_keys_is_named_and_its_tokens_are_still_found(repo, monkeypatch):
    monkeypatch.setattr("seeit.core.limits.KEYS_IN_A_FILE", 100)
    rows = "".join(f"{number},{PLAIN}{number}\n" for number in range(40_000))
    result = repo.write({"users.csv": f"id,api_key\n{rows}{GITHUB}\n"}).run("check", "--format", "json")
    assert (result.code, result.json["not_searched"]) == (1, ["users.csv"])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(
            (name, PLAIN)
            for name in ("AZURE_STORAGE_KEY", "S3_KEY", "PROJECT_TOKEN", "AUTH_HEADER", "CACHE_KEY")
        ),
        *(
            ("DB_PASSWORD", value)
            for value in ("Hunter.Green42", "@Marigold77", "Somewhere", "Marigold_Hill_Pass")
        ),
        *(("CLIENT_SECRET", form.format(PLAIN)) for form in ("~{}", "={}", "{};abc", "{},", "~I_5xWd:{}<]")),
        ("KLAVIYO_PRIVATE_KEY", f"pk_{PLAIN}"),
    ],
    ids=range(15),
)
def test_a_line_of_an_env_file_is_taken_as_it_stands(name, value):
    keys = keys_in(f"PORT=80\n{name}={value}\n", Origin(is_secret_file=True))
    assert [(key.name, key.value, key.is_weak) for key in keys] == [(name, value, False)]


@pytest.mark.parametrize("rest", ["/db?host=/cloudsql/shop", "[::1]/db", "db.shop.net/db?user=a@shop.net"])
@pytest.mark.parametrize("password", [PLAIN, f"a@{PLAIN}", f"a/{PLAIN}"], ids=range(3))
def test_the_password_of_a_url(password, rest):
    assert values_in("app.yml", f"url: postgres://shop:{password}@{rest}") == [password]


@pytest.mark.parametrize(
    ("form", "value"),
    [
        ("db.password={}", "Marigold_Hill"),
        ("db.password={}", "correcthorse"),
        ("url=postgres://u:{}@db.shop.net/x", "marigoldhill"),
    ],
)
def test_a_password_of_words_in_settings(form, value):
    assert values_in("app.properties", form.format(value)) == [value]


@pytest.mark.parametrize(
    ("path", "text"),
    [("logins.csv", f"bob,Marigold7pass\nann,{PASSWORD}"), ("users", f"ann:Sunny7pass:{PASSWORD}")],
)
def test_a_name_that_may_be_a_password_is_not_given(path, text):
    names = [key.name for key in keys_in(text, origin_of(path, text, is_secret_file=True))]
    assert names
    assert [name for name in names if "7pass" in name] == []


@pytest.mark.parametrize(
    "text",
    [
        'token.1("abcdefgh1")',
        "Pass `top_k=100` to the `CoreV1Api`.",
        'password="$service_s3_secret"',
        "password: $10::BYTEA",
        'uri.split("secret=")[1]?.split("&")',
        'password: "correct horse battery staple"',
    ],
)
def test_odd_text_gives_no_key(text):
    assert values_in("notes.txt", text) == []


@pytest.mark.parametrize(
    ("path", "form"),
    [
        ("users.csv", "sep=;\nOur users\n\nhost;password\ndb1;{}\n"),
        ("notes.md", "```yaml\nkind: Secret\nstringData:\n\tdb: {}\n```\n"),
        ("db.json", '{{"kind": "Secret", "stringData": {{"db": "{}"}}}}'),
        ("app.json", '{{"password": " {} "}}'),
        ("app.py", 'password:str="{}"'),
        ("admin.py", "User.objects.create_superuser('admin', 'a@shop.net', '{}')"),
    ],
    ids=range(6),
)
def test_a_password_as_people_save_it(path, form):
    assert values_in(path, form.format(PASSWORD)) == [PASSWORD]


@pytest.mark.parametrize(
    ("form", "length"),
    [
        ('api_key = "{}"', 5000),
        ("api_key = '{}'", 5000),
        ("api_key = {}", 5000),
        ("index = ftp://aws:{}@packages.internal.net/simple", 1200),
        ("api_key" + " " * 60 + "= {}", 32),
    ],
    ids=["double quotes", "single quotes", "bare", "URL", "aligned"],
)
def test_a_key_is_found_however_long_its_line_is(repo, form, length):
    repo.write({"app.ini": form.format(random_text(length)) + "\n"})
    assert "exposed-secret" in dict(repo.rules())
