"""The edits that block a project's secrets, and the policy that holds them. All is proven on the tree."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from seeit.advice.blocking import CannotEditError, not_blocked, proposal_to_block, with_their_exceptions
from seeit.advice.few_patterns import stays_readable
from seeit.assistants import assistants_in_use, binding_names
from seeit.assistants.base import Assistant
from seeit.checks.project import Project
from seeit.checks.rules.expectation import not_findable, sound_entries
from seeit.checks.rules.exposed_secret import git_ignored_secrets
from seeit.checks.rules.reopened_secret import is_reopened_on_purpose
from seeit.checks.run import checked_config
from seeit.checks.secret_lines import lines_for_secrets
from seeit.ignore.matcher import Matcher
from seeit.ignore.matching.dialects import NPM_IGNORE
from seeit.ignore.secrets_on_disk import secrets_on_disk
from seeit.ignore.walk import SearchableFiles
from seeit.model import Change, Secret, listed
from seeit.protect.policy import policy_with
from seeit.surveys.changes import AccessChanges
from seeit.surveys.states import State
from seeit.workspace.file_kinds import is_template
from seeit.workspace.file_list import FileList
from seeit.workspace.snapshot import LINK_MODE
from seeit.workspace.text import decode_utf8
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
    files_looked_at: int
    not_entered: list[str]


def plan_protection(workspace: Workspace, chosen: Sequence[Assistant]) -> Protection:
    """With none `chosen`, it is for each assistant in use."""
    config = checked_config(workspace)
    assistants = chosen or assistants_in_use([workspace], binding_names(config.assistants))
    state, found, number = _survey(workspace)
    project = Project(state, config)
    found = {path: each for path, each in found.items() if _is_wanted(project, path, each)}
    left_readable = {path: each for path, each in found.items() if stays_readable(path, each)}
    secrets = {path: each for path, each in found.items() if path not in left_readable}

    told_of = (path for *_, paths in git_ignored_secrets(project) for path in paths if path not in found)
    to_come = [path for path in told_of if _is_wanted(project, path, Secret("name"))]
    targets = dict.fromkeys(to_come, Secret("name")) | secrets
    held = Matcher(sound_entries(config))
    targets = {path: each for path, each in targets.items() if not held.covering(path)}
    proposals, problems = _harmless_edits(project, assistants, targets, secrets)
    exposed = {
        path
        for path in secrets
        if any(state.resolver(each).resolve(path).access != "blocked" for each in assistants)
    }
    return Protection(
        assistants=assistants,
        secrets=secrets,
        left_readable=left_readable,
        exposed=exposed,
        to_come=to_come,
        proposals=proposals,
        problems=problems,
        files_looked_at=number,
        not_entered=state.ignored,
    )


def _survey(workspace: Workspace) -> tuple[State, dict[str, Secret], int]:
    """Git-ignored files count too, as that is where most secrets are."""
    state = State(workspace, FileList())
    resolver = state.resolver()
    batches = SearchableFiles(resolver).with_excluded
    secrets = secrets_on_disk(resolver, batches, contents=True)
    links = {batch.folder.path + name: LINK_MODE for batch in batches for name in batch.links}
    state.files = FileList.of(batch.folder.path + name for batch in batches for name in batch.files).changing(
        links
    )
    state.ignored = [folder.path for batch in batches for folder in batch.not_entered]
    # Some assistants go by a link's target alone.
    for link in links.keys() & secrets.keys():
        target = resolver.real_path(link)
        if target in state.files and not is_template(target):
            secrets.setdefault(target, secrets[link]._replace(by="contents", what=f"the text of {link}"))
        del secrets[link]
    return state, secrets, sum(len(batch.files) for batch in batches)


def _is_wanted(project: Project, path: str, secret: Secret) -> bool:
    return secret.by == "policy" or (project.is_linted(path) and not is_reopened_on_purpose(project, path))


def _harmless_edits(
    project: Project, assistants: Sequence[Assistant], targets: dict[str, Secret], secrets: Collection[str]
) -> tuple[list[Proposal], list[str]]:
    """Wide lines if they change no other file; else narrow ones; else those of them that do not."""
    for narrow in (False, True):
        lines = lines_for_secrets(project, targets, assistants, narrow=narrow)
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
    return [] if strays else proposals, [
        *problems,
        f"No line blocks {left} and leaves {listed(others)} as it is.",
    ]


def _edits(
    project: Project, assistants: Sequence[Assistant], new_lines: list[str], secrets: Collection[str]
) -> tuple[list[Proposal], list[str], list[Change]]:
    """The proposals, what they leave undone, and the changes of access that they are not meant to bring."""
    lines = [*sound_entries(project.config), *new_lines]
    state, proposals, problems, held = project.state, dict[str, Proposal](), [], []
    for assistant in assistants:
        try:
            if proposal := _blocking(state, assistant, lines):
                proposals[proposal.file] = proposals.get(proposal.file, proposal)._replace(
                    after=proposal.after
                )
                state = state.edited([proposal])
        except CannotEditError as error:
            problems.append(f"Nothing is blocked for {assistant.title}: {error}.")
            continue
        failures = not_blocked(lines, state.files, state.resolver(assistant))
        problems += (f"For {assistant.title}, {each.path} stays {each.state}." for each in failures)
        if assistant.name in binding_names(project.config.assistants) or not any(
            not_findable(project.changing(state), assistant)
        ):
            held.append(assistant.name)
        else:
            problems.append(
                f"The policy cannot name {assistant.name}, as its `findable` entries do not hold for it."
            )
    try:
        if lines and (policy := policy_with(project, new_lines, held)):
            proposals[policy.file] = policy
    except CannotEditError as error:
        problems.append(f"The policy is not written: {error}.")

    meant = Matcher(sound_entries(project.config))
    strays = [
        change
        for assistant in assistants
        for change in AccessChanges(project.state, state, assistant, proposals).among(project.state.files)
        if change.before == "blocked"
        or (
            change.after == "blocked"
            and not _is_meant(state.resolver().real_path(change.path), change, secrets, meant)
        )
    ]
    return list(proposals.values()), problems, strays


def _is_meant(real_path: str, change: Change, secrets: Collection[str], policy: Matcher) -> bool:
    return real_path in secrets or change.secret is not None or policy.covering(real_path) is not None


def _blocking(state: State, assistant: Assistant, lines: list[str]) -> Proposal | None:
    """A line that is there and does not help is not added again."""

    def proposal_for(entries: Collection[str]) -> Proposal | None:
        own = with_their_exceptions(entries, lines)
        return proposal_to_block(own, assistant, state.workspace) if own else None

    def failing(side: State) -> set[str]:
        return {failure.pattern.text for failure in not_blocked(lines, side.files, side.resolver(assistant))}

    entries = failing(state)
    if (proposal := proposal_for(entries)) is None:
        return None
    blocker, text = assistant.blocker(state.workspace), decode_utf8(proposal.before or b"")
    futile = {entry for entry in failing(state.edited([proposal])) if blocker.entry(entry) in text}
    return proposal_for(entries - futile) if futile else proposal
