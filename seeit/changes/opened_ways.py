"""The ways that a change opens to a secret which stays blocked."""

from collections.abc import Iterator
from typing import NamedTuple

from seeit.assistants.ways import Ways, is_more_open, open_ways, ways_to
from seeit.changes.access import AccessChanges
from seeit.changes.comparison import Comparison
from seeit.changes.states import State
from seeit.core.model import OpenWay
from seeit.core.records import grouped
from seeit.core.words import ways_phrase
from seeit.core.writing import Proposal

# Few commits hold this file, and most clones do.
_USUAL_SECRET = ".env"


class OpenedWay(NamedTuple):
    path: str
    assistant: str
    way: OpenWay


def opened_ways(comparison: Comparison, access: AccessChanges) -> Iterator[OpenedWay]:
    yield from _newly_committed(comparison, access)
    # The loss of a sandbox is reported as that.
    settings = {*comparison.old.workspace.found("settings"), *comparison.new.workspace.found("settings")}
    if not access.lost and (access.lines or settings.intersection([*comparison.origins, *comparison.gone])):
        yield from _by_other_settings(comparison, access)


def _newly_committed(comparison: Comparison, access: AccessChanges) -> Iterator[OpenedWay]:
    new, secrets = comparison.new, access.after.secrets
    blocked = [path for path in comparison.added if path in new.tracked and access.after.blocks(path)]
    keys = secrets.keys_among(blocked)
    real = [path for path in blocked if path in keys or _is_named_a_secret(path, access)]
    for path, ways in ways_to(access.after, real).items():
        yield from (OpenedWay(path, access.assistant.name, way) for way in ways if way.way == "git")


def _is_named_a_secret(path: str, access: AccessChanges) -> bool:
    secret = access.after.secrets.by_name(path)
    return secret is not None and secret.by != "policy"


def _by_other_settings(comparison: Comparison, access: AccessChanges) -> Iterator[OpenedWay]:
    new = comparison.new
    ignored = [path for path in (*new.ignored, _USUAL_SECRET) if path not in comparison.old.files]
    candidates = dict.fromkeys([*access.after.secrets.named_in(comparison.kept), *ignored])
    secrets = (path for path in candidates if _is_named_a_secret(path, access))
    paths = [path for path in secrets if access.before.blocks(path) and access.after.blocks(path)]

    def ways_in(side: State) -> dict[str, Ways]:
        """The ways on one side, in a clone that has all of the files."""
        missing = (Proposal(path, None, b"") for path in paths if not side.workspace.tree.kind(path))
        resolver = side.edited(missing).resolver(access.assistant)
        return open_ways(resolver, {path: resolver.resolve(path) for path in paths}, guarded=())

    if not paths:
        return
    before, after = ways_in(comparison.old), ways_in(new)
    for path, ways in after.items():
        # `exposed-secret` reports an import.
        opened = (way for way in ways if way.way != "instructions" and is_more_open(way, before[path]))
        yield from (OpenedWay(path, access.assistant.name, way) for way in opened)


def by_file(opened: list[OpenedWay]) -> Iterator[tuple[str, list[str], list[OpenWay]]]:
    """Each file with the names of the assistants, and the ways that open."""
    for path, openings in grouped((opening.path, opening) for opening in opened).items():
        names = dict.fromkeys(opening.assistant for opening in openings)
        yield path, list(names), [opening.way for opening in openings]


def opened_sentence(path: str, ways: list[OpenWay]) -> str:
    can = "can" if any(way.certain for way in ways) else "may"
    return f"{path} is blocked, but its text {can} now get through {ways_phrase(way.way for way in ways)}"
