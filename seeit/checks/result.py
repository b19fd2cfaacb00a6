"""One run of `seeit check`, from start to end."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from seeit.assistants.base import Assistant
from seeit.checks.fix import Fix, apply, plan_fixes
from seeit.checks.project import Extent, Project
from seeit.checks.run import checked_config, enabled_rules, findings_of, hits_in, known_before
from seeit.checks.staged import staged_hits
from seeit.model import Finding, SeeitError, Severity
from seeit.surveys.comparison import compare_index, compare_work_tree
from seeit.surveys.states import WorkTree, git_if_any
from seeit.workspace.config import Config
from seeit.workspace.git import Git
from seeit.workspace.tree import is_outside
from seeit.workspace.workspace import Workspace


class Request(NamedTuple):
    """The options of `check` that say what to do."""

    staged: bool = False
    since: str | None = None
    fix: bool = False
    dry_run: bool = False


class CheckResult(NamedTuple):
    """`prefix` is the root's path from where CI systems count. `failure` says why there is no answer."""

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
    # How many files were searched for keys; None under `--names-only`.
    searched: int | None = None
    notices: Sequence[str] = ()
    failure: str = ""

    def number_of(self, severity: Severity) -> int:
        return sum(each.severity == severity for each in self.findings)

    def fails(self, *, strict: bool) -> bool:
        return bool(self.number_of("error") or (strict and self.number_of("warning")))

    def from_top(self, file: str) -> str:
        return file if is_outside(file) else self.prefix + file


def notices_of(results: Iterable[CheckResult]) -> list[str]:
    return [f"{each.name}: {notice}" if each.name else notice for each in results for notice in each.notices]


def check(workspace: Workspace, request: Request) -> CheckResult:
    """After a dry run the findings are those of the tree as it still is."""
    git = Git(workspace) if request.staged or request.since is not None else git_if_any(workspace)
    commit = git.commit("HEAD") if git else None
    project = _open_project(workspace, git, commit, request)
    fixes = []
    if request.staged:
        hits = staged_hits(project, only_new_errors=request.since is not None)
    else:
        rules = enabled_rules(project)
        known = known_before(project, rules) if request.since is not None else set()
        if request.fix:
            plan = plan_fixes(project, known)
            fixes = plan.fixes
            if not request.dry_run:
                apply(plan, project)
                project = plan.result
        hits = hits_in(project, rules, known)
    findings = findings_of(project, hits)
    sources = project.workspace.sources.values()
    return CheckResult(
        root=workspace.root,
        prefix=workspace.prefix,
        findings=findings,
        fixes=fixes,
        request=request,
        commit=commit,
        config=project.config,
        assistants=project.assistants,
        ignore_files=sum(each.role == "ignore file" and each.status == "found" for each in sources),
        searched=None if workspace.names_only else len(project.extent.touched),
        notices=list(dict.fromkeys([*workspace.notices(), *project.workspace.notices()])),
    )


def _open_project(workspace: Workspace, git: Git | None, head: str | None, request: Request) -> Project:
    if git is None:
        return Project(WorkTree(workspace, None), checked_config(workspace))
    base = head
    if request.since is not None:
        base = git.commit(request.since)
        # What the other branch has gained since this one left it is not this one's doing.
        with suppress(SeeitError):
            base = git.merge_base(request.since, "HEAD")
    is_about_the_change = request.staged or request.since is not None
    if request.staged:
        comparison = compare_index(workspace, git, base)
    else:
        comparison = compare_work_tree(workspace, git, base, moves=is_about_the_change)
    new, extent = comparison.new, Extent(touched=sorted(comparison.origins))
    return Project(
        new, checked_config(new.workspace), extent, comparison, is_about_the_change=is_about_the_change
    )
