"""`seeit scan`: the whole tree, for one assistant or several."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from seeit.assistants.base import Assistant
from seeit.ignore.evaluator import Folder
from seeit.ignore.policy import Citation
from seeit.ignore.tally import AccessTally, counts_of
from seeit.ignore.walk import is_findable
from seeit.model import Access, Dispute, SeeitError
from seeit.workspace.names import names_holding
from seeit.workspace.secret_names import SECRET_FRAGMENTS, looks_secret
from seeit.workspace.tree import is_outside
from seeit.workspace.workspace import Workspace


class PatternCount(NamedTuple):
    access: Access
    citation: Citation
    files: int
    folders: int


class Scan(NamedTuple):
    """`patterns` has the heaviest first. `secrets` are the secret-looking files that are not blocked."""

    assistant: Assistant
    tally: AccessTally
    counts: dict[str, int]
    patterns: list[PatternCount]
    disputes: Counter[Dispute]
    secrets: list[tuple[str, Access]]
    # Without those about what a built-in list hides, which every repository has.
    notable_disputes: Counter[Dispute]


def scan(
    workspace: Workspace,
    assistants: Sequence[Assistant],
    start: str,
    *,
    everything: bool,
    on_progress: Callable[[int], None] | None = None,
) -> list[Scan]:
    resolvers = [assistant.resolver(workspace) for assistant in assistants]
    real = resolvers[0].real_folder(start and start.rstrip("/") + "/")
    if real is None or workspace.tree.kind(real) != "folder":
        raise SeeitError(f"{start} is not a folder")
    if ".git" in real.split("/"):
        raise SeeitError("scan never enters .git")
    if is_outside(real):
        raise SeeitError(f"{real} is outside the root, {workspace.root}")

    def anyone_finds(folder: Folder) -> bool:
        """So that every assistant lists the same entries."""
        return any(resolver.chain(folder.path).access == "findable" for resolver in resolvers)

    if everything:
        workspace.disk.expect_walk(real)
    enters = is_findable if len(resolvers) == 1 else anyone_finds
    tallies = [
        AccessTally(resolver, real, None if everything else enters, on_progress) for resolver in resolvers
    ]
    return [_summed_up(assistant, tally) for assistant, tally in zip(assistants, tallies, strict=True)]


def _summed_up(assistant: Assistant, tally: AccessTally) -> Scan:
    files, folders = tally.totals()
    weights: dict[tuple[Access, Citation], PatternCount] = {}
    disputes: Counter[Dispute] = Counter()
    notable: Counter[Dispute] = Counter()
    for decision, entries in (files + folders).items():
        is_routine = decision.access == "hidden" and decision.stage and not decision.citation.file
        for dispute in decision.disputes:
            disputes[dispute] += entries
            if not is_routine:
                notable[dispute] += entries
        if decision.stage:
            key = decision.access, decision.citation
            *_, file_count, folder_count = weights.get(key, (0, 0))
            weights[key] = PatternCount(*key, file_count + files[decision], folder_count + folders[decision])
    candidates = names_holding((contents.files for contents in tally.folders), SECRET_FRAGMENTS)
    secrets = {
        contents.path + name: access
        for contents in tally.folders
        for name in candidates.intersection(contents.files)
        if (access := contents.special.get(name, contents.common).access) != "blocked"
        and looks_secret(contents.path + name)
    }
    patterns = sorted(
        weights.values(),
        key=lambda weight: (
            -weight.files - weight.folders,
            weight.citation.source,
            weight.citation.pattern or "",
        ),
    )
    return Scan(
        assistant, tally, counts_of(files, folders), patterns, disputes, sorted(secrets.items()), notable
    )
