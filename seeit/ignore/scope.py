"""The patterns that can still match inside one folder, from all layers at once."""

from collections.abc import Iterable

from seeit.ignore.pattern import Pattern
from seeit.ignore.policy import Layer, Match, Matches
from seeit.ignore.rules import Branch, Fork, NameIndex

Position = tuple[Layer, NameIndex]


class Sieve:
    """The keys of several indexes. Most names have none of them, and are spared all matching."""

    __slots__ = ("extensions", "names", "needles")

    def __init__(self, indexes: Iterable[NameIndex], base: "Sieve | None" = None) -> None:
        self.names: set[str] = set(base.names) if base else set()
        self.extensions: set[str] = set(base.extensions) if base else set()
        self.needles: set[str] = set(base.needles) if base else set()
        for index in indexes:
            self.names.update(index.by_name)
            self.extensions.update(index.by_extension)
            self.needles.update(index.by_needle)

    def catch(self, names: list[str]) -> set[str]:
        folded = "/".join(names).casefold()
        keys = folded.split("/")
        literal, extensions = self.names, self.extensions
        caught: set[str] = set()
        # Set operations clear most folders without a loop in Python.
        if not (literal.isdisjoint(keys) and extensions.isdisjoint(folded.replace("/", ".").split("."))):
            pairs = zip(names, keys, strict=True)
            caught = {name for name, key in pairs if key in literal or key.rpartition(".")[2] in extensions}
        framed = f"/{folded}/"
        for needle in self.needles:
            if needle in framed:
                caught.update([name for name, key in zip(names, keys, strict=True) if needle in f"/{key}/"])
        return caught


class Scope:
    """Immutable, and free of any path, so that folders in which nothing happens share one."""

    __slots__ = ("_deep", "_deep_sieve", "_here", "_here_sieve", "below", "layers")

    def __init__(
        self,
        layers: tuple[Layer, ...] = (),
        deep: tuple[Position, ...] = (),
        here: tuple[Position, ...] = (),
        deep_sieve: Sieve | None = None,
    ) -> None:
        # Outer layers come first.
        self.layers = layers
        self._deep = deep
        self._here = here
        self._deep_sieve = deep_sieve or Sieve(index for _, index in deep)
        self._here_sieve = Sieve(index for _, index in here) if here else None
        # The scope inside a subfolder whose name matches nothing.
        self.below: Scope = Scope(layers, deep, (), self._deep_sieve) if here else self

    def adding(self, layers: list[Layer]) -> "Scope":
        return self._forking((*self.layers, *layers), [(layer, layer.rules.start) for layer in layers])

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
        sieve = Sieve((index for _, index in fresh), self._deep_sieve) if fresh else self._deep_sieve
        return Scope(layers, (*self._deep, *fresh), here, sieve)

    def suspects(self, names: list[str]) -> set[str]:
        """The names that some pattern may match."""
        if not names:
            return set()
        caught = self._deep_sieve.catch(names)
        if self._here_sieve:
            caught.update(self._here_sieve.catch(names))
        return caught

    def match_file(self, name: str) -> Matches:
        return self._last_matches(self._branches(name), is_folder=False)

    def match_folder(self, name: str) -> tuple[Matches, "Scope"]:
        """What matches a subfolder, and the scope inside it."""
        branches = self._branches(name)
        forks = [(layer, branch.next(layer.rules.dialect)) for layer, branch in branches if branch.tails]
        inside = self.below._forking(self.layers, forks) if forks else self.below
        return self._last_matches(branches, is_folder=True), inside

    def patterns_matching(self, name: str, is_folder: bool) -> list[Pattern]:
        ends = (pattern for _, branch in self._branches(name) for pattern in branch.ends)
        return [pattern for pattern in ends if is_folder or not pattern.folders_only]

    def _branches(self, name: str) -> list[tuple[Layer, Branch]]:
        key = name.casefold()
        extension = key.rpartition(".")[2]
        framed = f"/{key}/"
        candidates: list[tuple[Layer, list[Branch]]] = []
        for positions, sieve in ((self._deep, self._deep_sieve), (self._here, self._here_sieve)):
            if sieve is None:
                continue
            if key in sieve.names:
                candidates += [
                    (layer, index.by_name[key]) for layer, index in positions if key in index.by_name
                ]
            if extension in sieve.extensions:
                candidates += [
                    (layer, index.by_extension[extension])
                    for layer, index in positions
                    if extension in index.by_extension
                ]
            for needle in sieve.needles:
                if needle in framed:
                    candidates += [
                        (layer, index.by_needle[needle])
                        for layer, index in positions
                        if needle in index.by_needle
                    ]
        return [
            (layer, branch) for layer, filed in candidates for branch in filed if branch.glob.matches(name)
        ]

    def _last_matches(self, branches: list[tuple[Layer, Branch]], is_folder: bool) -> Matches:
        found: dict[Layer, list[Pattern]] = {}
        for layer, branch in branches:
            for pattern in branch.ends:
                if is_folder or not pattern.folders_only:
                    found.setdefault(layer, []).append(pattern)
        return tuple([_last_match(layer, found[layer]) for layer in self.layers if layer in found])


def _last_match(layer: Layer, patterns: list[Pattern]) -> Match:
    if len(patterns) == 1:
        return Match(layer, patterns[0])
    patterns.sort(key=lambda pattern: pattern.line, reverse=True)
    opposite = (pattern for pattern in patterns if pattern.negated != patterns[0].negated)
    return Match(layer, patterns[0], next(opposite, None))
