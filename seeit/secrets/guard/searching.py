"""Searching files for the key map. This is the slow part, and runs only for files that have changed."""

import time
from collections.abc import Sequence

from seeit.core import limits
from seeit.core.committed import tracked_files
from seeit.core.names import SKIPPED_FOLDERS, is_template
from seeit.core.text import decode
from seeit.core.tree import is_outside, listing_if_possible, split
from seeit.core.workspace import Workspace, size_of
from seeit.secrets.contents import Contents, contents_of
from seeit.secrets.decision import Secrets
from seeit.secrets.guard.choosing import is_made_up, to_mask, unexplained_in
from seeit.secrets.guard.entries import Entry, Place
from seeit.secrets.guard.folders import UNSETTLED, Listings, is_own_file, settled_stamp_of
from seeit.secrets.guard.masks import Hidden
from seeit.secrets.guard.spellings import spellings_in
from seeit.secrets.key import Key
from seeit.secrets.keys import keys_in_file, secret_for
from seeit.secrets.machine import credential_files
from seeit.secrets.names import is_in_a_secrets_folder, looks_secret, may_be_secret
from seeit.secrets.origins import is_generated
from seeit.secrets.values import from_base64, is_strong, kind_of_value


class Searcher:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._secrets = Secrets(workspace)

    @property
    def configuration(self) -> list[list[str]]:
        """What the project itself says about which files are secrets."""
        config = self._secrets.config
        return [list(config.add), list(config.clear)]

    def named_among(self, listings: Listings) -> set[str]:
        """The files that are named like a secret. One that holds no key yet may get one at any time."""
        paths = (folder + name for folder, names in listings for name in names)
        alike = (path for path in paths if may_be_secret(path))
        named = {path for path in alike if looks_secret(path) or is_in_a_secrets_folder(path)}
        return named.union(self._secrets.named_among(listings))

    def with_keys_among(self, paths: Sequence[str], seconds: float) -> tuple[set[str], int]:
        """The files that hold keys or samples, and how many of the `paths` there was time for."""
        found: set[str] = set()
        deadline, done = time.monotonic() + seconds, 0
        while done < len(paths) and time.monotonic() < deadline:
            # A short search looks at the clock often, and a long one has enough at once for every core.
            batch = paths[done : done + round(100 * seconds)]
            wanted = list(filter(self._is_worth_searching, batch))
            found.update(self._secrets.keys_among(wanted))
            found.update(filter(self._has_cleared_keys, wanted))
            done += len(batch)
        return found | self._secrets.with_samples, min(done, len(paths))

    def _is_worth_searching(self, path: str) -> bool:
        return is_own_file(path) and size_of(self._workspace, path) <= limits.GUARDED_FILE_BYTES

    def _has_cleared_keys(self, path: str) -> bool:
        """Whether the project says that a file is no secret, although it has keys. They count as samples."""
        contents = contents_of(self._workspace.tree, path) if self._secrets.is_cleared(path) else Contents()
        return bool(contents.data and keys_in_file(path, contents, is_secret_file=False, is_in_use=False)[0])

    def knows_the_keys_of(self, path: str) -> bool:
        """Whether a key map has some keys of a file, even if no call names the file."""
        if self._workspace.names_only:
            return False
        if is_outside(path):
            is_found = path in credential_files(self._workspace)
        elif self._secrets.by_name(path):
            is_found = SKIPPED_FOLDERS.isdisjoint(path.split("/"))
        else:
            is_found = self._is_worth_searching(path)
        entry = self.entry_for(path, is_a_credential_file=is_outside(path)) if is_found else None
        return entry is not None and bool(entry.places) and not entry.is_cut

    def entry_for(self, path: str, *, is_a_credential_file: bool = False) -> Entry:
        workspace = self._workspace
        stamp = settled_stamp_of(workspace.absolute(path))
        is_named = is_a_credential_file or self._secrets.by_name(path) is not None
        if size_of(workspace, path) > (limits.FILE_BYTES if is_named else limits.GUARDED_FILE_BYTES):
            return Entry(stamp, is_secret=is_named, is_cut=is_named)
        if self._secrets.is_cleared(path):
            return Entry(stamp, has_samples=True)
        contents = contents_of(workspace.tree, path)
        if contents.gap:
            # It may be unreadable only inside a sandbox.
            return Entry(UNSETTLED, is_secret=is_named)
        if is_a_credential_file and contents.data:
            keys, _ = keys_in_file(path, contents, is_secret_file=True, is_in_use=True)
        else:
            keys = self._secrets.keys_and_samples_in(path)
        if is_generated(path):
            # Nobody made up what a log or a build holds.
            keys = [key._replace(confidence="guess") if key.confidence == "doubtful" else key for key in keys]
        text = decode(contents.data)
        kept = self._without_defaults(keys[: limits.GUARDED_KEYS_IN_A_FILE], path)
        places = _places_of(kept, text, is_in_a_secret_file=is_named)
        return Entry(
            stamp,
            places=places,
            is_secret=is_named or secret_for([key for key in keys if not is_made_up(key)]) is not None,
            has_samples=any(map(is_made_up, keys)),
            is_cut=len(keys) > limits.GUARDED_KEYS_IN_A_FILE,
        )

    def _without_defaults(self, keys: list[Key], path: str) -> list[Key]:
        """Leaves out the plain passwords that a template beside the file shows to everyone."""
        workspace = self._workspace
        folder = split(workspace.tree.resolve(path) or path)[0]
        names = listing_if_possible(workspace.tree, folder).files if keys else []
        templates = [folder + name for name in names if may_be_secret(name) and is_template(name)]
        # A template that git does not have yet may be a fresh copy of the secret file.
        shared = (
            template for template in templates if template != path and template in tracked_files(workspace)
        )
        shown = "\n".join(map(self._secrets.text_of, shared))
        return [
            key
            for key in keys
            if key.value not in shown or kind_of_value(key.value) == "random" or is_strong(key.value)
        ]


def _places_of(keys: Sequence[Key], text: str, *, is_in_a_secret_file: bool) -> list[Place]:
    places = [
        place
        for key in keys
        for hidden in to_mask(key, is_in_a_secret_file=is_in_a_secret_file)
        if (place := _place_of(hidden, key, text))
    ]
    if is_in_a_secret_file and len(text) <= limits.SMALL_FILE_BYTES:
        starts = {text.find(word.value): word for word in unexplained_in(text)}
        places += [
            _place_at(start, word)
            for start, word in starts.items()
            if not any(place.start < start + len(word.value) and start < place.end for place in places)
        ]
    return list(dict.fromkeys(places))


def _place_of(hidden: Hidden, key: Key, text: str) -> Place | None:
    """Where a form of a key stands in its file, which may have escaped it, or encoded it in Base64."""
    is_encoded = hidden.value != key.value and hidden.value == from_base64(key.value)
    stored = next(spellings_in(text, hidden._replace(value=key.value) if is_encoded else hidden), None)
    return stored and _place_at(text.find(stored.sign), stored)._replace(is_encoded=is_encoded)


def _place_at(first: int, hidden: Hidden) -> Place:
    start = first + len(hidden.before)
    end = start + len(hidden.value)
    return Place(first, start, end, end + len(hidden.after), hidden.name, hidden.kind, is_encoded=False)
