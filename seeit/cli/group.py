"""`seeit` itself: picks the command, and imports only that one."""

import os
from collections.abc import Sequence
from importlib import import_module

import click
from click.shell_completion import CompletionItem

from seeit import __version__
from seeit.cli import CANNOT_ANSWER, COMMANDS, INTERRUPTED
from seeit.cli.streams import drop_stdout, is_reader_gone
from seeit.core.errors import SeeitError

IS_IMPLIED = "seeit.explain_is_implied"
_OWN_OPTIONS = ("-h", "--help", "--version")


def _is_in_a_project() -> bool:
    from seeit.commands.opening import is_a_project, opened

    return is_a_project(opened(root=None, isolated=True)[0])


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"seeit.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args and not ctx.resilient_parsing:
            args = ["overview" if _is_in_a_project() else "--help"]
        elif args[:1] == ["help"] and set(args[1:]) <= set(COMMANDS) and not os.path.lexists("help"):
            args = [*args[1:2], "--help"]
        elif args and args[0].partition("=")[0] not in (*COMMANDS, *_OWN_OPTIONS):
            ctx.meta[IS_IMPLIED] = True
            args = ["explain", *args]
        return super().parse_args(ctx, args)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        explain = self.get_command(ctx, "explain")
        if explain and incomplete.startswith("-"):
            return explain.shell_complete(ctx, incomplete)
        return super().shell_complete(ctx, incomplete) or [CompletionItem(incomplete, type="file")]


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"]},
    subcommand_metavar="PATH... | COMMAND",
)
@click.version_option(__version__, prog_name="seeit", message="%(prog)s %(version)s")
def seeit() -> None:
    """Will the model see this file?

    \b
    Examples:
      seeit                       the state of this project, and what to do next
      seeit src/app.ts            the verdict, its reasons, and what to do
      seeit .env --assistant all  the same for every assistant, in use or not
      seeit scan --tree           the whole repository
      seeit context --new-chat    what is sent with every request
      seeit leaks                 secrets that got into a chat
      seeit probe                 ask your real assistant, and compare
      seeit protect               the lines that block this repository's secrets
      seeit guard                 mask keys before they are sent to the model
      seeit check                 the gate for pre-commit and CI

    `seeit explain --help` lists the options for PATH. If a file has a command's name, write it as ./check.

    Exit codes: 0 answered or clean; 1 a match for --fail-on, an error found, or a leak; 2 no answer.
    """


def run_command(arguments: Sequence[str]) -> int:
    """Parses the arguments, runs the command, and gives its exit code. Bad usage raises `SeeitError`."""
    try:
        return int(seeit.main(arguments, "seeit", standalone_mode=False, windows_expand_args=False) or 0)
    except click.Abort:
        return INTERRUPTED
    except click.ClickException as error:
        raise SeeitError(" ".join(error.format_message().split())) from None
    except SystemExit as stop:
        # Click exits by itself after a completion, and with 1 if the pipe closes on its help.
        return 0 if stop.code in (None, 0, 1) else CANNOT_ANSWER
    except OSError as error:
        # Click writes the help itself, and does not know the error that Windows gives for a closed pipe.
        if is_reader_gone(error) and set(arguments).intersection(_OWN_OPTIONS):
            drop_stdout()
            return 0
        raise
