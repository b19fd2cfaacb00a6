"""`seeit check --fix`: many repairs are tried on the tree at once, and those that do harm are taken out."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from seeit.checks.blame import RepairTrial
from seeit.checks.hits import Key, enabled_rules, hits_in
from seeit.checks.project import Project
from seeit.checks.repairs import Block, Combined, LineEdit, Repair, Rewrite, combine
from seeit.checks.rule import Hit, Rule, is_an_error
from seeit.checks.rules import cancelled_negation
from seeit.model import Change
from seeit.workspace.writing import Proposal, write_files


class Fix(NamedTuple):
    """A repair that was kept, with the files whose access it changes; or why it was `refused`."""

    rule: str
    file: str
    description: str
    changes: list[Change]
    refused: str = ""


class Plan(NamedTuple):
    """`result` is the project as it will be once the `proposals` are written."""

    fixes: list[Fix]
    proposals: dict[str, Proposal]
    renamed_from: dict[str, str]
    result: Project


class _Candidate(NamedTuple):
    rule: Rule
    hit: Hit
    repair: Repair


def plan_fixes(project: Project, known: Collection[Key] = ()) -> Plan:
    """A repair can reveal a fault, mend another, or make a refused repair sound: so the rules run again."""
    plan = Plan([], {}, {}, project.changing(extent=project.extent._replace(errors_only=True)))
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
    """The plan with all the candidates that nothing speaks against, if there are any; and the others."""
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
                Fix(
                    candidates[number].rule.id,
                    candidates[number].hit.file,
                    description,
                    trial.changes_of(number),
                )
                for number, description in sorted(combined.descriptions.items())
            ]
            return _extended(plan, fixes, tried, combined.proposals, after), refusals
    return None, refusals


def _in_vain(
    candidates: list[_Candidate], combined: Combined, before: Project, after: Project
) -> dict[int, str]:
    """The repairs whose fault is still there. A `!` that went from dead to cancelled is."""
    tried = {number: candidates[number] for number in combined.descriptions}
    rules = {each.rule.id: each.rule for each in tried.values()} | {"": cancelled_negation.RULE}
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
        merged[proposal.file] = merged.get(proposal.file, proposal)._replace(after=proposal.after)
    for edit in (repair.edit for repair in repairs.values()):
        if isinstance(edit, Rewrite):
            renamed.setdefault(edit.proposals[0].file, edit.proposals[-1].file)
    return Plan([*plan.fixes, *fixes], merged, renamed, result)


def apply(plan: Plan, project: Project) -> None:
    write_files(project.workspace, list(plan.proposals.values()), plan.renamed_from)
