"""Files that are named like a secret, and evidently are none. In any doubt, the name stands."""

import re

from seeit.core.names import extension_of
from seeit.core.tree import split
from seeit.secrets.keys import keys_in
from seeit.secrets.names import is_env_file
from seeit.secrets.origins import Origin
from seeit.secrets.pairs.named import every_setting
from seeit.secrets.pairs.record import Text
from seeit.secrets.pairs.stores import is_kubernetes_secret
from seeit.secrets.roles import role_of
from seeit.secrets.values import kind_of_value

LARGEST_BYTES = 64 * 1024
# These resources say where a secret is kept, or hold it encrypted.
_KEPT_ELSEWHERE = (
    r"(?m)^kind: *(?:Cluster)?(?:ExternalSecret|SealedSecret|SecretStore|SecretProviderClass)\b|^sops:"
)
_FEWEST_SETTINGS = 2
_VERSION = r"[\^~v]?\d+(?:\.[\dx]+)+\S*"
_SETTING = r"(?:export +)?([\w.]+) *= *(.*)"
_FOR_DIRENV = r"(?:use|layout|dotenv\w*|source_\w+|watch_\w+|PATH_add|strict_env)\b.*"


def may_be_harmless(path: str) -> bool:
    name = split(path)[1].lower()
    return is_env_file(name) or name == ".envrc" or extension_of(name) in ("yml", "yaml", "tfvars")


def is_harmless(path: str, text: str) -> bool:
    """Whether a file holds no key, and shows that it has another purpose than to hold one."""
    extension = extension_of(path)
    if extension in ("yml", "yaml"):
        if re.search(_KEPT_ELSEWHERE, text) or _is_an_empty_secret(text):
            return not keys_in(text, Origin())
        has_a_purpose = _has_references(text)
    else:
        has_a_purpose = _describes_resources(text) if extension == "tfvars" else _has_only_settings(text)
    return has_a_purpose and not keys_in(text, Origin(is_secret_file=True))


def _is_an_empty_secret(text: str) -> bool:
    """Whether it is a Kubernetes Secret that something else fills."""
    return is_kubernetes_secret(text) and "metadata:" in text and not re.search(r"\b(?:stringD|d)ata:", text)


def _has_references(text: str) -> bool:
    return any(kind_of_value(pair.value) in ("reference", "encrypted") for pair in every_setting(Text(text)))


def _describes_resources(text: str) -> bool:
    roles = [role_of(pair.name) for pair in every_setting(Text(text))]
    return roles.count("harmless") >= _FEWEST_SETTINGS and set(roles) <= {"harmless", "unknown"}


def _has_only_settings(text: str) -> bool:
    """A name for a secret shows that one will be put in. So does a file that has nothing but a port yet."""
    has_a_purpose = False
    for line in filter(None, map(str.strip, text.splitlines())):
        if setting := re.fullmatch(_SETTING, line):
            name, value = setting[1], setting[2].strip("\"'")
            is_a_reference = kind_of_value(value) == "reference"
            if role_of(name) not in ("harmless", "unknown") and not is_a_reference:
                return False
            is_for_tools = re.search(
                r"(?:VERSION|TAG|IMAGE)$|PUBLIC_|^VITE_|^REACT_APP_|^COMPOSE_|ANON_KEY$", name
            )
            has_a_purpose |= bool(is_a_reference or is_for_tools or re.fullmatch(_VERSION, value))
        elif re.fullmatch(_FOR_DIRENV, line):
            has_a_purpose = True
        elif not line.startswith("#"):
            return False
    return has_a_purpose
