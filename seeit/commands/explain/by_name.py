"""`seeit NAME`: the skills, rules, commands and subagents that go by a name."""

from collections.abc import Iterator, Sequence

from seeit.assistants.base import Assistant
from seeit.assistants.shapes import kind_by_shape, name_by_place
from seeit.core.front_matter import parse_front_matter
from seeit.core.records import grouped
from seeit.core.workspace import Workspace, text_of


def files_named(name: str, workspace: Workspace, assistants: Sequence[Assistant]) -> list[str]:
    """The name may have the sign that calls it in a chat. Letter case does not matter."""
    return sorted(_index(workspace, assistants).get(name.lstrip("@/$").lower(), []))


def files_named_alike(name: str, workspace: Workspace, assistants: Sequence[Assistant]) -> list[str]:
    from difflib import get_close_matches

    index = _index(workspace, assistants)
    close = get_close_matches(name.lstrip("@/$").lower(), index, n=1, cutoff=0.75)
    return sorted(index[close[0]]) if close else []


def _index(workspace: Workspace, assistants: Sequence[Assistant]) -> dict[str, list[str]]:
    key = ("by name", *(assistant.name for assistant in assistants))
    return workspace.cached(key, lambda: grouped(dict.fromkeys(_names(workspace, assistants))))


def _names(workspace: Workspace, assistants: Sequence[Assistant]) -> Iterator[tuple[str, str]]:
    for root in workspace.roots():
        resolvers = [assistant.resolver(root.fresh()) for assistant in assistants]
        first = resolvers[0]
        paths = [batch.folder.path + name for batch in first.searchable.with_excluded for name in batch.files]
        found = [path for path in paths if kind_by_shape(path, root.tree) not in (None, "instructions")]
        # These add the user's own, and those of plugins.
        for resolver in resolvers:
            files = resolver.instructions
            found += (path for path, rule in files.for_paths(()).items() if rule.kind == "rule")
            found += (entry.path for entry in files.extensions.values() if entry.kind != "mcp")
        for path in dict.fromkeys(found):
            may_open = all(other.secrets.may_open(path, other.resolve(path)) for other in resolvers)
            front = parse_front_matter(text_of(first.workspace, path)) if may_open else None
            for name in filter(None, (name_by_place(path), front and front.text("name"))):
                yield name.lower(), root.shown(first.real_path(path))
