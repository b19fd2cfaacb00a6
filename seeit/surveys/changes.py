"""The files whose access differs between two states of a tree."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from seeit.ignore.access import Judge, Ruling
from seeit.ignore.examples import secret_examples
from seeit.ignore.walk import batch_of
from seeit.model import STRICTNESS, Change, Reason
from seeit.surveys.reach import Files, changed_lines, within_reach
from seeit.workspace.secrets import is_source, looks_secret
from seeit.workspace.tree import is_outside


def opens_a_secret(change: Change) -> bool:
    return STRICTNESS[change.after] < STRICTNESS[change.before] and looks_secret(change.path)


def hides_source(change: Change) -> bool:
    return STRICTNESS[change.after] > STRICTNESS[change.before] and is_source(change.path)


class Changes(NamedTuple):
    """`secret_names` are invented paths that a changed line opens, for the secrets that git never sees."""

    files: list[Change]
    secret_names: list[Change]


def changes_between(before: Judge, after: Judge, listings: Sequence[Files], assistant: str) -> Changes:
    """Each of `listings` has names to compare, by folder."""

    def compared(paths: Iterable[str]) -> Iterator[Change]:
        for path in paths:
            old, new = (judge.ruling(path) for judge in (before, after))
            if old.access != new.access:
                yield Change(path, assistant, old.access, new.access, *_cause(old, new))

    lines = changed_lines(before, after, listings)
    files = list(
        compared(sorted(set(_differing(before, after, within_reach(lines, before, after, listings)))))
    )
    covered = {(change.cause.file, change.cause.pattern) for change in files if opens_a_secret(change)}
    inside = ((layer, pattern) for layer, pattern in lines if not is_outside(layer.folder))
    invented = (layer.folder + example for layer, pattern in inside for example in secret_examples(pattern))
    names: dict[tuple[str | None, str | None], Change] = {}
    for change in filter(opens_a_secret, compared(dict.fromkeys(invented))):
        names.setdefault((change.cause.file, change.cause.pattern), change)
    return Changes(files, [change for cause, change in names.items() if cause not in covered])


def _differing(before: Judge, after: Judge, files: Iterable[tuple[str, list[str]]]) -> Iterator[str]:
    """The files whose patterns give another access, and all symlinks, whose targets may have."""
    for folder, names in files:
        old, new = (batch_of(judge.evaluator.folder(folder), names) for judge in (before, after))
        yield from (folder + name for name in names if old.trail(name).access != new.trail(name).access)
        yield from (
            folder + name for judge in (before, after) for name in judge.workspace.tree.links(folder, names)
        )


def _cause(old: Ruling, new: Ruling) -> tuple[Reason, bool]:
    """The line that came into force, or else the one that went out of it."""
    was, now = ({(reason.file, reason.pattern): reason for reason in ruling.reasons} for ruling in (old, new))
    if STRICTNESS[new.access] > STRICTNESS[old.access]:
        rule = new.reasons[0]
        for key, reason in was.items():
            held_it_back = reason.file == rule.file or (rule.file, rule.pattern) in was
            if reason.effect == "reincludes" and reason.applied and key not in now and held_it_back:
                return reason, True
        return rule, False
    for key, reason in now.items():
        if reason.effect == "reincludes" and reason.applied and not (key in was and was[key].applied):
            return reason, False
    return old.reasons[0], True
