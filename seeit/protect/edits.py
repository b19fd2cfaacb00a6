"""The edits that `protect` proposes. Each is proven on the tree."""

from collections.abc import Collection, Sequence
from functools import partial

from seeit.assistants.base import Assistant
from seeit.changes.blocking import (
    CannotEditError,
    not_blocked,
    proposals_to_block,
    with_their_exceptions,
)
from seeit.changes.secret_lines import is_meant_to_block, lines_for_secrets
from seeit.changes.states import State
from seeit.changes.trial import try_edits
from seeit.checks.project import Project
from seeit.checks.rules.expectation import not_findable, sound_entries
from seeit.checks.spared import is_spared
from seeit.ignore.matcher import Matcher
from seeit.ignore.matching.dialects import NPM_IGNORE
from seeit.model import Change, Secret
from seeit.protect.policy import already_held, policy_with
from seeit.words import listed
from seeit.workspace.text import decode_utf8
from seeit.workspace.writing import Proposal


def harmless_edits(
    project: Project, assistants: Sequence[Assistant], targets: dict[str, Secret], secrets: Collection[str]
) -> tuple[list[Proposal], list[str]]:
    """Try broad patterns, then narrow ones. Drop any that affect other files."""
    negating = [each for each in assistants if each.blocker(project.workspace).can_negate]
    choose = partial(lines_for_secrets, project.state, targets, is_spared=partial(is_spared, project))
    for narrow in (False, True):
        lines = wider = choose(assistants, narrow=narrow)
        # The policy must hold for all, but one that has no `!` does not narrow the lines of the others.
        if 0 < len(negating) < len(assistants):
            wider = choose(negating, narrow=narrow)
        own = {each.name: wider if each in negating else lines for each in assistants}
        proposals, problems, strays = _edits(project, assistants, own, lines, secrets)
        if not strays:
            return proposals, problems
    others = list(dict.fromkeys(change.path for change in strays))
    matcher = Matcher(lines, NPM_IGNORE)
    harmful = {number for path in others for number in matcher.lines_covering(path)}
    lines = [line for number, line in enumerate(lines, start=1) if number not in harmful]
    proposals, problems, strays = _edits(project, assistants, dict.fromkeys(own, lines), lines, secrets)
    covering = Matcher([] if strays else lines).covering
    left = listed([path for path in targets if not covering(path)] or ["the policy's files"])
    problems.append(f"No line blocks {left} and leaves {listed(others)} as it is.")
    return [] if strays else proposals, problems


def _edits(
    project: Project,
    assistants: Sequence[Assistant],
    own_lines: dict[str, list[str]],
    policy_lines: list[str],
    secrets: Collection[str],
) -> tuple[list[Proposal], list[str], list[Change]]:
    """The proposals, what they leave undone, and the changes of access that they are not meant to bring."""
    old_lines = sound_entries(project.config)
    lines = [*old_lines, *policy_lines]
    state, proposals, problems, for_the_policy = project.state, dict[str, Proposal](), [], []
    for assistant in assistants:
        try:
            for proposal in _blocking(state, assistant, [*old_lines, *own_lines[assistant.name]]):
                proposals[proposal.file] = proposals.get(proposal.file, proposal)._replace(
                    after=proposal.after
                )
                state = state.edited([proposal])
        except CannotEditError as error:
            problems.append(f"Nothing is blocked for {assistant.title}: {error}.")
            continue
        failures = not_blocked(lines, state.files, state.resolver(assistant))
        problems += (f"For {assistant.title}, {each.path} stays {each.state}." for each in failures)
        if assistant in already_held(project) or not any(not_findable(project.changing(state), assistant)):
            for_the_policy.append(assistant.name)
        else:
            problems.append(
                f"The policy cannot name {assistant.name}, as its `findable` entries do not hold for it."
            )
    try:
        if lines and for_the_policy and (policy := policy_with(project, policy_lines, for_the_policy)):
            proposals[policy.file] = policy
    except CannotEditError as error:
        problems.append(f"The policy is not written: {error}.")

    is_meant = partial(is_meant_to_block, secrets, Matcher(old_lines))
    trial = try_edits(
        project.workspace, [*proposals.values()], assistants, is_meant, links=project.state.links
    )
    return list(proposals.values()), problems, trial.harm


def _blocking(state: State, assistant: Assistant, lines: list[str]) -> list[Proposal]:
    """A line that is there and does not help is not added again."""

    def proposals_for(entries: Collection[str]) -> list[Proposal]:
        own = with_their_exceptions(entries, lines)
        return proposals_to_block(own, assistant, state.workspace) if own else []

    def failing(side: State) -> set[str]:
        return {failure.pattern.text for failure in not_blocked(lines, side.files, side.resolver(assistant))}

    entries = failing(state)
    if not (proposals := proposals_for(entries)):
        return []
    blocker, text = assistant.blocker(state.workspace), decode_utf8(proposals[0].before or b"")
    futile = {entry for entry in failing(state.edited(proposals)) if blocker.entry(entry) in text}
    return proposals_for(entries - futile) if futile else proposals
