"""`seeit scan`: the whole tree, for one assistant or several."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from seeit.assistants.base import Assistant, Resolver
from seeit.assistants.chats.text import TextEvidence
from seeit.assistants.in_use import open_history
from seeit.core import limits
from seeit.core.errors import SeeitError
from seeit.core.file_list import by_folder
from seeit.core.model import Access, Dispute, Secret
from seeit.core.names import is_source_or_media
from seeit.core.tree import is_outside
from seeit.core.workspace import Source, Workspace, size_of
from seeit.ignore.rules import Citation
from seeit.ignore.tally import AccessTally, counts_of, tallies_of
from seeit.ignore.walk import is_findable, is_worth_entering, walk
from seeit.secrets.decision import Coverage, coverage_of, secrets_of
from seeit.secrets.origins import is_for_an_assistant

SMALL_FILES = "small files that are not source"


class PatternCount(NamedTuple):
    access: Access
    citation: Citation
    files: int
    folders: int


class Scan(NamedTuple):
    """One assistant's scan. `patterns` is sorted by files excluded, and `secrets` are those not blocked."""

    assistant: Assistant
    resolver: Resolver
    tally: AccessTally
    counts: dict[str, int]
    patterns: list[PatternCount]
    disputes: Counter[Dispute]
    secrets: list[tuple[str, Access, Secret]]
    coverage: Coverage
    # The disputes, without those about what a built-in list hides, which every repository has.
    notable_disputes: Counter[Dispute]
    # The secrets, with those that are blocked.
    all_secrets: dict[str, Secret]


def scan(
    workspace: Workspace,
    assistants: Sequence[Assistant],
    start: str,
    *,
    everything: bool,
    contents: bool = False,
) -> list[Scan]:
    resolvers = [assistant.resolver(workspace) for assistant in assistants]
    real = resolvers[0].real_folder(start and start.rstrip("/") + "/")
    if real is None or workspace.tree.kind(real) != "folder":
        raise SeeitError(f"{start} is not a folder")
    if ".git" in real.split("/"):
        raise SeeitError("scan never enters .git")
    if is_outside(real):
        raise SeeitError(f"{real} is outside the root, {workspace.root}")

    find = secrets_of(workspace).in_folders
    if not contents:
        find = partial(find, may_open=partial(_is_worth_opening, workspace))
    enters = None if everything else is_findable
    first = resolvers[0]
    tallies, secrets = tallies_of(resolvers, real, enters, find)
    # An excluded folder may still be readable, and is where secrets mostly are.
    skipped = (path for folder in tallies[0].folders for path in folder.not_entered)
    below = (path for path in skipped if is_worth_entering(first.evaluator.folder(path)))
    batches = (batch for path in below for batch in walk(first.evaluator, path, is_worth_entering))
    secrets |= find([(batch.folder.path, batch.files) for batch in batches])
    if not real:
        secrets |= first.secrets.in_git_config()
    coverage = coverage_of(workspace) if contents else coverage_of(workspace, SMALL_FILES)
    return [
        _summed_up(resolver, tally, secrets, coverage)
        for resolver, tally in zip(resolvers, tallies, strict=True)
    ]


def _is_worth_opening(workspace: Workspace, path: str) -> bool:
    if is_for_an_assistant(path):
        return True
    return not is_source_or_media(path) and 0 < size_of(workspace, path) <= limits.SMALL_FILE_BYTES


def by_exposure(scans: Sequence[Scan]) -> list[Scan]:
    """Sorts scans so that the assistant that can read the most comes first."""
    return sorted(
        scans, key=lambda result: (-len(result.secrets), result.counts["blocked"], -result.counts["findable"])
    )


def access_by_entry(scans: Sequence[Scan], skipped: Collection[str] = ()) -> dict[str, list[Access]]:
    """Each assistant's access to every entry that any of them lists, outside the `skipped` folders."""
    listed = [
        {
            path: decision.access
            for folder in result.tally.folders
            if folder.path not in skipped
            for path, decision in folder.entries()
        }
        for result in scans
    ]
    entered = {folder.path for result in scans for folder in result.tally.folders}
    return {
        path: [
            known.get(path) or result.resolver.resolve(path).access
            for known, result in zip(listed, scans, strict=True)
        ]
        for path in dict.fromkeys(chain.from_iterable(listed))
        if path not in entered
    }


def differing_entries(scans: Sequence[Scan]) -> dict[str, list[Access]]:
    """The entries on which the assistants disagree."""
    if len(scans) == 1:
        return {}
    first, *others = ({folder.path: folder.accesses() for folder in result.tally.folders} for result in scans)
    agreed = {path for path in first if all(other.get(path) == first[path] for other in others)}
    return {
        path: accesses for path, accesses in access_by_entry(scans, agreed).items() if len(set(accesses)) > 1
    }


def _summed_up(
    resolver: Resolver, tally: AccessTally, secrets: dict[str, Secret], coverage: Coverage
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
            count = weights.get(key) or PatternCount(*key, files=0, folders=0)
            weights[key] = count._replace(
                files=count.files + files[decision], folders=count.folders + folders[decision]
            )
    exposed: list[tuple[str, Access, Secret]] = [
        (folder + name, result.access, secrets[folder + name])
        for folder, names in by_folder(sorted(secrets))
        for name, result in zip(names, resolver.resolve_in(folder, names), strict=True)
        if result.access != "blocked"
    ]
    patterns = sorted(
        weights.values(),
        key=lambda count: (-count.files - count.folders, count.citation.source, count.citation.pattern or ""),
    )
    return Scan(
        assistant=resolver.assistant,
        resolver=resolver,
        tally=tally,
        counts=counts_of(files, folders),
        patterns=patterns,
        disputes=disputes,
        secrets=exposed,
        coverage=coverage,
        notable_disputes=notable,
        all_secrets=secrets,
    )


def sources(workspace: Workspace, assistants: Sequence[Assistant], chat_store: str | None) -> list[Source]:
    for assistant in assistants:
        resolver = assistant.resolver(workspace)
        # The walk records each ignore file that it reads.
        for batch in walk(resolver.evaluator, "", is_findable):
            if misnamed := assistant.pitfalls.misnamed:
                for path, meant in misnamed.among(batch.folder.path, batch.files):
                    detail = f"never read; its lines belong in {meant}"
                    workspace.record(Source(path, "misnamed", "found", detail))
        history = open_history(workspace, [assistant], chat_store)
        if current := history.current():
            history.log(current, TextEvidence(resolver))
    return list(workspace.sources.values())
