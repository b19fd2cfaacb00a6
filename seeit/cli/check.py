"""`seeit check`"""

import os
from collections.abc import Sequence
from functools import partial
from typing import Any

import click

from seeit.cli import options
from seeit.cli.output.check import check_rows, explanation
from seeit.cli.output.check_formats import FORMATS, check_json, sarif_notices
from seeit.cli.output.phrases import failures_of, notices_of
from seeit.cli.streams import Response, respond
from seeit.commands.check import CheckResult, Request, check
from seeit.commands.check.rules import RULES
from seeit.commands.opening import opened
from seeit.core.config import require_known
from seeit.core.model import SeeitError
from seeit.core.tree import label_of


@click.command("check", short_help="The gate for pre-commit and CI.")
@options.paths("folders", "[DIR]...")
@click.option("--staged", is_flag=True, help="Check the staged files. A newly readable secret is an error.")
@click.option("--strict", is_flag=True, help="Exit 1 on warnings too.")
@click.option("--since", metavar="REV", help="Report only what is new since this revision.")
@click.option("--fix", is_flag=True, help="Repair the errors that have an obvious fix.")
@click.option("--dry-run", is_flag=True, help="With --fix: show the repairs, and write nothing.")
@click.option("--explain", "rule", metavar="RULE", help="Describe a rule, with an example.")
@options.assistant()
@options.secrets
@options.root
@options.always_isolated
@options.output("markdown", *FORMATS)
def command(
    folders: tuple[str, ...],
    staged: bool,
    strict: bool,
    since: str | None,
    fix: bool,
    dry_run: bool,
    rule: str | None,
    assistant: tuple[str, ...],
    root: str | None,
    **where: Any,
) -> Response:
    """Check a repository's ignore files, using nothing outside it. Errors exit with 1.

    With DIR..., each is checked as a repository, and a table of them follows.

    \b
    Examples:
      seeit check --strict
      seeit check --staged
      seeit check --fix --dry-run
      seeit check --since origin/main --format github
      seeit check ~/src/*/ --config policy.toml
      seeit check --explain dead-negation
    """
    if rule is not None:
        require_known(rule, RULES, "unknown rule")
        # A rule is described as text, whatever the format.
        colour = click.get_current_context().params["color"]
        respond(lambda: Response("", [], explanation(RULES[rule])), "text", colour)
        return Response("", [])
    request = Request(staged=staged, since=since, fix=fix, dry_run=dry_run, assistants=assistant)
    _refuse_conflicts(request, folders, root)
    if folders:
        results = [_checked(folder, request, where) for folder in dict.fromkeys(folders)]
    else:
        results = [check(opened(root=root, for_every_clone=True, **where)[0], request)]
    # For `check DIR...`, paths are from the current folder.
    root = os.path.realpath(os.curdir) if folders else results[0].root
    if staged and options.chosen_format() == "text" and not any(map(_has_news, results)):
        # The hook runs at every commit, so it stays silent when all is well.
        return Response(root, [])
    notices = notices_of(results)
    failures = failures_of(results)
    if options.chosen_format() == "sarif":
        notices += sarif_notices(results)
    return Response(
        root,
        notices,
        check_rows(results),
        partial(check_json, results),
        failures,
        fails=not failures and any(result.fails(strict=strict) for result in results),
        other=lambda name: FORMATS[name](results),
    )


def _has_news(result: CheckResult) -> bool:
    return bool(result.findings or result.has_gaps or result.coverage.gaps or result.failure)


def _refuse_conflicts(request: Request, folders: Sequence[str], root: str | None) -> None:
    if folders and not any(map(os.path.isdir, folders)):
        raise click.UsageError(
            "check takes no files, because any file can change its answer: give a repository's folder"
        )
    if folders and root is not None:
        raise click.UsageError("give DIR or --root, not both")
    if request.dry_run and not request.fix:
        raise click.UsageError("--dry-run needs --fix")
    if request.staged and request.fix:
        raise click.UsageError("--fix edits the work tree, so it does not go with --staged")


def _checked(folder: str, request: Request, where: dict[str, Any]) -> CheckResult:
    """Checks one of several repositories. If it cannot be read, the result says so and the others go on."""
    name = os.path.normpath(folder).replace(os.sep, "/")
    try:
        workspace, _ = opened(root=folder, for_every_clone=True, **where)
        if workspace.prefix:
            workspace.add_notice(
                "is judged as the folder open in the editor, without the policy and blocks above it; "
                "for its whole repository, run `seeit check` with no DIR"
            )
        result = check(workspace, request)
    except SeeitError as error:
        result = CheckResult(os.path.abspath(folder), failure=str(error))
    prefix = label_of(os.path.realpath(os.curdir), result.root)
    return result._replace(name=name, prefix=prefix and f"{prefix}/")
