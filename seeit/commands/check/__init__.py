"""One run of `seeit check`, from start to end."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from seeit.assistants.base import Assistant
from seeit.assistants.in_use import chosen_assistants
from seeit.assistants.ways import ways_to
from seeit.changes.comparison import compare_index, compare_work_tree
from seeit.changes.states import WorkTree, git_if_any
from seeit.commands.check.findings import findings_of
from seeit.commands.check.fix import Fix, plan_fixes
from seeit.commands.check.hits import checked_config, enabled_rules, hits_in, known_before, wanted_hits
from seeit.commands.check.project import Extent, Project
from seeit.commands.check.rule import Hit, Rule
from seeit.commands.check.rules.exposed_secret import exposed_secret, newly_exposed
from seeit.commands.check.rules.new_exposure import found_in, new_exposure
from seeit.core.config import Config
from seeit.core.errors import SeeitError
from seeit.core.file_list import FileList
from seeit.core.git import Git
from seeit.core.model import Finding, OpenWay, Severity
from seeit.core.tree import is_outside
from seeit.core.words import counted
from seeit.core.workspace import Workspace
from seeit.core.writing import write_files
from seeit.secrets.decision import Coverage, coverage_of


class Request(NamedTuple):
    """The options of `check` that say what to do."""

    staged: bool = False
    since: str | None = None
    fix: bool = False
    dry_run: bool = False
    assistants: Sequence[str] = ()
    with_lines: bool = True


class CheckResult(NamedTuple):
    """One repository's result. `prefix` is the root's path for CI, and `failure` says why it failed."""

    root: str
    prefix: str = ""
    # As it was typed, if it is one of `check DIR...`.
    name: str = ""
    findings: Sequence[Finding] = ()
    fixes: Sequence[Fix] = ()
    request: Request = Request()
    commit: str | None = None
    # The file that was read, and whom its policy holds to what.
    config: Config = Config()
    assistants: Sequence[Assistant] = ()
    ignore_files: int = 0
    coverage: Coverage = Coverage()
    notices: Sequence[str] = ()
    failure: str = ""
    # Gives the secrets that are blocked for every assistant, with the ways that stay open to each.
    protected: Callable[[], Mapping[str, Sequence[OpenWay]]] = dict
    # Says whether `--fix` would write anything.
    can_be_fixed: Callable[[], bool] = lambda: False
    # Whether an ignore file, a setting or a folder could not be read.
    has_gaps: bool = False

    def number_of(self, severity: Severity) -> int:
        return sum(finding.severity == severity for finding in self.findings)

    def fails(self, *, strict: bool) -> bool:
        return bool(self.number_of("error") or (strict and self.number_of("warning")))

    def from_top(self, file: str) -> str:
        return file if is_outside(file) else self.prefix + file


def check(workspace: Workspace, request: Request) -> CheckResult:
    """Checks one repository. After a dry run, the findings are still those of the unchanged tree."""
    git = Git(workspace) if request.staged or request.since is not None else git_if_any(workspace)
    commit = git.head() if git else None
    project = _open_project(workspace, git, commit, request)
    fixes = []
    if request.staged:
        hits = _staged_hits(project, only_new_errors=request.since is not None)
    else:
        rules = enabled_rules(project)
        known = known_before(project, rules) if request.since is not None else set()
        if request.fix:
            plan = plan_fixes(project, known)
            fixes = plan.fixes
            if not request.dry_run:
                write_files(project.workspace, list(plan.proposals.values()), plan.renamed_from)
                project = plan.result
        hits = hits_in(project, rules, known)
    findings = findings_of(project, hits, with_lines=request.with_lines)
    number = project.known_secrets.number_searched(project.extent.touched)
    searched = counted(number, "changed file" if project.change else "file") if number else ""
    return CheckResult(
        root=workspace.root,
        prefix=workspace.prefix,
        findings=findings,
        fixes=fixes,
        request=request,
        commit=commit,
        config=project.config,
        assistants=project.assistants,
        ignore_files=len(project.workspace.found("ignore file")),
        coverage=coverage_of(project.workspace, searched),
        notices=list(dict.fromkeys([*workspace.notices(), *project.workspace.notices()])),
        protected=partial(_protected, project),
        can_be_fixed=lambda: bool(plan_fixes(project).proposals),
        has_gaps=bool(project.workspace.unreadable()),
    )


def _protected(project: Project) -> dict[str, list[OpenWay]]:
    blocked = sorted({*project.secrets, *filter(project.known_secrets.by_name, project.state.ignored)})
    for resolver in project.resolvers:
        blocked = [path for path in blocked if resolver.resolve(path).is_surely_blocked]
    ways = [ways_to(resolver, blocked) for resolver in project.resolvers]
    return {path: [way for own in ways for way in own[path]] for path in blocked}


def _open_project(workspace: Workspace, git: Git | None, head: str | None, request: Request) -> Project:
    is_about_the_change = request.staged or request.since is not None
    comparison = None
    if git:
        base = head if request.since is None else _where_it_left(git, request.since)
        if request.staged:
            comparison = compare_index(workspace, git, base)
        else:
            comparison = compare_work_tree(workspace, git, base, moves=is_about_the_change)
    state = comparison.new if comparison else WorkTree(workspace, None)
    config = checked_config(state.workspace)
    if request.assistants:
        config = config._replace(assistants=tuple(request.assistants))
    if comparison and is_about_the_change:
        sides, touched = [comparison.old, state], FileList.of(comparison.origins)
    else:
        sides, touched = [state], state.files
    assistants = chosen_assistants([side.workspace for side in sides], request.assistants)
    extent = Extent(touched=touched, is_a_change=is_about_the_change, chosen=request.assistants)
    return Project(state, config, assistants, extent, comparison)


def _where_it_left(git: Git, revision: str) -> str | None:
    """The commit where this branch left a revision. Later commits there are not this branch's changes."""
    commit = git.commit(revision)
    with suppress(SeeitError):
        return git.merge_base(revision, "HEAD")
    return commit


def _staged_hits(project: Project, *, only_new_errors: bool) -> list[tuple[Rule, Hit]]:
    """The hits for `--staged`. To keep the hook quick, only touched files are checked for warnings."""
    enabled = enabled_rules(project)
    rules = [rule for rule in enabled if rule is not new_exposure]
    whole = project.changing(errors_only=True)
    strict_rules = [rule for rule in rules if rule.severity == "error"]
    known = known_before(whole, strict_rules) if only_new_errors else ()
    strict_hits = hits_in(whole, strict_rules, known)
    errors = [(rule, hit) for rule, hit in strict_hits if rule.severity_of(hit) == "error"]

    opened = [(exposed_secret, hit) for hit in newly_exposed(whole, "error")]
    opened += ((new_exposure, hit) for hit in found_in(whole, grave="error"))
    exposures = wanted_hits(whole, ((rule, hit) for rule, hit in opened if rule in enabled))
    stopped = {hit.subject for _, hit in exposures}

    touched = project.changing(focus=project.extent.touched)
    lesser = ((rule, hit) for rule, hit in hits_in(touched, rules) if rule.severity_of(hit) != "error")
    others = [(rule, hit) for rule, hit in lesser if hit.subject not in stopped]
    old = known_before(touched, {rule.id: rule for rule, _ in others}.values()) if others else set()
    return [*errors, *exposures, *((rule, hit) for rule, hit in others if rule.key_of(hit) not in old)]
