"""`seeit PATH...`"""

import os
import sys

import click

from seeit.cli import COMMANDS, options
from seeit.cli.answering import answer_paths
from seeit.cli.group import IS_IMPLIED
from seeit.cli.streams import Response, notify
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
@options.flag("--stdin", help="Read paths from standard input, one on each line.")
@options.flag("-z", "verbatim", help="With --stdin: paths are NUL-separated, and taken verbatim.")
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
def command(args: options.Arguments) -> Response:
    """Say whether the model will see each PATH, why, and what to do.

    For a rule or a skill, say whether it loads. Its name is enough.

    \b
    Examples:
      seeit public/assets/style.css
      seeit deploy
      seeit src/auth.ts --prompt "why does refreshToken fail?"
      seeit --prompt "why does refreshToken fail?"
      seeit src/auth.ts --read-turns-ago 14 --summarized-turns-ago 3
      git ls-files -z | seeit --stdin -z --fail-on blocked
    """
    if args.verbatim and not args.stdin:
        raise click.UsageError("-z needs --stdin")
    question = {name: value for name, value in vars(args).items() if name not in ("paths", "stdin", "color")}
    if not args.paths and not args.stdin:
        return answer_paths(_leads(args), are_leads=True, **question)
    if args.paths and click.get_current_context().meta.get(IS_IMPLIED):
        _refuse_commands(args.paths[0], args)
    data = sys.stdin.buffer.read() if args.stdin and sys.stdin else b""
    return answer_paths(args.paths, piped=read_path_list(data, verbatim=args.verbatim), **question)


def _leads(args: options.Arguments) -> tuple[str, ...]:
    """The files that the prompt leads to. They are the paths to answer for, if none was given."""
    from seeit.commands.explain.search import PromptSearch

    if args.prompt is None:
        raise click.UsageError(
            "give a PATH, --stdin or --prompt; for the whole project, run `seeit overview`"
        )
    workspace, _ = args.open(any_root=True)
    paths: dict[str, None] = {}
    for assistant in args.assistants(workspace):
        for root in workspace.roots():
            searcher = PromptSearch(args.prompt, assistant.resolver(root))
            paths |= dict.fromkeys(map(root.absolute, searcher.leads()))
    if len(paths) > _MOST_LEADS:
        notify([f"the prompt leads to {len(paths):,} files; these are the first {_MOST_LEADS}"])
    return tuple(paths)[:_MOST_LEADS]


def _refuse_commands(first: str, args: options.Arguments) -> None:
    """Refuses `seeit --root . check`, which would otherwise answer for a file named `check`."""
    if first in COMMANDS:
        raise click.UsageError(
            f"put options after the command, `seeit {first} ...`; for the file, write ./{first}"
        )
    if first.isalpha() and first.islower() and not os.path.lexists(first):
        from difflib import get_close_matches

        similar = get_close_matches(first, COMMANDS, n=1, cutoff=0.75)
        close = _USUAL_COMMANDS.get(first, similar[0] if similar else None)
        if close and not _is_a_name(first, args):
            hint = f"Did you mean `seeit {close}`? For a path, write ./{first}"
            raise click.UsageError(f"{first} is not a command or a file. {hint}")


def _is_a_name(word: str, args: options.Arguments) -> bool:
    """Skills often have names such as `lint` and `audit`."""
    from seeit.commands.explain.by_name import files_named

    workspace, _ = args.open(any_root=True)
    return bool(files_named(word, workspace, args.assistants(workspace)))
