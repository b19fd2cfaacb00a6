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
from seeit.secrets.roles import may_name_a_secret, role_of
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
    extension, origin = extension_of(path), Origin(is_secret_file=True)
    if extension not in ("yml", "yaml"):
        has_a_purpose = _describes_resources(text) if extension == "tfvars" else _has_only_settings(text)
    elif re.search(_KEPT_ELSEWHERE, text) or _is_an_empty_secret(text):
        # In these, a plain word under `secretKey` is the name of a key. What SOPS adds is public.
        has_a_purpose, origin, text = True, Origin(), text.partition("\nsops:")[0]
    else:
        has_a_purpose = _has_references(text)
    return has_a_purpose and not _has_unexplained_words(text) and not keys_in(text, origin)


def has_no_key_yet(text: str) -> bool:
    """Whether a file has several settings, a placeholder or an address, and nothing like a key."""
    if len(text) > LARGEST_BYTES:
        return False
    kinds = [kind_of_value(pair.value) for pair in every_setting(Text(text))]
    if len(kinds) <= _FEWEST_SETTINGS and "placeholder" not in kinds and not re.search(r"=.?https?://", text):
        return False
    keys = keys_in(text, Origin(is_secret_file=True))
    return all(key.is_weak for key in keys) and not _has_unexplained_words(text)


def _has_unexplained_words(text: str) -> bool:
    """Whether anything looks like a key, also where no reader finds a name for it, as in a list."""
    rest, done = [], 0
    for pair in every_setting(Text(text)):
        is_explained = kind_of_value(pair.value) in ("encrypted", "reference", "public", "identifier")
        rest.append(text[done : pair.start].rstrip("\"' =:").removesuffix(pair.name))
        done = pair.end if is_explained or role_of(pair.name) == "public" else pair.start
    words = re.findall(r"""[^\s"'`,()\[\]]+""", " ".join([*rest, text[done:]]))
    return any(kind_of_value(word) in ("random", "chosen") for word in words)


def _is_an_empty_secret(text: str) -> bool:
    """Whether it is a Kubernetes Secret that something else fills."""
    return is_kubernetes_secret(text) and "metadata:" in text and not re.search(r"\b(?:stringD|d)ata:", text)


def _has_references(text: str) -> bool:
    return any(kind_of_value(pair.value) in ("reference", "encrypted") for pair in every_setting(Text(text)))


def _describes_resources(text: str) -> bool:
    names = [pair.name for pair in every_setting(Text(text))]
    known = [name for name in names if role_of(name) != "unknown"]
    return len(known) >= _FEWEST_SETTINGS and not any(map(may_name_a_secret, names))


def _has_only_settings(text: str) -> bool:
    """A name for a secret shows that one will be put in. So does a file that has nothing but a port yet."""
    lines = list(filter(None, map(str.strip, text.splitlines())))
    has_a_purpose = len(lines) > _FEWEST_SETTINGS and all(line.startswith("#") for line in lines)
    for line in lines:
        if setting := re.fullmatch(_SETTING, line):
            name, value = setting[1], setting[2].strip("\"'")
            is_a_reference = kind_of_value(value) == "reference"
            if may_name_a_secret(name) and not is_a_reference:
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
