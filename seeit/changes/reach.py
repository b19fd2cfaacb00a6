"""The real files on which an edit has to be tried."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice

from seeit.changes.access import AccessChanges
from seeit.core import limits
from seeit.core.model import Change
from seeit.core.names import DEPENDENCY_FOLDERS, indexes_holding
from seeit.core.records import grouped
from seeit.core.tree import Tree, folders_above, listing_if_possible, shallowest_first
from seeit.core.workspace import Workspace
from seeit.ignore.dialects import NPM_IGNORE
from seeit.ignore.matcher import MOST_NEEDLES, Matcher, longest_needle
from seeit.ignore.pattern import ANY_FOLDERS, Pattern
from seeit.ignore.syntax import escape
from seeit.ignore.walk import is_findable


def reached_paths(
    workspace: Workspace, sides: AccessChanges, is_meant: Callable[[Change], bool]
) -> Iterator[str]:
    """The files that a changed line can reach. A folder that is not entered stands for all that it holds."""
    lines = [line for line in sides.lines.changed if line.pattern.segments]
    # A line may come from a folder above the root, so all are matched from the top of the file system.
    from_top = cache(lambda folder: f"/{escape(workspace.from_top(folder))}".rstrip("/"))
    globs = (
        {"*"}
        if sides.lines.is_a_switch
        else {from_top(line.layer.folder) + line.pattern.glob for line in lines}
    )
    matcher, top = Matcher(globs, NPM_IGNORE), f"{workspace.from_top('')}/".lstrip("/")
    may_hold_a_match = _folder_filter(workspace, [line.pattern for line in lines], globs)
    pending = [""] if globs else []
    while pending:
        folder = pending.pop()
        files, subfolders, _ = listing_if_possible(workspace.tree, folder)
        names = files if matcher.covering(top + folder) else matcher.scope_in(top + folder).candidates(files)
        yield from (folder + name for name in names)
        for name in subfolders:
            path = f"{folder}{name}/"
            if name == ".git" or not may_hold_a_match(path):
                continue
            can_match_inside = matcher.scope_in(top + path).can_match
            if not (can_match_inside or matcher.covering(top + path)):
                continue
            if name in DEPENDENCY_FOLDERS and not is_findable(sides.after.evaluator.folder(path)):
                # It may be huge. The invented paths stand for its files.
                if not can_match_inside:
                    yield path
            elif can_match_inside:
                pending.append(path)
            elif change := sides.in_any_way(path):
                # The whole folder changes alike, so its files are listed only if that is wanted.
                if is_meant(change):
                    pending.append(path)
                else:
                    yield path


def _folder_filter(workspace: Workspace, patterns: list[Pattern], globs: set[str]) -> Callable[[str], bool]:
    """A quick test of a folder. It passes each folder that holds a match, or lies inside one.

    Without it, every trial of a pattern that matches at any depth would go through the whole tree.
    """
    needles = {longest_needle(pattern, NPM_IGNORE) for pattern in patterns}
    is_deep = any(ANY_FOLDERS in pattern.segments for pattern in patterns)
    is_above_the_root = any(needle in workspace.root.casefold() for needle in needles)
    if not is_deep or "*" in globs or is_above_the_root or len(needles) > MOST_NEEDLES:
        return lambda folder: True
    tree = workspace.unedited_tree
    entries = workspace.cached(("names", tree), lambda: _NameIndex(tree)).holding(needles)
    entries += workspace.edits
    leading = {folder for entry in entries for folder in folders_above(entry)}
    holders = tuple(entry for entry in entries if entry.endswith("/"))
    return lambda folder: folder in leading or folder.startswith(holders)


class _NameIndex:
    """The files and folders of a tree by name. A dependency folder stands for all that it may hold."""

    def __init__(self, tree: Tree) -> None:
        entries = []
        for folder, listing in shallowest_first(tree, [""]):
            entries += [(name, folder + name) for name in listing.files]
            entries += [(name, f"{folder}{name}/") for name in listing.folders]
        by_name = grouped(entries)
        self._dependencies = [entry for name in DEPENDENCY_FOLDERS for entry in by_name.get(name, ())]
        self._names = "/".join(by_name).casefold()
        self._entries = list(by_name.values())

    def holding(self, fragments: Iterable[str]) -> list[str]:
        indexes = set(indexes_holding(self._names, tuple(fragments)))
        return [*self._dependencies, *(entry for index in indexes for entry in self._entries[index])]


def nearby_links(workspace: Workspace) -> tuple[list[str], bool]:
    """The symlinks in the folders nearest to the root, and whether those were all of the folders."""

    def search() -> tuple[list[str], bool]:
        most = limits.FOLDERS_SEARCHED_NEARBY
        listings = list(islice(shallowest_first(workspace.tree, [""]), most + 1))
        links = [folder + name for folder, listing in listings[:most] for name in sorted(listing.links)]
        return links, len(listings) <= most

    return workspace.cached(("links", workspace.tree), search)
