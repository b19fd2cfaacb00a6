"""Made-up secrets in the forms that people write, and lookalikes that hold none.

In a form, `«value»` stands for the value. `«UPPER»`, `«snake»`, `«camel»`, `«Pascal»` and `«kebab»` stand for
the name.
"""

import base64
import tomllib
import uuid
from collections.abc import Iterator
from pathlib import Path
from random import Random
from string import ascii_letters, ascii_lowercase, digits
from typing import NamedTuple

FORMS = tomllib.loads(Path(__file__).with_name("forms.toml").read_text(encoding="utf-8"))

PASSWORD_NAMES = [
    *("db password", "email host password", "gpg passphrase", "smtp pass", "admin pwd", "next auth secret"),
    *("client secret", "secret key", "redis password prod"),
]
KEY_NAMES = ["api key", "fb page access token", "auth token", "signing key", "stripe key", "access key"]
# They begin with a telling word, or have one that means something else.
OTHER_NAMES = [
    *("password host", "token url", "secret name", "api key id", "password hash", "next page token"),
    *("cache key", "public key", "idempotency key", "commit sha", "client id"),
]
WORDS = "tidal marsh copper violin harbor lantern meadow pepper walnut glacier saddle thistle"  # fmt: skip


class Case(NamedTuple):
    form: str
    path: str
    text: str
    value: str
    is_secret: bool


class Values:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)

    def some(self, length: int, alphabet: str = ascii_letters + digits) -> str:
        return "".join(self.random.choices(alphabet, k=length))

    def machine_made(self) -> dict[str, str]:
        length = self.random.randint(20, 50)
        return {
            "letters and digits": self.some(length),
            "hex": self.some(self.random.choice([32, 40, 64]), "0123456789abcdef"),
            "Base64": base64.b64encode(self.random.randbytes(32)).decode(),
            "URL-safe": self.some(1) + self.some(length, ascii_letters + digits + "-_"),
            "Django": self.some(1) + self.some(49, ascii_lowercase + digits + "!@#$%^&*(-_=+)"),
            "password manager": self.some(1) + self.some(19, ascii_letters + digits + "!@#$%^&*"),
        }

    def chosen(self) -> str:
        word, number = self.random.choice(WORDS.split()), self.random.randint(10, 2030)
        return self.random.choice(
            [f"{word.title()}{number}!", f"{word}{number}Kx", f"{word.title()}_{number}"]
        )

    def harmless(self) -> list[str]:
        return [
            *(
                "${DB_PASSWORD}",
                "{{vault_password}}",
                "<your-key>",
                "changeme",
                "your_api_key_here",
                "********",
            ),
            *("xxxxxxxxxxxxxxxxxxxxxxxx", "/run/secrets/db_password", "REPLACE_WITH_TOKEN", "postgres"),
            f"ENC[AES256_GCM,data:{self.some(24)},type:str]",
            f"$2b$12${self.some(53)}",
            f"pk_live_{self.some(24)}",
            "op://Shop/database/password",
        ]


def filled(form: str, name: str, value: str) -> str:
    words = name.split()
    pascal = "".join(map(str.title, words))
    parts = {
        "UPPER": "_".join(words).upper(),
        "snake": "_".join(words),
        "kebab": "-".join(words),
        "Pascal": pascal,
        "camel": pascal[0].lower() + pascal[1:],
        "value": value,
        "base64": base64.b64encode(value.encode()).decode(),
    }
    for mark, text in parts.items():
        form = form.replace(f"«{mark}»", text)
    return f"{form}\n"


def cases(seed: int = 0) -> list[Case]:
    """Each case is one file, in a folder of its own."""
    values = Values(seed)
    found = [*_secrets(values), *_lookalikes(values)]
    return [case._replace(path=f"c{number:04}/{case.path}") for number, case in enumerate(found)]


def _forms(group: str) -> Iterator[tuple[str, str]]:
    for file_name, forms in FORMS[group].items():
        for form in forms:
            yield file_name, form


def _secrets(values: Values) -> Iterator[Case]:
    for group in ("named", "password", "token"):
        for file_name, form in _forms(group):
            made = values.machine_made()
            # A URL and a word of the shell cannot hold every symbol as it is.
            if group != "named":
                made = {kind: made[kind] for kind in ("letters and digits", "hex", "URL-safe")}
            pairs = [(values.random.choice(PASSWORD_NAMES + KEY_NAMES), value) for value in made.values()]
            if group != "token":
                pairs.append((values.random.choice(PASSWORD_NAMES), values.chosen()))
            for name, value in pairs:
                yield Case(form, file_name, filled(form, name, value), value, is_secret=True)


def _lookalikes(values: Values) -> Iterator[Case]:
    choose = values.random.choice
    for file_name, form in _forms("named"):
        pairs = [
            (choose(PASSWORD_NAMES + KEY_NAMES), value)
            for value in values.random.sample(values.harmless(), 3)
        ]
        if "«base64»" not in form:
            pairs.append((choose(OTHER_NAMES), values.some(32, "0123456789abcdef")))
        for name, value in pairs:
            yield Case(form, file_name, filled(form, name, value), value, is_secret=False)
    for file_name, form in _forms("lookalike"):
        value = values.some(32)
        text = filled(form, choose(PASSWORD_NAMES), value)
        text = text.replace("«uuid»", str(uuid.UUID(bytes=values.random.randbytes(16))))
        yield Case(form, file_name, text, value, is_secret=False)
