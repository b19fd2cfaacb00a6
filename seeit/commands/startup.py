"""What each assistant loads: the items that every request starts with, and the table of all rule files."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, get_args

from seeit.assistants import ALL, assistants_named
from seeit.assistants.base import Assistant, Resolver
from seeit.assistants.instructions import When
from seeit.core.model import StartupItem, StartupKind
from seeit.core.words import listed
from seeit.core.workspace import Workspace, size_of


class StartupChange(NamedTuple):
    """An item before and after a change. A side that lacks the item is None."""

    assistant: str
    item: StartupItem
    before: StartupItem | None
    after: StartupItem | None

    @property
    def growth(self) -> int:
        before, after = ((each and each.bytes) or 0 for each in (self.before, self.after))
        return after - before


def startup_items(resolver: Resolver) -> list[StartupItem]:
    """What every request starts with, largest first. A file with several names counts once."""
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
    for path, each in (
        assistant.loading.instructions(resolver, "") if assistant.loading.instructions else {}
    ).items():
        size = each.standing_bytes
        if each.is_stopped(path, resolver):
            continue
        if each.when == "always":
            size = size_of(workspace, path) if size is None else size
        if size:
            yield StartupItem(path, each.kind, "whole" if each.when == "always" else "description", size)
    for one in assistant.loading.extensions.load(workspace) if assistant.loading.extensions else ():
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


class Loading(NamedTuple):
    when: When
    # It follows the file's name.
    why: str


class RuleFile(NamedTuple):
    """A rule file or skill. `trigger` says what loads it, for the assistant that loads it most readily."""

    path: str
    kind: StartupKind
    trigger: str
    bytes: int
    by_assistant: dict[str, Loading]


class _Found(NamedTuple):
    kind: StartupKind
    trigger: str
    loading: Loading


def rule_files(workspace: Workspace, assistants: Sequence[Assistant]) -> list[RuleFile]:
    """All rule files and skills, those that are always sent first. Some may be for unused assistants."""
    batches = assistants[0].resolver(workspace).searchable.with_excluded
    guides = [
        each.folder.path + name for each in batches for name in each.files if name.endswith((".md", ".mdc"))
    ]
    found: dict[str, dict[str, _Found]] = {}
    for assistant in assistants_named(ALL):
        # What an assistant that is not in use reads is no source of the answer.
        own = workspace if assistant in assistants else workspace.with_isolation(True)
        for path, each in _loaded_by(assistant.resolver(own), guides):
            found.setdefault(path, {})[assistant.name] = each
    files = []
    for path, by_name in found.items():
        chosen = [by_name[each.name] for each in assistants if each.name in by_name] or list(by_name.values())
        best = min(chosen, key=lambda each: _readiness(each.loading))
        loadings = {
            each.name: by_name[each.name].loading if each.name in by_name else _NOT_LOOKED_AT
            for each in assistants
        }
        files.append(RuleFile(path, best.kind, best.trigger, size_of(workspace, path), loadings))

    def order(file: RuleFile) -> tuple[int, int, str]:
        return min(map(_readiness, file.by_assistant.values())), -file.bytes, file.path

    return sorted(files, key=order)


def _readiness(loading: Loading) -> int:
    return get_args(When).index(loading.when)


_NOT_LOOKED_AT = Loading("never", "is not in a place where this assistant looks")


def _loaded_by(resolver: Resolver, guides: list[str]) -> Iterator[tuple[str, _Found]]:
    files = resolver.instructions
    for path, one in files.extensions.items():
        if one.kind != "mcp":
            loading = Loading("on request", "has its description sent, and its body on demand")
            if one.why_not:
                loading = Loading("never", f"is not listed, because {one.why_not}")
            yield path, _Found(one.kind, "" if one.why_not else "on request", loading)
    for path, each in files.for_paths(guides).items():
        loading = Loading(each.when, each.message)
        trigger = "" if each.when == "never" else str(each.when)
        if each.when == "with a matching file":
            trigger = listed(each.globs.written, 2) if each.globs else f"files in {each.folder}"
        if each.when != "never" and each.is_stopped(path, resolver):
            loading = Loading("never", "is not sent, because it is blocked")
        yield path, _Found(each.kind, trigger, loading)
