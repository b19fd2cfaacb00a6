"""The trial that every edit must pass before seeit writes or advises it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from seeit.assistants import ALL, assistants_named
from seeit.assistants.base import Assistant, Resolver
from seeit.assistants.in_use import assistants_in_use
from seeit.changes.access import AccessChanges
from seeit.core import limits
from seeit.core.model import Change
from seeit.core.names import DEPENDENCY_FOLDERS
from seeit.core.processes import map_on_all_cores
from seeit.core.tree import EditedTree, listing_if_possible, shallowest_first, split
from seeit.core.workspace import Workspace
from seeit.core.writing import Proposal
from seeit.ignore.dialects import NPM_IGNORE
from seeit.ignore.matcher import Matcher
from seeit.ignore.rules import Safeguard
from seeit.ignore.syntax import escape
from seeit.ignore.walk import is_findable

_PATHS_WORTH_A_PROCESS = 100


class Trial(NamedTuple):
    """What some edits would do."""

    # The changes to real files that were asked for.
    changes: list[Change]
    # Changes that were not asked for, to real files or to invented ones. The trial ends at the first few.
    harm: list[Change]
    # The sandboxes and other protections that would be switched off.
    lost: list[Safeguard]

    @property
    def passed(self) -> bool:
        return not (self.harm or self.lost)


def try_edits(
    workspace: Workspace,
    proposals: Sequence[Proposal],
    assistants: Sequence[Assistant],
    is_meant: Callable[[Change], bool],
    *,
    links: Collection[str] = (),
    examples: Iterable[str] = (),
) -> Trial:
    """Compares before and after, for the given `assistants` and for every other one in use.

    A committed file serves other people too, so the edits are tried both with the user's own settings and
    without them. An edit that may open something is also tried for the assistants that are not in use.
    `links` are symlinks to judge, and `examples` are paths to try besides the usual ones.
    """
    personal = workspace.on_this_machine()
    in_use = {each.name: each for each in (*assistants_in_use([personal]), *assistants)}
    views = {each.isolated: each for each in (workspace.with_isolation(True), personal)}.values()

    def compared(some: Iterable[Assistant]) -> list[AccessChanges]:
        return [each for one in some for view in views if (each := _compared(view, one, proposals))]

    comparisons = compared(in_use.values())
    if any(line.may_open for each in comparisons for line in each.lines.lines):
        comparisons += compared(each for each in assistants_named(ALL) if each.name not in in_use)
    real = sorted({*_real_paths(workspace, comparisons, is_meant)})
    extra = list(examples)

    def judged(access: AccessChanges) -> Trial:
        trial = Trial([], [], access.lost)
        is_main = access.before.workspace.isolated == workspace.isolated and access.assistant.name in in_use
        paths = [*real, *extra, *access.lines.invented_paths(workspace)] if access.lines else []
        for path in dict.fromkeys([*access.differing(paths), *(links if access.lines else ())]):
            change = access.in_any_way(path)
            # For other people and other assistants, the edit may well block more than it does here.
            if change is None or not (is_main or change.opens):
                continue
            kind = workspace.tree.kind(path.rstrip("/"))
            # An invented file may have the name of a real folder.
            change = change._replace(is_example=not kind or (kind == "folder" and not path.endswith("/")))
            if not (is_meant(change) or is_meant(change._replace(path=access.after.real_path(path)))):
                trial.harm.append(change)
            elif is_main and not change.is_example:
                trial.changes.append(change)
        return trial

    trial = Trial([], [], [])
    # A snapshot is read through one pipe, which processes cannot share.
    is_large = len(real) >= _PATHS_WORTH_A_PROCESS and workspace.tree is workspace.disk
    for part in (
        map_on_all_cores(judged, comparisons, least_for_a_core=1) if is_large else map(judged, comparisons)
    ):
        trial.changes.extend(part.changes)
        trial.harm.extend(part.harm)
        trial.lost.extend(each for each in part.lost if each not in trial.lost)
        if not trial.passed:
            break
    trial.harm.sort(key=lambda change: change.is_example)
    return trial


def resolver_before(workspace: Workspace, assistant: Assistant) -> Resolver:
    """It has a record of sources of its own, which tells which files the assistant reads."""
    key = ("before an edit", assistant.name, workspace.isolated, workspace.tree)
    return workspace.cached(key, lambda: assistant.resolver(workspace.with_tree(workspace.tree)))


def resolver_after(workspace: Workspace, proposals: Iterable[Proposal], assistant: Assistant) -> Resolver:
    edits = {file: after for file, _, after in proposals}
    return assistant.resolver(workspace.with_tree(EditedTree(workspace.tree, edits)))


def _compared(view: Workspace, assistant: Assistant, proposals: Sequence[Proposal]) -> AccessChanges | None:
    """None if the assistant reads none of the edited files."""
    before = resolver_before(view, assistant)
    files = [each.file for each in proposals]
    read = {before.real_path(source): None for source in before.workspace.sources} | before.workspace.sources
    if not any(file in read or split(file)[1] in before.evaluator.watched for file in files):
        return None
    return AccessChanges(before, resolver_after(view, proposals, assistant), files)


def _real_paths(
    workspace: Workspace, comparisons: list[AccessChanges], is_meant: Callable[[Change], bool]
) -> Iterator[str]:
    """The files that a changed line can reach. A folder that is not entered stands for all that it holds."""
    globs = {
        f"/{escape(workspace.from_top(layer.folder))}{pattern.glob}".replace("//", "/")
        for access in comparisons
        for layer, pattern, _ in access.lines.lines
        if pattern.segments
    }
    lines = Matcher(["*"] if any(each.lines.is_a_switch for each in comparisons) else globs, NPM_IGNORE)
    top = f"{workspace.from_top('')}/".lstrip("/")
    pending = [""] if any(each.lines for each in comparisons) else []
    while pending:
        folder = pending.pop()
        files, subfolders, _ = listing_if_possible(workspace.tree, folder)
        names = files if lines.covering(top + folder) else lines.scope_in(top + folder).candidates(files)
        yield from (folder + name for name in names)
        for name in subfolders:
            path = f"{folder}{name}/"
            is_reached = lines.scope_in(top + path).can_match
            if not (is_reached or lines.covering(top + path)) or name == ".git":
                continue
            if name in DEPENDENCY_FOLDERS and not is_findable(comparisons[0].after.evaluator.folder(path)):
                yield from () if is_reached else [path]
            elif is_reached:
                pending.append(path)
            elif changes := [change for each in comparisons if (change := each.in_any_way(path))]:
                yield from () if all(map(is_meant, changes)) else [path]
                pending += [path] if any(map(is_meant, changes)) else []


def nearby_links(workspace: Workspace) -> tuple[list[str], bool]:
    """The symlinks in the folders nearest to the root, and whether those were all of the folders."""

    def search() -> tuple[list[str], bool]:
        most = limits.FOLDERS_SEARCHED_NEARBY
        listings = list(islice(shallowest_first(workspace.tree, [""]), most + 1))
        links = [folder + name for folder, each in listings[:most] for name in sorted(each.links)]
        return links, len(listings) <= most

    return workspace.cached(("links", workspace.tree), search)
