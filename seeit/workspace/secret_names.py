"""Whether a file looks like a secret, by its name alone.

The list is short on purpose: a warning that is mostly wrong gets the tool switched off.
"""

import re

_KEY_NAMES = {"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "id_ecdsa_sk", "id_ed25519_sk"}
_KEY_EXTENSIONS = {"pem", "key", "p12", "pfx", "p8", "ppk", "jks", "keystore"}
_CREDENTIAL_NAMES = {".netrc", ".pgpass", ".pypirc", ".htpasswd", ".git-credentials", ".dev.vars"}
_CREDENTIAL_STEMS = ("client_secret", "service-account", "service_account", "serviceaccountkey")
_DATA_EXTENSIONS = {"json", "yaml", "yml", "toml"}
_TEMPLATE_WORDS = {"example", "examples", "sample", "template", "tpl", "tmpl", "dist", "defaults", "schema"}
_PUBLIC_WORDS = {
    "pub",
    "public",
    "pubkey",
    "cert",
    "certificate",
    "cacert",
    "ca",
    "chain",
    "fullchain",
    "csr",
}
_PRIVATE_WORDS = {"key", "private", "privkey"}
# Every secret-looking name holds one of these.
SECRET_FRAGMENTS = (
    ".env",
    "id_",
    "secret",
    "credentials",
    "account",
    ".pgpass",
    ".netrc",
    ".pypirc",
    ".htpasswd",
    ".vars",
    *(f".{each}" for each in _KEY_EXTENSIONS),
)

CODE_EXTENSIONS = frozenset(
    "c cc cjs clj cpp cs cts dart erl ex exs go h hpp hs java js jsx kt lua m mjs mm mts php pl py r rb rs "  # noqa: SIM905
    "scala sh svelte swift ts tsx vue zig".split()
)


def is_code(path: str) -> bool:
    stem, _, extension = path.rpartition(".")
    return bool(stem) and extension.lower() in CODE_EXTENSIONS


def is_template(path: str) -> bool:
    """Whether it is the kind of file that shows a secret file's shape, as `.env.example` does."""
    return not _words(path.lower().rpartition("/")[2]).isdisjoint(_TEMPLATE_WORDS)


def may_be_secret(text: str) -> bool:
    return any(map(text.lower().__contains__, SECRET_FRAGMENTS))


def looks_secret(path: str) -> bool:
    folder, _, name = path.lower().rpartition("/")
    stem, _, extension = name.rpartition(".")
    if ".env" in name and _is_env_file(name, extension):
        return not _words(name) & _TEMPLATE_WORDS
    if extension in _KEY_EXTENSIONS and stem:
        return _is_private_key(folder, name, extension)
    if extension in _DATA_EXTENSIONS:
        generic = stem.lstrip(".") in ("credentials", "secrets") and "templates" not in folder.split("/")
        return generic or (
            extension == "json" and stem.startswith(_CREDENTIAL_STEMS) and not _words(stem) & _TEMPLATE_WORDS
        )
    return (
        name in _KEY_NAMES or name in _CREDENTIAL_NAMES or (name == "credentials" and folder.endswith(".aws"))
    )


def _is_env_file(name: str, extension: str) -> bool:
    if extension in CODE_EXTENSIONS or extension in ("md", "mdx", "enc", "gpg", "age", "vault"):
        return False
    return extension == "env" or ".env." in name or name.startswith((".env-", ".env_"))


def _is_private_key(folder: str, name: str, extension: str) -> bool:
    words = _words(name)
    if words & _TEMPLATE_WORDS or name == "debug.keystore":
        return False
    if extension not in ("pem", "key") or words & {"private", "privkey"}:
        return True
    if words & {"pub", "public"} or _words(folder.rpartition("/")[2]) >= {"public", "keys"}:
        return False
    return bool(words & _PRIVATE_WORDS) or not words & _PUBLIC_WORDS


def _words(name: str) -> set[str]:
    return set(re.split(r"[^a-z0-9]+", name))
