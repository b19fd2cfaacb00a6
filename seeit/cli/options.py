"""Options that several commands share."""

import shlex
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

import click

from seeit.assistants import ALL, NAMES
from seeit.assistants.chats.history import LATEST, NO_CHAT
from seeit.cli.streams import Response, respond
from seeit.core.environment import Environment
from seeit.core.model import VERDICTS
from seeit.core.typed_paths import with_wildcards_expanded

Decorator = Callable[[Any], Any]
# The type is only there for completion. A path that cannot be read is still judged.
ANY_PATH = click.Path(readable=False)


def _all_of(*decorators: Decorator) -> Decorator:
    def decorate(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def one_of(*choices: str) -> Any:
    return click.Choice(choices, case_sensitive=False)


def output(*formats: str) -> Decorator:
    """Adds `--format` and `--color`, and prints the `Response` that the command returns."""

    def printing(command: Callable[..., Response]) -> Callable[..., int]:
        @wraps(command)
        def run(output_format: str, color: str, **others: Any) -> int:
            return respond(lambda: command(**others), output_format, color)

        return run

    choices = one_of("text", "json", *formats)
    return _all_of(
        click.option("--format", "output_format", type=choices, default="text", help="Default: text."),
        click.option(
            "--color", type=one_of("auto", "always", "never"), default="auto", help="Default: auto."
        ),
        printing,
    )


def chosen_format() -> str:
    return str(click.get_current_context().params["output_format"])


def paths(name: str, metavar: str) -> Decorator:
    """Any number of paths as arguments."""
    return click.argument(name, nargs=-1, type=ANY_PATH, callback=_expanded, metavar=metavar)


def path(*names: str, metavar: str = "FILE", **attributes: Any) -> Decorator:
    return click.option(*names, type=ANY_PATH, metavar=metavar, **attributes)


def assistant(default: str = "every assistant that the project uses") -> Decorator:
    return click.option(
        "--assistant", type=one_of(*NAMES, ALL), multiple=True, help=f"May be repeated. Default: {default}."
    )


def fail_on(*verdicts: str) -> Decorator:
    def parsed(context: click.Context, parameter: click.Parameter, given: Sequence[str]) -> frozenset[str]:
        words = frozenset(word.strip().lower() for value in given for word in value.split(","))
        if unknown := sorted(words.difference(verdicts)):
            hint = ": this command reads no chat, so see `seeit leaks`" if unknown[0] in VERDICTS else ""
            raise click.BadParameter(f"{unknown[0]!r} is not one of {', '.join(verdicts)}{hint}")
        return words

    return click.option(
        "--fail-on",
        multiple=True,
        metavar="VERDICT,...",
        callback=parsed,
        help="Exit 1 if a file gets one of these.",
    )


def _expanded(context: click.Context, parameter: click.Parameter, given: Sequence[str]) -> tuple[str, ...]:
    return tuple(with_wildcards_expanded(given, Environment.current()))


def _chat(context: click.Context, parameter: click.Parameter, given: str | None) -> str | None:
    return given.lower() if given and given.lower() in (LATEST, NO_CHAT) else given


root = path(
    "--root",
    metavar="DIR",
    help="The folder, or .code-workspace file, that is open in the editor. Default: the git work tree.",
)
workspace = _all_of(
    root,
    click.option("--isolated", is_flag=True, help="Use nothing outside the repository."),
    click.option(
        "--hierarchical/--no-hierarchical",
        default=None,
        help="Set whether the ignore files of parent folders apply.",
    ),
    click.option("--global-ignore", multiple=True, metavar="PATTERN", help="Add to the global ignore list."),
)
# `check` and `diff` take the flag, so that one set of options serves every command.
always_isolated = click.option("--isolated", is_flag=True, hidden=True)
isolated = click.option("--isolated", is_flag=True, help="Do not read your own settings or chats.")
names_only = click.option("--names-only", is_flag=True, help="Do not open blocked files or secrets.")
config = path("--config", help="Use this file in place of seeit.toml.")
secrets_from = path(
    "--secrets-from", multiple=True, help="Add the secrets from a scanner's SARIF or a list of paths."
)
# The options that decide what counts as a secret.
secrets = _all_of(config, secrets_from, names_only)
chat_store = path("--chat-store", help="Read the chats in this file, and no others.")


def chat(default: str = "the one in focus") -> Decorator:
    choice = click.option(
        "--chat", metavar="ID|latest|none", callback=_chat, help=f"Which chat. Default: {default}."
    )
    return _all_of(choice, chat_store)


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
    click.option("--new-chat", is_flag=True, help="Answer as if you had started a new chat."),
    click.option("--mode", metavar="MODE", help="Answer as if you had switched to this mode."),
)


def repeated(assistants: Sequence[str], **where: Any) -> list[str]:
    """The options that choose a project and its assistants, as a shell takes them in another command."""
    words = [] if where["root"] is None else [f"--root={where['root']}"]
    words += (f"--assistant={name}" for name in assistants)
    words += (f"--secrets-from={file}" for file in where["secrets_from"])
    if where["config"] is not None:
        words.append(f"--config={where['config']}")
    words += (f"--{name.replace('_', '-')}" for name in ("names_only", "isolated") if where[name])
    return list(map(shlex.quote, words))
