"""Keys that were copied from a secret file into a file that the model can read."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from seeit.assistants.chats.text.keys import KeyIndex
from seeit.core.model import Secret
from seeit.core.names import is_template
from seeit.core.tree import shallowest_first
from seeit.core.workspace import Workspace
from seeit.secrets.decision import secrets_of
from seeit.secrets.guesses import guesses_in
from seeit.secrets.key import Key
from seeit.secrets.keys import keys_in
from seeit.secrets.names import may_be_secret
from seeit.secrets.origins import origin_of


def copied_values(
    workspace: Workspace, paths: Sequence[str], old_text: Callable[[str], Iterable[str]] = lambda path: ()
) -> dict[str, Secret]:
    """The files that hold a key of a secret file on the disk. A key in a file's `old_text` does not count."""
    secrets = secrets_of(workspace)
    paths = [path for path in paths if not secrets.by_name(path)]
    if not paths or workspace.names_only:
        return {}
    origins = _keys_on_disk(workspace.with_tree(workspace.disk))
    if not origins:
        return {}
    index = KeyIndex(origins)
    copies = {}
    for path in paths:
        places = [place for place in index.places_in(secrets.pieces_of(path)) if not place.is_allowed]
        old = {place.key for place in index.places_in(old_text(path))} if places else set()
        for key, line, _ in places:
            if key not in old:
                what = f"the value of {key.name or key.kind} from {origins[key]}"
                copies[path] = Secret("contents", what, ((line, line),), is_copied=True)
    return copies


def with_copies(secrets: Mapping[str, Secret], copies: Mapping[str, Secret]) -> dict[str, Secret]:
    """Adds the files with a copied key to some secrets. A copy takes the place of a guess."""
    better = {path: copy for path, copy in copies.items() if path not in secrets or secrets[path].is_a_guess}
    return dict(secrets) | better


def _keys_on_disk(workspace: Workspace) -> dict[Key, str]:
    """The keys in the secret files, each with its file. A value that a template shows is left out."""
    secrets = secrets_of(workspace)
    listings = [(folder, listing.files) for folder, listing in shallowest_first(workspace.disk, [""])]
    # Only the names and values are needed, so the scanner's rules are not loaded.
    keys = {
        key: path
        for path in secrets.named_among(listings)
        for key in keys_in(secrets.text_of(path), origin_of(path, is_secret_file=True), [guesses_in])
        if not key.is_weak
    }
    paths = (folder + name for folder, names in listings for name in names if may_be_secret(name))
    templates = filter(is_template, paths)
    shown = KeyIndex(keys).found_in("\n".join(map(secrets.text_of, templates))) if keys else []
    shown_values = {key.value for key in shown}
    return {key: path for key, path in keys.items() if key.value not in shown_values}
