"""`seeit check --fix`: each repair is evaluated on the tree before it is kept."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from seeit.checks.project import Project
from seeit.checks.rule import Hit, Repair, Rule
from seeit.checks.rules import cancelled_negation
from seeit.checks.run import Key, enabled_rules, hits_in, key_of
from seeit.ignore.dialect import NPM_IGNORE
from seeit.ignore.evaluator import Folder
from seeit.ignore.examples import SECRET_FILLERS, examples
from seeit.ignore.matcher import Matcher
from seeit.ignore.pattern import parse_patterns
from seeit.ignore.walk import walk
from seeit.model import Change, listed
from seeit.surveys.changes import changes_between, opens_a_secret
from seeit.workspace.tree import EditedTree, split
from seeit.workspace.writing import is_writable_place, write_files


class Fix(NamedTuple):
    """A repair that was kept, with the files whose access it changes; or why it was `refused`."""

    rule: str
    file: str
    description: str
    changes: list[Change]
    refused: str = ""


class Plan(NamedTuple):
    """`result` is the project as it will be once `contents` are written."""

    fixes: list[Fix]
    contents: dict[str, bytes | None]
    renamed_from: dict[str, str]
    result: Project


def plan_fixes(project: Project, known: Collection[Key] = ()) -> Plan:
    plan = Plan([], {}, {}, project)
    rules = [rule for rule in enabled_rules(project.config) if rule.severity == "error"]
    refusals: dict[Key, Fix] = {}
    # One repair moves lines and can bring another fault to light, so the rules run again after each.
    while step := _next_step(project, plan, rules, {*known, *refusals}, refusals):
        plan = step
    remaining = {key_of(rule, hit) for rule, hit in hits_in(plan.result, rules, known)} if refusals else set()
    return plan._replace(fixes=plan.fixes + [fix for key, fix in refusals.items() if key in remaining])


def _next_step(
    original: Project, plan: Plan, rules: list[Rule], skipped: set[Key], refusals: dict[Key, Fix]
) -> Plan | None:
    hits = hits_in(plan.result, rules, skipped)
    for rule, hit in hits:
        repair = hit.repair() if hit.repair and (hit.severity or rule.severity) == "error" else None
        if repair is None:
            continue
        contents = plan.contents | dict(repair.contents)
        workspace = original.workspace.with_tree(EditedTree(original.workspace.tree, contents))
        result = Project(workspace, original.inventory.tracked, original.config)
        changes, refused = _evaluate(repair, plan.result, result)
        if not refused and _instances(result, rule, hit) >= _instances(plan.result, rule, hit):
            refused = "that would not be enough to make the line work"
        fix = Fix(rule.id, hit.file, repair.description, [] if refused else changes, refused)
        if not refused:
            renamed = dict.fromkeys(repair.contents, plan.renamed_from.get(hit.file, hit.file))
            return Plan([*plan.fixes, fix], contents, renamed | plan.renamed_from, result)
        refusals[key_of(rule, hit)] = fix
    return None


def _instances(project: Project, rule: Rule, hit: Hit) -> int:
    """How often a fault stands in its file, counting a `!` that a repair only turned from dead to cancelled."""
    hits = [*rule.find(project), *cancelled_negation.find(project)]
    return sum((other.file, other.subject) == (hit.file, hit.subject) for other in hits)


def _evaluate(repair: Repair, before: Project, after: Project) -> tuple[list[Change], str]:
    """The existing files whose access a repair changes, and what speaks against it."""
    if not all(is_writable_place(before.workspace, file) for file in repair.contents):
        return [], "the file is a symlink"

    def can_differ(folder: Folder) -> bool:
        return folder.trail.access != "blocked" or before.judge.trail(folder.path).access != "blocked"

    name = before.assistant.name
    files = {
        batch.folder.path: batch.files for batch in walk(after.judge.evaluator, repair.folder, can_differ)
    }
    invented: dict[str, list[str]] = {}
    for folder, file in map(split, _examples(repair)):
        invented.setdefault(folder, []).append(file)
    changes, secret_names = changes_between(before.judge, after.judge, [files], name)
    in_time = changes_between(before.judge, after.judge, [invented], name).files
    if secrets := [change.path for change in (*changes, *in_time, *secret_names) if opens_a_secret(change)]:
        return [], f"it would open {listed(list(dict.fromkeys(secrets)))} to the model"
    intended = Matcher([line.strip().removeprefix("!") for line in repair.intended], NPM_IGNORE)

    def is_intended(path: str) -> bool:
        real = after.judge.real_path(path)
        return any(
            each.startswith(repair.folder) and intended.covering(each[len(repair.folder) :])
            for each in (path, real)
        )

    if stray := [change.path for change in changes if not is_intended(change.path)]:
        return [], f"it would also change {listed(stray)}"
    return changes, ""


def _examples(repair: Repair) -> Iterator[str]:
    for pattern in parse_patterns(enumerate(repair.intended), NPM_IGNORE):
        if not pattern.folders_only:
            yield from (repair.folder + example for example in examples(pattern, SECRET_FILLERS))


def apply(plan: Plan, project: Project) -> None:
    write_files(project.workspace, plan.contents, plan.renamed_from)
