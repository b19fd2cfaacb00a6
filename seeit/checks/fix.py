"""`seeit check --fix`: each repair is evaluated on the tree before it is kept."""

from collections.abc import Collection
from typing import NamedTuple

from seeit.checks.project import Project
from seeit.checks.rule import Hit, Repair, Rule
from seeit.checks.rules import cancelled_negation
from seeit.checks.rules.reopened_secret import reopened
from seeit.checks.run import Key, enabled_rules, hits_in
from seeit.ignore.evaluator import Folder
from seeit.ignore.matcher import Matcher
from seeit.ignore.matching.dialects import NPM_IGNORE
from seeit.ignore.walk import walk
from seeit.model import STRICTNESS, Change, listed
from seeit.surveys.changes import changes_between, opens_a_secret
from seeit.workspace.tree import EditedTree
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
    """A repair moves lines, and can reveal a fault or make a refused repair sound: the rules run again."""
    plan = Plan([], {}, {}, project)
    rules = [rule for rule in enabled_rules(project.config) if rule.severity == "error"]
    while True:
        refusals = []
        for rule, hit in hits_in(plan.result, rules, known):
            repair = hit.repair() if hit.repair and (hit.severity or rule.severity) == "error" else None
            if repair is None:
                continue
            tried = _with_repair(project, plan, rule, hit, repair)
            if not tried.fixes[-1].refused:
                plan = tried
                break
            refusals.append(tried.fixes[-1])
        else:
            return plan._replace(fixes=plan.fixes + refusals)


def _with_repair(original: Project, plan: Plan, rule: Rule, hit: Hit, repair: Repair) -> Plan:
    contents = plan.contents | dict(repair.contents)
    workspace = original.workspace.with_tree(EditedTree(original.workspace.tree, contents))
    result = Project(workspace, original.git_files.tracked, original.config)
    changes, refused = _evaluate(repair, plan.result, result)
    if not refused and _instances(result, rule, hit) >= _instances(plan.result, rule, hit):
        changes, refused = [], "that would not be enough to make the line work"
    fix = Fix(rule.id, hit.file, repair.description, changes, refused)
    renamed = dict.fromkeys(repair.contents, plan.renamed_from.get(hit.file, hit.file))
    return Plan([*plan.fixes, fix], contents, renamed | plan.renamed_from, result)


def _instances(project: Project, rule: Rule, hit: Hit) -> int:
    """How often a fault stands in its file. A `!` that went from dead to cancelled still counts."""
    hits = [*rule.find(project), *cancelled_negation.find(project)]
    return sum((other.file, other.subject) == (hit.file, hit.subject) for other in hits)


def _evaluate(repair: Repair, before: Project, after: Project) -> tuple[list[Change], str]:
    """The existing files whose access a repair changes, and what speaks against it."""
    if not all(is_writable_place(before.workspace, file) for file in repair.contents):
        return [], "the file is a symlink"

    def can_differ(folder: Folder) -> bool:
        return folder.chain.access != "blocked" or before.resolver.chain(folder.path).access != "blocked"

    name = before.assistant.name
    files = {
        batch.folder.path: batch.files for batch in walk(after.resolver.evaluator, repair.folder, can_differ)
    }
    changes, secret_names = changes_between(before.resolver, after.resolver, [files], name)
    secrets = [change.path for change in changes + secret_names if opens_a_secret(change)]
    secrets += [
        path
        for *_, path in reopened(after)
        if STRICTNESS[after.resolver.chain(path).access] < STRICTNESS[before.resolver.chain(path).access]
    ]
    if secrets:
        return [], f"it would open {listed(list(dict.fromkeys(secrets)))} to the model"
    if not repair.may_unblock and (
        unblocked := [change.path for change in changes if change.before == "blocked"]
    ):
        return [], f"it would unblock {listed(unblocked)}"
    intended = Matcher([line.strip().removeprefix("!") for line in repair.intended], NPM_IGNORE)

    def is_intended(path: str) -> bool:
        real = after.resolver.real_path(path)
        return any(
            each.startswith(repair.folder) and intended.covering(each[len(repair.folder) :])
            for each in (path, real)
        )

    if stray := [change.path for change in changes if not is_intended(change.path)]:
        return [], f"it would also change {listed(stray)}"
    return changes, ""


def apply(plan: Plan, project: Project) -> None:
    write_files(project.workspace, plan.contents, plan.renamed_from)
