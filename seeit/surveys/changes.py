"""The files whose access differs between two states of a tree."""

from collections.abc import Iterable, Iterator, Sequence

from seeit.ignore.judge import Judge, Ruling
from seeit.ignore.walk import batch_of
from seeit.model import STRICTNESS, Change, Reason
from seeit.surveys.reach import Files, within_reach
from seeit.workspace.secrets import is_source, looks_secret


def opens_a_secret(change: Change) -> bool:
    return STRICTNESS[change.after] < STRICTNESS[change.before] and looks_secret(change.path)


def hides_source(change: Change) -> bool:
    return STRICTNESS[change.after] > STRICTNESS[change.before] and is_source(change.path)


def changes_between(before: Judge, after: Judge, listings: Sequence[Files], assistant: str) -> list[Change]:
    """Each of `listings` has names to compare, by folder."""
    changes = []
    for path in sorted(set(_differing(before, after, within_reach(before, after, listings)))):
        old, new = (judge.ruling(path, judge.workspace.tree.kind(path)) for judge in (before, after))
        if old.access != new.access:
            changes.append(Change(path, assistant, old.access, new.access, *_cause(old, new)))
    return changes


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
