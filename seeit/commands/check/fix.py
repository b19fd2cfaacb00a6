"""`seeit check --fix`: many repairs are tried on the tree at once, and those that do harm are taken out."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from seeit.assistants import assistant_named
from seeit.assistants.base import Assistant
from seeit.changes.blocking import CannotEditError, edits_to_block
from seeit.changes.secret_lines import with_their_exceptions
from seeit.commands.check.hits import enabled_rules, hits_in
from seeit.commands.check.project import Project
from seeit.commands.check.repair_trial import RepairTrial
from seeit.commands.check.rule import Block, Hit, Key, LineEdit, Repair, Rewrite, Rule
from seeit.commands.check.rules.negations import cancelled_negation
from seeit.core.model import Change
from seeit.core.text import encode_like, newline_of, split_lines
from seeit.core.writing import Proposal, merge_into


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


class _Combined(NamedTuple):
    """Many repairs as one edit. A repair without a description was put off until the next round."""

    proposals: list[Proposal]
    descriptions: dict[int, str]
    refusals: dict[int, str]
    # The repairs that count on the preamble of an earlier one.
    followers: set[int]


def plan_fixes(project: Project, known: Collection[Key] = ()) -> Plan:
    """Plans repairs in rounds, because one repair can reveal a fault or make another repair safe."""
    plan = Plan(fixes=[], proposals={}, renamed_from={}, result=project.changing(errors_only=True))
    rules = [rule for rule in enabled_rules(project) if rule.severity == "error"]
    while True:
        candidates = [
            _Candidate(rule, hit, repair)
            for rule, hit in hits_in(plan.result, rules, known)
            if hit.repair and rule.severity_of(hit) == "error" and (repair := hit.repair())
        ]
        refusals: list[Fix] = []
        # A line that is mended may be all that an expectation needs, so new blocks come last.
        for kind in (Rewrite, LineEdit, Block):
            of_that_kind = [candidate for candidate in candidates if isinstance(candidate.repair.edit, kind)]
            if repaired := _add_the_harmless(of_that_kind, plan, refusals):
                plan = plan._replace(result=repaired)
                break
        else:
            result = project.changing(plan.result.state) if plan.fixes else project
            return plan._replace(fixes=plan.fixes + refusals, result=result)


def _add_the_harmless(candidates: list[_Candidate], plan: Plan, refusals: list[Fix]) -> Project | None:
    """Adds each candidate to the `plan` or to the `refusals`. Returns the repaired project, if any passed."""
    before = plan.result
    remaining = {number: candidate.repair for number, candidate in enumerate(candidates)}
    while remaining:
        combined = _combine(remaining, before)
        tried = {number: remaining[number] for number in combined.descriptions}
        after = before.changing(before.state.edited(combined.proposals))
        trial = RepairTrial(tried, combined.proposals, before, after)
        objections = combined.refusals or trial.objections() or _in_vain(candidates, combined, before, after)
        if not objections:
            break
        for number, why in sorted(objections.items()):
            rule, hit, _ = candidates[number]
            refusals.append(Fix(rule.id, hit.file, combined.descriptions[number], changes=[], refused=why))
            del remaining[number]
    else:
        return None
    for proposal in combined.proposals:
        merge_into(plan.proposals, proposal)
    for number in sorted(tried):
        rule, hit, repair = candidates[number]
        changes = trial.changes.get(number, [])
        plan.fixes.append(Fix(rule.id, hit.file, combined.descriptions[number], changes))
        if isinstance(repair.edit, Rewrite):
            plan.renamed_from.setdefault(repair.edit.proposals[0].file, repair.edit.proposals[-1].file)
    return after


def _in_vain(
    candidates: list[_Candidate], combined: _Combined, before: Project, after: Project
) -> dict[int, str]:
    """The repairs whose fault is still there. A `!` that a later line now cancels is still broken."""
    tried = {number: candidates[number] for number in combined.descriptions}
    rules = {rule.id: rule for rule, _, _ in tried.values()} | {cancelled_negation.id: cancelled_negation}

    def faults_in(project: Project) -> Counter[tuple[str, str]]:
        return Counter((hit.file, hit.subject) for rule in rules.values() for hit in rule.find(project))

    old, new = faults_in(before), faults_in(after)
    faults = {number: (hit.file, hit.subject) for number, (_, hit, _) in tried.items()}
    failed = {number for number, fault in faults.items() if new[fault] >= old[fault]}
    # A follower may have failed only because the repair that it counts on did.
    to_blame = failed - combined.followers or failed
    return dict.fromkeys(to_blame, "that would not be enough to make the line work")


def _combine(repairs: dict[int, Repair], project: Project) -> _Combined:
    """Merges repairs, which must all be of one kind, into proposals."""
    combined = _Combined(proposals=[], descriptions={}, refusals={}, followers=set())
    taken: set[str] = set()
    line_edits: dict[str, dict[int, tuple[int, LineEdit]]] = {}
    blocks: dict[str, dict[int, str]] = {}
    for number, repair in repairs.items():
        edit = repair.edit
        if isinstance(edit, LineEdit):
            line_edits.setdefault(edit.file.path, {}).setdefault(edit.line, (number, edit))
        elif isinstance(edit, Block):
            blocks.setdefault(repair.assistant.name, {})[number] = edit.entry
        elif taken.isdisjoint(files := [proposal.file for proposal in edit.proposals]):
            taken.update(files)
            combined.proposals.extend(edit.proposals)
            combined.descriptions[number] = edit.description
    for edits in line_edits.values():
        _edit_lines([edits[line] for line in sorted(edits)], combined)
    for name, entries in blocks.items():
        _add_blocks(entries, assistant_named(name), project, combined)
    return combined


def _edit_lines(edits: list[tuple[int, LineEdit]], combined: _Combined) -> None:
    """Applies line edits to a file, and keeps its line ends."""
    file = edits[0][1].file
    lines, newline = split_lines(file.text), newline_of(file.text)
    inserted: set[str] = set()
    for number, (_, line, own_lines, preamble) in edits:
        new_lines = [*(new for new in preamble if new not in inserted), *own_lines]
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


def _add_blocks(entries: dict[int, str], assistant: Assistant, project: Project, combined: _Combined) -> None:
    blocker = assistant.editing.blocker(project.workspace)
    if any(proposal.file == blocker.file for proposal in combined.proposals):
        return
    for number, entry in entries.items():
        combined.descriptions[number] = f"`{blocker.entry(entry)}` is added to {blocker.file}"
    try:
        lines = with_their_exceptions(entries.values(), project.config.blocked)
        proposals = edits_to_block(lines, assistant, project.workspace, project.state.files).proposals
        combined.proposals.extend(proposal for proposal in proposals if proposal not in combined.proposals)
    except CannotEditError as error:
        combined.refusals.update(dict.fromkeys(entries, str(error)))
