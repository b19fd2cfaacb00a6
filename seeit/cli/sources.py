"""`seeit sources`"""

from typing import Any

import click

from seeit.assistants.in_use import chosen_assistants
from seeit.cli import options
from seeit.cli.output import notify, show, write
from seeit.opening import opened
from seeit.report.sources import sources_json, sources_text
from seeit.surveys.sources import sources


@click.command("sources", short_help="Every ignore file, setting and chat store looked for.")
@options.assistant()
@options.workspace
@options.chat_store
@options.output()
def command(
    assistant: tuple[str, ...], chat_store: str | None, output_format: str, colour: str, **where: Any
) -> None:
    """List every ignore file, setting and chat store that seeit looks for: found, absent or unreadable.

    Below the root, only the ignore files that exist are listed, and excluded folders are not entered.
    """
    workspace, _ = opened(names_only=True, **where)
    found = sources(workspace, chosen_assistants([workspace], assistant, chat_store), chat_store)
    notify(workspace.notices())
    if output_format == "json":
        write(sources_json(workspace.root, workspace.notices(), found))
    else:
        show(sources_text(workspace.root, found), colour)
