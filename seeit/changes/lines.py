"""The patterns that differ between two states of a tree, and the files that those can reach."""

from collections.abc import Iterable
from typing import NamedTuple

from seeit.changes.examples import files_matching, files_matching_both
from seeit.ignore.access import AccessResolver
from seeit.ignore.matching.dialects import NPM_IGNORE
from seeit.ignore.matching.pattern import Pattern
from seeit.ignore.policy import Layer
from seeit.ignore.reach import within_reach
from seeit.workspace.file_list import FileList
from seeit.workspace.tree import is_outside, split
from seeit.workspace.workspace import Workspace


class Line(NamedTuple):
    layer: Layer
    pattern: Pattern
    is_old: bool

    @property
    def may_open(self) -> bool:
        return self.is_old != self.pattern.negated

    @property
    def may_unblock(self) -> bool:
        return self.layer.stage.effect == "blocks" and self.may_open


class ChangedLines:
    """`touched` must have each ignore file below the root that may differ."""

    def __init__(self, before: AccessResolver, after: AccessResolver, touched: Iterable[str]) -> None:
        watched = before.evaluator.watched
        holders = {"", *(folder for folder, name in map(split, touched) if name in watched)}
        old, new = _layers(before, holders), _layers(after, holders)
        keys = sorted(old.keys() | new.keys())
        self._layers = [layer for side in (old, new) for layers in side.values() for layer in layers]
        self.lines = [line for key in keys for line in _differences(old.get(key, []), new.get(key, []))]
        # A setting can switch a whole kind of ignore file off.
        self.is_a_switch = _switches(before) != _switches(after)

    def __bool__(self) -> bool:
        return bool(self.lines) or self.is_a_switch

    @property
    def may_unblock(self) -> bool:
        return self.is_a_switch or any(line.may_unblock for line in self.lines)

    def invented_paths(self, workspace: Workspace) -> list[str]:
        """Paths on which to try the lines. A `!` is also tried wherever it meets an exclusion."""
        paths = list(files_matching((line.layer.folder, line.pattern) for line in self.lines))
        if any(line.may_open for line in self.lines):
            others = [(layer.folder, pattern) for layer in self._layers for pattern in layer.index.patterns]
            # Reopening a folder can wake a `!` below it.
            paths += files_matching(each for each in others if each[1].negated)
            added = [
                (layer.folder, pattern)
                for layer, pattern, is_old in self.lines
                if pattern.negated and not is_old
            ]
            paths += files_matching_both(added, (each for each in others if not each[1].negated), workspace)
        labels = (workspace.label(workspace.absolute(path)) if is_outside(path) else path for path in paths)
        return sorted({label for label in labels if "\0" not in label})

    def reach(self, files: FileList) -> Iterable[str]:
        """Apart from a symlink, no other file's access can change."""
        by_base: dict[str, list[Pattern]] = {}
        for layer, pattern, _ in self.lines:
            by_base.setdefault(layer.folder, []).append(pattern)
        # A line above the root may match the root itself.
        if self.is_a_switch or any(map(is_outside, by_base)):
            return files.below("")
        return sorted(
            {path for base, own in by_base.items() for path in within_reach(files, base, own, NPM_IGNORE)}
        )


def _switches(resolver: AccessResolver) -> list[tuple[str, bool]]:
    return [(stage.kind, not stage.disabled_because) for stage in resolver.evaluator.policy.stages]


def _layers(resolver: AccessResolver, folders: set[str]) -> dict[tuple[str, str, str, str], list[Layer]]:
    by_source: dict[tuple[str, str, str, str], list[Layer]] = {}
    evaluator = resolver.evaluator
    for folder in folders | {each.folder for each in evaluator.policy.lists if is_outside(each.folder)}:
        for layer in evaluator.folder(folder, outside=is_outside(folder)).scope.layers:
            stage = layer.stage
            if layer.folder == folder and not (layer.variant or stage.disabled_because):
                by_source.setdefault((stage.kind, stage.effect, layer.file, layer.folder), []).append(layer)
    return by_source


def _differences(old: list[Layer], new: list[Layer]) -> list[Line]:
    """The lines between the longest common start and end, which takes in lines that only moved."""
    if [layer.index for layer in old] == [layer.index for layer in new]:
        return []
    first, second = (
        [Line(layer, each, side is old) for layer in side for each in layer.index.patterns]
        for side in (old, new)
    )
    for _ in ("from the end", "from the start"):
        while first and second and _meaning(first[-1]) == _meaning(second[-1]):
            del first[-1], second[-1]
        first, second = first[::-1], second[::-1]
    return first + second


def _meaning(line: Line) -> tuple[object, ...]:
    pattern = line.pattern
    return pattern.segments, pattern.negated, pattern.folders_only, line.layer.index.dialect.files_only
