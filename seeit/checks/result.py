"""One run of `seeit check`, from start to end."""

from typing import NamedTuple

from seeit.checks.fix import Fix, apply, plan_fixes
from seeit.checks.run import enabled_rules, findings_of, hits_in, known_at, open_project
from seeit.model import SEVERITIES, Finding, counted
from seeit.workspace.tree import is_outside
from seeit.workspace.workspace import Workspace


class CheckResult(NamedTuple):
    """`prefix` is the root's path from the top of its repository, which is where CI systems count from."""

    root: str
    prefix: str
    findings: list[Finding]
    fixes: list[Fix]
    is_dry_run: bool
    ignore_files: int
    notices: list[str]

    def fails(self, *, strict: bool) -> bool:
        return any(
            each.severity == "error" or (strict and each.severity == "warning") for each in self.findings
        )

    def from_top(self, file: str) -> str:
        return file if is_outside(file) else self.prefix + file

    @property
    def summary(self) -> str:
        numbers = (
            (sum(each.severity == severity for each in self.findings), severity) for severity in SEVERITIES
        )
        found = ", ".join(counted(number, severity) for number, severity in numbers if number)
        return f"{found or 'No findings'} ({counted(self.ignore_files, 'ignore file')} read)."


def check(
    workspace: Workspace, config_file: str | None, since: str | None, *, fix: bool, dry_run: bool
) -> CheckResult:
    """After a dry run the findings are those of the tree as it still is."""
    project = open_project(workspace, config_file)
    known = known_at(project, since, config_file is not None) if since is not None else set()
    fixes = []
    if fix:
        plan = plan_fixes(project, known)
        fixes = plan.fixes
        if not dry_run:
            apply(plan, project)
            project = plan.result
    findings = findings_of(hits_in(project, enabled_rules(project.config), known))
    return CheckResult(
        workspace.root,
        workspace.prefix,
        findings,
        fixes,
        dry_run,
        len(project.ignore_files),
        project.workspace.notices(),
    )
