"""The edits that `protect` proposes. Each is proven on the tree."""

from collections.abc import Collection, Sequence
from functools import partial

from seeit.assistants import DEFAULT, assistants_named
from seeit.assistants.base import Assistant
from seeit.assistants.in_use import assistants_in_use, held_to_policy
from seeit.changes.blocking import (
    CannotEditError,
    is_kept_open_by_git,
    lines_for,
    not_blocked,
    proposal_to_block,
    proposals_to_block,
)
from seeit.changes.examples import FILLERS
from seeit.changes.proposals import open_for_editing
from seeit.changes.secret_lines import is_meant_to_block, lines_for_secrets, with_their_exceptions
from seeit.changes.states import State
from seeit.changes.trial import try_edits
from seeit.commands.check.project import Project
from seeit.commands.check.rules.expectation import not_findable, sound_entries
from seeit.core.config import OWN_FILE
from seeit.core.editing import toml_with
from seeit.core.model import Change, Secret
from seeit.core.text import decode_utf8
from seeit.core.words import joined, listed
from seeit.core.workspace import Workspace
from seeit.core.writing import Proposal, is_writable_place, merge_into
from seeit.ignore.dialects import NPM_IGNORE
from seeit.ignore.matcher import Matcher


def harmless_edits(
    project: Project, assistants: Sequence[Assistant], targets: dict[str, Secret], secrets: Collection[str]
) -> tuple[list[Proposal], list[str]]:
    """Try broad patterns, then narrow ones. Drop any that affect other files."""
    for narrow in (False, True):
        lines = lines_for_secrets(project.state, targets, assistants, narrow=narrow)
        proposals, problems, strays = _edits(project, assistants, lines, secrets)
        if not strays:
            return proposals, problems
    others = list(dict.fromkeys(change.path for change in strays))
    matcher = Matcher(lines, NPM_IGNORE)
    harmful = {number for path in others for number in matcher.lines_covering(path)}
    lines = [line for number, line in enumerate(lines, start=1) if number not in harmful]
    proposals, problems, strays = _edits(project, assistants, lines, secrets)
    covering = Matcher([] if strays else lines).covering
    left = listed([path for path in targets if not covering(path)] or ["the policy's files"])
    problems.append(f"No line blocks {left} and leaves {listed(others)} as it is.")
    return [] if strays else proposals, problems


def edits_for_lines(
    project: Project, assistants: Sequence[Assistant], lines: list[str]
) -> tuple[list[Proposal], list[str]]:
    """The edits for lines that the user chose. Everything that those lines match may be blocked."""
    new = [line for line in lines if line not in project.config.blocked]
    proposals, problems, strays = _edits(project, assistants, new, (), also_meant=lines)
    if strays:
        others = listed(list(dict.fromkeys(each.path for each in strays)))
        return [], [*problems, f"These lines would also change {others}."]
    return proposals, problems


def _edits(
    project: Project,
    assistants: Sequence[Assistant],
    policy_lines: list[str],
    secrets: Collection[str],
    also_meant: Sequence[str] = (),
) -> tuple[list[Proposal], list[str], list[Change]]:
    """The proposals, what they leave undone, and the changes of access that they are not meant to bring."""
    old_lines = sound_entries(project.config)
    lines = [*old_lines, *policy_lines]
    state, proposals, problems, for_the_policy = project.state, dict[str, Proposal](), [], []
    for assistant in assistants:
        try:
            for proposal in _blocking(state, assistant, lines):
                merge_into(proposals, proposal)
                state = state.edited([proposal])
        except CannotEditError as error:
            problems.append(f"Nothing is blocked for {assistant.title}, because {error}.")
            continue
        failures = not_blocked(lines, state.files, state.resolver(assistant))
        others = [one for one in failures if not is_kept_open_by_git(one.path, assistant, state.workspace)]
        problems += (f"For {assistant.title}, {failure.path} stays {failure.state}." for failure in others)
        # The user has to take those files out of git. Until then, the policy would fail for this assistant.
        if others != failures:
            continue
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

    is_meant = partial(is_meant_to_block, secrets, Matcher([*old_lines, *also_meant]))
    trial = try_edits(
        project.workspace, [*proposals.values()], assistants, is_meant, links=project.state.links
    )
    if trial.objection:
        return [], [*problems, f"No edit is made, because {trial.objection}."], []
    return list(proposals.values()), problems, trial.harm


