"""A source that cannot be read may hold a rule, so it puts a dispute on every file that it could reach."""

from seeit.ignore.access import AccessResolver
from seeit.model import STRICTNESS, Access, Dispute, Source
from seeit.workspace.tree import is_outside, split


def disputes_from_unreadable(
    path: str, access: Access, unreadable: list[Source], resolver: AccessResolver
) -> tuple[Dispute, ...]:
    disputes = []
    for source in unreadable:
        folder, name = split(source.path)
        stage = next((stage for stage in resolver.evaluator.policy.stages if stage.file_name == name), None)
        if source.role in ("chat store", "folder", "rule file") or (
            stage and not is_outside(folder) and not path.startswith(folder)
        ):
            continue
        only_hides = stage.effect == "hides" if stage else source.role in ("ignore file", "git configuration")
        worst: Access = "hidden" if only_hides else "blocked"
        if STRICTNESS[worst] > STRICTNESS[access]:
            disputes.append(
                Dispute(worst, f"{source.path} may exclude it, and cannot be read: {source.detail}")
            )
    return tuple(disputes)
