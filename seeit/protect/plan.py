"""The edits that block a project's secrets, and the policy that holds them."""

from collections.abc import Sequence
from typing import NamedTuple

from seeit.assistants import assistants_in_use, binding_names
from seeit.assistants.base import Assistant
from seeit.checks.hits import checked_config
from seeit.checks.rules.expectation import sound_entries
from seeit.ignore.matcher import Matcher
from seeit.model import Secret
from seeit.protect.edits import harmless_edits
from seeit.protect.remarks import remarks
from seeit.protect.survey import survey
from seeit.workspace.workspace import Workspace
from seeit.workspace.writing import Proposal


class Protection(NamedTuple):
    """`problems` are what could not be done. `left_readable` hold a key, and are not to be blocked."""

    assistants: Sequence[Assistant]
    secrets: dict[str, Secret]
    left_readable: dict[str, Secret]
    # Those of the secrets that some assistant can read today.
    exposed: set[str]
    # Secrets that this clone does not have, and that `.gitignore` tells of.
    to_come: list[str]
    proposals: list[Proposal]
    problems: list[str]
    remarks: list[str]
    files_looked_at: int
    not_entered: list[str]


def plan_protection(workspace: Workspace, chosen: Sequence[Assistant]) -> Protection:
    """With none `chosen`, it is for each assistant in use."""
    config = checked_config(workspace)
    assistants = chosen or assistants_in_use([workspace], binding_names(config.assistants))
    found = survey(workspace, config)
    state, secrets = found.project.state, found.to_block
    policy = Matcher(sound_entries(config))
    targets = dict.fromkeys(found.to_come, Secret("name")) | secrets
    targets = {path: each for path, each in targets.items() if not policy.covering(path)}
    proposals, problems = harmless_edits(found.project, assistants, targets, secrets)
    exposed = {
        path
        for path in secrets
        if any(state.resolver(each).resolve(path).access != "blocked" for each in assistants)
    }
    return Protection(
        assistants=assistants,
        secrets=secrets,
        left_readable=found.left_readable,
        exposed=exposed,
        to_come=found.to_come,
        proposals=proposals,
        problems=problems,
        remarks=list(remarks(found, assistants, proposals)),
        files_looked_at=found.files_looked_at,
        not_entered=state.ignored,
    )
