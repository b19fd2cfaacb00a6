"""The access of everything below a folder."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from seeit.core.model import ACCESSES, Access, Dispute, Secret
from seeit.core.tree import is_outside
from seeit.ignore.access import AccessResolver
from seeit.ignore.match_chain import MatchChain
from seeit.ignore.rules import Citation
from seeit.ignore.walk import Batch, Enters, is_findable, walk_in_parts


class Decision:
    """An access, with the pattern that decides it. Many files share one, so it is compared by identity."""

    __slots__ = ("access", "citation", "disputes", "stage")

    def __init__(
        self, access: Access, disputes: tuple[Dispute, ...], stage: str | None, citation: Citation
    ) -> None:
        self.access = access
        self.disputes = disputes
        self.stage = stage
        self.citation = citation


_NO_PATTERN = Citation(file=None, line=None, pattern=None, source="")


class Contents(NamedTuple):
    """One folder. A file that is not in `special` has the `common` decision; `not_entered` is by label."""

    path: str
    files: list[str]
    common: Decision
    special: dict[str, Decision]
    not_entered: dict[str, Decision]
    links: list[str]

    def accesses(self) -> tuple[object, ...]:
        """What has to be equal for two assistants to agree on the whole folder."""
        common = self.common.access
        special = {
            name: decision.access for name, decision in self.special.items() if decision.access != common
        }
        return common, special, {path: decision.access for path, decision in self.not_entered.items()}

    def entries(self) -> Iterator[tuple[str, Decision]]:
        for name in sorted(self.files):
            yield self.path + name, self.special.get(name, self.common)
        yield from self.not_entered.items()


class AccessTally(NamedTuple):
    """The decision on every entry below `start`."""

    start: str
    folders: list[Contents]

    def entries(self) -> Iterator[tuple[str, Decision]]:
        return (entry for folder in self.folders for entry in folder.entries())

    def totals(self) -> tuple[Counter[Decision], Counter[Decision]]:
        """How many files, and how many folders that were not entered, have each decision."""
        files: Counter[Decision] = Counter()
        folders: Counter[Decision] = Counter()
        for _, names, common, special, not_entered, _ in self.folders:
            files[common] += len(names) - len(special)
            if special or not_entered:
                files.update(special.values())
                folders.update(not_entered.values())
        # The plus sign drops the counts of zero.
        return +files, folders


def tallies_of(
    resolvers: Sequence[AccessResolver],
    start: str,
    enters: Enters,
    find_secrets: Callable[[list[tuple[str, list[str]]]], dict[str, Secret]] = lambda listings: {},
) -> tuple[list[AccessTally], dict[str, Secret]]:
    """Each resolver's tally of the folders that `enters` allows, from one walk.

    `find_secrets` gets the names in the first resolver's folders, so that a scan needs no second walk.
    """
    decision_of = cache(_decision_of)

    def contents_of(batch: Batch) -> Contents:
        folder, files, matched, links, not_entered = batch
        special = {name: decision_of(chain) for name, chain in matched.items()} if matched else {}
        closed = {child.path: decision_of(child.chain) for child in not_entered} if not_entered else {}
        return Contents(folder.path, files, decision_of(folder.chain), special, closed, links)

    def tally(walks: list[Iterable[Batch]]) -> tuple[list[list[Contents]], dict[str, Secret]]:
        folders = [list(map(contents_of, batches)) for batches in walks]
        return folders, find_secrets([(folder.path, folder.files) for folder in folders[0]])

    tallies = [AccessTally(start, []) for _ in resolvers]
    found: dict[str, Secret] = {}
    evaluators = [resolver.evaluator for resolver in resolvers]
    for folders, found_here in walk_in_parts(tally, evaluators, start, enters):
        found |= found_here
        for resolver, whole, part in zip(resolvers, tallies, folders, strict=True):
            whole.folders.extend(part)
            # A link may lead into another process's share, so links are judged here.
            for contents in part:
                for name in contents.links:
                    contents.special[name] = _link_decision(resolver, contents.path + name)
    return tallies, found


def counts_of(files: Counter[Decision], folders: Counter[Decision]) -> dict[str, int]:
    counts: dict[str, int] = dict.fromkeys(ACCESSES, 0)
    for decision, number in files.items():
        counts[decision.access] += number
    return counts | {"folders_not_entered": folders.total()}


def counts_below(folder: str, resolver: AccessResolver) -> dict[str, int] | None:
    """The counts of each access below a folder. None outside the root, which may be the whole disk."""
    real = resolver.real_folder(folder)
    if real is None or is_outside(real):
        return None
    (tally,), _ = tallies_of([resolver], real, is_findable)
    return counts_of(*tally.totals())


def _decision_of(chain: MatchChain) -> Decision:
    if chain.decider is None:
        return Decision(chain.access, chain.disputes, None, _NO_PATTERN)
    layer, pattern, _ = chain.decider
    return Decision(chain.access, chain.disputes, layer.stage.name, layer.cite(pattern))


def _link_decision(resolver: AccessResolver, path: str) -> Decision:
    result = resolver.resolve(path)
    if result.access == "findable":
        return Decision(result.access, result.disputes, None, _NO_PATTERN)
    first = result.reasons[0]
    citation = Citation(first.file, first.line, first.pattern, first.source or "symlink")
    return Decision(result.access, result.disputes, first.stage, citation)
