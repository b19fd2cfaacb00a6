"""Keys that were copied from a secret file into a file that the model can read."""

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


def copied_values(
    workspace: Workspace, paths: Sequence[str], before: Mapping[str, str] = {}
) -> dict[str, Secret]:
    """The files that hold a key of a secret file on the disk, and did not in their text `before`."""
    secrets = secrets_of(workspace)
    texts = {path: text for path in paths if not secrets.by_name(path) and (text := secrets.text_of(path)[0])}
    added = (
        "\n".join(set(text.split("\n")).difference(before.get(path, "").split("\n")))
        for path, text in texts.items()
    )
    # Looking through a whole monorepo would slow every commit, so it waits for text that looks like a key.
    is_thorough = any(may_hold_a_token(text) or any(passwords_in(text, "settings")) for text in added)
    on_disk = workspace.with_tree(workspace.disk)
    origins = _keys_on_disk(on_disk, list(texts), is_thorough=is_thorough) if texts else {}
    index, found = KeyIndex(origins), {}
    for path, text in texts.items() if origins else ():
        lines, old = text.split("\n"), index.found_in(before.get(path, ""))
        for key in (key for key in index.found_in(text) if key not in old):
            number = line_at(text, max(map(text.find, key.signs)))
            if not is_allowed(lines[number - 1]):
                what = f"the value of {key.name or key.kind} from {origins[key]}"
                found[path] = Secret("contents", what, ((number, number),), is_copied=True)
    return found


def _keys_on_disk(workspace: Workspace, near: list[str], *, is_thorough: bool) -> dict[Key, str]:
    """The keys in the secret files, each with its file. A value that a template shows is left out."""
    secrets, above = secrets_of(workspace), {folder: None for path in near for folder in folders_above(path)}
    most = None if is_thorough else len(above) + limits.FOLDERS_SEARCHED_NEARBY
    listings = [
        (folder, each.files) for folder, each in islice(shallowest_first(workspace.disk, above), most)
    ]
    files = [path for path, secret in secrets.named_among(listings).items() if not is_test_or_doc(path)]
    # Only the names and values are needed, so the scanner's rules are not loaded.
    keys = {key: path for path in files for key in _plain_keys(secrets.text_of(path)[0], is_code(path))}
    paths = (folder + name for folder, names in listings for name in names if may_be_secret(name))
    templates = filter(is_template, paths)
    shown = KeyIndex(keys).found_in("\n".join(secrets.text_of(path)[0] for path in templates)) if keys else []
    return {key: path for key, path in keys.items() if key.value not in {each.value for each in shown}}


def _plain_keys(text: str, is_source: bool) -> list[Key]:
    return merged(text, (), passwords_in(text, "other" if is_source else "secret file"))
