"""What was worked out in one folder of a multi-root window, in the labels of the whole."""

from seeit.model import Reason
from seeit.workspace.workspace import Workspace


def relabelled_reasons(reasons: tuple[Reason, ...], own: Workspace, whole: Workspace) -> tuple[Reason, ...]:
    def moved(reason: Reason, file: str) -> Reason:
        new = whole.relabelled(file, own)
        return reason._replace(file=new, source=reason.source.replace(file, new, 1))

    return tuple(moved(reason, reason.file) if reason.file else reason for reason in reasons)
