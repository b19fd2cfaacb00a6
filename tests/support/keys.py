"""Made-up secrets of many kinds. They are generated, so that no scanner finds one in this repository.

The shapes are those that each provider documents for its own keys.
"""

import base64
import json
from random import Random
from string import ascii_letters, ascii_lowercase, ascii_uppercase, digits

HEX = "0123456789abcdef"
ALPHANUMERIC = ascii_letters + digits
URL_SAFE = ALPHANUMERIC + "-_"


def kinds(seed=0):
    """For each kind: a plain file's name, its text, and the part of it that must never be shown."""
    random = Random(seed)

    def some(length, alphabet=ALPHANUMERIC):
        return "".join(random.choices(alphabet, k=length))

    def password():
        return (
            some(5, ascii_lowercase)
            + some(2, digits)
            + some(1, ascii_uppercase)
            + some(4, ascii_lowercase)
            + some(1, digits)
        )

    def encoded(record):
        return base64.urlsafe_b64encode(json.dumps(record).encode()).decode().rstrip("=")

    def pem(label):
        body = "\n".join(some(64) for _ in range(6))
        return f"-----BEGIN {label} KEY-----\n{body}\n-----END {label} KEY-----"

    channel = f"T{some(8, ascii_uppercase)}/B{some(10, ascii_uppercase)}"
    tokens = {
        "github": "ghp_" + some(36),
        "github-oauth": "gho_" + some(36),
        "github-fine": "github_pat_" + some(22) + "_" + some(59),
        "gitlab": "glpat-" + some(20, URL_SAFE),
        "aws": f"AKIA{some(16, ascii_uppercase + '234567')},{some(40)}",
        "google": "AIza" + some(34, URL_SAFE) + some(1),
        "google-client": "GOCSPX-" + some(28, URL_SAFE),
        "stripe": "sk_live_" + some(24),
        "slack": f"xoxb-{some(12, digits)}-{some(13, digits)}-{some(24)}",
        "slack-hook": f"https://hooks.slack.com/services/{channel}/{some(24)}",
        "openai": f"sk-proj-{some(74, URL_SAFE)}T3BlbkFJ{some(74, URL_SAFE)}",
        "anthropic": f"sk-ant-api03-{some(93, URL_SAFE)}AA",
        "openrouter": "sk-or-v1-" + some(64, HEX),
        "groq": "gsk_" + some(52),
        "hugging-face": "hf_" + some(34, ascii_letters),
        "perplexity": "pplx-" + some(48),
        "npm": "npm_" + some(36),
        "pypi": "pypi-AgEIcHlwaS5vcmc" + some(70, URL_SAFE),
        "rubygems": "rubygems_" + some(48, HEX),
        "sendgrid": f"SG.{some(22)}.{some(43)}",
        "digitalocean": "dop_v1_" + some(64, HEX),
        "shopify": "shpat_" + some(32, HEX),
        "linear": "lin_api_" + some(40),
        "doppler": "dp.pt." + some(43),
        "databricks": "dapi" + some(32, HEX),
        "vault": "hvs." + some(95),
        "postman": f"PMAK-{some(24, HEX)}-{some(34, HEX)}",
        "pulumi": "pul-" + some(40, HEX),
        "age": "AGE-SECRET-KEY-1" + some(58, "QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L"),
        "jwt": ".".join([encoded({"alg": "HS256", "typ": "JWT"}), encoded({"sub": some(24)}), some(43)]),
        "rsa": pem("RSA PRIVATE"),
        "openssh": pem("OPENSSH PRIVATE"),
    }
    found = {
        kind: (f"ops/{kind}.txt", f"For the nightly job:\n{token}\n", token) for kind, token in tokens.items()
    }
    settings = {
        "config/database.yml": ("production:\n  username: shop\n  password: {}\n", password()),
        "appsettings.json": (
            '{{"ConnectionStrings": {{\n"Shop": "Server=db;User Id=sa;Password={};"}}}}',
            password(),
        ),
        "wp-config.php": ("<?php\ndefine( 'DB_PASSWORD', '{}' );\n", password()),
        "storage.conf": ("DefaultEndpointsProtocol=https;AccountName=shop;AccountKey={}==;\n", some(86)),
        "app.toml": ('[mail]\napi_key = "{}"\n', some(32)),
        "app.ini": ("[smtp]\nhost = mail\npassword = {}\n", password()),
        "application.properties": ("spring.datasource.password={}\n", password()),
        "settings.xml": ("<server><id>repo</id><password>{}</password></server>\n", password()),
        "web.config": ('<add key="MailPassword" value="{}" />\n', password()),
        "deployment.yaml": ("env:\n  - name: DB_PASSWORD\n    value: {}\n", password()),
        "compose.yml": (
            "environment:\n  - DATABASE_URL=postgres://shop:{}@db.internal.net/shop\n",
            password(),
        ),
        "client.py": ('api_key = "{}"\n', some(32)),
        "deploy.sh": ("export DEPLOY_TOKEN={}\n", some(30)),
    }
    return found | {name: (name, form.format(value), value) for name, (form, value) in settings.items()}


def random_text(length, seed=0):
    return "".join(Random(seed).choices(ALPHANUMERIC, k=length))
