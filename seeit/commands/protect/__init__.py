"""`seeit protect`: find the secrets, and block them for every assistant in use."""

from collections.abc import Sequence
from typing import NamedTuple

from seeit.assistants.base import Assistant
from seeit.assistants.in_use import chosen_assistants
from seeit.commands.check.hits import checked_config
from seeit.commands.check.rules.expectation import sound_entries
from seeit.commands.protect.edits import (
    edits_for_lines,
    harmless_edits,
    in_the_project,
    lines_for_own_settings,
)
from seeit.commands.protect.survey import remarks, survey, survey_of_named
from seeit.core.model import Paste, Secret
from seeit.core.workspace import Workspace
from seeit.core.writing import Proposal
from seeit.ignore.matcher import Matcher
from seeit.secrets import Coverage, secrets_of


class Protection(NamedTuple):
    """`problems` are what could not be done. `left_readable` hold a key, and are not to be blocked."""

    assistants: Sequence[Assistant]
    secrets: dict[str, Secret]
    left_readable: dict[str, Secret]
    # The secrets that the project's files leave open, each with the assistants that can read it.
    exposed: dict[str, list[Assistant]]
    # The lines for assistants that are blocked in the user's own settings. seeit never writes those.
    own_lines: list[tuple[Assistant, Paste]]
    # Secrets that this clone does not have, and that `.gitignore` tells of.
    expected_paths: list[str]
    proposals: list[Proposal]
    problems: list[str]
    remarks: list[str]
    coverage: Coverage
    not_entered: list[str]
    # The paths that the user named, if any.
    named: list[str]


def plan_protection(workspace: Workspace, chosen: Sequence[str], labels: Sequence[str] = ()) -> Protection:
    """With none `chosen`, it is for each assistant that this user or another clone uses.

    With `labels`, it blocks those files and folders, and looks for no secrets.
    """
    config = checked_config(workspace)
    assistants = chosen_assistants([workspace.on_this_machine(), workspace], chosen)
    found = (
        survey_of_named(workspace, config, assistants, labels)
        if labels
        else survey(workspace, config, assistants)
    )
    state, secrets = found.project.state, found.to_block
    policy = Matcher(sound_entries(config))
    later = {
        path: secrets_of(state.workspace).by_name(path) or Secret("name") for path in found.expected_paths
    }
    targets = {path: each for path, each in (later | secrets).items() if not policy.covering(path)}
    shared, refusals = in_the_project(found.project, assistants, is_asked=bool(chosen))
    proposals, problems = list[Proposal](), list[str]()
    if shared and labels:
        proposals, problems = edits_for_lines(found.project, shared, list(found.named.values()))
    elif shared:
        proposals, problems = harmless_edits(found.project, shared, targets, secrets)
    personal = [each for each in assistants if each.name not in {one.name for one in shared}]
    own_lines, obstacles = lines_for_own_settings(
        found.project, personal, targets, secrets, list(found.named.values())
    )
    readers = {
        path: [each for each in assistants if state.resolver(each).resolve(path).access != "blocked"]
        for path in secrets
    }
    return Protection(
        assistants=assistants,
        secrets=secrets,
        left_readable=found.left_readable,
        exposed={path: each for path, each in readers.items() if each},
        own_lines=own_lines,
        expected_paths=found.expected_paths,
        proposals=proposals,
        problems=refusals + problems,
        remarks=[*obstacles, *remarks(found, shared, proposals)],
        coverage=found.coverage,
        not_entered=[] if labels else state.ignored,
        named=list(found.named),
    )
