"""The files whose access differs between two states of a tree."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from seeit.ignore.access import AccessResolver, AccessResult
from seeit.ignore.examples import secret_examples
from seeit.ignore.walk import batch_of
from seeit.model import STRICTNESS, Change, Reason
from seeit.surveys.reach import Files, changed_lines, within_reach
from seeit.workspace.secret_names import is_code, looks_secret
from seeit.workspace.tree import is_outside


def opens_a_secret(change: Change) -> bool:
    return STRICTNESS[change.after] < STRICTNESS[change.before] and looks_secret(change.path)


def hides_code(change: Change) -> bool:
    return STRICTNESS[change.after] > STRICTNESS[change.before] and is_code(change.path)


class Changes(NamedTuple):
    """`secret_names` are invented paths that a changed line opens, for the secrets that git never sees."""

    files: list[Change]
    secret_names: list[Change]


def changes_between(
    before: AccessResolver, after: AccessResolver, listings: Sequence[Files], assistant: str
) -> Changes:
    """Each of `listings` has names to compare, by folder."""

    def compared(paths: Iterable[str]) -> Iterator[Change]:
        for path in paths:
            old, new = (resolver.resolve(path) for resolver in (before, after))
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


def _differing(
    before: AccessResolver, after: AccessResolver, files: Iterable[tuple[str, list[str]]]
) -> Iterator[str]:
    """The files whose patterns give another access, and all symlinks, whose targets may have."""
    for folder, names in files:
        old, new = (batch_of(resolver.evaluator.folder(folder), names) for resolver in (before, after))
        yield from (folder + name for name in names if old.chain(name).access != new.chain(name).access)
        yield from (
            folder + name
            for resolver in (before, after)
            for name in resolver.workspace.tree.links(folder, names)
        )


def _cause(old: AccessResult, new: AccessResult) -> tuple[Reason, bool]:
    """The line that came into force, or else the one that went out of it."""
    was, now = (
        {(reason.file, reason.pattern): reason for reason in access_result.reasons}
        for access_result in (old, new)
    )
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
