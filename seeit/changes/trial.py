"""The trial that an edit must pass before seeit writes or advises it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from seeit.assistants import ALL, assistants_named
from seeit.assistants.base import Assistant, Resolver
from seeit.assistants.in_use import assistants_in_use
from seeit.changes.access import AccessChanges
from seeit.changes.examples import TooManyPairsError
from seeit.changes.sandboxed import newly_denied
from seeit.core import limits
from seeit.core.committed import tracked_files
from seeit.core.model import Change
from seeit.core.names import DEPENDENCY_FOLDERS
from seeit.core.processes import map_on_all_cores
from seeit.core.tree import (
    EditedTree,
    folders_above,
    is_outside,
    listing_if_possible,
    shallowest_first,
    split,
)
from seeit.core.words import listed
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
    # Anything else that rules the edits out, such as a trial that could not be finished.
    obstacle: str = ""

    @property
    def passed(self) -> bool:
        return not (self.harm or self.objection)

    @property
    def objection(self) -> str:
        """What speaks against the edits, apart from the changes in `harm`. It can follow "because"."""
        if self.lost:
            return f"it would switch off {listed([guard.name for guard in self.lost])}"
        return self.obstacle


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

    is_taken = cache(partial(_is_a_tracked_file, workspace))
    can_exist = cache(lambda folder: is_outside(folder) or not any(map(is_taken, folders_above(folder)[1:])))

    def judged(access: AccessChanges) -> Trial:
        is_used = access.assistant.name in in_use
        if is_used and (obstacle := _side_effect(access)):
            return Trial([], [], [], obstacle)
        try:
            invented = [*extra, *access.lines.invented_paths(workspace)] if access.lines else []
        except TooManyPairsError as error:
            return Trial([], [], [], f"it cannot be checked: {error}")
        paths = [*real, *(path for path in invented if can_exist(split(path)[0]))]
        changed = dict.fromkeys([*access.differing(paths), *links] if access.lines else ())
        is_main = is_used and access.before.workspace.isolated == workspace.isolated
        return _sorted_out(access, changed, is_meant, is_main=is_main)

    trial = Trial([], [], [])
    is_large = len(real) >= _PATHS_WORTH_A_PROCESS and workspace.can_be_shared
    for part in (
        map_on_all_cores(judged, comparisons, least_for_a_core=1) if is_large else map(judged, comparisons)
    ):
        trial.changes.extend(part.changes)
        trial.harm.extend(part.harm)
        trial.lost.extend(each for each in part.lost if each not in trial.lost)
        trial = trial._replace(obstacle=part.obstacle)
        if not trial.passed:
            break
    trial.harm.sort(key=lambda change: change.is_example)
    return trial


def _sorted_out(
    access: AccessChanges, paths: Iterable[str], is_meant: Callable[[Change], bool], *, is_main: bool
) -> Trial:
    """Sorts the changes of some paths into those that are meant, and harm."""
    trial, workspace = Trial([], [], access.lost), access.before.workspace
    for path in paths:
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


def _is_a_tracked_file(workspace: Workspace, folder: str) -> bool:
    """Whether no clone can have a folder, because git tracks a file in its place."""
    return workspace.tree.kind(folder[:-1]) == "file" and folder[:-1] in tracked_files(workspace)


def _side_effect(access: AccessChanges) -> str:
    """The harm that edits would do to an assistant without changing any file's access."""
    title = access.assistant.title
    if denied := newly_denied(access.before, access.after):
        return f"git tracks {listed(denied)}, so `git diff` would fail in {title}'s sandbox"
    old, new = (
        access.assistant.reading.loaded_env_file(side.workspace) for side in (access.before, access.after)
    )
    return f"{title} would load {new} into its shell instead" if new not in (None, old) else ""


def resolver_before(workspace: Workspace, assistant: Assistant) -> Resolver:
    """The resolver without the edits. It records its own sources, to tell which files are read."""
    key = ("before an edit", assistant.name, workspace.isolated, workspace.tree)
    return workspace.cached(key, lambda: assistant.resolver(workspace.with_tree(workspace.tree)))


def resolver_after(workspace: Workspace, proposals: Iterable[Proposal], assistant: Assistant) -> Resolver:
    return assistant.resolver(with_edits(workspace, proposals))


def with_edits(workspace: Workspace, proposals: Iterable[Proposal]) -> Workspace:
    edits = {file: after for file, _, after in proposals}
    return workspace.with_tree(EditedTree(workspace.tree, edits) if edits else workspace.tree)


def _compared(view: Workspace, assistant: Assistant, proposals: Sequence[Proposal]) -> AccessChanges | None:
    """An assistant's access before and after the edits. None if it reads none of the edited files."""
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
                if not is_reached:
                    yield path
            elif is_reached:
                pending.append(path)
            elif changes := [change for each in comparisons if (change := each.in_any_way(path))]:
                if not all(map(is_meant, changes)):
                    yield path
                if any(map(is_meant, changes)):
                    pending.append(path)


def nearby_links(workspace: Workspace) -> tuple[list[str], bool]:
    """The symlinks in the folders nearest to the root, and whether those were all of the folders."""

    def search() -> tuple[list[str], bool]:
        most = limits.FOLDERS_SEARCHED_NEARBY
        listings = list(islice(shallowest_first(workspace.tree, [""]), most + 1))
        links = [folder + name for folder, each in listings[:most] for name in sorted(each.links)]
        return links, len(listings) <= most

    return workspace.cached(("links", workspace.tree), search)
