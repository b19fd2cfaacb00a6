"""The files that an assistant's search can find, listed once and only if something asks."""

from functools import cached_property

from seeit.ignore.judge import Judge
from seeit.ignore.walk import is_findable, walk


class Catalogue:
    def __init__(self, judge: Judge) -> None:
        self._judge = judge

    @cached_property
    def paths(self) -> list[str]:
        """Without symlinks, which search does not follow."""
        found: list[str] = []
        for batch in walk(self._judge.evaluator, "", is_findable):
            if is_findable(batch.folder):
                skipped = {name for name, trail in batch.matched.items() if trail.access != "findable"}
                skipped.update(batch.links)
                found += [batch.folder.path + name for name in batch.files if name not in skipped]
        return found

    def named(self, name: str) -> list[str]:
        ending = f"/{name}"
        return sorted(path for path in self.paths if path.endswith(ending) or path == name)
