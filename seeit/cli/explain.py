"""`seeit PATH...`"""

import os
import sys
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any

import click

from seeit.api import explain
from seeit.assistants.in_use import chosen_assistants
from seeit.cli import COMMANDS, options
from seeit.cli.group import IS_IMPLIED
from seeit.cli.output.explain import answers_table, leads_table, long_forms
from seeit.cli.output.json_records import report_json
from seeit.cli.output.terminal import BLANK, Row, row
from seeit.cli.streams import Response, notify
from seeit.commands.opening import opened
from seeit.core.model import VERDICTS, Report
from seeit.core.typed_paths import line_in, read_path_list

_MOST_LEADS = 30
# What people type from their habits with other tools.
_USUAL_COMMANDS = {
    **dict.fromkeys(("status", "info", "summary", "report", "doctor", "audit"), "overview"),
    **dict.fromkeys(("init", "install", "setup"), "protect --write --hook"),
    **dict.fromkeys(("list", "ls"), "scan"),
    "tree": "scan --tree",
    "lint": "check",
    "fix": "check --fix",
    "version": "--version",
}


@click.command("explain", short_help="The verdict on each PATH, with its reasons (the default).")
@options.paths("paths", "PATH...")
@click.option("-v", "--verbose", is_flag=True, help="Give each of several files the long form.")
@click.option("--stdin", "from_stdin", is_flag=True, help="Read paths from standard input, one on each line.")
@click.option(
    "-z", "verbatim", is_flag=True, help="With --stdin: paths are NUL-separated, and taken verbatim."
)
@options.assistant()
@options.workspace
@options.chat()
@options.names_only
@options.secrets_from
@options.next_turn
@click.option("--read-turns-ago", type=int, metavar="N", help="State that the files were read N turns ago.")
@click.option(
    "--summarized-turns-ago", type=int, metavar="N", help="State that the chat was summarized N turns ago."
)
@options.fail_on(*VERDICTS)
@options.output()
def command(
    paths: tuple[str, ...],
    verbose: bool,
    from_stdin: bool,
    fail_on: frozenset[str],
    **question: Any,
) -> Response:
    """Say whether the model will see each PATH, why, and what to do.

    \b
    Examples:
      seeit public/assets/style.css
      seeit src/auth.ts --prompt "why does refreshToken fail?"
      seeit --prompt "why does refreshToken fail?"
      seeit src/auth.ts --read-turns-ago 14 --summarized-turns-ago 3
      git ls-files -z | seeit --stdin -z --fail-on blocked
    """
    if question["verbatim"] and not from_stdin:
        raise click.UsageError("-z needs --stdin")
    is_a_search = not paths and not from_stdin
    if is_a_search:
        paths = _leads(question)
    if paths and not is_a_search and click.get_current_context().meta.get(IS_IMPLIED):
        _mind_commands(paths[0])
    data = sys.stdin.buffer.read() if from_stdin and sys.stdin else b""
    piped = read_path_list(data, verbatim=question["verbatim"])
    is_json = options.chosen_format() == "json"
    shows_advice = verbose or is_json or len(paths) + len(piped) == 1
    report = explain([*paths, *piped], **question, advice=shows_advice)
    rows = leads_table(report) if is_a_search and not verbose else _answers(report, verbose)
    if len(paths) == 1 and not (piped or is_json or is_a_search) and (meant := _only_candidate(report)):
        suffix = f":{line}" if (line := line_in(paths[0], meant)) else ""
        said = row(prose=f"There is no {report.files[0].path}; this is the only path that ends that way:")
        rows = chain(
            [said, BLANK], _answers(explain(os.path.join(report.root, meant) + suffix, **question), verbose)
        )
    fails = bool(fail_on) and any(answer.verdict in fail_on for answer in report.files)
    return Response(report.root, report.notices, rows, partial(report_json, report), status=int(fails))


def _leads(question: dict[str, Any]) -> tuple[str, ...]:
    """The files that the prompt leads to. They are the paths to answer for, if none was given."""
    from seeit.commands.explain.search import PromptSearch

    if question["prompt"] is None:
        raise click.UsageError(
            "give a PATH, --stdin or --prompt; for the whole project, run `seeit overview`"
        )
    keys = ("root", "isolated", "hierarchical", "global_ignore", "names_only", "secrets_from")
    workspace, _ = opened(any_root=True, **{key: question[key] for key in keys})
    paths: dict[str, None] = {}
    for assistant in chosen_assistants([workspace], question["assistant"], question["chat_store"]):
        for own in workspace.roots():
            searcher = PromptSearch(question["prompt"], assistant.resolver(own))
            paths |= dict.fromkeys(map(own.absolute, searcher.leads()))
    if len(paths) > _MOST_LEADS:
        notify([f"the prompt leads to {len(paths):,} files; these are the first {_MOST_LEADS}"])
    return tuple(paths)[:_MOST_LEADS]


def _only_candidate(report: Report) -> str | None:
    answer = report.files[0]
    is_clear = len(answer.candidates or ()) == 1 and answer.verdict == answer.access
    return answer.candidates[0].path if answer.candidates and is_clear else None


def _answers(report: Report, verbose: bool) -> Iterator[Row]:
    is_one_path = len(report.files) == len({answer.assistant for answer in report.files})
    return long_forms(report) if verbose or is_one_path else answers_table(report)


def _mind_commands(first: str) -> None:
    """Refuses `seeit --root . check`, which would otherwise answer for a file named `check`."""
    if first in COMMANDS:
        raise click.UsageError(
            f"put options after the command, `seeit {first} ...`; for the file, write ./{first}"
        )
    if first.isalpha() and first.islower() and not os.path.lexists(first):
        from difflib import get_close_matches

        close = _USUAL_COMMANDS.get(first) or next(iter(get_close_matches(first, COMMANDS, 1, 0.75)), None)
        if close:
            raise click.UsageError(
                f"{first} is not a command or a file. "
                f"Did you mean `seeit {close}`? For a path, write ./{first}"
            )
