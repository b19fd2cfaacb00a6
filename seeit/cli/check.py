"""`seeit check`"""

import os
from functools import partial

import click

from seeit.cli import options
from seeit.cli.output.check import check_rows, explanation
from seeit.cli.output.check_formats import FORMATS, check_json, sarif_notices
from seeit.cli.output.phrases import failures_of, notices_of
from seeit.cli.streams import Response, respond
from seeit.commands.check import CheckResult, Request, check
from seeit.commands.check.rules import RULES
from seeit.core.config import require_known
from seeit.core.errors import SeeitError
from seeit.core.tree import label_of


@click.command("check", short_help="The gate for pre-commit and CI.")
@options.paths("folders", "[DIR]...")
@options.flag("--staged", help="Check the staged files. A newly readable secret is an error.")
@options.flag("--strict", help="Exit 1 on warnings too.")
@click.option("--since", metavar="REV", help="Report only what is new since this revision.")
@options.flag("--fix", help="Repair the errors that have an obvious fix.")
@options.flag("--dry-run", help="With --fix: show the repairs, and write nothing.")
@click.option("--explain", "rule", metavar="RULE", help="Describe a rule, with an example.")
@options.assistant()
@options.secrets
@options.root
@options.always_isolated
@options.output("markdown", *FORMATS)
def command(args: options.Arguments) -> Response:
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
    if args.rule is not None:
        require_known(args.rule, RULES, "unknown rule")
        # A rule is described as text, whatever the format.
        respond(lambda: Response("", [], explanation(RULES[args.rule])), "text", args.color)
        return Response("", [])
    _refuse_conflicts(args)
    request = Request(
        staged=args.staged, since=args.since, fix=args.fix, dry_run=args.dry_run, assistants=args.assistant
    )
    if args.folders:
        results = [_checked(folder, request, args) for folder in dict.fromkeys(args.folders)]
    else:
        results = [check(args.open(for_every_clone=True)[0], request)]
    # For `check DIR...`, paths are from the current folder.
    root = os.path.realpath(os.curdir) if args.folders else results[0].root
    if args.staged and args.format == "text" and not any(map(_has_news, results)):
        # The hook runs at every commit, so it stays silent when all is well.
        return Response(root, [])
    notices = notices_of(results) + (sarif_notices(results) if args.format == "sarif" else [])
    failures = failures_of(results)
    fails = not failures and any(result.fails(strict=args.strict) for result in results)
    report = partial(FORMATS.get(args.format, check_json), results)
    return Response(root, notices, check_rows(results), report, failures, fails=fails)


def _has_news(result: CheckResult) -> bool:
    return bool(result.findings or result.has_gaps or result.coverage.gaps or result.failure)


def _refuse_conflicts(args: options.Arguments) -> None:
    if args.folders and not any(map(os.path.isdir, args.folders)):
        raise click.UsageError(
            "check takes no files, because any file can change its answer: give a repository's folder"
        )
    if args.folders and args.root is not None:
        raise click.UsageError("give DIR or --root, not both")
    if args.dry_run and not args.fix:
        raise click.UsageError("--dry-run needs --fix")
    if args.staged and args.fix:
        raise click.UsageError("--fix edits the work tree, so it does not go with --staged")


def _checked(folder: str, request: Request, args: options.Arguments) -> CheckResult:
    """Checks one of several repositories. If it cannot be read, the result says so and the others go on."""
    name = os.path.normpath(folder).replace(os.sep, "/")
    try:
        workspace, _ = args.open(root=folder, for_every_clone=True)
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
