"""The access of everything below a folder."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from seeit.ignore.access import Judge
from seeit.ignore.evaluator import Folder
from seeit.ignore.match_chain import Trail
from seeit.ignore.policy import Citation
from seeit.ignore.walk import walk
from seeit.model import ACCESSES, Access, Dispute


class Outcome:
    """An access, with the rule that decides it. Files share one, so it is compared by identity."""

    __slots__ = ("access", "disputes", "rule", "stage")

    def __init__(
        self, access: Access, disputes: tuple[Dispute, ...], stage: str | None, rule: Citation
    ) -> None:
        self.access = access
        self.disputes = disputes
        self.stage = stage
        self.rule = rule


_NO_RULE = Citation(None, None, None, "")


class Contents(NamedTuple):
    """One folder. A file that is not in `special` has the `common` outcome; `not_entered` is by label."""

    path: str
    files: list[str]
    common: Outcome
    special: dict[str, Outcome]
    not_entered: dict[str, Outcome]


class Census:
    def __init__(
        self,
        judge: Judge,
        start: str,
        enters: Callable[[Folder], bool] | None,
        on_progress: Callable[[int], None] | None = None,
    ) -> None:
        self.start = start
        self.folders: list[Contents] = []
        outcomes = _Outcomes()
        seen = 0
        for folder, files, matched, links, not_entered in walk(judge.evaluator, start, enters):
            special = {name: outcomes[trail] for name, trail in matched.items()} if matched else {}
            for name in links:
                special[name] = _link_outcome(judge, folder.path + name)
            closed = {child.path: outcomes[child.trail] for child in not_entered} if not_entered else {}
            self.folders.append(Contents(folder.path, files, outcomes[folder.trail], special, closed))
            if on_progress:
                on_progress(seen := seen + len(files))

    def entries(self) -> Iterator[tuple[str, Outcome]]:
        for path, files, common, special, not_entered in self.folders:
            for name in sorted(files):
                yield path + name, special.get(name, common)
            yield from not_entered.items()

    def tally(self) -> tuple[Counter[Outcome], Counter[Outcome]]:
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


class _Outcomes(dict[Trail, Outcome]):
    def __missing__(self, trail: Trail) -> Outcome:
        stage, rule = None, _NO_RULE
        if trail.decider:
            layer, pattern, _ = trail.decider
            stage, rule = layer.stage.name, layer.cite(pattern)
        return self.setdefault(trail, Outcome(trail.access, trail.disputes, stage, rule))


def _link_outcome(judge: Judge, path: str) -> Outcome:
    access, reasons, disputes, _ = judge.ruling(path)
    if access == "findable":
        return Outcome(access, disputes, None, _NO_RULE)
    first = reasons[0]
    return Outcome(
        access,
        disputes,
        first.stage,
        Citation(first.file, first.line, first.pattern, first.source or "symlink"),
    )
