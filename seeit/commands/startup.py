"""The standing load: all that a request starts with, before anything is typed."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from seeit.assistants.base import Assistant
from seeit.core.model import StartupItem
from seeit.core.workspace import size_of
from seeit.ignore.access import AccessResolver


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


def startup_items(resolver: AccessResolver, assistant: Assistant) -> list[StartupItem]:
    """Largest first. A file that is reached under several names, or from several folders, counts once."""
    found: dict[tuple[str, str], StartupItem] = {}
    for root in resolver.workspace.roots():
        own = resolver if root is resolver.workspace else assistant.resolver(root)
        for item in _items(own, assistant):
            found.setdefault(
                (root.shown(own.real_path(item.path)), item.name), item._replace(path=root.shown(item.path))
            )
    return sorted(found.values(), key=lambda item: (-(item.bytes or 0), item.path, item.name))


def _items(resolver: AccessResolver, assistant: Assistant) -> Iterator[StartupItem]:
    workspace = resolver.workspace
    for path, each in (assistant.instructions(resolver, "") if assistant.instructions else {}).items():
        size = each.standing_bytes
        if each.if_blocked == "not sent" and resolver.resolve(path).access == "blocked":
            continue
        if each.when == "always":
            size = size_of(workspace, path) if size is None else size
        if size:
            yield StartupItem(path, each.kind, "whole" if each.when == "always" else "description", size)
    for one in assistant.extensions.load(workspace) if assistant.extensions else ():
        if not one.why_not:
            part: Literal["name", "description"] = "name" if one.only_named else "description"
            yield StartupItem(one.path, one.kind, part, one.bytes, one.name if one.kind == "mcp" else "")


def startup_changes(old: AccessResolver, new: AccessResolver, assistant: Assistant) -> list[StartupChange]:
    before, after = (
        {(item.path, item.name): item for item in startup_items(each, assistant)} for each in (old, new)
    )
    changes = [
        StartupChange(assistant.name, item, before.get(key), after.get(key))
        for key, item in (before | after).items()
        if before.get(key) != after.get(key)
    ]
    return sorted(changes, key=lambda change: -abs(change.growth))
