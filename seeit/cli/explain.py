"""`seeit PATH...`"""

import os
import sys
from typing import Any

import click

from seeit.assistants.in_use import chosen_assistants
from seeit.cli import COMMANDS, options
from seeit.cli.answering import answer_paths
from seeit.cli.group import IS_IMPLIED
from seeit.cli.streams import Response, notify
from seeit.commands.opening import opened
from seeit.core.model import VERDICTS
from seeit.core.typed_paths import read_path_list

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
def command(paths: tuple[str, ...], from_stdin: bool, **question: Any) -> Response:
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
    is_json = options.chosen_format() == "json"
    if not paths and not from_stdin:
        return answer_paths(_leads(question), are_leads=True, is_json=is_json, **question)
    if paths and click.get_current_context().meta.get(IS_IMPLIED):
        _refuse_commands(paths[0])
    data = sys.stdin.buffer.read() if from_stdin and sys.stdin else b""
    piped = read_path_list(data, verbatim=question["verbatim"])
    return answer_paths(paths, piped=piped, is_json=is_json, **question)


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
        for root in workspace.roots():
            searcher = PromptSearch(question["prompt"], assistant.resolver(root))
            paths |= dict.fromkeys(map(root.absolute, searcher.leads()))
    if len(paths) > _MOST_LEADS:
        notify([f"the prompt leads to {len(paths):,} files; these are the first {_MOST_LEADS}"])
    return tuple(paths)[:_MOST_LEADS]


def _refuse_commands(first: str) -> None:
    """Refuses `seeit --root . check`, which would otherwise answer for a file named `check`."""
    if first in COMMANDS:
        raise click.UsageError(
            f"put options after the command, `seeit {first} ...`; for the file, write ./{first}"
        )
    if first.isalpha() and first.islower() and not os.path.lexists(first):
        from difflib import get_close_matches

        similar = get_close_matches(first, COMMANDS, n=1, cutoff=0.75)
        if close := _USUAL_COMMANDS.get(first, similar[0] if similar else None):
            raise click.UsageError(
                f"{first} is not a command or a file. "
                f"Did you mean `seeit {close}`? For a path, write ./{first}"
            )
