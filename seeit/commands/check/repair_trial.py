"""Trying many repairs at once, and tracing each change to the repairs that cause it."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from seeit.assistants import assistant_named
from seeit.changes.trial import Trial, resolver_of, try_edits
from seeit.commands.check.project import Project
from seeit.commands.check.rule import LineEdit, Repair, Rewrite
from seeit.commands.check.rules.negations import reopenable
from seeit.core.model import Change
from seeit.core.records import grouped
from seeit.core.tree import folders_above, is_outside
from seeit.core.words import listed
from seeit.core.writing import Proposal, is_writable_place
from seeit.ignore.dialects import NPM_IGNORE
from seeit.ignore.matcher import Matcher

_OPENS_A_SECRET = "it would open {} to the model"
_UNBLOCKS = "it would unblock {}"
_ALSO_CHANGES = "it would also change {}"


class RepairTrial:
    """The trial of some repairs, which are known by their numbers."""

    def __init__(
        self, repairs: Mapping[int, Repair], proposals: Sequence[Proposal], before: Project, after: Project
    ) -> None:
        self._repairs, self._proposals, self._before, self._after = repairs, proposals, before, after
        edits = [(number, repair.edit) for number, repair in repairs.items()]
        line_edits = [(number, edit) for number, edit in edits if isinstance(edit, LineEdit)]
        self._rewrites_files = any(isinstance(edit, Rewrite) for _, edit in edits)
        self._replaced = {(edit.file.path, edit.line) for _, edit in line_edits}
        self._intending = _Owners((number, own.folder, own.intended) for number, own in repairs.items())
        self._preparing = _Owners((number, edit.file.folder, edit.preamble) for number, edit in line_edits)

    @cached_property
    def _trial(self) -> Trial:
        state, assistants = self._before.state, [repair.assistant for repair in self._repairs.values()]
        return try_edits(
            state.workspace,
            self._proposals,
            assistants,
            lambda change: not self._objection(change),
            links=state.links,
            examples=reopenable(self._after),
        )

    def _objection(self, change: Change) -> str:
        """Why a change is harmful. Empty if a repair is meant to make it, and it opens no secret."""
        is_rewritten = (change.cause.file, change.cause.line) in self._replaced or self._rewrites_files
        # No file is named like a faulty line, such as `keys.json # signing keys`.
        if change.is_example and ((change.is_removed and is_rewritten) or not change.opens):
            return ""
        owners = [self._repairs[number] for number in self._intending.of(change.path)]
        if change.opens and (change.secret or self._after.known_secrets.key_in(change.path)):
            return _OPENS_A_SECRET
        if change.opens and change.before == "blocked":
            # A `!` that comes to life is meant to undo the project's own lines, and no one else's.
            is_own = not self._is_blocked_by_the_user(change)
            return "" if owners and is_own and all(owner.may_unblock for owner in owners) else _UNBLOCKS
        if change.opens and not all(owner.may_unblock for owner in owners):
            return _ALSO_CHANGES
        return "" if owners else _ALSO_CHANGES

    def _is_blocked_by_the_user(self, change: Change) -> bool:
        resolver = resolver_of(self._before.workspace.on_this_machine(), assistant_named(change.assistant))
        blocks = (reason for reason in resolver.resolve(change.path).reasons if reason.effect == "blocks")
        return any(is_outside(reason.file or "") for reason in blocks)

    @cached_property
    def changes(self) -> dict[int, list[Change]]:
        """The files that each repair changes."""
        found: dict[int, list[Change]] = {}
        for change in self._trial.changes:
            real_path = self._after.resolvers[0].real_path(change.path)
            for number in self._intending.of(change.path) or self._intending.of(real_path):
                if self._repairs[number].assistant.name == change.assistant:
                    found.setdefault(number, []).append(change)
        return found

    def objections(self) -> dict[int, str]:
        """The repairs that do the worst kind of harm. Lesser harm may go away along with them."""
        files = {proposal.file for proposal in self._proposals}
        if linked := {file for file in files if not is_writable_place(self._before.workspace, file)}:
            refused = (number for number, repair in self._repairs.items() if linked & _files_of(repair))
            return dict.fromkeys(refused, "the file is a symlink")
        for objection in (_OPENS_A_SECRET, _UNBLOCKS, _ALSO_CHANGES):
            if harm := [change for change in self._trial.harm if self._objection(change) == objection]:
                real = [change.path for change in harm if not change.is_example]
                blamed = self._blamed(real or [change.path for change in harm])
                return {
                    number: objection.format(listed(paths) if real else f"a file such as {paths[0]}")
                    for number, paths in blamed.items()
                }
        return dict.fromkeys(self._repairs, self._trial.objection) if self._trial.objection else {}

    def _blamed(self, paths: list[str]) -> dict[int, list[str]]:
        """The paths that each repair is to blame for. If none has a line for a path, all are."""
        return grouped(
            (number, path)
            for path in dict.fromkeys(paths)
            for number in self._intending.of(path) or self._preparing.of(path) or self._repairs
        )


class _Owners:
    """Finds the repairs that have a line for a path."""

    def __init__(self, lines: Iterable[tuple[int, str, Sequence[str]]]) -> None:
        numbers: dict[str, dict[str, set[int]]] = {}
        for number, folder, own in lines:
            for line in own:
                numbers.setdefault(folder, {}).setdefault(line.strip().removeprefix("!"), set()).add(number)
        self._matchers = {
            folder: (Matcher(own, NPM_IGNORE), list(own.values())) for folder, own in numbers.items()
        }

    def of(self, path: str) -> set[int]:
        found: set[int] = set()
        for folder in self._matchers.keys() & folders_above(path):
            matcher, numbers = self._matchers[folder]
            found.update(*(numbers[line - 1] for line in matcher.lines_covering(path[len(folder) :])))
        return found


def _files_of(repair: Repair) -> set[str]:
    if isinstance(repair.edit, Rewrite):
        return {proposal.file for proposal in repair.edit.proposals}
    return {repair.edit.file.path} if isinstance(repair.edit, LineEdit) else set()
