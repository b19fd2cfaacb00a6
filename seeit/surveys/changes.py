"""The files whose access differs between two states of a tree."""

from collections.abc import Iterable, Iterator

from seeit.assistants.base import Assistant
from seeit.ignore.access import AccessResult
from seeit.ignore.walk import batch_of
from seeit.model import STRICTNESS, Change, Reason
from seeit.surveys.changed_lines import ChangedLines
from seeit.surveys.states import State
from seeit.workspace.file_kinds import is_source
from seeit.workspace.file_list import FileList, by_folder


def hides_source(change: Change) -> bool:
    return not change.opens and is_source(change.path)


class AccessChanges:
    """One assistant's access on two sides. `touched` must have each ignore file that may differ."""

    def __init__(self, old: State, new: State, assistant: Assistant, touched: Iterable[str]) -> None:
        self.assistant = assistant
        self.before, self.after = old.resolver(assistant), new.resolver(assistant)
        touched, links = list(touched), sorted({*old.links, *new.links})
        # A link's target may have changed under it.
        self.lines = ChangedLines(self.before, self.after, [*touched, *links])
        kinds = (side.workspace.tree.kind(path) for path in touched for side in (old, new))
        # An edit to a plain file changes where no link leads.
        self._links = links if self.lines or any(kind != "file" for kind in kinds) else []

    def among(self, files: FileList) -> list[Change]:
        links = filter(files.__contains__, self._links)
        differing = {*self._differing(self.lines.reach(files)), *links}
        return list(self.of(sorted(differing)))

    def _differing(self, paths: Iterable[str]) -> Iterator[str]:
        for folder, names in by_folder(paths):
            old, new = (batch_of(each.evaluator.folder(folder), names) for each in (self.before, self.after))
            yield from (folder + name for name in names if old.chain(name).access != new.chain(name).access)

    def of(self, paths: Iterable[str]) -> Iterator[Change]:
        return filter(None, (self.of_a_move(path, path) for path in paths))

    def of_a_move(self, origin: str, path: str) -> Change | None:
        old, new = self.before.resolve(origin), self.after.resolve(path)
        if old.access == new.access:
            return None
        cause, is_removed = _cause(old, new)
        if origin != path and self.after.resolve(origin).access == old.access:
            cause, is_removed = max(old, new, key=lambda each: STRICTNESS[each.access]).reasons[0], False
        secret = self.after.secret(path, new)
        # What the old policy named is a secret still, as is a file that has only lost its telling name.
        earlier = None if secret else self.before.secret(origin, old)
        if earlier and (earlier.by == "policy" or not self.after.secrets.is_cleared(path)):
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
