"""The trial that an edit must pass before seeit writes or advises it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain, product
from typing import NamedTuple

from seeit.assistants import ALL, assistants_named
from seeit.assistants.base import Assistant, Resolver
from seeit.assistants.in_use import assistants_in_use
from seeit.changes.access import AccessChanges
from seeit.changes.examples import TooManyPairsError
from seeit.changes.reach import reached_paths
from seeit.changes.sandboxed import newly_denied
from seeit.core import progress
from seeit.core.committed import tracked_files
from seeit.core.model import Change
from seeit.core.processes import map_on_all_cores
from seeit.core.records import grouped
from seeit.core.tree import EditedTree, is_outside, split
from seeit.core.words import listed
from seeit.core.workspace import Workspace
from seeit.core.writing import Proposal
from seeit.ignore.rules import Safeguard

_FILES_WORTH_A_PROCESS = 100


class Trial(NamedTuple):
    """What some edits would do."""

    # The changes to real files that were asked for.
    changes: Sequence[Change] = ()
    # Changes that were not asked for, to real files or to invented ones. The trial ends at the first few.
    harm: Sequence[Change] = ()
    # The sandboxes and other protections that would be switched off.
    lost: Sequence[Safeguard] = ()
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


def with_edits(workspace: Workspace, proposals: Iterable[Proposal]) -> Workspace:
    """The workspace after some edits. The same edits give the same tree, so that work on it is shared."""
    base = workspace.unedited_tree
    edits = workspace.edits | {proposal.file: proposal.after for proposal in proposals}
    if edits == workspace.edits:
        return workspace.fresh()
    key = ("edited", base, frozenset(edits.items()))
    return workspace.with_tree(workspace.cached(key, lambda: EditedTree(base, edits)))


def resolver_of(workspace: Workspace, assistant: Assistant) -> Resolver:
    """A resolver that all trials share. It records its own sources, to tell which files are read."""
    key = ("for trials", assistant.name, workspace.isolated, workspace.tree)
    return workspace.cached(key, lambda: assistant.resolver(workspace.fresh()))


def try_edits(
    workspace: Workspace,
    proposals: Sequence[Proposal],
    assistants: Sequence[Assistant],
    is_meant: Callable[[Change], bool],
    *,
    links: Collection[str] = (),
    examples: Sequence[str] = (),
) -> Trial:
    """Compares before and after, for the given `assistants` and for every other one in use.

    A committed file serves other people too, so the edits are tried both with the user's own settings and
    without them. An edit that may open something is also tried for the assistants that are not in use.
    `links` are symlinks to judge, and `examples` are paths to try besides the usual ones.
    """
    progress.report("Trying edits")
    everyone = (*assistants_in_use([workspace.on_this_machine()]), *assistants)
    in_use = {assistant.name: assistant for assistant in everyone}
    comparisons = _comparisons(workspace, proposals, in_use.values())
    if any(
        line.may_open for views in comparisons for sides in _distinct(views) for line in sides.lines.changed
    ):
        others = [assistant for assistant in assistants_named(ALL) if assistant.name not in in_use]
        comparisons += _comparisons(workspace, proposals, others)
    judge = _Judge(workspace, in_use.keys(), is_meant, invented=examples, links=links)
    if len(proposals) >= _FILES_WORTH_A_PROCESS and workspace.can_be_shared:
        parts: Iterable[list[Trial]] = map_on_all_cores(judge.of_views, comparisons, least_for_a_core=1)
    else:
        parts = map(judge.of_views, comparisons)
    changes: list[Change] = []
    for part in chain.from_iterable(parts):
        changes += part.changes
        if not part.passed:
            return part._replace(changes=changes)
    return Trial(changes)


class _Judge(NamedTuple):
    """Tries one edit on some paths, for one assistant at a time."""

    workspace: Workspace
    in_use: Collection[str]
    is_meant: Callable[[Change], bool]
    invented: Sequence[str]
    links: Collection[str]

    def of_views(self, views: list[AccessChanges]) -> list[Trial]:
        """The trials in one assistant's views. A side effect counts even in a view that adds nothing else."""
        trials = [self._of(sides) for sides in _distinct(views)]
        if views[0].assistant.name in self.in_use:
            trials[:0] = [Trial(obstacle=obstacle) for obstacle in map(_side_effect, views) if obstacle]
        return trials

    def _of(self, sides: AccessChanges) -> Trial:
        if not sides.lines:
            return Trial(lost=sides.lost)
        try:
            invented = [*self.invented, *sides.lines.invented_paths(self.workspace)]
        except TooManyPairsError as error:
            return Trial(obstacle=f"it cannot be checked: {error}")
        # For other people and other assistants, the edit may well block more than it does here.
        is_the_asked_view = sides.before.workspace.isolated == self.workspace.isolated
        only_looser = not (is_the_asked_view and sides.assistant.name in self.in_use)
        real = sorted(reached_paths(self.workspace, sides, self.is_meant))
        paths = [*real, *_possible(invented, self.workspace)]
        changed = dict.fromkeys([*sides.differing(paths, only_looser=only_looser), *self.links])
        wanted, harm = [], []
        for path in progress.reporting("Trying edits", changed):
            change = sides.in_any_way(path)
            if change is None or (only_looser and not change.opens):
                continue
            kind = self.workspace.tree.kind(path.rstrip("/"))
            # An invented file may have the name of a real folder.
            change = change._replace(is_example=not kind or (kind == "folder" and not path.endswith("/")))
            if not (
                self.is_meant(change) or self.is_meant(change._replace(path=sides.after.real_path(path)))
            ):
                harm.append(change)
            elif not (only_looser or change.is_example):
                wanted.append(change)
        return Trial(wanted, harm, sides.lost)


