"""Walking a tree, with one batch of verdicts for each folder."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from seeit.ignore.evaluator import Evaluator, Folder
from seeit.ignore.match_chain import MatchChain
from seeit.workspace.files import UnreadableError

# Other people's code, and often more files than all the rest.
DEPENDENCY_FOLDERS = frozenset(
    ["node_modules", ".venv", "venv", "site-packages", "__pycache__", ".tox", "Pods"]
)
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
    """Every folder is, but for an excluded one that holds dependencies."""
    return is_findable(folder) or DEPENDENCY_FOLDERS.isdisjoint(folder.path.split("/"))


def walk(evaluator: Evaluator, start: str, enters: Enters) -> Iterator[Batch]:
    """Every folder below `start` that `enters` allows, in order of name, and never `.git`."""
    return (
        walk_from(evaluator, evaluator.folder(start), enters) if ".git" not in start.split("/") else iter(())
    )


def walk_from(evaluator: Evaluator, start: Folder, enters: Enters) -> Iterator[Batch]:
    pending = [start]
    while pending:
        if batch := visit(evaluator, pending.pop(), enters, pending):
            yield batch


def visit(evaluator: Evaluator, folder: Folder, enters: Enters, pending: list[Folder]) -> Batch | None:
    """One folder, unless it cannot be read. The subfolders to enter join `pending`, the last first."""
    try:
        files, subfolders, links = evaluator.workspace.tree.listing(folder.path)
    except UnreadableError as error:
        evaluator.workspace.record_unreadable(folder.path, "folder", error)
        return None
    names = files + subfolders
    notable = evaluator.watched.intersection(names)
    folder = evaluator.open(folder, notable)
    if ".git" in notable:
        files, subfolders, links = ([n for n in group if n != ".git"] for group in (files, subfolders, links))
    candidates = folder.scope.candidates(names)
    not_entered: list[Folder] = []
    for name in sorted(subfolders, reverse=True):
        child = folder.child(name) if name in candidates else folder.unmatched_child(name)
        if enters is None or enters(child):
            pending.append(child)
        else:
            not_entered.insert(0, child)
    matched = {name: folder.file(name) for name in candidates.intersection(files)} if candidates else {}
    return Batch(folder, files, matched, links, not_entered)


def batch_of(folder: Folder, files: list[str]) -> Batch:
    """The verdicts on some names in a folder, whether or not they exist."""
    return Batch(folder, files, {name: folder.file(name) for name in folder.scope.candidates(files)}, [], [])
