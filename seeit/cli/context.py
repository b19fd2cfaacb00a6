"""`seeit context`"""

from typing import Any

import click

from seeit.assistants import ALL, assistants_named
from seeit.chats.history import NO_CHAT
from seeit.cli import options
from seeit.cli.output import notify, show, write
from seeit.model import SeeitError
from seeit.opening import opened
from seeit.presence.conversation import ChatChoice, open_conversation
from seeit.presence.what_if import WhatIf
from seeit.report.context import context_json, context_text, next_turn_text
from seeit.report.standing import standing_record, standing_text
from seeit.surveys.context import context_window
from seeit.surveys.standing import standing_load


@click.command("context", short_help="What is in the chat's window; with --new-chat, what it starts with.")
@options.assistant()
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
    mention_chat: tuple[str, ...],
    new_chat: bool,
    mode: str | None,
    output_format: str,
    colour: str,
    **where: Any,
) -> None:
    """Show how full the chat's window is, and its files turn by turn, with the summaries marked.

    With --new-chat it needs no chat, and lists what every request starts with: rules, instruction files,
    skills, subagents and MCP servers.

    \b
    Examples:
      seeit context
      seeit context --new-chat --assistant all
      seeit context --chat 3f2a --mode ask
    """
    if assistant == ALL and not new_chat:
        raise click.UsageError("a chat is one assistant's: name it, or add --new-chat")
    workspace, _ = opened(any_root=True, **where)
    assistants = assistants_named(assistant)
    first = assistants[0]
    what_if = WhatIf(
        prompt, mention, new_chat=new_chat, mode=mode and mode.lower(), mentioned_chats=mention_chat
    )
    what_if.validate(first.modes)
    choice = ChatChoice(NO_CHAT) if len(assistants) > 1 else ChatChoice(chat, chat_store)
    conversation = open_conversation(workspace, first, choice, what_if)
    timeline, window = conversation.timeline, context_window(conversation)
    loads = [(each, standing_load(each.resolver(workspace), each)) for each in assistants]
    notify(workspace.notices())
    is_empty = not (timeline.turns or timeline.entries)
    if is_empty and (timeline.unreadable or not conversation.absence_evidence):
        raise SeeitError(
            f"no chat of {first.title} could be read: `seeit sources` shows where seeit looked, "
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