def _comparisons(
    workspace: Workspace, proposals: Sequence[Proposal], assistants: Iterable[Assistant]
) -> list[list[AccessChanges]]:
    """Each assistant's access before and after the edits, in each view in which it reads an edited file."""
    views = {
        view.isolated: view
        for view in (workspace, workspace.with_isolation(True), workspace.on_this_machine())
    }
    files = [proposal.file for proposal in proposals]
    comparisons = []
    for assistant, view in product(assistants, views.values()):
        before = resolver_of(view, assistant)
        if _reads_any(before, files):
            after = resolver_of(with_edits(view, proposals), assistant)
            comparisons.append((assistant.name, AccessChanges(before, after, files)))
    return list(grouped(comparisons).values())


def _reads_any(resolver: Resolver, files: list[str]) -> bool:
    if any(split(file)[1] in resolver.evaluator.watched for file in files):
        return True
    sources = list(resolver.workspace.sources)
    return not {*sources, *map(resolver.real_path, sources)}.isdisjoint(files)


def _distinct(views: list[AccessChanges]) -> Iterator[AccessChanges]:
    """The first view, and the second unless it must give the same, as when the user has no settings.

    That depends on the folders that the first has met, so it is decided only after the first was used.
    """
    first, *others = views
    yield first
    for other in others:
        sides = ((first.before, other.before), (first.after, other.after))
        if not all(used.evaluator.stands_for(new.evaluator) for used, new in sides):
            yield other


def _possible(invented: list[str], workspace: Workspace) -> list[str]:
    """The paths that some clone can have. None can have a folder where git tracks a file."""
    can_exist = {"": True}
    for path in invented:
        folder, unknown = split(path)[0], []
        while folder not in can_exist and not is_outside(folder):
            unknown.append(folder)
            folder = split(folder[:-1])[0]
        is_free = can_exist.setdefault(folder, True)
        for folder in reversed(unknown):
            is_a_file = workspace.tree.kind(folder[:-1]) == "file"
            is_free = is_free and not (is_a_file and folder[:-1] in tracked_files(workspace))
            can_exist[folder] = is_free
    return [path for path in invented if can_exist[split(path)[0]]]


def _side_effect(sides: AccessChanges) -> str:
    """The harm that edits would do to an assistant without changing any file's access."""
    title, loaded_env_file = sides.assistant.title, sides.assistant.reading.loaded_env_file
    if denied := newly_denied(sides.before, sides.after):
        return f"git tracks {listed(denied)}, so `git diff` would fail in {title}'s sandbox"
    old, new = loaded_env_file(sides.before.workspace), loaded_env_file(sides.after.workspace)
    return f"{title} would load {new} into its shell instead" if new not in (None, old) else ""
