"""The one way to find an edit: candidates in order, and one test of a goal."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

from seeit.assistants.base import Assistant, Resolver
from seeit.changes.trial import Trial, resolver_of, try_edits, with_edits
from seeit.core.model import Change
from seeit.core.workspace import Workspace
from seeit.core.writing import Proposal
from seeit.ignore.matcher import Matcher


class Goal(NamedTuple):
    """What an edit is for. Without `is_meant`, it may block and hide anything, and may open nothing."""

    assistants: Sequence[Assistant]
    # Whether a change to a path is wanted. Any other change is harm.
    is_meant: Callable[[Change], bool] = lambda change: not change.opens
    # Whether the edit does its job, given an assistant's resolver after it.
    is_reached: Callable[[Resolver], bool] = lambda after: True
    # The symlinks to judge. A link can lead to a changed file from anywhere.
    links: Collection[str] = ()


class Proposing(Protocol):
    """A candidate: some edits to try, in any record that also holds what its maker needs later."""

    @property
    def proposals(self) -> Sequence[Proposal]: ...


C = TypeVar("C", bound=Proposing)


class SearchResult(NamedTuple, Generic[C]):
    """The candidate that was `found`, if any was, and the real files whose access it changes."""

    found: C | None
    changes: list[Change]
    # The candidates that would do the job but also do harm, each with its trial.
    refused: list[tuple[C, Trial]]


def find_edit(workspace: Workspace, candidates: Iterable[C], goal: Goal) -> SearchResult[C]:
    """Finds the first candidate that reaches the goal and does no harm."""
    refused: list[tuple[C, Trial]] = []
    for candidate in candidates:
        edited = with_edits(workspace, candidate.proposals)
        if not all(goal.is_reached(resolver_of(edited, assistant)) for assistant in goal.assistants):
            continue
        trial = try_edits(workspace, candidate.proposals, goal.assistants, goal.is_meant, links=goal.links)
        if trial.passed:
            return SearchResult(candidate, list(trial.changes), refused)
        refused.append((candidate, trial))
    return SearchResult(None, [], refused)


def meant_to_block(paths: Collection[str], lines: Sequence[str]) -> Callable[[Change], bool]:
    """The `is_meant` of an edit that blocks some paths. It may also block secrets, and what `lines` match."""
    matcher = Matcher(lines)

    def is_meant(change: Change) -> bool:
        if change.opens:
            return False
        if change.is_example or change.after != "blocked" or change.path in paths:
            return True
        is_a_secret = change.secret is not None and change.secret.by != "policy"
        return is_a_secret or matcher.covering(change.path) is not None

    return is_meant
