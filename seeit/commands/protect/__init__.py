"""`seeit protect`: find the secrets, and block them for every assistant in use."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from seeit.assistants import DEFAULT, assistants_named
from seeit.assistants.base import Assistant, Resolver
from seeit.assistants.in_use import chosen_assistants
from seeit.changes.states import all_files
from seeit.changes.trial import resolver_after, resolver_before
from seeit.commands.check.hits import checked_config
from seeit.commands.check.project import Project
from seeit.commands.check.rules.expectation import sound_entries
from seeit.commands.protect.edits import (
    edits_for_lines,
    harmless_edits,
    in_the_project,
    lines_for_own_settings,
)
from seeit.commands.protect.survey import Survey, remarks, survey, survey_of_named
from seeit.core.model import Paste, Secret
from seeit.core.records import grouped
from seeit.core.words import listed
from seeit.core.workspace import Workspace
from seeit.core.writing import Proposal
from seeit.ignore.matcher import Matcher
from seeit.secrets import secrets_of


class Protection(NamedTuple):
    """The plan for blocking what was `found`. `problems` are what could not be done."""

    assistants: Sequence[Assistant]
    found: Survey
    # The secrets that the project's files leave open, each with the assistants that can read it.
    exposed: dict[str, list[Assistant]]
    # The lines for assistants that are blocked in the user's own settings. seeit never writes those.
    own_lines: list[tuple[Assistant, Paste]]
    proposals: list[Proposal]
    problems: list[str]
    remarks: list[str]


def plan_protection(workspace: Workspace, chosen: Sequence[str], labels: Sequence[str] = ()) -> Protection:
    """With none `chosen`, it is for each assistant that this user or another clone uses.

    With `labels`, it blocks those files and folders, and looks for no secrets.
    """
    config = checked_config(workspace)
    assistants = chosen_assistants([workspace.on_this_machine(), workspace], chosen)
    project = Project(
        all_files(workspace), config, assistants_named(DEFAULT, *(each.name for each in assistants))
    )
    found = survey_of_named(project, labels) if labels else survey(project)
    state, secrets = project.state, found.to_block
    policy = Matcher(sound_entries(config))
    later = {
        path: secrets_of(state.workspace).by_name(path) or Secret("name") for path in found.expected_paths
    }
    targets = {path: each for path, each in (later | secrets).items() if not policy.covering(path)}
    shared, refusals = in_the_project(project, assistants, is_asked=bool(chosen))
    proposals, problems = list[Proposal](), list[str]()
    if shared and labels:
        proposals, problems = edits_for_lines(project, shared, list(found.named.values()))
    elif shared:
        proposals, problems = harmless_edits(project, shared, targets, secrets)
    personal = [each for each in assistants if each.name not in {one.name for one in shared}]
    own_lines, obstacles = lines_for_own_settings(
        project, personal, targets, secrets, list(found.named.values())
    )
    readers = {
        path: [each for each in assistants if not state.resolver(each).blocks(path)] for path in secrets
    }
    exposed, notes = {path: each for path, each in readers.items() if each}, remarks(found, shared, proposals)
    return Protection(
        assistants, found, exposed, own_lines, proposals, refusals + problems, [*obstacles, *notes]
    )


class OpenWay(NamedTuple):
    """A way to a secret that stays open. `channel` is a field of `Channels`, or `instructions`."""

    assistant: Assistant
    channel: str
    message: str


def still_open(workspace: Workspace, protection: Protection) -> list[OpenWay]:
    """The ways that stay open. Unlike the plan, `workspace` includes the user's own settings."""
    paths, ways = list(protection.found.to_block or protection.found.expected_paths), list[OpenWay]()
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
        files = listed(readable, 2) if protection.found.to_block else f"a later file such as {readable[0]}"
        if any(each is assistant for each, _ in protection.own_lines):
            cause = ", until you add the lines above"
        yield OpenWay(assistant, "read", f"It can read {files} on this machine{cause}.")
    for path, instruction in resolver.instructions.for_paths(()).items():
        if path in protection.found.to_block and instruction.if_blocked == "sent":
            said = f"{path} {instruction.message}, and is sent even if it is blocked."
            yield OpenWay(assistant, "instructions", said)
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
