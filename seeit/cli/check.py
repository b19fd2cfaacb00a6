"""`seeit check`"""

import sys

import click

from seeit.checks.result import check
from seeit.checks.rules import RULES
from seeit.cli import options
from seeit.cli.output import notify, show, terminal_for, write
from seeit.report import findings
from seeit.report.findings.text import explanation
from seeit.workspace.config import require_known


@click.command("check", short_help="The gate for pre-commit and CI.")
@click.argument("paths", nargs=-1, metavar="")
@click.option("--strict", is_flag=True, help="Exit 1 on warnings too.")
@click.option("--since", metavar="REV", help="Report only what is new since this revision.")
@click.option("--fix", is_flag=True, help="Repair the errors whose intent is plain.")
@click.option("--dry-run", is_flag=True, help="With --fix: show the repairs, and write nothing.")
@click.option("--explain", "rule", metavar="RULE", help="Describe a rule, with an example.")
@click.option("--config", type=options.ANY_PATH, metavar="FILE", help="Use this in place of seeit.toml.")
@options.root
@options.always_isolated
@options.output(*findings.FORMATS)
def command(
    paths: tuple[str, ...],
    strict: bool,
    since: str | None,
    fix: bool,
    dry_run: bool,
    rule: str | None,
    config: str | None,
    root: str | None,
    output_format: str,
    colour: str,
) -> int:
    """Check the work tree's ignore files, using nothing outside the repository. Errors exit with 1.

    \b
    Examples:
      seeit check --strict
      seeit check --fix --dry-run
      seeit check --since origin/main --format github
      seeit check --explain dead-negation
    """
    if rule is not None:
        require_known(rule, RULES, "unknown rule")
        show(explanation(RULES[rule]), colour)
        return 0
    if paths:
        raise click.UsageError(
            "check takes no paths, as any file can change its answer; --root picks the folder"
        )
    if dry_run and not fix:
        raise click.UsageError("--dry-run needs --fix")
    workspace, _ = options.opened(root=root, isolated=True)
    checked = check(workspace, config, since, fix=fix, dry_run=dry_run)
    notify(checked.notices)
    write(findings.render(output_format, checked, terminal_for(sys.stdout, colour)))
    return int(checked.fails(strict=strict))
