"""Keys that were copied from a secret file into a file that the model can read."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice

from seeit.assistants.chats.text.keys import KeyIndex
from seeit.core import limits
from seeit.core.model import Secret
from seeit.core.names import is_code, is_template, is_test_or_doc
from seeit.core.text import line_at
from seeit.core.tree import folders_above, shallowest_first
from seeit.core.workspace import Workspace
from seeit.secrets import secrets_of
from seeit.secrets.keys import is_allowed, merged
from seeit.secrets.names import may_be_secret
from seeit.secrets.passwords import passwords_in
from seeit.secrets.values import Key, may_hold_a_token

SEARCH_WAS_CUT = (
    "nothing in the change looks like a key, so it was compared only with the secrets in the nearest "
    f"{limits.FOLDERS_SEARCHED_FOR_A_COPY:,} folders; a plain password from further away would be missed"
)
_LONG_WORD = r"[A-Za-z0-9]{10,}"
Listings = list[tuple[str, list[str]]]


def copied_values(
    workspace: Workspace, paths: Sequence[str], before: Mapping[str, str] | None = None
) -> dict[str, Secret]:
    """The files that hold a key of a secret file on the disk. For a change, `before` has their old texts."""
    secrets, old_texts = secrets_of(workspace), before or {}
    texts = {path: text for path in paths if not secrets.by_name(path) and (text := secrets.text_of(path)[0])}
    if not texts:
        return {}
    added = (
        "\n".join(set(text.split("\n")).difference(old_texts.get(path, "").split("\n")))
        for path, text in texts.items()
    )
    # Looking through a whole monorepo would slow every commit, so it waits for text that looks like a key.
    is_thorough = before is None or any(map(_may_hold_a_key, added))
    listings = _listings(workspace, list(texts), is_thorough=is_thorough)
    origins = _keys_on_disk(workspace.with_tree(workspace.disk), listings)
    index, found = KeyIndex(origins), {}
    for path, text in texts.items() if origins else ():
        lines, old = text.split("\n"), index.found_in(old_texts.get(path, ""))
        for key in (key for key in index.found_in(text) if key not in old):
            number = line_at(text, max(map(text.find, key.signs)))
            if not is_allowed(lines[number - 1]):
                what = f"the value of {key.name or key.kind} from {origins[key]}"
                found[path] = Secret("contents", what, ((number, number),), is_copied=True)
    return found


def _may_hold_a_key(text: str) -> bool:
    # A password that a person chose mostly has both letters and digits.
    has_a_mixed_word = any(not (word.isalpha() or word.isdigit()) for word in re.findall(_LONG_WORD, text))
    return has_a_mixed_word or may_hold_a_token(text) or any(passwords_in(text, "settings"))


def _listings(workspace: Workspace, near: list[str], *, is_thorough: bool) -> Listings:
    """The names on the disk, by folder, the nearest first. If any folder is left out, a notice says so."""
    above = {folder: None for path in near for folder in folders_above(path)}
    most = None if is_thorough else len(above) + limits.FOLDERS_SEARCHED_FOR_A_COPY
    remaining = shallowest_first(workspace.disk, above)
    listings = [(folder, listing.files) for folder, listing in islice(remaining, most)]
    if next(remaining, None):
        workspace.add_notice(SEARCH_WAS_CUT)
    return listings


def _keys_on_disk(workspace: Workspace, listings: Listings) -> dict[Key, str]:
    """The keys in the secret files, each with its file. A value that a template shows is left out."""
    secrets = secrets_of(workspace)
    files = [path for path, secret in secrets.named_among(listings).items() if not is_test_or_doc(path)]
    # Only the names and values are needed, so the scanner's rules are not loaded.
    keys = {key: path for path in files for key in _plain_keys(secrets.text_of(path)[0], is_code(path))}
    paths = (folder + name for folder, names in listings for name in names if may_be_secret(name))
    templates = filter(is_template, paths)
    shown = KeyIndex(keys).found_in("\n".join(secrets.text_of(path)[0] for path in templates)) if keys else []
    return {key: path for key, path in keys.items() if key.value not in {each.value for each in shown}}


def _plain_keys(text: str, is_source: bool) -> list[Key]:
    return merged(text, (), passwords_in(text, "other" if is_source else "secret file"))
