"""What seeit says that the guard does to a key, beside what it was seen to do."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from seeit.assistants.base import Assistant
from seeit.assistants.guarding import Route, Status, status_of
from seeit.core.model import Cover
from seeit.core.workspace import Workspace

Fate = Literal["masked", "stopped", "sent", "unknown"]


class ProbedRoute(NamedTuple):
    route: Route
    predicted: Cover
    observed: Fate

    @property
    def agrees(self) -> bool | None:
        """False only if a key that seeit said would be kept back was sent."""
        if self.observed == "unknown":
            return None
        return self.observed != "sent" or self.predicted == "not covered"


class ProbedGuard(NamedTuple):
    """A guard that is installed. It has no `routes` if it was not tried."""

    # The user's own, and not the twin's.
    status: Status
    routes: Sequence[ProbedRoute] = ()
    # Why some routes are unknown, or why a guard that is on was not tried.
    why_unknown: str = ""

    @property
    def disagrees(self) -> bool:
        return any(route.agrees is False for route in self.routes)


def untried_guard(assistant: Assistant, workspace: Workspace, why: str) -> ProbedGuard | None:
    """None if the guard is not installed."""
    if assistant.guarding and (status := status_of(assistant.guarding(), workspace)).is_installed:
        return ProbedGuard(status, why_unknown=why if status.is_on else "")
    return None
