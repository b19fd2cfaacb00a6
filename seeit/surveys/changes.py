"""The files whose access differs between two states of a tree."""

from collections.abc import Iterator, Mapping

from seeit.ignore.judge import Judge, Ruling
from seeit.ignore.walk import batch_of
from seeit.model import STRICTNESS, Change, Reason
from seeit.workspace.secrets import is_source, looks_secret


def opens_a_secret(change: Change) -> bool:
    return STRICTNESS[change.after] < STRICTNESS[change.before] and looks_secret(change.path)


def hides_source(change: Change) -> bool:
    return STRICTNESS[change.after] > STRICTNESS[change.before] and is_source(change.path)


def changes_between(
    before: Judge, after: Judge, files: Mapping[str, list[str]], assistant: str
) -> list[Change]:
    """`files` has the names to compare, by folder."""
    changes = []
    for path in _candidates(before, after, files):
        old, new = (judge.ruling(path, judge.workspace.tree.kind(path)) for judge in (before, after))
        if old.access != new.access:
            changes.append(Change(path, assistant, old.access, new.access, *_cause(old, new)))
    return sorted(changes, key=lambda change: change.path)


def _candidates(before: Judge, after: Judge, files: Mapping[str, list[str]]) -> Iterator[str]:
    for folder, names in files.items():
        old, new = (batch_of(judge.evaluator.folder(folder), names) for judge in (before, after))
        differ = {*before.workspace.tree.links(folder, names), *after.workspace.tree.links(folder, names)}
        own = names if old.folder.trail.access != new.folder.trail.access else {*old.matched, *new.matched}
        differ.update(name for name in own if old.trail(name).access != new.trail(name).access)
        yield from (folder + name for name in differ)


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
