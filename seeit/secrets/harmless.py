"""Files that are named like a secret, and evidently are none. In any doubt, the name stands."""

import re

from seeit.core.names import extension_of
from seeit.core.text import decode
from seeit.core.tree import split
from seeit.core.workspace import Workspace
from seeit.ignore.tools import matches_gitignore
from seeit.secrets.contents import contents_of
from seeit.secrets.keys import keys_in, keys_in_file
from seeit.secrets.names import KEY_EXTENSIONS, is_env_file
from seeit.secrets.origins import VENDORED, Origin, sample_folder_of
from seeit.secrets.pairs.named import every_setting
from seeit.secrets.pairs.placed import is_kubernetes_secret
from seeit.secrets.roles import may_name_a_secret, role_of
from seeit.secrets.values import kind_of_value

_LARGEST_BYTES = 64 * 1024
# These resources say where a secret is kept, or hold it encrypted.
_KEPT_ELSEWHERE = (
    r"(?m)^kind: *(?:Cluster)?(?:ExternalSecret|SealedSecret|SecretStore|SecretProviderClass)\b|^sops:"
)
_HIDDEN = ("encrypted", "reference")
_FEWEST_SETTINGS = 2
_VERSION = r"[\^~v]?\d+(?:\.[\dx]+)+\S*"
_SETTING = r"(?:export +)?([\w.]+) *= *(.*)"
_FOR_TOOLS = r"(?:VERSION|TAG|IMAGE)$|PUBLIC_|^VITE_|^REACT_APP_|^COMPOSE_|ANON_KEY$"
_FOR_DIRENV = r"(?:use|layout|dotenv\w*|source_\w+|watch_\w+|PATH_add|strict_env)\b.*"


def holds_no_secret(workspace: Workspace, path: str) -> bool:
    """Whether a file holds no key, and shows that it has another purpose than to hold one."""
    name, extension = split(path)[1].lower(), extension_of(path)
    if not (is_env_file(name) or name == ".envrc" or extension in ("yml", "yaml", "tfvars")):
        return False
    data = contents_of(workspace.tree, path).data
    if not 0 < len(data) <= _LARGEST_BYTES:
        return False
    text, origin = decode(data), Origin(is_secret_file=True)
    if extension == "tfvars":
        # It describes resources.
        known = [pair.name for pair in every_setting(text) if role_of(pair.name) != "unknown"]
        has_a_purpose = len(known) >= _FEWEST_SETTINGS and not any(map(may_name_a_secret, known))
    elif extension not in ("yml", "yaml"):
        has_a_purpose = _has_only_settings(text)
    elif re.search(_KEPT_ELSEWHERE, text) or _is_an_empty_secret(text):
        has_a_purpose = True
        # In these, a plain word under `secretKey` is the name of a key. What SOPS adds is public.
        origin, text = Origin(), text.partition("\nsops:")[0]
    else:
        has_a_purpose = any(kind_of_value(pair.value) in _HIDDEN for pair in every_setting(text))
    return has_a_purpose and not unexplained_words(text) and not keys_in(text, origin)


def _is_an_empty_secret(text: str) -> bool:
    """Whether it is a Kubernetes Secret that something else fills."""
    return is_kubernetes_secret(text) and "metadata:" in text and not re.search(r"\b(?:stringD|d)ata:", text)


def is_a_sample(workspace: Workspace, path: str) -> bool:
    """Whether a file lies among tests, examples or other people's code, and all its keys are samples."""
    if not (folder := sample_folder_of(path)):
        return False
    contents = contents_of(workspace.tree, path)
    if not (contents.is_binary or 0 < len(contents.data) <= _LARGEST_BYTES):
        return False
    # Git may ignore other people's code as a whole. Anything else that it ignores is the user's own.
    is_vendored = split(folder[:-1])[1].lower() in VENDORED
    if is_git_ignored(workspace, path) and not (is_vendored and matches_gitignore(workspace, folder)):
        return False
    keys, _ = keys_in_file(path, contents, is_secret_file=True, is_in_use=False)
    # A file in which nothing was recognized may hold anything, unless it is a test's own key store.
    return all(key.is_a_sample for key in keys) if keys else extension_of(path) in KEY_EXTENSIONS


def is_git_ignored(workspace: Workspace, path: str) -> bool:
    # This is rarely asked, and git's modules are slow to load.
    from seeit.core.committed import tracked_files

    return matches_gitignore(workspace, path) and path not in tracked_files(workspace)


def has_no_key_yet(text: str) -> bool:
    """Whether a file has several settings, a placeholder or an address, and nothing like a key."""
    if len(text) > _LARGEST_BYTES:
        return False
    kinds = [kind_of_value(pair.value) for pair in every_setting(text)]
    if len(kinds) <= _FEWEST_SETTINGS and "placeholder" not in kinds and not re.search(r"=.?https?://", text):
        return False
    keys = keys_in(text, Origin(is_secret_file=True))
    return all(key.is_weak for key in keys) and not unexplained_words(text)


def unexplained_words(text: str) -> list[str]:
    """The words that look like a key, also where no reader finds a name for them, as in a list."""
    rest, done = [], 0
    for pair in every_setting(text):
        is_explained = kind_of_value(pair.value) in (*_HIDDEN, "public", "identifier")
        rest.append(text[done : pair.start].rstrip("\"' =:").removesuffix(pair.name))
        done = pair.end if is_explained or role_of(pair.name) == "public" else pair.start
    words = re.findall(r"""[^\s"'`,()\[\]]+""", " ".join([*rest, text[done:]]))
    return [word for word in words if kind_of_value(word) in ("random", "chosen")]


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
            if is_a_reference or re.search(_FOR_TOOLS, name) or re.fullmatch(_VERSION, value):
                has_a_purpose = True
        elif re.fullmatch(_FOR_DIRENV, line):
            has_a_purpose = True
        elif not line.startswith("#"):
            return False
    return has_a_purpose
