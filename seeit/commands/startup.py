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
        before, after = ((item and item.bytes) or 0 for item in (self.before, self.after))
        return after - before


def startup_items(resolver: Resolver) -> list[StartupItem]:
    """What every request starts with, largest first. A file with several names counts once."""
    found: dict[tuple[str, str], StartupItem] = {}
    for root in resolver.workspace.roots():
        own = resolver if root is resolver.workspace else resolver.assistant.resolver(root)
        for item in _items(own):
            key = root.shown(own.real_path(item.path)), item.name
            found.setdefault(key, item._replace(path=root.shown(item.path)))
    return sorted(found.values(), key=lambda item: (-(item.bytes or 0), item.path, item.name))


def _items(resolver: Resolver) -> Iterator[StartupItem]:
    workspace, loading = resolver.workspace, resolver.assistant.loading
    instructions = loading.instructions(resolver, "") if loading.instructions else {}
    for path, instruction in instructions.items():
        is_whole, size = instruction.when == "always", instruction.standing_bytes
        if instruction.is_stopped(path, resolver):
            continue
        if is_whole and size is None:
            size = size_of(workspace, path)
        if size:
            yield StartupItem(path, instruction.kind, "whole" if is_whole else "description", size)
    extensions = loading.extensions(workspace) if loading.extensions else []
    for extension in extensions:
        if not extension.why_not:
            part: Literal["name", "description"] = "name" if extension.only_named else "description"
            name = extension.name if extension.kind == "mcp" else ""
            yield StartupItem(extension.path, extension.kind, part, extension.bytes, name)


def startup_changes(old: Resolver, new: Resolver) -> list[StartupChange]:
    before = {(item.path, item.name): item for item in startup_items(old)}
    after = {(item.path, item.name): item for item in startup_items(new)}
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


_NOT_LOOKED_AT = Loading("never", "is not in a place where this assistant looks")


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
    paths = (batch.folder.path + name for batch in batches for name in batch.files)
    guides = [path for path in paths if path.endswith((".md", ".mdc"))]
    found: dict[str, dict[str, _Found]] = {}
    for assistant in assistants_named(ALL):
        # What an assistant that is not in use reads is no source of the answer.
        own = workspace if assistant in assistants else workspace.with_isolation(True)
        for path, entry in _loaded_by(assistant.resolver(own), guides):
            found.setdefault(path, {})[assistant.name] = entry
    names = [assistant.name for assistant in assistants]
    files = []
    for path, by_name in found.items():
        chosen = {name: by_name[name] for name in names if name in by_name}
        best = min((chosen or by_name).values(), key=lambda entry: _readiness(entry.loading))
        loadings = {name: chosen[name].loading if name in chosen else _NOT_LOOKED_AT for name in names}
        files.append(RuleFile(path, best.kind, best.trigger, size_of(workspace, path), loadings))

    def order(file: RuleFile) -> tuple[int, int, str]:
        return min(map(_readiness, file.by_assistant.values())), -file.bytes, file.path

    return sorted(files, key=order)


def _readiness(loading: Loading) -> int:
    return get_args(When).index(loading.when)


def _loaded_by(resolver: Resolver, guides: list[str]) -> Iterator[tuple[str, _Found]]:
    files = resolver.instructions
    for path, extension in files.extensions.items():
        if extension.kind != "mcp":
            loading = Loading("on request", "has its description sent, and its body on demand")
            if extension.why_not:
                loading = Loading("never", f"is not listed, because {extension.why_not}")
            yield path, _Found(extension.kind, "" if extension.why_not else "on request", loading)
    for path, instruction in files.for_paths(guides).items():
        loading = Loading(instruction.when, instruction.message)
        trigger = "" if instruction.when == "never" else str(instruction.when)
        if instruction.when == "with a matching file":
            globs = instruction.globs
            trigger = listed(globs.written, 2) if globs else f"files in {instruction.folder}"
        if instruction.when != "never" and instruction.is_stopped(path, resolver):
            loading = Loading("never", "is not sent, because it is blocked")
        yield path, _Found(instruction.kind, trigger, loading)
