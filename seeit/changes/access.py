"""The files whose access differs between two states of a tree."""

from collections.abc import Iterable, Iterator

from seeit.assistants.base import Assistant
from seeit.changes.lines import ChangedLines
from seeit.ignore.access import AccessResolver, AccessResult
from seeit.ignore.walk import batch_of
from seeit.model import STRICTNESS, Change, Reason
from seeit.secrets import secrets_of
from seeit.workspace.file_kinds import is_source
from seeit.workspace.file_list import FileList, by_folder
from seeit.workspace.tree import is_outside


def hides_source(change: Change) -> bool:
    return not change.opens and is_source(change.path)


class AccessChanges:
    """One assistant's access on two sides. `touched` must have each ignore file that may differ."""

    def __init__(
        self, before: AccessResolver, after: AccessResolver, assistant: Assistant, touched: Iterable[str]
    ) -> None:
        self.assistant, self.before, self.after = assistant, before, after
        self.lines = ChangedLines(before, after, touched)
        kept = {each.name for each in after.evaluator.policy.safeguards}
        self.lost = [each for each in before.evaluator.policy.safeguards if each.name not in kept]

    def among(self, files: FileList, links: Iterable[str]) -> list[Change]:
        differing = {*self.differing(self.lines.reach(files)), *filter(files.__contains__, links)}
        return list(self.of(sorted(differing)))

    def differing(self, paths: Iterable[str]) -> Iterator[str]:
        """Those of some paths on which the patterns of the two sides disagree."""
        for folder, names in by_folder(paths):
            old, new = (
                batch_of(each.evaluator.folder(folder, outside=is_outside(folder)), list(filter(None, names)))
                for each in (self.before, self.after)
            )
            yield from (folder + name for name in names if old.chain(name).outcome != new.chain(name).outcome)

    def of(self, paths: Iterable[str]) -> Iterator[Change]:
        return filter(None, (self.of_a_move(path, path) for path in paths))

    def in_any_way(self, path: str) -> Change | None:
        """Unlike `of`, it also counts a channel that opens, and a block that becomes disputed."""
        old, new = self.before.resolve(path), self.after.resolve(path)
        change = self.of_a_move(path, path)
        if not (new.channels.has_opened_since(old.channels) or old.is_surely_blocked > new.is_surely_blocked):
            return change
        change = change or Change(
            path,
            self.assistant.name,
            old.access,
            new.access,
            old.reasons[0],
            False,
            None,
            secrets_of(self.after.workspace).by_name(path, new.target),
        )
        return change._replace(is_weaker=True)

    def of_a_move(self, origin: str, path: str) -> Change | None:
        old, new = self.before.resolve(origin), self.after.resolve(path)
        if old.access == new.access:
            return None
        cause, is_removed = _cause(old, new)
        if guard := next((each for each in self.lost if is_removed and each.stage == cause.stage), None):
            cause = Reason(*cause[:4], False, guard.file, None, guard.setting, guard.file)
            is_removed = False
        if origin != path and self.after.resolve(origin).access == old.access:
            cause, is_removed = max(old, new, key=lambda each: STRICTNESS[each.access]).reasons[0], False
        secret = secrets_of(self.after.workspace).by_name(path, new.target)
        # What the old policy named is a secret still, as is a file that has only lost its telling name.
        earlier = None if secret else secrets_of(self.before.workspace).by_name(origin, old.target)
        if earlier and (earlier.by == "policy" or not secrets_of(self.after.workspace).is_cleared(path)):
            secret = earlier
        moved_from = None if origin == path else origin
        return Change(
            path, self.assistant.name, old.access, new.access, cause, is_removed, moved_from, secret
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
    rule = old.reasons[0]
    idle = now.get((rule.file, rule.pattern))
    return (idle, False) if idle and not idle.applied else (rule, True)
