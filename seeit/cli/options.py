"""Options that several commands share."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

from seeit.assistants import ALL, NAMES
from seeit.assistants.chats.history import LATEST, NO_CHAT
from seeit.core.environment import Environment
from seeit.core.model import VERDICTS
from seeit.core.typed_paths import with_wildcards_expanded

Command = TypeVar("Command", bound=Callable[..., Any])
Decorator = Callable[[Command], Command]
# Only for completion: a path that cannot be read is still judged.
ANY_PATH = click.Path(readable=False)


def _all_of(*decorators: Callable[[Any], Any]) -> Decorator[Any]:
    def decorate(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def one_of(*choices: str) -> Any:
    return click.Choice(choices, case_sensitive=False)


def output(*formats: str) -> Decorator[Any]:
    return _all_of(
        click.option(
            "--format",
            "output_format",
            type=one_of(*formats or ("text", "json")),
            default="text",
            help="Default: text.",
        ),
        click.option(
            "--color",
            "colour",
            type=one_of("auto", "always", "never"),
            default="auto",
            help="Default: auto.",
        ),
    )


def assistant(default: str = "every assistant that the project uses") -> Decorator[Any]:
    return click.option(
        "--assistant", type=one_of(*NAMES, ALL), multiple=True, help=f"May be repeated. Default: {default}."
    )


def fail_on(*verdicts: str) -> Decorator[Any]:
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


def expanded(context: click.Context, parameter: click.Parameter, given: Sequence[str]) -> tuple[str, ...]:
    return tuple(with_wildcards_expanded(given, Environment.current()))


def _chat(context: click.Context, parameter: click.Parameter, given: str | None) -> str | None:
    return given.lower() if given and given.lower() in (LATEST, NO_CHAT) else given


root = click.option(
    "--root",
    type=ANY_PATH,
    metavar="DIR",
    help="The folder, or .code-workspace file, open in the editor. Default: the git work tree.",
)
workspace = _all_of(
    root,
    click.option("--isolated", is_flag=True, help="Use nothing outside the repository."),
    click.option(
        "--hierarchical/--no-hierarchical",
        default=None,
        help="Override the switch for parents' ignore files.",
    ),
    click.option("--global-ignore", multiple=True, metavar="PATTERN", help="Add to the global ignore list."),
)
# `check` and `diff` take the flag, so that one set of options serves every command.
always_isolated = click.option("--isolated", is_flag=True, hidden=True)
names_only = click.option("--names-only", is_flag=True, help="Open no blocked or secret-looking file.")
config = click.option("--config", type=ANY_PATH, metavar="FILE", help="Use this in place of seeit.toml.")
secrets_from = click.option(
    "--secrets-from",
    type=ANY_PATH,
    multiple=True,
    metavar="FILE",
    help="More secrets: a scanner's SARIF, or a list of paths.",
)
chat_store = click.option(
    "--chat-store", type=ANY_PATH, metavar="FILE", help="Read the chats in this file instead."
)
chat = _all_of(
    click.option(
        "--chat", metavar="ID|latest|none", callback=_chat, help="Which chat. Default: the one in focus."
    ),
    chat_store,
    names_only,
)
next_turn = _all_of(
    click.option(
        "--prompt",
        metavar="TEXT",
        help="Suppose that this is your next message. An @path in it is a mention.",
    ),
    click.option(
        "--mention",
        type=ANY_PATH,
        multiple=True,
        callback=expanded,
        help="Mention a file or folder on the next turn.",
    ),
    click.option(
        "--mention-chat", multiple=True, metavar="ID", help="Mention another chat on the next turn."
    ),
    click.option("--new-chat", is_flag=True, help="Ask what a new chat would leave."),
    click.option("--mode", metavar="MODE", help="Ask what a switch to this mode would leave."),
)
