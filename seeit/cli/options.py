"""Options that several commands share."""

import shlex
from collections.abc import Callable, Sequence
from functools import partial, wraps
from types import SimpleNamespace
from typing import Any

import click

from seeit.assistants import ALL, NAMES
from seeit.assistants.base import Assistant
from seeit.assistants.chats.history import LATEST, NO_CHAT
from seeit.assistants.in_use import chosen_assistants
from seeit.cli.streams import Response, respond
from seeit.commands.opening import opened
from seeit.core.environment import Environment
from seeit.core.model import VERDICTS
from seeit.core.typed_paths import with_wildcards_expanded
from seeit.core.workspace import Workspace

Decorator = Callable[[Any], Any]
# The type is only there for completion. A path that cannot be read is still judged.
ANY_PATH = click.Path(readable=False)
flag = partial(click.option, is_flag=True)
path = partial(click.option, type=ANY_PATH, metavar="FILE")
one_of = partial(click.Choice, case_sensitive=False)
# The options that `Arguments.open` passes on. A new option of the workspace has to be added here.
_FOR_OPENING = ("root", "isolated", "hierarchical", "global_ignore", "names_only", "config", "secrets_from")


class Arguments(SimpleNamespace):
    """The values of a command's options and arguments, by name."""

    chat_store: str | None = None

    def open(self, typed: Sequence[str] = (), **overrides: Any) -> tuple[Workspace, list[str]]:
        """Opens the workspace that the options describe, and gives the label of each `typed` path."""
        given = {name: value for name, value in vars(self).items() if name in _FOR_OPENING}
        return opened(typed, **given | overrides)

    def assistants(self, workspace: Workspace) -> list[Assistant]:
        return chosen_assistants([workspace], self.assistant, self.chat_store)

    def repeated(self, root: str | None) -> list[str]:
        """The options that choose a project and its assistants, as a shell takes them in another command."""
        words = [] if root is None else [f"--root={root}"]
        words += (f"--assistant={name}" for name in self.assistant)
        words += (f"--secrets-from={file}" for file in self.secrets_from)
        if self.config is not None:
            words.append(f"--config={self.config}")
        words += (f"--{name.replace('_', '-')}" for name in ("names_only", "isolated") if getattr(self, name))
        return list(map(shlex.quote, words))


def _all_of(*decorators: Decorator) -> Decorator:
    def decorate(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def output(*formats: str) -> Decorator:
    """Adds `--format`, `--color` and `--verbose`. It must be a command's last decorator.

    The command then takes one `Arguments` in place of click's keywords, and its `Response` is printed.
    """

    def printing(command: Callable[[Arguments], Response]) -> Callable[..., int]:
        @wraps(command)
        def run(**given: Any) -> int:
            args = Arguments(**given)
            return respond(partial(command, args), args.format, args.color, verbose=args.verbose)

        return run

    choices = one_of(["text", "json", *formats])
    colours = one_of(["auto", "always", "never"])
    return _all_of(
        click.option("--format", type=choices, default="text", help="Default: text."),
        click.option("--color", type=colours, default="auto", help="Default: auto."),
        flag("-v", "--verbose", help="Also say how the answer was reached."),
        printing,
    )


def paths(name: str, metavar: str) -> Decorator:
    """Any number of paths as arguments."""
    return click.argument(name, nargs=-1, type=ANY_PATH, callback=_expanded, metavar=metavar)


def assistant(default: str = "every assistant that the project uses") -> Decorator:
    said = f"May be repeated. Default: {default}."
    return click.option("--assistant", type=one_of([*NAMES, ALL]), multiple=True, help=said)


def fail_on(*verdicts: str) -> Decorator:
    def parsed(context: click.Context, parameter: click.Parameter, given: Sequence[str]) -> frozenset[str]:
        words = frozenset(word.strip().lower() for value in given for word in value.split(","))
        if unknown := sorted(words.difference(verdicts)):
            hint = ": this command reads no chat, so see `seeit leaks`" if unknown[0] in VERDICTS else ""
            raise click.BadParameter(f"{unknown[0]!r} is not one of {', '.join(verdicts)}{hint}")
        return words

    said = "Exit 1 if a file gets one of these."
    return click.option("--fail-on", multiple=True, metavar="VERDICT,...", callback=parsed, help=said)


def _expanded(context: click.Context, parameter: click.Parameter, given: Sequence[str]) -> tuple[str, ...]:
    return tuple(with_wildcards_expanded(given, Environment.current()))


root = path(
    "--root",
    metavar="DIR",
    help="The folder, or .code-workspace file, that is open in the editor. Default: the git work tree.",
)
workspace = _all_of(
    root,
    flag("--isolated", help="Use nothing outside the repository."),
    click.option(
        "--hierarchical/--no-hierarchical",
        default=None,
        help="Set whether the ignore files of parent folders apply.",
    ),
    click.option("--global-ignore", multiple=True, metavar="PATTERN", help="Add to the global ignore list."),
)
# `check` and `diff` take the flag, so that one set of options serves every command.
always_isolated = flag("--isolated", hidden=True)
isolated = flag("--isolated", help="Do not read your own settings or chats.")
names_only = flag("--names-only", help="Do not open blocked files or secrets.")
config = path("--config", help="Use this file in place of seeit.toml.")
secrets_from = path(
    "--secrets-from", multiple=True, help="Add the secrets from a scanner's SARIF or a list of paths."
)
# The options that decide what counts as a secret.
secrets = _all_of(config, secrets_from, names_only)
chat_store = path("--chat-store", help="Read the chats in this file, and no others.")


def chat(default: str = "the one in focus") -> Decorator:
    def parsed(context: click.Context, parameter: click.Parameter, given: str | None) -> str | None:
        return given.lower() if given and given.lower() in (LATEST, NO_CHAT) else given

    said = f"Which chat. Default: {default}."
    return _all_of(click.option("--chat", metavar="ID|latest|none", callback=parsed, help=said), chat_store)


next_turn = _all_of(
    click.option(
        "--prompt",
        metavar="TEXT",
        help="Answer as if this were your next message. An @path in it is a mention.",
    ),
    path(
        "--mention",
        metavar="PATH",
        multiple=True,
        callback=_expanded,
        help="Answer as if you mentioned this next.",
    ),
    click.option(
        "--mention-chat", multiple=True, metavar="ID", help="Answer as if you mentioned this chat next."
    ),
    flag("--new-chat", help="Answer as if you had started a new chat."),
    click.option("--mode", metavar="MODE", help="Answer as if you had switched to this mode."),
)
