"""`seeit scan`: the whole tree, for one assistant or several."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from seeit.assistants.base import Assistant
from seeit.ignore.access import AccessResolver
from seeit.ignore.evaluator import Folder
from seeit.ignore.policy import Citation
from seeit.ignore.secrets_on_disk import secrets_on_disk
from seeit.ignore.tally import AccessTally, counts_of
from seeit.ignore.walk import is_findable, is_worth_entering, walk
from seeit.model import Access, Dispute, Secret, SeeitError
from seeit.workspace.file_list import by_folder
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
    resolver: AccessResolver
    tally: AccessTally
    counts: dict[str, int]
    patterns: list[PatternCount]
    disputes: Counter[Dispute]
    secrets: list[tuple[str, Access, Secret]]
    by_contents: bool
    # Without those about what a built-in list hides, which every repository has.
    notable_disputes: Counter[Dispute]


def scan(
    workspace: Workspace,
    assistants: Sequence[Assistant],
    start: str,
    *,
    everything: bool,
    contents: bool = False,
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

    enters = is_findable if len(resolvers) == 1 else anyone_finds
    tallies = [
        AccessTally(
            each, real, None if everything else enters, on_progress, with_secrets=each is resolvers[0]
        )
        for each in resolvers
    ]
    contents = contents and not workspace.names_only
    secrets = tallies[0].secrets
    if contents:
        # A hidden folder can be read, and is where secrets mostly are.
        batches = list(walk(resolvers[0].evaluator, real, None if everything else is_worth_entering))
        secrets = secrets_on_disk(resolvers[0], batches, contents=True)
    return [_summed_up(*each, secrets, contents) for each in zip(assistants, resolvers, tallies, strict=True)]


def _summed_up(
    assistant: Assistant,
    resolver: AccessResolver,
    tally: AccessTally,
    secrets: dict[str, Secret],
    by_contents: bool,
) -> Scan:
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
    exposed: list[tuple[str, Access, Secret]] = [
        (folder + name, result.access, secrets[folder + name])
        for folder, names in by_folder(sorted(secrets))
        for name, result in zip(names, resolver.resolve_in(folder, names), strict=True)
        if result.access != "blocked"
    ]
    patterns = sorted(
        weights.values(),
        key=lambda weight: (
            -weight.files - weight.folders,
            weight.citation.source,
            weight.citation.pattern or "",
        ),
    )
    return Scan(
        assistant=assistant,
        resolver=resolver,
        tally=tally,
        counts=counts_of(files, folders),
        patterns=patterns,
        disputes=disputes,
        secrets=exposed,
        by_contents=by_contents,
        notable_disputes=notable,
    )
