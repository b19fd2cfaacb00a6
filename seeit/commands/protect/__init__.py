"""`seeit protect`: find the secrets, and block them for every assistant in use."""

from collections.abc import Sequence
from typing import NamedTuple

from seeit.assistants import assistants_named
from seeit.assistants.base import Assistant
from seeit.assistants.in_use import assistants_in_use, chosen_assistants
from seeit.changes.closing import HOME
from seeit.changes.states import all_files
from seeit.changes.trial import resolver_of
from seeit.commands.check.hits import checked_config
from seeit.commands.check.project import Extent, Project
from seeit.commands.check.rules.expectation import sound_entries
from seeit.commands.protect.edits import edits_for_lines, harmless_edits, in_the_project
from seeit.commands.protect.lockdown import Lockdown, lock_down
from seeit.commands.protect.survey import Survey, remarks, survey, survey_of_named
from seeit.core.records import grouped
from seeit.core.workspace import Workspace
from seeit.core.writing import Proposal
from seeit.ignore.matcher import Matcher


class Protection(NamedTuple):
    """The plan for blocking what was `found`. `problems` are what could not be done."""

    assistants: Sequence[Assistant]
    found: Survey
    # The secrets that the project's files leave open, each with the assistants that can read it.
    exposed: dict[str, list[Assistant]]
    lockdown: Lockdown
    problems: list[str]
    remarks: list[str]

    @property
    def proposals(self) -> list[Proposal]:
        return self.lockdown.proposals


def plan_protection(
    workspace: Workspace,
    chosen: Sequence[str],
    labels: Sequence[str] = (),
    options: frozenset[str] = frozenset(),
    *,
    with_machine: bool = True,
) -> Protection:
    """With none `chosen`, it is for each assistant that this user or another clone uses.

    With `labels`, it blocks those files and folders, and looks for no secrets. `options` are those of the
    command that allow more edits. Without `with_machine`, the credential files at home are left out.
    """
    config = checked_config(workspace)
    assistants = chosen_assistants([workspace.on_this_machine(), workspace], chosen)
    # The ignore files of an assistant that was not chosen may still say which files to leave alone.
    names = (assistant.name for assistant in (*assistants_in_use([workspace]), *assistants))
    project = Project(all_files(workspace), config, assistants_named(*names), Extent())
    found = survey_of_named(project, labels) if labels else survey(project)
    policy = Matcher(sound_entries(config))
    secrets = found.present_or_expected
    targets = {path: secret for path, secret in secrets.items() if not policy.covering(path)}
    shared, refusals = in_the_project(project, assistants, is_asked=bool(chosen))
    proposals: list[Proposal] = []
    problems: list[str] = []
    # With --home, the blocks that the project's file cannot take go in the user's own.
    refusals, asides = ([], refusals) if HOME in options else (refusals, [])
    if shared and labels:
        proposals, problems = edits_for_lines(project, shared, list(found.named.values()))
    elif shared:
        proposals, problems = harmless_edits(project, shared, targets, found.to_block)
    lockdown = lock_down(found, assistants, proposals, options, with_machine=with_machine and not labels)
    readers = {
        path: [assistant for assistant in assistants if not project.state.resolver(assistant).blocks(path)]
        for path in found.to_block
    }
    return Protection(
        assistants=assistants,
        found=found,
        exposed={path: own for path, own in readers.items() if own},
        lockdown=lockdown,
        problems=list(dict.fromkeys([*refusals, *problems, *lockdown.problems])),
        remarks=[*asides, *remarks(found, shared, proposals)],
    )


def blocked_only_here(workspace: Workspace, protection: Protection) -> dict[str, list[str]]:
    """For each exposed secret, the user's own settings that block it where the project's files do not."""
    return grouped(
        (path, f"{result.reasons[0].source} blocks it for {assistant.title}")
        for path, readers in protection.exposed.items()
        for assistant in readers
        if (result := resolver_of(workspace, assistant).resolve(path)).access == "blocked"
    )
