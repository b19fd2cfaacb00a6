"""`seeit check --fix`: many repairs are tried on the tree at once, and those that do harm are taken out."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from seeit.assistants import assistant_named
from seeit.assistants.base import Assistant
from seeit.changes.blocking import CannotEditError, proposals_to_block
from seeit.changes.secret_lines import with_their_exceptions
from seeit.changes.trial import Trial, resolver_of, try_edits
from seeit.commands.check.hits import Key, enabled_rules, hits_in
from seeit.commands.check.project import Project
from seeit.commands.check.rule import Block, Hit, LineEdit, Repair, Rewrite, Rule, is_an_error
from seeit.commands.check.rules.negations import cancelled_negation, reopenable
from seeit.core.model import Change
from seeit.core.records import grouped
from seeit.core.text import encode_like, newline_of, split_lines
from seeit.core.tree import folders_above, is_outside
from seeit.core.words import listed
from seeit.core.writing import Proposal, is_writable_place, merge_into, write_files
from seeit.ignore.dialects import NPM_IGNORE
from seeit.ignore.matcher import Matcher


class Fix(NamedTuple):
    """A repair that was kept, with the files whose access it changes; or why it was `refused`."""

    rule: str
    file: str
    description: str
    changes: list[Change]
    refused: str = ""


class Plan(NamedTuple):
    """Some repairs to write. `result` is the project as it will be once the `proposals` are written."""

    fixes: list[Fix]
    proposals: dict[str, Proposal]
    renamed_from: dict[str, str]
    result: Project


class _Candidate(NamedTuple):
    rule: Rule
    hit: Hit
    repair: Repair


class Combined(NamedTuple):
    """Many repairs as one edit. A repair without a description was put off until the next round."""

    proposals: list[Proposal]
    descriptions: dict[int, str]
    refusals: dict[int, str]
    # They count on another's preamble.
    followers: set[int]


def plan_fixes(project: Project, known: Collection[Key] = ()) -> Plan:
    """Plans repairs in rounds, because one repair can reveal a fault or make another repair safe."""
    plan = Plan([], {}, {}, project.changing(errors_only=True))
    rules = [rule for rule in enabled_rules(project) if rule.severity == "error"]
    while True:
        candidates = [
            _Candidate(rule, hit, repair)
            for rule, hit in hits_in(plan.result, rules, known)
            if hit.repair and is_an_error(rule, hit) and (repair := hit.repair())
        ]
        refusals: list[Fix] = []
        # A line that is mended may be all that an expectation needs, so new blocks come last.
        for kind in (Rewrite, LineEdit, Block):
            better, refused = _best_of(
                [each for each in candidates if isinstance(each.repair.edit, kind)], plan
            )
            refusals += refused
            if better:
                plan = better
                break
        else:
            result = project.changing(plan.result.state) if plan.fixes else project
            return plan._replace(fixes=plan.fixes + refusals, result=result)


def _best_of(candidates: list[_Candidate], plan: Plan) -> tuple[Plan | None, list[Fix]]:
    """Returns a plan with the candidates that pass the trial, if any do, and the refused candidates."""
    before, refusals = plan.result, []
    remaining = {number: each.repair for number, each in enumerate(candidates)}
    while remaining:
        combined = combine(remaining, before)
        tried = {number: remaining[number] for number in combined.descriptions}
        after = before.changing(before.state.edited(combined.proposals))
        trial = RepairTrial(tried, combined.proposals, before, after)
        objections = combined.refusals or trial.objections() or _in_vain(candidates, combined, before, after)
        for number, objection in sorted(objections.items()):
            rule, hit, _ = candidates[number]
            refusals.append(Fix(rule.id, hit.file, combined.descriptions[number], [], objection))
            del remaining[number]
        if not objections:
            fixes = [
                Fix(rule.id, hit.file, combined.descriptions[number], trial.changes.get(number, []))
                for number, (rule, hit, _) in enumerate(candidates)
                if number in tried
            ]
            return _extended(plan, fixes, tried, combined.proposals, after), refusals
    return None, refusals


def _in_vain(
    candidates: list[_Candidate], combined: Combined, before: Project, after: Project
) -> dict[int, str]:
    """The repairs whose fault is still there. A `!` that a later line now cancels is still broken."""
    tried = {number: candidates[number] for number in combined.descriptions}
    rules = {each.rule.id: each.rule for each in tried.values()} | {"": cancelled_negation}
    old, new = (
        Counter((hit.file, hit.subject) for rule in rules.values() for hit in rule.find(project))
        for project in (before, after)
    )
    failed = {
        number
        for number, (_, hit, _) in tried.items()
        if new[hit.file, hit.subject] >= old[hit.file, hit.subject]
    }
    return dict.fromkeys(
        failed - combined.followers or failed, "that would not be enough to make the line work"
    )


def _extended(
    plan: Plan, fixes: list[Fix], repairs: dict[int, Repair], proposals: list[Proposal], result: Project
) -> Plan:
    merged, renamed = dict(plan.proposals), dict(plan.renamed_from)
    for proposal in proposals:
        merge_into(merged, proposal)
    for edit in (repair.edit for repair in repairs.values()):
        if isinstance(edit, Rewrite):
            renamed.setdefault(edit.proposals[0].file, edit.proposals[-1].file)
    return Plan([*plan.fixes, *fixes], merged, renamed, result)


def apply(plan: Plan, project: Project) -> None:
    write_files(project.workspace, list(plan.proposals.values()), plan.renamed_from)


_OPENS_A_SECRET = "it would open {} to the model"
_UNBLOCKS = "it would unblock {}"
_ALSO_CHANGES = "it would also change {}"


class RepairTrial:
    """Tries many repairs at once, and traces each change to the numbers of the repairs that cause it."""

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
        """Why a change is harmful. Empty if a repair is meant to make it, and it opens no secret."""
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
        resolver = resolver_of(self._before.workspace.on_this_machine(), assistant_named(change.assistant))
        files = [each.file or "" for each in resolver.resolve(change.path).reasons if each.effect == "blocks"]
        return any(map(is_outside, files))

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
        linked = {
            each.file for each in self._proposals if not is_writable_place(self._before.workspace, each.file)
        }
        if linked:
            refused = (number for number, each in self._repairs.items() if linked & _files_of(each))
            return dict.fromkeys(refused, "the file is a symlink")
        for objection in (_OPENS_A_SECRET, _UNBLOCKS, _ALSO_CHANGES):
            if harm := [each for each in self._trial.harm if self._objection(each) == objection]:
                real = [each.path for each in harm if not each.is_example]
                paths, start = (real, "") if real else ([each.path for each in harm], "a file such as ")
                return self._blamed(paths, objection, start)
        return dict.fromkeys(self._repairs if self._trial.objection else (), self._trial.objection)

    def _blamed(self, paths: list[str], objection: str, start: str) -> dict[int, str]:
        harm = grouped(
            (number, path)
            for path in dict.fromkeys(paths)
            for number in self._intending.of(path) or self._preparing.of(path) or self._repairs
        )
        return {
            number: objection.format(start + own[0] if start else listed(own)) for number, own in harm.items()
        }


class _Owners:
    """Finds the repairs that have a line for a path."""

    def __init__(self, lines: Mapping[int, tuple[str, Sequence[str]]]) -> None:
        self._numbers: dict[str, dict[str, set[int]]] = {}
        for number, (folder, own) in lines.items():
            for line in own:
                glob = line.strip().removeprefix("!")
                self._numbers.setdefault(folder, {}).setdefault(glob, set()).add(number)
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


def combine(repairs: dict[int, Repair], project: Project) -> Combined:
    """Merges repairs, which must all be of one kind, into proposals."""
    combined = Combined([], {}, {}, set())
    taken: set[str] = set()
    line_edits: dict[str, dict[int, tuple[int, LineEdit]]] = {}
    blocks: dict[str, dict[int, str]] = {}
    for number, (edit, assistant, *_) in repairs.items():
        if isinstance(edit, LineEdit):
            line_edits.setdefault(edit.file.path, {}).setdefault(edit.line, (number, edit))
        elif isinstance(edit, Block):
            blocks.setdefault(assistant.name, {})[number] = edit.entry
        elif taken.isdisjoint(files := [each.file for each in edit.proposals]):
            taken.update(files)
            combined.proposals.extend(edit.proposals)
            combined.descriptions[number] = edit.description
    for edits in line_edits.values():
        _edit_lines([edits[line] for line in sorted(edits)], combined)
    for name, entries in blocks.items():
        _add_blocks(entries, assistant_named(name), project, combined)
    return combined


def _edit_lines(edits: list[tuple[int, LineEdit]], combined: Combined) -> None:
    """Applies line edits to a file, and keeps its line ends."""
    file = edits[0][1].file
    lines, newline = split_lines(file.text), newline_of(file.text)
    inserted: set[str] = set()
    for number, (_, line, own_lines, preamble) in edits:
        new_lines = [*(each for each in preamble if each not in inserted), *own_lines]
        if not inserted.isdisjoint(preamble):
            combined.followers.add(number)
        inserted.update(preamble)
        old = lines[line - 1]
        ending = old[len(old.rstrip("\r\n")) :]
        lines[line - 1] = (ending or newline).join(new_lines) + ending if new_lines else ""
        action = f"becomes {', '.join(f'`{new}`' for new in new_lines)}" if new_lines else "is removed"
        if new_lines == [old.strip()]:
            action = "works with the lines put above it"
        combined.descriptions[number] = f"{file.path}:{line} `{old.strip()}` {action}"
    combined.proposals.append(Proposal(file.path, file.data, encode_like(file.data, "".join(lines))))


def _add_blocks(entries: dict[int, str], assistant: Assistant, project: Project, combined: Combined) -> None:
    blocker = assistant.editing.blocker(project.workspace)
    if any(each.file == blocker.file for each in combined.proposals):
        return
    combined.descriptions.update(
        (number, f"`{blocker.entry(entry)}` is added to {blocker.file}") for number, entry in entries.items()
    )
    try:
        lines = with_their_exceptions(entries.values(), project.config.blocked)
        proposals = proposals_to_block(lines, assistant, project.workspace, project.state.files)
        combined.proposals.extend(each for each in proposals if each not in combined.proposals)
    except CannotEditError as error:
        combined.refusals.update(dict.fromkeys(entries, str(error)))
