"""Assistants for which a block in the project would replace each user's own settings."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from seeit.assistants.base import Assistant
from seeit.assistants.settings import reads_own_settings
from seeit.changes.blocking import CannotEditError, proposal_to_block
from seeit.changes.examples import FILLERS
from seeit.changes.secret_lines import is_meant_to_block, lines_for_secrets
from seeit.changes.trial import resolver_after, resolver_before, try_edits
from seeit.checks.project import Project
from seeit.checks.rules.expectation import sound_entries
from seeit.checks.spared import is_spared
from seeit.ignore.matcher import Matcher
from seeit.model import Change, Paste, Secret
from seeit.words import joined
from seeit.workspace.workspace import Workspace


def in_the_project(
    project: Project, assistants: Sequence[Assistant], *, is_asked: bool
) -> tuple[list[Assistant], list[str]]:
    """Those that are to be blocked in the project's files, and why one that was asked for is not."""
    workspace, shared, refusals = project.workspace, [], []
    for assistant in assistants:
        if not assistant.blocker(workspace).is_personal:
            shared.append(assistant)
        elif is_asked and assistant.shared_blocker:
            in_project = assistant._replace(blocker=assistant.shared_blocker)
            if why := _objection(workspace, in_project):
                refusals.append(f"{in_project.blocker(workspace).file} is not written: {why}.")
            else:
                shared.append(in_project)
    return shared, refusals


def _objection(workspace: Workspace, assistant: Assistant) -> str:
    """What harm the project's first block would do, whichever file it is for."""
    try:
        proposal = proposal_to_block([f"/{FILLERS[0]}"], assistant, workspace)
    except CannotEditError as error:
        return str(error)
    trial = try_edits(workspace, [proposal], [assistant], lambda change: not change.opens)
    harm = [f"switch off {each.name} ({each.setting} in {each.file})" for each in trial.lost]
    harm += (f"open what {each.cause.source} denies (`{each.cause.pattern}`)" for each in trial.harm[:1])
    return f"it would {joined(harm)}" if harm else ""


def lines_for_own_settings(
    project: Project, assistants: Sequence[Assistant], targets: dict[str, Secret], secrets: Collection[str]
) -> tuple[list[tuple[Assistant, Paste]], list[str]]:
    """The lines that the user can paste for each assistant, or why there are none."""
    here, pastes, obstacles = project.workspace.on_this_machine(), [], []
    policy = Matcher(sound_entries(project.config))
    wanted = {path: secret for path in secrets if (secret := project.known_secrets.of(path))} | targets
    for assistant in assistants:
        resolver = resolver_before(here, assistant)
        exposed = {path: each for path, each in wanted.items() if resolver.resolve(path).access != "blocked"}
        try:
            if exposed and not reads_own_settings(here):
                raise CannotEditError("they belong in your own settings, which --isolated leaves unread")
            is_meant = partial(is_meant_to_block, secrets, policy)
            pastes += [(assistant, _paste(project, here, assistant, exposed, is_meant))] if exposed else []
        except CannotEditError as error:
            obstacles.append(f"There are no lines for {assistant.title}: {error}.")
    return pastes, obstacles


def _paste(
    project: Project,
    here: Workspace,
    assistant: Assistant,
    exposed: dict[str, Secret],
    is_meant: Callable[[Change], bool],
) -> Paste:
    blocker = assistant.blocker(here)
    for narrow in (False, True):
        lines = lines_for_secrets(
            project.state, exposed, [assistant], narrow=narrow, is_spared=partial(is_spared, project)
        )
        proposal = proposal_to_block(lines, assistant, here)
        after = resolver_after(here, [proposal], assistant)
        is_enough = all(after.resolve(path).access == "blocked" for path in exposed)
        if is_enough and try_edits(here, [proposal], [assistant], is_meant, links=project.state.links).passed:
            place = blocker.file if blocker.set_up else blocker.place
            return Paste(blocker.file, f"to {place}", (*blocker.set_up, *map(blocker.entry, lines)))
    raise CannotEditError(f"no line in {blocker.file} blocks the secrets and leaves all else as it is")
