"""From the keys that were seen in a project's chats to the list of those to rotate."""

import os
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from seeit.assistants import NAMES
from seeit.assistants.chats.text import TextEvidence
from seeit.assistants.chats.text.keys import KeyIndex
from seeit.commands.leaks.reading import LeakedKey, Sighting
from seeit.core import limits
from seeit.core.files import UnreadableError
from seeit.core.names import is_template
from seeit.core.processes import map_on_all_cores
from seeit.core.records import grouped
from seeit.core.text import decode, is_binary, line_at
from seeit.core.words import listed
from seeit.core.workspace import Workspace
from seeit.secrets.fingerprints import Fingerprints
from seeit.secrets.key import Key
from seeit.secrets.keys import is_allowed
from seeit.secrets.origins import has_samples

_FILES_FOR_A_CORE = 2000


class _Holder(NamedTuple):
    path: str
    line: int
    is_allowed: bool


def keys_to_rotate(
    sightings: Sequence[Sighting],
    evidence: TextEvidence,
    project: str | None,
    fingerprints: Fingerprints,
    notify: Callable[[str], None],
) -> Iterator[tuple[LeakedKey, bool]]:
    """Each real key once, with whether it is proven to have been sent."""
    by_value = grouped((each.key.value, each) for each in sightings)
    holders, gaps = _holders([own[0].key for own in by_value.values()], evidence)
    for value, seen in by_value.items():
        key, path, line = seen[0].key, seen[0].path, seen[0].key.line
        others = holders.get(value, [])
        if _is_made_up(key, others, is_known=path is not None):
            continue
        if path is None and others:
            path, line, _ = others[0]
        if path is None and gaps:
            notify(
                "a key that was found in no file may still be in one of these places, "
                f"which were not searched in full: {listed(gaps)}"
            )
        sent = [each for each in seen if each.was_sent]
        seen = sent or seen
        leaked = LeakedKey(
            name=next(filter(None, (each.key.name for each in seen)), None),
            kind=key.kind,
            fingerprint=fingerprints.of(value),
            path=path,
            line=line if path else None,
            project=project,
            assistants=sorted({each.assistant for each in seen}, key=NAMES.index),
            chats=sorted({each.chat for each in seen}),
            first=min(filter(None, (each.first for each in seen)), default=None),
            last=max(filter(None, (each.last for each in seen)), default=None),
        )
        yield leaked, bool(sent)


def _is_made_up(key: Key, holders: list[_Holder], *, is_known: bool) -> bool:
    """Whether the project's files show it to be an example. `is_known` means that a secret file holds it."""
    if not key.is_certain and any(is_template(each.path) for each in holders):
        return True
    is_harmless = (each.is_allowed or (not key.is_certain and has_samples(each.path)) for each in holders)
    return not is_known and bool(holders) and all(is_harmless)


def _holders(keys: list[Key], evidence: TextEvidence) -> tuple[dict[str, list[_Holder]], list[str]]:
    """The files that hold each key, by its value; and the files and folders that were not searched in full.

    This reads the whole tree, so call it only for a hit.
    """
    workspace, index = evidence.resolver.workspace, KeyIndex(keys)
    secrets, paths = evidence.resolver.secrets, list(evidence.files.all_paths())

    def held_by(path: str) -> tuple[list[tuple[str, _Holder]], bool]:
        text, is_whole = _text_of(workspace, path)
        held = []
        for key in index.found_in(text):
            at = max(map(text.find, key.signs))
            line = text[text.rfind("\n", 0, at) + 1 :].partition("\n")[0]
            is_marked = is_allowed(line) or secrets.is_cleared(path)
            held.append((key.value, _Holder(path, line_at(text, at), is_marked)))
        return held, is_whole

    results = list(map_on_all_cores(held_by, paths, least_for_a_core=_FILES_FOR_A_CORE))
    cut = (path for path, (_, is_whole) in zip(paths, results, strict=True) if not is_whole)
    closed = (folder.path for folder in workspace.unreadable("folder"))
    gaps = sorted({*cut, *closed, *evidence.files.folders_left_out()})
    return grouped(chain.from_iterable(held for held, _ in results)), gaps


def _text_of(workspace: Workspace, path: str) -> tuple[str, bool]:
    """A file's text, and whether that is all of it. Less is read of a binary file."""
    limit = limits.COMPARED_BYTES
    try:
        data = workspace.disk.read(path, limit + 1) or b""
        if len(data) > limit and not is_binary(data):
            limit = limits.SEARCHED_FOR_KEYS_BYTES
            data = workspace.disk.read(path, limit + 1) or b""
    except UnreadableError:
        # A pipe, or a link to a folder or to nothing, has no text.
        return "", not os.path.isfile(workspace.absolute(path))
    return decode(data), len(data) <= limit
