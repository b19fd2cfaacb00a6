"""The access of everything below a folder."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from seeit.ignore.access import AccessResolver
from seeit.ignore.evaluator import Folder
from seeit.ignore.match_chain import MatchChain
from seeit.ignore.policy import Citation
from seeit.ignore.walk import walk
from seeit.model import ACCESSES, Access, Dispute


class Outcome:
    """An access, with the citation that decides it. Files share one, so it is compared by identity."""

    __slots__ = ("access", "citation", "disputes", "stage")

    def __init__(
        self, access: Access, disputes: tuple[Dispute, ...], stage: str | None, citation: Citation
    ) -> None:
        self.access = access
        self.disputes = disputes
        self.stage = stage
        self.citation = citation


_NO_PATTERN = Citation(None, None, None, "")


class Contents(NamedTuple):
    """One folder. A file that is not in `special` has the `common` outcome; `not_entered` is by label."""

    path: str
    files: list[str]
    common: Outcome
    special: dict[str, Outcome]
    not_entered: dict[str, Outcome]


class AccessTally:
    def __init__(
        self,
        resolver: AccessResolver,
        start: str,
        enters: Callable[[Folder], bool] | None,
        on_progress: Callable[[int], None] | None = None,
    ) -> None:
        self.start = start
        self.folders: list[Contents] = []
        outcomes = _Outcomes()
        seen = 0
        for folder, files, matched, links, not_entered in walk(resolver.evaluator, start, enters):
            special = {name: outcomes[chain] for name, chain in matched.items()} if matched else {}
            for name in links:
                special[name] = _link_outcome(resolver, folder.path + name)
            closed = {child.path: outcomes[child.chain] for child in not_entered} if not_entered else {}
            self.folders.append(Contents(folder.path, files, outcomes[folder.chain], special, closed))
            if on_progress:
                on_progress(seen := seen + len(files))

    def entries(self) -> Iterator[tuple[str, Outcome]]:
        for path, files, common, special, not_entered in self.folders:
            for name in sorted(files):
                yield path + name, special.get(name, common)
            yield from not_entered.items()

    def counted_outcomes(self) -> tuple[Counter[Outcome], Counter[Outcome]]:
        """How many files, and how many folders that were not entered, have each outcome."""
        files: Counter[Outcome] = Counter()
        folders: Counter[Outcome] = Counter()
        for _, names, common, special, not_entered in self.folders:
            files[common] += len(names) - len(special)
            if special or not_entered:
                files.update(special.values())
                folders.update(not_entered.values())
        return +files, folders


def counts_of(files: Counter[Outcome], folders: Counter[Outcome]) -> dict[str, int]:
    counts: dict[str, int] = dict.fromkeys(ACCESSES, 0)
    for outcome, number in files.items():
        counts[outcome.access] += number
    return counts | {"folders_not_entered": folders.total()}


class _Outcomes(dict[MatchChain, Outcome]):
    def __missing__(self, chain: MatchChain) -> Outcome:
        stage, citation = None, _NO_PATTERN
        if chain.decider:
            layer, pattern, _ = chain.decider
            stage, citation = layer.stage.name, layer.cite(pattern)
        return self.setdefault(chain, Outcome(chain.access, chain.disputes, stage, citation))


def _link_outcome(resolver: AccessResolver, path: str) -> Outcome:
    access, reasons, disputes, _ = resolver.resolve(path)
    if access == "findable":
        return Outcome(access, disputes, None, _NO_PATTERN)
    first = reasons[0]
    return Outcome(
        access,
        disputes,
        first.stage,
        Citation(first.file, first.line, first.pattern, first.source or "symlink"),
    )
