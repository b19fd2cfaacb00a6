import pytest

from seeit.secrets.names import looks_secret, may_be_secret
from tests.support.project import scanned_secrets


@pytest.mark.parametrize(
    "path",
    [
        ".env",
        "a/.ENV.local",
        "prod.env",
        ".env.bak",
        "id_rsa",
        "tls/server.pem",
        "cert-key.pem",
        "a.p12",
        "credentials.json",
        ".aws/credentials",
        ".netrc",
        ".pgpass",
    ],
)
def test_a_name_that_looks_secret(path):
    assert looks_secret(path)
    assert may_be_secret(path)


@pytest.mark.parametrize(
    "path",
    [
        ".env.example",
        "prod.env.sample",
        "env.ts",
        ".env.d.ts",
        "id_rsa.pub",
        "fullchain.pem",
        "public_keys/a.pem",
        "secrets.py",
        "token.json",
        "chart/templates/secrets.yaml",
        "debug.keystore",
    ],
)
def test_a_name_that_does_not_look_secret(path):
    assert not looks_secret(path)


@pytest.mark.parametrize(
    "name",
    [
        ".env~",
        ".env copy",
        ".env2",
        "#.env#",
        "env.production",
        "id_rsa~",
        "secrets.yaml.bak",
        "a.pem.orig",
        "credentials (1).json",
        "secrets copy 2.yaml",
        "secrets - Copy.json",
    ],
)
def test_a_copy_of_a_secret_is_one(folder, name):
    assert scanned_secrets(folder.touch(name, ".env.example~", "env.ts.bak", "notes (1).json")) == {
        name: "name"
    }


@pytest.mark.parametrize(
    "name", ["schema-registry.env", "example.com.p12", "dist.keystore", "template-api.key"]
)
def test_a_templates_word_that_means_something_else(folder, name):
    templates = (".env-template", "sample-secrets.yaml", ".env.dist.local", "example.env")
    assert scanned_secrets(folder.touch(name, *templates)) == {name: "name"}
