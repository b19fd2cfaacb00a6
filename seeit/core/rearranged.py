"""A tree in which files have been moved, linked or rewritten, for trying that before it is advised."""

from collections.abc import Collection, Mapping

from seeit.core.tree import EditedTree, Kind, Listing, Tree, folders_above, split


def replaced_start(path: str, starts: Mapping[str, str]) -> str:
    """A path after the file or a folder above it has got another name. Folders have no final `/` here."""
    for old, new in starts.items():
        if path == old or path.startswith(f"{old}/"):
            return new + path[len(old) :]
    return path


class RearrangedTree:
    """Another tree, after `edits`, then `moves` (old to new), and then `links` (link to target).

    Unlike `EditedTree`, it has the folders that the new paths need, and an edit shows through a symlink.
    """

    def __init__(
        self, base: Tree, edits: Mapping[str, bytes], moves: Mapping[str, str], links: Mapping[str, str]
    ) -> None:
        self._base = EditedTree(base, edits)
        self._moves = moves
        self._origins = {new: old for old, new in moves.items()}
        self._links = links
        self._new = {*edits, *self._origins, *links}
        self._folders = {folder[:-1] for path in self._new for folder in folders_above(path)} - {""}

    def _source(self, path: str) -> str | None:
        """Where the base has a path, with the new links followed. None if it was moved away."""
        path = replaced_start(path, self._links)
        if (origin := replaced_start(path, self._origins)) != path:
            return origin
        return path if replaced_start(path, self._moves) == path else None

    def read(self, path: str, first: int | None = None) -> bytes | None:
        source = self._source(self.resolve(path) or path)
        return None if source is None else self._base.read(source, first)

    def kind(self, path: str) -> Kind | None:
        if path in self._links:
            return "link"
        source = self._source(path)
        kind = None if source is None else self._base.kind(source)
        return kind or ("folder" if path.rstrip("/") in self._folders else None)

    def among(self, folder: str, names: frozenset[str]) -> Collection[str]:
        return [name for name in names if self.kind(folder + name)]

    def links(self, folder: str, names: Collection[str]) -> Collection[str]:
        return [name for name in names if self.kind(folder + name) == "link"]

    def listing(self, folder: str) -> Listing:
        source = self._source(folder)
        old = Listing([], [], []) if source is None else self._base.listing(source)
        added = (split(path)[1] for path in self._new | self._folders if split(path)[0] == folder)
        kinds = {name: self.kind(folder + name) for name in (*old.files, *old.folders, *added)}
        return Listing(
            files=[name for name, kind in kinds.items() if kind in ("file", "link")],
            folders=[name for name, kind in kinds.items() if kind == "folder"],
            links=[name for name, kind in kinds.items() if kind == "link"],
        )

    def resolve(self, path: str) -> str | None:
        path = replaced_start(path, self._links)
        target = self._base.resolve(path)
        if target is None:
            return path if self.kind(path) in ("file", "folder") else None
        return None if self._source(target) is None else target
