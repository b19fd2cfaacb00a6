"""`seeit context`"""

from typing import Any

import click

from seeit.assistants import assistant_named
from seeit.cli import options
from seeit.cli.output import notify, show, write
from seeit.model import SeeitError
from seeit.presence.conversation import ChatChoice, open_conversation
from seeit.presence.what_if import WhatIf
from seeit.report.context import context_json, context_text
from seeit.surveys.context import context_window


@click.command("context", short_help="What is in the chat's window now, and what was summarized away.")
@options.assistant(allow_all=False)
@options.workspace
@options.chat
@options.next_turn
@options.output()
def command(
    assistant: str,
    chat: str | None,
    chat_store: str | None,
    prompt: str | None,
    mention: tuple[str, ...],
    new_chat: bool,
    mode: str | None,
    output_format: str,
    colour: str,
    **where: Any,
) -> None:
    """Show how full the chat's window is, and its files turn by turn, with the summaries marked.

    \b
    Examples:
      seeit context
      seeit context --chat 3f2a --mode ask
    """
    workspace, _ = options.opened(**where)
    chosen = assistant_named(assistant)
    what_if = WhatIf(prompt, mention, new_chat=new_chat, mode=mode and mode.lower())
    what_if.validate(chosen.modes)
    conversation = open_conversation(workspace, chosen, ChatChoice(chat, chat_store), what_if)
    timeline = conversation.timeline
    window = context_window(conversation)
    notify(workspace.notices())
    if (
        not timeline.turns
        and not timeline.entries
        and (timeline.unreadable or not conversation.absence_evidence)
    ):
        raise SeeitError(f"no chat of {chosen.title} could be read: `seeit sources` shows where seeit looked")
    if output_format == "json":
        write(context_json(workspace.root, workspace.notices(), window))
    else:
        show(context_text(window), colour)
