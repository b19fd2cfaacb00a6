"""The standing load: all that a request starts with, before anything is typed."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from seeit.assistants.base import Resolver
from seeit.core.model import StartupItem
from seeit.core.workspace import size_of


class StartupChange(NamedTuple):
    """One side is None if the item is only on the other."""

    assistant: str
    item: StartupItem
    before: StartupItem | None
    after: StartupItem | None

    @property
    def growth(self) -> int:
        before, after = ((each and each.bytes) or 0 for each in (self.before, self.after))
        return after - before


def startup_items(resolver: Resolver) -> list[StartupItem]:
    """Largest first. A file that is reached under several names, or from several folders, counts once."""
    found: dict[tuple[str, str], StartupItem] = {}
    for root in resolver.workspace.roots():
        own = resolver if root is resolver.workspace else resolver.assistant.resolver(root)
        for item in _items(own):
            found.setdefault(
                (root.shown(own.real_path(item.path)), item.name), item._replace(path=root.shown(item.path))
            )
    return sorted(found.values(), key=lambda item: (-(item.bytes or 0), item.path, item.name))


def _items(resolver: Resolver) -> Iterator[StartupItem]:
    workspace, assistant = resolver.workspace, resolver.assistant
    for path, each in (assistant.instructions(resolver, "") if assistant.instructions else {}).items():
        size = each.standing_bytes
        if each.is_stopped(path, resolver):
            continue
        if each.when == "always":
            size = size_of(workspace, path) if size is None else size
        if size:
            yield StartupItem(path, each.kind, "whole" if each.when == "always" else "description", size)
    for one in assistant.extensions.load(workspace) if assistant.extensions else ():
        if not one.why_not:
            part: Literal["name", "description"] = "name" if one.only_named else "description"
            yield StartupItem(one.path, one.kind, part, one.bytes, one.name if one.kind == "mcp" else "")


def startup_changes(old: Resolver, new: Resolver) -> list[StartupChange]:
    before, after = ({(item.path, item.name): item for item in startup_items(each)} for each in (old, new))
    changes = [
        StartupChange(new.assistant.name, item, before.get(key), after.get(key))
        for key, item in (before | after).items()
        if before.get(key) != after.get(key)
    ]
    return sorted(changes, key=lambda change: -abs(change.growth))
