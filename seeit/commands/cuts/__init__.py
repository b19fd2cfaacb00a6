"""What `seeit context` says to cut: large instruction files, text that is sent twice, and what to do."""

from collections.abc import Sequence
from typing import NamedTuple

from seeit.assistants.base import Resolver
from seeit.commands.context import ContextWindow
from seeit.commands.cuts.large_files import LargeFile, large_files
from seeit.commands.cuts.long_lists import long_lists
from seeit.commands.cuts.repeats import Reread, SharedText, rereads, shared_texts
from seeit.commands.cuts.sent_files import sent_files
from seeit.commands.cuts.steps import steps_for_a_chat, steps_for_instructions
from seeit.core.model import Advice, StartupItem


class Cuts(NamedTuple):
    large_files: list[LargeFile]
    shared_texts: list[SharedText]
    rereads: list[Reread]
    advice: list[Advice]


def find_cuts(
    window: ContextWindow, writer: Resolver, loads: Sequence[tuple[Resolver, list[StartupItem]]]
) -> Cuts:
    """What to cut from the `writer`'s window, and from what some assistants start every request with."""
    brought = [item.path for item in window.held if item.kind == "instructions" and item.path]
    files = sent_files(loads, writer, brought)
    large, shared, again = large_files(files), shared_texts(files), rereads(window.held)
    lists = [found for resolver, load in loads for found in long_lists(resolver, load)]
    if not window.is_new:
        # A chat holds only its own assistant's files, but a cut in them affects the others too.
        name = writer.assistant.name
        large = [file for file in large if any(taker.name == name for taker, _ in file.takers)]
        shared = [text for text in shared if any(taker.name == name for taker in text.takers)]
        lists = [found for found in lists if found.assistant.name == name]
    totals = {resolver.assistant.name: sum(item.bytes or 0 for item in load) for resolver, load in loads}
    advice = [
        *steps_for_a_chat(window, again, writer.assistant),
        *steps_for_instructions(lists, large, shared, totals),
    ]
    return Cuts(large, shared, again, advice)
