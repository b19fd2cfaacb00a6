"""`seeit check --fix`: many repairs are tried on the tree at once, and those that do harm are taken out."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from seeit.commands.check.combining import Combined, combine
from seeit.commands.check.hits import Key, enabled_rules, hits_in
from seeit.commands.check.project import Project
from seeit.commands.check.repair_trial import RepairTrial
from seeit.commands.check.rule import Block, Hit, LineEdit, Repair, Rewrite, Rule, is_an_error
from seeit.commands.check.rules.negations import cancelled_negation
from seeit.core.model import Change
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


def plan_fixes(project: Project, known: Collection[Key] = ()) -> Plan:
    """Plans repairs in rounds, because one repair can reveal a fault or make another repair safe."""
    plan = Plan(fixes=[], proposals={}, renamed_from={}, result=project.changing(errors_only=True))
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
            of_that_kind = [candidate for candidate in candidates if isinstance(candidate.repair.edit, kind)]
            better, refused = _best_of(of_that_kind, plan)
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
    remaining = {number: candidate.repair for number, candidate in enumerate(candidates)}
    while remaining:
        combined = combine(remaining, before)
        tried = {number: remaining[number] for number in combined.descriptions}
        after = before.changing(before.state.edited(combined.proposals))
        trial = RepairTrial(tried, combined.proposals, before, after)
        objections = combined.refusals or trial.objections() or _in_vain(candidates, combined, before, after)
        for number, objection in sorted(objections.items()):
            rule, hit, _ = candidates[number]
            refusals.append(
                Fix(rule.id, hit.file, combined.descriptions[number], changes=[], refused=objection)
            )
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
    rules = {
        rule.id: rule for rule in (*(candidate.rule for candidate in tried.values()), cancelled_negation)
    }

    def faults_in(project: Project) -> Counter[tuple[str, str]]:
        return Counter((hit.file, hit.subject) for rule in rules.values() for hit in rule.find(project))

    old, new = faults_in(before), faults_in(after)
    failed = {
        number
        for number, (_, hit, _) in tried.items()
        if new[hit.file, hit.subject] >= old[hit.file, hit.subject]
    }
    # A follower may have failed only because the repair that it counts on did.
    to_blame = failed - combined.followers or failed
    return dict.fromkeys(to_blame, "that would not be enough to make the line work")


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
