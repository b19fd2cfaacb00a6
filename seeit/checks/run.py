"""One run of `seeit check`, from start to end."""

from contextlib import suppress

from seeit.assistants.in_use import chosen_assistants
from seeit.changes.states import WorkTree, git_if_any
from seeit.checks.fix import apply, plan_fixes
from seeit.checks.hits import checked_config, enabled_rules, findings_of, hits_in, known_before
from seeit.checks.project import Extent, Project
from seeit.checks.result import CheckResult, Request
from seeit.checks.staged import staged_hits
from seeit.model import SeeitError
from seeit.surveys.comparison import compare_index, compare_work_tree
from seeit.workspace.git import Git
from seeit.workspace.workspace import Workspace


def check(workspace: Workspace, request: Request) -> CheckResult:
    """After a dry run the findings are those of the tree as it still is."""
    git = Git(workspace) if request.staged or request.since is not None else git_if_any(workspace)
    commit = git.head() if git else None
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
        sides, touched = [comparison.old, state], sorted(comparison.origins)
    else:
        sides, touched = [state], list(state.files.below(""))
    assistants = chosen_assistants([side.workspace for side in sides], request.assistants)
    return Project(
        state,
        config,
        assistants,
        Extent(touched=touched),
        comparison,
        is_about_the_change=is_about_the_change,
    )


def _where_it_left(git: Git, revision: str) -> str | None:
    """What the other branch has gained since this one left it is not this one's doing."""
    commit = git.commit(revision)
    with suppress(SeeitError):
        return git.merge_base(revision, "HEAD")
    return commit
