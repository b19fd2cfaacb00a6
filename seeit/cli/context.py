"""`seeit context`"""

from typing import Any

import click

from seeit.assistants.in_use import chosen_assistants
from seeit.cli import options
from seeit.cli.output.context import (
    context_json,
    context_text,
    next_turn_text,
    standing_record,
    standing_text,
)
from seeit.cli.streams import notify, show, write
from seeit.commands.context import context_window
from seeit.commands.opening import opened
from seeit.commands.startup import startup_items
from seeit.core.model import SeeitError
from seeit.core.words import joined
from seeit.presence.conversation import ChatChoice, open_conversation, writer_of_current
from seeit.presence.next_turn import WhatIf


@click.command("context", short_help="What is in the chat's window; with --new-chat, what it starts with.")
@options.assistant()
@options.workspace
@options.chat
@options.next_turn
@options.output()
def command(
    assistant: tuple[str, ...],
    chat: str | None,
    chat_store: str | None,
    prompt: str | None,
    mention: tuple[str, ...],
    mention_chat: tuple[str, ...],
    new_chat: bool,
    mode: str | None,
    output_format: str,
    colour: str,
    **where: Any,
) -> None:
    """Show how full the chat's window is, and its files turn by turn, with the summaries marked.

    The default is the latest chat of any assistant in use. With --new-chat it needs no chat, and lists what
    every request starts with: rules, instruction files,
    skills, subagents and MCP servers.

    \b
    Examples:
      seeit context
      seeit context --new-chat
      seeit context --chat 3f2a --mode ask
    """
    workspace, _ = opened(any_root=True, **where)
    assistants = chosen_assistants([workspace], assistant, chat_store)
    what_if = WhatIf(
        prompt, mention, new_chat=new_chat, mode=mode and mode.lower(), mentioned_chats=mention_chat
    )
    what_if.validate([known for each in assistants for known in each.modes])
    choice = ChatChoice(chat, chat_store)
    writer = writer_of_current(workspace, assistants, choice) or assistants[0]
    conversation = open_conversation(workspace, writer, choice, what_if)
    timeline, window = conversation.timeline, context_window(conversation)
    loads = [(each, startup_items(each.resolver(workspace), each)) for each in assistants]
    notify(workspace.notices())
    is_empty = not (timeline.turns or timeline.entries)
    if is_empty and (timeline.unreadable or not conversation.absence_evidence):
        raise SeeitError(
            f"no chat of {joined((each.title for each in assistants), 'or')} could be read: "
            "`seeit sources` shows where seeit looked, "
            "and `seeit context --new-chat` what a chat starts with"
        )
    if output_format == "json":
        standing = [standing_record(item, each.name) for each, load in loads for item in load]
        write(context_json(workspace.root, workspace.notices(), window, standing))
    elif new_chat:
        show([*standing_text(loads), *next_turn_text(window)], colour)
    else:
        switched_to = what_if.mode if conversation.absence_evidence == "stated" else None
        is_what_if = what_if.has_next_turn or bool(switched_to)
        show(context_text(window, is_what_if=is_what_if, switched_to=switched_to), colour)
