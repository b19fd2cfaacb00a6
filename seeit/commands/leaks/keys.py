"""The keys to rotate: those seen in a project's chats, and those in files that an assistant keeps."""

import os
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from seeit.assistants.chats.chat import LooseFile
from seeit.assistants.chats.history import History
from seeit.assistants.chats.stores import Copies, files_in_store
from seeit.assistants.chats.text import TextEvidence
from seeit.assistants.chats.text.keys import KeyIndex, KeyWatch
from seeit.commands.leaks.reading import Sighting
from seeit.commands.leaks.records import LeakedKey, Place
from seeit.core import limits
from seeit.core.files import UnreadableError
from seeit.core.names import is_template
from seeit.core.processes import map_on_all_cores
from seeit.core.records import grouped
from seeit.core.text import decode_in_pieces, is_binary
from seeit.core.words import listed
from seeit.core.workspace import Workspace
from seeit.secrets.fingerprints import Fingerprints
from seeit.secrets.key import Key
from seeit.secrets.origins import has_samples
from seeit.secrets.values import may_be_a_default

_FILES_FOR_A_CORE = 2000
_COPIES_FOR_A_CORE = 200


class _Holder(NamedTuple):
    path: str
    line: int
    is_allowed: bool
    is_secret: bool


def keys_to_rotate(
    sightings: Sequence[Sighting],
    evidence: TextEvidence,
    project: str | None,
    fingerprints: Fingerprints,
    notify: Callable[[str], None],
) -> Iterator[LeakedKey]:
    """Each real key that was seen in one project's chats."""
    by_value = grouped((sighting.key.value, sighting) for sighting in sightings)
    holders, gaps = _holders([seen[0].key for seen in by_value.values()], evidence)
    for value, seen in by_value.items():
        key, path = seen[0].key, seen[0].path
        others = [holder for holder in holders.get(value, []) if holder.path != path]
        if _is_made_up(key, others, is_known=path is not None):
            continue
        places = [Place(project, path, key.line)] if path else []
        places += (Place(project, holder.path, holder.line) for holder in others)
        if not places and gaps:
            notify(
                "a key that was found in no file may still be in one of these places, "
                f"which were not searched in full: {listed(gaps)}"
            )
        yield LeakedKey(
            key=key._replace(name=next(filter(None, (sighting.key.name for sighting in seen)), "")),
            fingerprint=fingerprints.of(value),
            project=project,
            places=places,
            sendings=[sending for sighting in seen for sending in sighting.sendings],
            stored_in=[sighting.store for sighting in seen if sighting.store],
        )


def as_one(same: Sequence[LeakedKey]) -> LeakedKey:
    """One record for a key that several projects, chats or stored files have."""
    sendings = [sending for key in same for sending in key.sendings]
    proven = [sending for sending in sendings if sending.via != "store"] or sendings
    earliest_first = sorted(dict.fromkeys(proven), key=lambda sending: (sending.time or 0, sending.turn or 0))
    return max(same, key=lambda key: (bool(key.places), bool(key.key.name)))._replace(
        places=list(dict.fromkeys(place for key in same for place in key.places)),
        sendings=earliest_first,
        stored_in=sorted({path for key in same for path in key.stored_in}),
    )


def _is_made_up(key: Key, others: list[_Holder], *, is_known: bool) -> bool:
    """Whether other files show it to be an example. `is_known` means that a secret file holds it."""
    # A word such as `postgres` is no secret if the project says it openly.
    if key.is_weak and any(not holder.is_secret for holder in others):
        return True
    if may_be_a_default(key.value) and any(is_template(holder.path) for holder in others):
        return True
    if is_known or not others:
        return False
    # This is stricter than `secrets.confidence`, since a key that was sent is dropped here without a word.
    unmarked = [holder.path for holder in others if not holder.is_allowed]
    if key.is_certain:
        return not unmarked
    return all(has_samples(path) or is_template(path) for path in unmarked)


def _holders(keys: list[Key], evidence: TextEvidence) -> tuple[dict[str, list[_Holder]], list[str]]:
    """The files that hold each key, by its value; and the files and folders that were not searched in full.

    This reads the whole tree, so call it only for a hit.
    """
    workspace, secrets = evidence.resolver.workspace, evidence.secrets
    index = KeyIndex(keys)
    paths = list(evidence.files.all_paths())

    def held_by(path: str) -> tuple[list[tuple[str, _Holder]], bool]:
        data, is_whole = _data_of(workspace, path)
        held = []
        for key, line, is_allowed in index.places_in(decode_in_pieces(data)):
            is_marked = is_allowed or secrets.is_cleared(path)
            is_secret = secrets.by_name(path) is not None
            held.append((key.value, _Holder(path, line, is_allowed=is_marked, is_secret=is_secret)))
        return held, is_whole

    results = map_on_all_cores(held_by, paths, least_for_a_core=_FILES_FOR_A_CORE)
    cut = (path for path, (_, is_whole) in zip(paths, results, strict=True) if not is_whole)
    closed = (folder.path for folder in workspace.unreadable("folder"))
    gaps = sorted({*cut, *closed, *evidence.files.folders_left_out()})
    return grouped(chain.from_iterable(held for held, _ in results)), gaps


def _data_of(workspace: Workspace, path: str) -> tuple[bytes, bool]:
    """A file's bytes, and whether that is all of it. Less is read of a binary file."""
    limit = limits.COMPARED_BYTES
    try:
        data = workspace.disk.read(path, limit + 1) or b""
        if len(data) > limit and not is_binary(data):
            limit = limits.SEARCHED_FOR_KEYS_BYTES
            data = workspace.disk.read(path, limit + 1) or b""
    except UnreadableError:
        # A pipe, or a link to a folder or to nothing, has no text.
        return b"", not os.path.isfile(workspace.absolute(path))
    return data, len(data) <= limit


def keys_in_copies(history: History, known: Sequence[Key], fingerprints: Fingerprints) -> Iterator[LeakedKey]:
    """The keys in files that an assistant keeps and does not send. A backup is searched for `known` keys."""
    workspace = history.workspace
    sought = KeyIndex(key for key in known if not key.is_weak)
    files: list[tuple[str, Copies]] = []
    for copies in chain.from_iterable(store.copies(workspace.environment) for store in history.stores):
        if copies.has_variables or sought.by_value:
            paths = [copies.path] if os.path.isfile(copies.path) else files_in_store(workspace, copies.path)
            files += ((path, copies) for path in paths if os.path.isfile(path))

    def search(file: tuple[str, Copies]) -> list[Key] | None:
        path, copies = file
        loose = LooseFile(path)
        find = KeyWatch(sought).search_the_store if copies.has_variables else sought.stored_in
        return history.ask(loose, lambda: find(loose), fallback=None)

    results = map_on_all_cores(search, files, least_for_a_core=_COPIES_FOR_A_CORE)
    for (path, _), held in zip(files, results, strict=True):
        if held is None:
            workspace.add_notice(f"{path} cannot be read, and may hold a copy of a key")
        for key in held or ():
            fingerprint = fingerprints.of(key.value)
            yield LeakedKey(key, fingerprint, project=None, places=[], sendings=[], stored_in=[path])
