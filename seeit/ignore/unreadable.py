"""A source that cannot be read may hold a pattern, so it puts a dispute on every file that it could reach."""

from seeit.ignore.policy import ACCESS_OF, Policy
from seeit.model import STRICTNESS, Access, Dispute, Source
from seeit.workspace.tree import is_outside, split


def disputes_from_unreadable(
    path: str, access: Access, unreadable: list[Source], policy: Policy
) -> tuple[Dispute, ...]:
    disputes = []
    for source in unreadable:
        worst = _worst_effect(source, path, policy)
        if STRICTNESS[worst] > STRICTNESS[access]:
            disputes.append(
                Dispute(worst, f"{source.path} may exclude it, and cannot be read: {source.detail}")
            )
    return tuple(disputes)


def _worst_effect(source: Source, path: str, policy: Policy) -> Access:
    if source.role in ("chat store", "folder", "rule file"):
        return "findable"
    folder, name = split(source.path)
    stage = next((stage for stage in policy.stages if stage.file_name == name), None)
    if stage and stage.disabled_because:
        return "findable"
    if stage is None:
        return "hidden" if source.role in ("ignore file", "git configuration") else "blocked"
    return ACCESS_OF[stage.effect] if is_outside(folder) or path.startswith(folder) else "findable"
