"""`seeit` itself: picks the command, and imports only that one."""

import os
from importlib import import_module
from itertools import pairwise
from typing import TYPE_CHECKING

import click

from seeit.version import __version__

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

COMMANDS = ("explain", "scan", "sources", "context", "chats", "leaks", "protect", "check", "diff")
IS_IMPLIED = "seeit.explain_is_implied"
_OWN_OPTIONS = ("-h", "--help", "--version")
# A script may mean a path by this name. Only the command has these options.
_MAY_BE_PATHS = {"protect": ("--write", "--dry-run", "--config", "--secrets-from", "-h", "--help")}


def yields_to_a_path(name: str, root: str | None) -> bool:
    return name in _MAY_BE_PATHS and any(
        os.path.lexists(os.path.join(each, name)) for each in ("", root or "")
    )


def _starts_with_a_command(args: list[str]) -> bool:
    words = [word for each in args for word in (each.split("=", 1) if each.startswith("--") else [each])]
    if yields_to_a_path(args[0], dict(pairwise(words)).get("--root")):
        return any(option in words for option in _MAY_BE_PATHS[args[0]])
    return args[0] in (*COMMANDS, *_OWN_OPTIONS)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"seeit.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args and not ctx.resilient_parsing:
            args = ["--help"]
        elif args[:1] == ["help"] and set(args[1:]) <= set(COMMANDS) and not os.path.lexists("help"):
            args = [*args[1:2], "--help"]
        elif args and not _starts_with_a_command(args):
            ctx.meta[IS_IMPLIED] = True
            args = ["explain", *args]
        return super().parse_args(ctx, args)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> "list[CompletionItem]":
        from click.shell_completion import CompletionItem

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
      seeit src/app.ts            the verdict, its reasons, and what to do
      seeit .env --assistant all  the same file for every assistant
      seeit scan --tree           the whole repository
      seeit context --new-chat    what is sent with every request
      seeit leaks                 secrets that got into a chat
      seeit protect               the lines that block this repository's secrets
      seeit check                 the gate for pre-commit and CI

    `seeit explain --help` lists the options for PATH. A command's name wins over a file's: write ./check.

    Exit codes: 0 answered or clean; 1 a match for --fail-on, an error found, or a leak; 2 no answer.
    """
