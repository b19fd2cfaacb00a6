"""The patterns that can still match inside one folder, from all layers at once."""

from seeit.ignore.glob import Prefilter
from seeit.ignore.index import Branch, Fork, NameIndex
from seeit.ignore.pattern import Pattern
from seeit.ignore.rules import Layer, Match, Matches

Position = tuple[Layer, NameIndex]


class Scope:
    """The globs to try on the names in one folder.

    It is immutable and holds no path, so folders in which nothing matches share one.
    """

    __slots__ = ("_deep", "_deep_prefilter", "_here", "_here_prefilter", "below", "layers")

    def __init__(
        self,
        layers: tuple[Layer, ...] = (),
        deep: tuple[Position, ...] = (),
        here: tuple[Position, ...] = (),
        deep_prefilter: Prefilter | None = None,
    ) -> None:
        # Outer layers come first.
        self.layers = layers
        self._deep = deep
        self._here = here
        self._deep_prefilter = deep_prefilter or Prefilter(index.needles for _, index in deep)
        self._here_prefilter = Prefilter(index.needles for _, index in here) if here else None
        # The scope inside a subfolder whose name matches nothing.
        self.below: Scope = Scope(layers, deep, (), self._deep_prefilter) if here else self

    def adding(self, layers: list[Layer]) -> "Scope":
        return self._forking((*self.layers, *layers), [(layer, layer.index.start) for layer in layers])

    def without(self, kind: str) -> "Scope":
        return Scope(
            tuple(layer for layer in self.layers if layer.stage.kind != kind),
            tuple(position for position in self._deep if position[0].stage.kind != kind),
            tuple(position for position in self._here if position[0].stage.kind != kind),
        )

    def _forking(self, layers: tuple[Layer, ...], forks: list[tuple[Layer, Fork]]) -> "Scope":
        here = (*self._here, *((layer, fork.here) for layer, fork in forks if fork.here))
        fresh = dict.fromkeys((layer, fork.deep) for layer, fork in forks if fork.deep)
        if fresh:
            for known in fresh.keys() & self._deep:
                del fresh[known]
        prefilter = (
            Prefilter((index.needles for _, index in fresh), self._deep_prefilter)
            if fresh
            else self._deep_prefilter
        )
        return Scope(layers, (*self._deep, *fresh), here, prefilter)

    @property
    def can_match(self) -> bool:
        """Whether a pattern may still match something in this folder or below it."""
        return bool(self._deep or self._here)

    def candidates(self, names: list[str]) -> set[str]:
        """The names that some pattern may match."""
        caught = self._deep_prefilter.candidates(names)
        if self._here_prefilter:
            caught.update(self._here_prefilter.candidates(names))
        return caught

    def match_file(self, name: str) -> Matches:
        return self._last_matches(self._branches(name), is_folder=False)

    def match_folder(self, name: str) -> tuple[Matches, "Scope"]:
        """What matches a subfolder, and the scope inside it."""
        branches = self._branches(name)
        forks = [(layer, branch.next(layer.index.dialect)) for layer, branch in branches if branch.tails]
        inside = self.below._forking(self.layers, forks) if forks else self.below
        return self._last_matches(branches, is_folder=True), inside

    def patterns_matching(self, name: str, is_folder: bool) -> list[Pattern]:
        ends = (pattern for _, branch in self._branches(name) for pattern in branch.ends)
        return [pattern for pattern in ends if is_folder or not pattern.folders_only]

    def _branches(self, name: str) -> list[tuple[Layer, Branch]]:
        framed = f"/{name.casefold()}/"
        return [
            (layer, branch)
            for positions, prefilter in (
                (self._deep, self._deep_prefilter),
                (self._here, self._here_prefilter),
            )
            if prefilter
            for needle in prefilter.needles_in(framed)
            for layer, index in positions
            if needle in index.branches
            for branch in index.branches[needle]
            if branch.glob.matches(name)
        ]

    def _last_matches(self, branches: list[tuple[Layer, Branch]], is_folder: bool) -> Matches:
        found: dict[Layer, list[Pattern]] = {}
        for layer, branch in branches:
            if is_folder and layer.index.dialect.files_only:
                continue
            for pattern in branch.ends:
                if is_folder or not pattern.folders_only:
                    found.setdefault(layer, []).append(pattern)
        return tuple([_last_match(layer, found[layer]) for layer in self.layers if layer in found])


def _last_match(layer: Layer, patterns: list[Pattern]) -> Match:
    if len(patterns) == 1:
        return Match(layer, patterns[0])
    patterns.sort(key=lambda pattern: pattern.position, reverse=True)
    opposite = (pattern for pattern in patterns if pattern.negated != patterns[0].negated)
    return Match(layer, patterns[0], next(opposite, None))
