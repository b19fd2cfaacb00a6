"""The ways to a blocked secret that stay open on this machine, and what closes each."""

from collections.abc import Iterator
from typing import NamedTuple

from seeit.assistants.base import Assistant, Resolver
from seeit.changes.trial import resolver_after, resolver_before
from seeit.commands.protect import Protection
from seeit.core.records import grouped
from seeit.core.words import listed
from seeit.core.workspace import Workspace


class OpenWay(NamedTuple):
    """`channel` is one of an answer's, or `instructions`."""

    assistant: Assistant
    channel: str
    message: str


def still_open(workspace: Workspace, protection: Protection) -> list[OpenWay]:
    """`workspace` takes in the user's own settings, which the plan leaves out."""
    paths, ways = list(protection.secrets or protection.expected_paths), list[OpenWay]()
    for assistant in protection.assistants if paths else ():
        resolver = resolver_after(workspace, protection.proposals, assistant)
        ways += _ways(resolver, paths, protection)
        for notice in resolver.workspace.notices():
            workspace.add_notice(notice)
    return ways


def _ways(resolver: Resolver, paths: list[str], protection: Protection) -> Iterator[OpenWay]:
    assistant = resolver.assistant
    results = {path: resolver.resolve(path) for path in paths}
    if readable := [path for path, result in results.items() if result.access != "blocked"]:
        idle = (each for each in results[readable[0]].reasons if each.effect == "blocks" and not each.applied)
        cause = next((f": {each.source} {each.message}" for each in idle), "")
        files = listed(readable, 2) if protection.secrets else f"a later file such as {readable[0]}"
        if any(each is assistant for each, _ in protection.own_lines):
            cause = ", until you add the lines above"
        yield OpenWay(assistant, "read", f"It can read {files} on this machine{cause}.")
    for path, instruction in resolver.instructions.for_paths(()).items():
        if path in protection.secrets and instruction.if_blocked == "sent":
            yield OpenWay(assistant, "instructions", f"{path} {instruction.message}, whatever blocks it.")
    blocked = {path: result.channels for path, result in results.items() if result.access == "blocked"}
    searched = [path for path, channels in blocked.items() if channels.search != "no"]
    past_the_sandbox = [
        path for path, each in blocked.items() if (each.search, each.terminal) == ("no", "unknown")
    ]
    if searched and assistant.close_search:
        shows = f"Its {assistant.search_name} shows {listed(searched, 2)}."
        remedy = assistant.close_search(resolver, searched[0], "")
        yield OpenWay(assistant, "search", f"{shows} {remedy.message}")
    if any(channels.terminal != "no" for channels in blocked.values()):
        how = assistant.close_terminal
        if past_the_sandbox and assistant.close_search:
            how = assistant.close_search(resolver, past_the_sandbox[0], "").message
        yield OpenWay(assistant, "terminal", f"Its terminal can read them. {how}".strip())
    if blocked and not assistant.close_terminal:
        yield OpenWay(assistant, "terminal", assistant.caveat)


def blocked_only_here(workspace: Workspace, protection: Protection) -> dict[str, list[str]]:
    """For each exposed secret, the user's own settings that block it where the project's files do not."""
    return grouped(
        (path, f"{result.reasons[0].source} blocks it for {assistant.title}")
        for path, readers in protection.exposed.items()
        for assistant in readers
        if (result := resolver_before(workspace, assistant).resolve(path)).access == "blocked"
    )
