"""The files of a tree, to look for by name."""

from functools import cached_property

from seeit.ignore.access import AccessResolver
from seeit.ignore.walk import Batch, is_findable, is_worth_entering, walk
from seeit.workspace.tree import split


class SearchableFiles:
    """The files that an assistant's search can find, listed once and only if something asks."""

    def __init__(self, resolver: AccessResolver) -> None:
        self._resolver = resolver

    @cached_property
    def paths(self) -> list[str]:
        """Without symlinks, which search does not follow."""
        found: list[str] = []
        for batch in walk(self._resolver.evaluator, "", is_findable):
            if is_findable(batch.folder):
                skipped = {name for name, chain in batch.matched.items() if chain.access != "findable"}
                skipped.update(batch.links)
                found += [batch.folder.path + name for name in batch.files if name not in skipped]
        return found

    @cached_property
    def with_excluded(self) -> list[Batch]:
        return list(walk(self._resolver.evaluator, "", is_worth_entering))

    def ending_in(self, end: str) -> list[str]:
        """By whole names, in any letter case. Excluded files count, but none of a dependency's."""
        ending = f"/{end}".lower()
        return sorted(
            each for each in self._by_name.get(split(ending)[1], ()) if f"/{each}".lower().endswith(ending)
        )

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for batch in self.with_excluded:
            for name in batch.files:
                paths.setdefault(name.lower(), []).append(batch.folder.path + name)
        return paths

    def named(self, name: str) -> list[str]:
        ending = f"/{name}"
        return sorted(path for path in self.paths if path.endswith(ending) or path == name)