def _blocking(state: State, assistant: Assistant, lines: list[str]) -> list[Proposal]:
    """The edits for one assistant. A line that the file already has is not added again."""

    def proposals_for(entries: Collection[str]) -> list[Proposal]:
        own = lines_for(assistant, with_their_exceptions(entries, lines), state.files, state.workspace)
        proposals = proposals_to_block(own, assistant, state.workspace, state.files) if own else []
        return [proposal for proposal in proposals if proposal.after != proposal.before]

    def failing(side: State) -> set[str]:
        return {failure.pattern.text for failure in not_blocked(lines, side.files, side.resolver(assistant))}

    entries = failing(state)
    if not (proposals := proposals_for(entries)):
        return []
    blocker, text = assistant.editing.blocker(state.workspace), decode_utf8(proposals[0].before or b"")
    futile = {entry for entry in failing(state.edited(proposals)) if blocker.entry(entry) in text}
    return proposals_for(entries - futile) if futile else proposals


def already_held(project: Project) -> Sequence[Assistant]:
    """The assistants for which the project's policy is enforced today, if it has one."""
    config = project.config
    has_a_policy = config.blocked or config.findable or config.assistants
    return held_to_policy(config, assistants_in_use([project.workspace])) if has_a_policy else ()


def policy_with(project: Project, blocked: Sequence[str], assistants: Sequence[str]) -> Proposal | None:
    """The edit that adds entries to `[expect]`. None if it already has them all."""
    config, workspace = project.config, project.workspace
    held = [each.name for each in already_held(project)]
    names = [name for name in assistants if name not in held]
    # A list takes the place of the default, so it must also name those that were held by default.
    if names and not config.assistants:
        names = [each.name for each in assistants_named(*held, *names)]
        names = [] if names == [DEFAULT] == [each.name for each in assistants_in_use([workspace])] else names
    if not (blocked or names):
        return None
    path = config.file or OWN_FILE
    file = open_for_editing(workspace, path)
    if file is None or not is_writable_place(workspace, path):
        raise CannotEditError(f"{path} is a symlink, outside the root, or not UTF-8")
    text: str | None = file.text
    for key, entries in (("blocked", blocked), ("assistants", names)):
        if entries and text is not None:
            text = toml_with(text, (*config.table, "expect", key), list(entries))
    if text is None:
        raise CannotEditError(f"[expect] in {path} has a form that seeit cannot add to")
    return file.with_text(text)


def in_the_project(
    project: Project, assistants: Sequence[Assistant], *, is_asked: bool
) -> tuple[list[Assistant], list[str]]:
    """The assistants to block in the project's files, and why a requested one is left out."""
    workspace, shared, refusals = project.workspace, [], []
    for assistant in assistants:
        if not assistant.editing.blocker(workspace).is_personal:
            shared.append(assistant)
        elif is_asked and assistant.editing.shared_blocker:
            in_project = assistant.blocking_with(assistant.editing.shared_blocker)
            if why := _objection(workspace, in_project):
                refusals.append(
                    f"The project's {in_project.editing.blocker(workspace).file} is not written: {why}."
                )
            else:
                shared.append(in_project)
    return shared, refusals


def _objection(workspace: Workspace, assistant: Assistant) -> str:
    """The harm that a first block in the project's settings would do. Empty if there is none."""
    try:
        proposal = proposal_to_block([f"/{FILLERS[0]}"], assistant, workspace)
    except CannotEditError as error:
        return str(error)
    trial = try_edits(workspace, [proposal], [assistant], lambda change: not change.opens)
    harm = [f"switch off {each.name} ({each.setting} in {each.file})" for each in trial.lost]
    harm += (f"open what {each.cause.source} denies (`{each.cause.pattern}`)" for each in trial.harm[:1])
    return f"it would {joined(harm)}" if harm else trial.obstacle
