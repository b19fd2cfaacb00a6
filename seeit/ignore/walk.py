"""Walking a tree, with one batch of verdicts for each folder."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

from seeit.core import progress
from seeit.core.files import UnreadableError
from seeit.core.names import DEPENDENCY_FOLDERS
from seeit.core.processes import map_on_all_cores
from seeit.core.records import grouped
from seeit.core.tree import split
from seeit.core.workspace import Records
from seeit.ignore.evaluator import Evaluator, Folder
from seeit.ignore.match_chain import MatchChain

# Which subfolders to enter. None is all of them.
Enters = Callable[[Folder], bool] | None


class Batch(NamedTuple):
    """A folder's files. Those not in `matched` share the folder's chain; `links` need resolving."""

    folder: Folder
    files: list[str]
    matched: dict[str, MatchChain]
    links: list[str]
    not_entered: list[Folder]

    def chain(self, name: str) -> MatchChain:
        return self.matched.get(name, self.folder.chain)


def is_findable(folder: Folder) -> bool:
    return folder.chain.access == "findable"


def is_worth_entering(folder: Folder) -> bool:
    """True for every folder, except an excluded one that holds dependencies."""
    return is_findable(folder) or DEPENDENCY_FOLDERS.isdisjoint(folder.path.split("/"))


def walk(evaluator: Evaluator, start: str, enters: Enters) -> Iterator[Batch]:
    """Every folder below `start` that `enters` allows, in order of name, and never `.git`."""
    if ".git" not in start.split("/"):
        for batch in _walk_from(evaluator, evaluator.folder(start), enters):
            progress.report("Reading folders")
            yield batch


def _walk_from(evaluator: Evaluator, start: Folder, enters: Enters) -> Iterator[Batch]:
    pending = [start]
    while pending:
        batches, entered = _visit(evaluator, pending.pop(), enters)
        pending += reversed(entered)
        yield from batches


def _visit(evaluator: Evaluator, folder: Folder, enters: Enters) -> tuple[list[Batch], list[Folder]]:
    """One folder's batch, unless it is unreadable; and the subfolders to enter."""
    try:
        files, subfolders, links = evaluator.workspace.tree.listing(folder.path)
    except UnreadableError as error:
        evaluator.workspace.record_unreadable(folder.path, "folder", error)
        return [], []
    names = files + subfolders
    notable = evaluator.watched.intersection(names)
    folder = evaluator.open(folder, notable)
    if ".git" in notable:
        files, subfolders, links = (
            [name for name in group if name != ".git"] for group in (files, subfolders, links)
        )
    candidates = folder.scope.candidates(names)
    entered, not_entered = [], []
    for name in sorted(subfolders):
        child = folder.child(name) if name in candidates else folder.unmatched_child(name)
        if enters is None or enters(child):
            entered.append(child)
        else:
            not_entered.append(child)
    # A set's order differs from run to run, and would reach the output.
    likely = sorted(candidates.intersection(files)) if candidates else ()
    matched = {name: folder.file(name) for name in likely}
    return [Batch(folder, files, matched, links, not_entered)], entered


def batch_of(folder: Folder, files: list[str]) -> Batch:
    """The verdicts on some names in a folder, whether or not they exist."""
    # For one name, the prefilter costs as much as it saves.
    likely = files if len(files) == 1 else sorted(folder.scope.candidates(files))
    matched = {name: folder.file(name) for name in likely}
    return Batch(folder, files, matched, links=[], not_entered=[])


R = TypeVar("R")
# With this many, no process is left alone for long with a large one.
_SUBTREES = 200
_SUBTREES_FOR_A_CORE = 25


def walk_in_parts(
    work: Callable[[list[Iterable[Batch]]], R], evaluators: Sequence[Evaluator], start: str, enters: Enters
) -> list[R]:
    """The result of `work` on each part of a walk, in order. `work` gets each evaluator's batches.

    A part is one folder near the top, or a whole subtree. Results must be fit to pickle.
    The evaluators go through a part together, so that its folders are listed once.
    """
    workspace = evaluators[0].workspace
    results: dict[str, R] = {}
    # For each subtree, its top folder as each evaluator that enters it sees it.
    subtrees: dict[str, dict[Evaluator, Folder]] = {}
    if ".git" not in start.split("/"):
        subtrees[start] = {evaluator: evaluator.folder(start) for evaluator in evaluators}
    while 0 < len(subtrees) < _SUBTREES:
        path = next(iter(subtrees))
        walks: dict[Evaluator, Iterable[Batch]] = {}
        for evaluator, folder in subtrees.pop(path).items():
            batches, entered = _visit(evaluator, folder, enters)
            walks[evaluator] = batches
            for child in entered:
                subtrees.setdefault(child.path, {})[evaluator] = child
        results[path] = work([walks.get(evaluator, ()) for evaluator in evaluators])

    def work_below(path: str) -> tuple[R, Records]:
        tops = subtrees[path]
        walks = {evaluator: _walk_from(evaluator, tops[evaluator], enters) for evaluator in tops}
        with workspace.recording_apart() as records:
            return work([walks.get(evaluator, ()) for evaluator in evaluators]), records

    paths = list(subtrees)
    done = map_on_all_cores(work_below, paths, least_for_a_core=_SUBTREES_FOR_A_CORE, activity="Scanning")
    for path, (result, records) in zip(subtrees, done, strict=True):
        results[path] = result
        workspace.add_records(records)
    return [results[path] for path in sorted(results, key=lambda path: path.split("/"))]


class SearchableFiles:
    """The files that an assistant's search can find, listed once and only if something asks."""

    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator

    @cached_property
    def paths(self) -> list[str]:
        """The findable files, without symlinks, which search does not follow."""
        found: list[str] = []
        for batch in walk(self._evaluator, "", is_findable):
            if is_findable(batch.folder):
                skipped = {name for name, chain in batch.matched.items() if chain.access != "findable"}
                skipped.update(batch.links)
                found += [batch.folder.path + name for name in batch.files if name not in skipped]
        return found

    @cached_property
    def with_excluded(self) -> list[Batch]:
        return list(walk(self._evaluator, "", is_worth_entering))

    def ending_in(self, end: str) -> list[str]:
        """The files whose path has this end, in any letter case. Excluded files count too."""
        ending = f"/{end}".lower()
        return sorted(
            path for path in self._by_name.get(split(ending)[1], ()) if f"/{path}".lower().endswith(ending)
        )

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return grouped(
            (name.lower(), batch.folder.path + name) for batch in self.with_excluded for name in batch.files
        )

    @property
    def names(self) -> Collection[str]:
        """The names of all files, in lower case. Excluded files count too."""
        return self._by_name.keys()

    def named(self, name: str) -> list[str]:
        ending = f"/{name}"
        return sorted(path for path in self.paths if path.endswith(ending) or path == name)
