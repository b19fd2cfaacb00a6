"""Whether a file looks like a secret, by its name alone.

The list is short on purpose: a warning that is mostly wrong gets the tool switched off.
"""

import re
from functools import lru_cache

from seeit.core import names
from seeit.core.tree import is_outside, split

# Nobody writes a template of these.
_KEY_STORES = {"p12", "pfx", "jks", "keystore", "kdbx"}
KEY_EXTENSIONS = {"pem", "key", "p8", "ppk", *_KEY_STORES}
_SSH_KEY = r"id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][\w-]+)?"
_CREDENTIAL_NAMES = {
    *(".netrc", "_netrc", ".pgpass", ".pypirc", ".htpasswd", ".git-credentials", ".dev.vars", ".envrc"),
    *(".s3cfg", ".dockercfg", ".vault-token", ".secrets"),
}
_CREDENTIALS_IN_FOLDERS = {"credentials": "/.aws/", "config": "/.kube/", "config.json": "/.docker/"}
_TERRAFORM = r".+\.(?:tfvars(?:\.json)?|tfstate(?:\.\d+)?)"
_KUBECONFIG = r"(?:.*[._-])?kubeconfig(?:[_-][\w-]+)?(?:\.(?:ya?ml|conf|json))?"
_ACCOUNT_KEY = r"^client_secret|service[_-]?account(?:[_-]?key)?$|^service[_-]?account|firebase-adminsdk"
_DATA_EXTENSIONS = {"json", "yaml", "yml", "toml", "ini", "properties"}
# They may follow the telling word, as in `secrets.prod.yaml`.
_STAGES = {"prod", "production", "staging", "stage", "dev", "development", "local", "live"}
_NOT_PLAIN_TEXT = {"sealed", "external", "enc", "encrypted", "sops"}
# Here such a name belongs to a chart's template, a workflow or a translation.
_FOLDERS_ABOUT_SECRETS = {"templates", "workflows", "locales", "i18n", "translations"}
_PUBLIC_WORDS = {"pubkey", "cert", "certificate", "cacert", "ca", "chain", "fullchain", "csr"}
# What editors, file managers, browsers and people add to a name.
_MARKS_OF_A_COPY = r"""(?x)
      ^\# | \#$ | (?: ~ | \.(?: bak | backup | old | orig | save ) )+ $     # #.env#, .env~, .env.bak
    | (?: [ ]- )? [ ]copy (?: [ ]\d+ )? (?![^.]) | [ ] \( \d+ \)            # key copy 2.pem, key (1).pem
"""
SECRETS_FOLDER = "secrets/"
# These names make no file a secret, but they hint at why a folder was blocked.
PRIVATE_FOLDERS = {"secret", "secrets", "credentials", "private", "keys", "certs", "vault", "confidential"}

# Every secret-looking name holds one of these.
SECRET_FRAGMENTS = (
    *("id_", "secret", "credentials", "account", "adminsdk", "config", "netrc"),
    *(".env", "env.", ".pgpass", ".pypirc", ".htpasswd", ".vars"),
    *(".s3cfg", ".dockercfg", ".vault-token", ".tf"),
    *(f".{extension}" for extension in sorted(KEY_EXTENSIONS)),
)


def may_be_secret(text: str) -> bool:
    lowered = text.lower()
    # A loop is twice as quick as `any`, and a regex would take longer to compile than one path may.
    for fragment in SECRET_FRAGMENTS:  # noqa: SIM110
        if fragment in lowered:
            return True
    return False


def looks_secret(path: str) -> bool:
    cut = path.rfind("/") + 1
    original = _telling_name(path[cut:].lower())
    return original is not None and _is_secret_name(path[:cut].lower(), original)


@lru_cache(maxsize=1024)
def _telling_name(name: str) -> str | None:
    """A file's name without the marks of a copy, such as `.bak`. None if it can never be a secret."""
    if not may_be_secret(name):
        return None
    original = re.sub(_MARKS_OF_A_COPY, "", name)
    # Only those few names need a folder to be a secret. For any other, a folder can only clear it.
    if not (_is_secret_name("", original) or original in _CREDENTIALS_IN_FOLDERS):
        return None
    is_a_template = names.is_template(original) and names.extension_of(original) not in _KEY_STORES
    return None if is_a_template else original


def is_in_a_secrets_folder(path: str) -> bool:
    """Whether it is data in `secrets/` or `.secrets/`, rather than code, docs or an encrypted file."""
    if SECRETS_FOLDER not in path.lower() or is_outside(path):
        return False
    *folders, name = path.lower().split("/")
    is_for_work = names.is_source(path) or names.is_template(path) or names.is_guide(path)
    is_data = names.extension_of(name) not in (*names.DOCUMENT_EXTENSIONS, "age", "gpg", "pub")
    is_plain = is_data and not names.is_media(path) and _NOT_PLAIN_TEXT.isdisjoint(names.words_of(name))
    is_inside = not {"secrets", ".secrets"}.isdisjoint(folders) and _FOLDERS_ABOUT_SECRETS.isdisjoint(folders)
    return is_inside and is_plain and not is_for_work and name[:1] not in ("", ".")


def is_in_a_private_folder(path: str) -> bool:
    return not PRIVATE_FOLDERS.isdisjoint(names.words_of(path.rpartition("/")[0]))


def is_env_file(name: str) -> bool:
    stem, _, extension = name.rpartition(".")
    if ".env" not in name:
        return stem == "env" and extension in _STAGES
    if extension in names.CODE_EXTENSIONS or extension in ("md", "mdx", "enc", "gpg", "age", "vault"):
        return False
    return extension == "env" or ".env." in name or re.match(r"\.env(?:[-_\d]|rc\.)", name) is not None


def _is_secret_name(folder: str, name: str) -> bool:
    stem, _, extension = name.rpartition(".")
    if name in _CREDENTIALS_IN_FOLDERS:
        return f"/{folder}".endswith(_CREDENTIALS_IN_FOLDERS[name])
    if is_env_file(name) or name in _CREDENTIAL_NAMES:
        return True
    if extension in KEY_EXTENSIONS and stem:
        return _is_private_key(folder, name, extension)
    if not names.is_source(name) and re.fullmatch(f"{_SSH_KEY}|{_TERRAFORM}|{_KUBECONFIG}", name):
        return True
    return extension in _DATA_EXTENSIONS and _is_credential_file(folder, stem, extension)


def _is_credential_file(folder: str, stem: str, extension: str) -> bool:
    words = [word for word in names.words_of(stem) if word not in _STAGES]
    if not words or _NOT_PLAIN_TEXT & set(words) or _FOLDERS_ABOUT_SECRETS & set(folder.split("/")):
        return False
    if extension == "json" and re.search(_ACCOUNT_KEY, stem):
        return True
    return words[-1] in ("secrets", "credentials") or (words[-1] == "secret" and extension != "json")


def _is_private_key(folder: str, name: str, extension: str) -> bool:
    words = set(names.words_of(name))
    if name == "debug.keystore":
        return False
    if extension not in ("pem", "key") or words & {"private", "privkey"}:
        return True
    if words & {"pub", "public"} or set(names.words_of(split(folder[:-1])[1])) >= {"public", "keys"}:
        return False
    return "key" in words or not words & _PUBLIC_WORDS
