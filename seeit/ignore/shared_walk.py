"""A walk that is shared among the cores."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import TypeVar

from seeit.ignore.evaluator import Evaluator, Folder
from seeit.ignore.walk import Batch, Enters, visit, walk_from
from seeit.workspace.processes import map_on_all_cores
from seeit.workspace.workspace import Records

R = TypeVar("R")
# With this many, no process is left alone for long with a large one.
_SUBTREES = 200
_SUBTREES_FOR_A_CORE = 25


def walk_in_parts(
    work: Callable[[Iterable[Batch]], R], evaluator: Evaluator, start: str, enters: Enters
) -> list[R]:
    """The result of `work` on each part of `walk(evaluator, start, enters)`, in order.

    A part is one folder near the top, or a whole subtree. Results must be fit to pickle.
    """
    workspace = evaluator.workspace
    results: dict[str, R] = {}
    subtrees = deque([] if ".git" in start.split("/") else [evaluator.folder(start)])
    while 0 < len(subtrees) < _SUBTREES:
        below: list[Folder] = []
        if batch := visit(evaluator, subtrees.popleft(), enters, below):
            results[batch.folder.path] = work([batch])
        subtrees += reversed(below)

    def work_below(folder: Folder) -> tuple[str, R, Records]:
        with workspace.recording_apart() as records:
            return folder.path, work(walk_from(evaluator, folder, enters)), records

    done = map_on_all_cores(work_below, list(subtrees), least_for_a_core=_SUBTREES_FOR_A_CORE)
    for path, result, records in done:
        results[path] = result
        workspace.add_records(records)
    return [results[path] for path in sorted(results, key=lambda path: path.split("/"))]
