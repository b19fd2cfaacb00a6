"""Options that several commands share."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

from seeit.assistants import ALL, DEFAULT, NAMES, assistant_named
from seeit.assistants.base import Assistant
from seeit.chats.history import LATEST, NO_CHAT
from seeit.cli.output import notify
from seeit.model import VERDICTS
from seeit.workspace.environment import Environment
from seeit.workspace.typed_paths import with_wildcards_expanded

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


def assistant(*, default: str = DEFAULT) -> Decorator[Any]:
    return click.option(
        "--assistant",
        type=one_of(*NAMES, ALL),
        multiple=True,
        default=[default],
        callback=_last_assistant,
        help=f"Default: {default}.",
    )


def _last_assistant(context: click.Context, parameter: click.Parameter, given: Sequence[str]) -> str:
    """`diff` and `protect` take several, so a user may expect that here."""
    if len(set(given)) > 1 and given[-1] != ALL:
        notify([f"this command takes one --assistant, or `all`: the answer is for {given[-1]} alone"])
    return given[-1]


def _assistants(context: click.Context, parameter: click.Parameter, given: Sequence[str]) -> list[Assistant]:
    return [assistant_named(name) for name in NAMES if name in given or ALL in given]


chosen_assistants = click.option(
    "--assistant",
    "chosen",
    type=one_of(*NAMES, ALL),
    multiple=True,
    callback=_assistants,
    help="May be repeated. Default: Cursor, and each that the repository shows signs of.",
)


def _verdicts(context: click.Context, parameter: click.Parameter, given: Sequence[str]) -> frozenset[str]:
    words = [word.strip().lower() for value in given for word in value.split(",")]
    for word in words:
        if word not in VERDICTS:
            raise click.BadParameter(f"{word!r} is not one of {', '.join(VERDICTS)}")
    return frozenset(words)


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
# `check`, `diff` and `protect` take the flag, so that one set of options serves every command.
always_isolated = click.option("--isolated", is_flag=True, hidden=True, expose_value=False)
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
    "--chat-store", type=ANY_PATH, metavar="FILE", help="Read this database or transcript instead."
)
chat = _all_of(
    click.option(
        "--chat", metavar="ID|latest|none", callback=_chat, help="Which chat. Default: the one in focus."
    ),
    chat_store,
    names_only,
)
next_turn = _all_of(
    click.option("--prompt", metavar="TEXT", help="The next turn, as a what-if. @path in it is a mention."),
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
fail_on = click.option(
    "--fail-on",
    multiple=True,
    metavar="VERDICT,...",
    callback=_verdicts,
    help="Exit 1 if a file gets one of these.",
)
