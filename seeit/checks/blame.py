"""What some repairs do to a tree, and which of them is to blame for any harm."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from seeit.assistants import assistant_named
from seeit.changes.trial import Trial, resolver_before, try_edits
from seeit.checks.project import Project
from seeit.checks.repairs import LineEdit, Repair, Rewrite
from seeit.checks.rules.reopened_secret import reopenable
from seeit.ignore.matcher import Matcher
from seeit.ignore.matching.dialects import NPM_IGNORE
from seeit.model import Change
from seeit.words import listed
from seeit.workspace.tree import folders_above, is_outside
from seeit.workspace.writing import Proposal, is_writable_place

_OPENS_A_SECRET = "it would open {} to the model"
_UNBLOCKS = "it would unblock {}"
_ALSO_CHANGES = "it would also change {}"


class RepairTrial:
    """Each repair is known by its number."""

    def __init__(
        self, repairs: Mapping[int, Repair], proposals: Sequence[Proposal], before: Project, after: Project
    ) -> None:
        self._repairs, self._proposals, self._before, self._after = repairs, proposals, before, after
        edits = {number: each.edit for number, each in repairs.items() if isinstance(each.edit, LineEdit)}
        self._rewrites_files = any(isinstance(each.edit, Rewrite) for each in repairs.values())
        self._replaced = {(each.file.path, each.line) for each in edits.values()}
        self._intending = _Owners({number: (each.folder, each.intended) for number, each in repairs.items()})
        self._preparing = _Owners(
            {number: (each.file.folder, each.preamble) for number, each in edits.items()}
        )

    @cached_property
    def _trial(self) -> Trial:
        state, assistants = self._before.state, [each.assistant for each in self._repairs.values()]
        return try_edits(
            state.workspace,
            self._proposals,
            assistants,
            lambda change: not self._objection(change),
            links=state.links,
            examples=reopenable(self._after),
        )

    def _objection(self, change: Change) -> str:
        """Empty if the change is what some repair is for."""
        owners = [self._repairs[each] for each in self._intending.of(change.path)]
        is_rewritten = (change.cause.file, change.cause.line) in self._replaced or self._rewrites_files
        # No file is named like a faulty line, such as `keys.json # signing keys`.
        if change.is_example and change.is_removed and is_rewritten:
            return ""
        if change.opens and (change.secret or self._after.known_secrets.key_in(change.path)):
            return _OPENS_A_SECRET
        if change.opens and change.before == "blocked":
            # A `!` that comes to life is meant to undo the project's own lines, and no one else's.
            is_own = not self._is_blocked_by_the_user(change)
            return "" if owners and is_own and all(each.may_unblock for each in owners) else _UNBLOCKS
        if change.opens and not all(each.may_unblock for each in owners):
            return _ALSO_CHANGES
        return "" if owners or (change.is_example and not change.opens) else _ALSO_CHANGES

    def _is_blocked_by_the_user(self, change: Change) -> bool:
        resolver = resolver_before(
            self._before.workspace.on_this_machine(), assistant_named(change.assistant)
        )
        files = [each.file or "" for each in resolver.resolve(change.path).reasons if each.effect == "blocks"]
        return any(map(is_outside, files))

    def changes_of(self, number: int) -> list[Change]:
        return self._changes_by_repair.get(number, [])

    @cached_property
    def _changes_by_repair(self) -> dict[int, list[Change]]:
        found: dict[int, list[Change]] = {}
        for change in self._trial.changes:
            real_path = self._after.state.resolver().real_path(change.path)
            for number in self._intending.of(change.path) or self._intending.of(real_path):
                if self._repairs[number].assistant.name == change.assistant:
                    found.setdefault(number, []).append(change)
        return found

    def objections(self) -> dict[int, str]:
        """For the worst kind of harm only, as the rest may go with the repairs that are taken out for it."""
        linked = {
            each.file for each in self._proposals if not is_writable_place(self._before.workspace, each.file)
        }
        if linked:
            return {
                number: "the file is a symlink"
                for number, each in self._repairs.items()
                if linked & _files_of(each)
            }
        for objection in (_OPENS_A_SECRET, _UNBLOCKS, _ALSO_CHANGES):
            if harm := [each for each in self._trial.harm if self._objection(each) == objection]:
                real = [each.path for each in harm if not each.is_example]
                return self._blamed(real, objection) or self._blamed(
                    [each.path for each in harm], objection, "a file such as "
                )
        lost = listed([each.name for each in self._trial.lost])
        return dict.fromkeys(self._repairs if lost else (), f"it would switch off {lost}")

    def _blamed(self, paths: list[str], objection: str, start: str = "") -> dict[int, str]:
        harm: dict[int, list[str]] = {}
        for path in dict.fromkeys(paths):
            for number in self._intending.of(path) or self._preparing.of(path) or self._repairs:
                harm.setdefault(number, []).append(path)
        return {
            number: objection.format(start + own[0] if start else listed(own)) for number, own in harm.items()
        }


class _Owners:
    """Finds the repairs that have a line for a path."""

    def __init__(self, lines: Mapping[int, tuple[str, Sequence[str]]]) -> None:
        self._numbers: dict[str, dict[str, set[int]]] = {}
        for number, (folder, own) in lines.items():
            for line in own:
                self._numbers.setdefault(folder, {}).setdefault(line.strip().removeprefix("!"), set()).add(
                    number
                )
        self._matchers = {
            folder: (Matcher(own, NPM_IGNORE), list(own.values())) for folder, own in self._numbers.items()
        }

    def of(self, path: str) -> set[int]:
        found: set[int] = set()
        for folder in filter(self._matchers.__contains__, folders_above(path)):
            matcher, numbers = self._matchers[folder]
            found.update(*(numbers[line - 1] for line in matcher.lines_covering(path[len(folder) :])))
        return found


def _files_of(repair: Repair) -> set[str]:
    if isinstance(repair.edit, Rewrite):
        return {proposal.file for proposal in repair.edit.proposals}
    return {repair.edit.file.path} if isinstance(repair.edit, LineEdit) else set()
