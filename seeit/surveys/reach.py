"""Which files an edit to ignore files can reach at all, so that the rest need not be judged twice."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain

from seeit.ignore.access import AccessResolver
from seeit.ignore.matching.glob import Glob
from seeit.ignore.matching.index import Branch, NameIndex
from seeit.ignore.matching.pattern import Pattern
from seeit.ignore.matching.prefilter import Prefilter
from seeit.ignore.policy import Layer
from seeit.workspace.tree import is_outside, split

Files = Mapping[str, Collection[str]]
Lines = list[tuple[Layer, Pattern]]


def within_reach(
    changed: Lines, before: AccessResolver, after: AccessResolver, listings: Sequence[Files]
) -> Iterator[tuple[str, list[str]]]:
    """A path's access can change only if it is a symlink, or a changed line matches it or a folder above it.

    Every segment of that line then matches some name on the path, and a prefilter finds such names quickly.
    """
    folders = set(chain.from_iterable(listings))
    names = {folder: [name for files in listings for name in files.get(folder, ())] for folder in folders}
    for resolver in (before, after):
        links = resolver.workspace.tree.links
        yield from ((folder, list(found)) for folder, own in names.items() if (found := links(folder, own)))
    by_base: dict[str, list[Branch]] = {}
    for layer, pattern in changed:
        if pattern.segments:
            by_base.setdefault(layer.folder, []).append(Branch(_most_telling(layer, pattern)))
    for base, branches in by_base.items():
        if is_outside(base):
            # A line above the root may match the root itself.
            yield from names.items()
        else:
            below = {folder: own for folder, own in names.items() if folder.startswith(base)}
            yield from _caught(Prefilter([NameIndex(branches).needles]), below)


def _caught(prefilter: Prefilter, names: dict[str, list[str]]) -> Iterator[tuple[str, list[str]]]:
    folder_names = prefilter.candidates(list(set("/".join(names).split("/"))))
    file_names = prefilter.candidates(list(set().union(*names.values())))
    for folder, own in names.items():
        if folder_names and not folder_names.isdisjoint(folder.split("/")):
            yield folder, own
        elif few := file_names.intersection(own):
            yield folder, list(few)


def _most_telling(layer: Layer, pattern: Pattern) -> Glob:
    globs = (Glob(segment, layer.index.dialect) for segment in pattern.segments)
    return max(globs, key=lambda glob: len(glob.needle))


def changed_lines(before: AccessResolver, after: AccessResolver, listings: Sequence[Files]) -> Lines:
    watched = before.evaluator.watched
    holders = {folder for files in listings for folder, own in files.items() if not watched.isdisjoint(own)}
    holders.update(split(path)[0] for resolver in (before, after) for path in resolver.workspace.sources)
    holders = {"", *(folder for folder in holders if not is_outside(folder))}
    old, new = _layers(before, holders), _layers(after, holders)
    keys = sorted(old.keys() | new.keys())
    return [line for key in keys for line in _differences(old.get(key, []), new.get(key, []))]


def _layers(resolver: AccessResolver, folders: set[str]) -> dict[tuple[str, str, str], list[Layer]]:
    by_source: dict[tuple[str, str, str], list[Layer]] = {}
    for folder in folders:
        for layer in resolver.evaluator.folder(folder).scope.layers:
            if not layer.variant and (layer.folder == folder or not folder):
                by_source.setdefault((layer.stage.kind, layer.file, layer.folder), []).append(layer)
    return by_source


def _differences(old: list[Layer], new: list[Layer]) -> Lines:
    """The lines between the longest common start and end, which takes in lines that only moved."""
    if [layer.index for layer in old] == [layer.index for layer in new]:
        return []
    first, second = (
        [(layer, each) for layer in side for each in layer.index.patterns] for side in (old, new)
    )
    if len(old) == len(new) == 1:
        for _ in ("from the end", "from the start"):
            while first and second and first[-1][1].text == second[-1][1].text:
                del first[-1], second[-1]
            first, second = first[::-1], second[::-1]
    return first + second
