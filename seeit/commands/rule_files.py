"""`seeit context --rules`: every rule, instruction file and skill, and whether each assistant loads it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, get_args

from seeit.assistants.base import Assistant, Resolver
from seeit.assistants.instructions import When
from seeit.assistants.shapes import ENDINGS
from seeit.core.model import Loading, StartupKind
from seeit.core.tree import is_outside
from seeit.core.words import listed
from seeit.core.workspace import Workspace, size_of
from seeit.presence.loading import Load, load_of
from seeit.presence.wording import POINTER_DOUBT


class Taking(NamedTuple):
    """What one assistant does with a file. `why` can follow the file's name."""

    when: When
    why: str
    # None if it is an ordinary file to this assistant.
    loading: Loading | None = None


class RuleFile(NamedTuple):
    """A rule file or skill. `trigger` says what loads it, for the assistant that loads it most readily."""

    path: str
    kind: StartupKind
    trigger: str
    bytes: int
    by_assistant: dict[str, Taking]


def rule_files(workspace: Workspace, assistants: Sequence[Assistant]) -> list[RuleFile]:
    """All rule files and skills, those that are always sent first. A file with several names counts once."""
    resolvers = [assistant.resolver(workspace) for assistant in assistants]
    paths = (
        batch.folder.path + name for batch in resolvers[0].searchable.with_excluded for name in batch.files
    )
    guides = [path for path in paths if path.endswith(ENDINGS)]
    known = [path for resolver in resolvers for path in _known_to(resolver, guides)]
    files = []
    for real, path in {resolvers[0].real_path(path): path for path in (*guides, *known)}.items():
        loads = {
            resolver.assistant.name: _load_under_any_name(real, path, resolver) for resolver in resolvers
        }
        if found := [load for load in loads.values() if load]:
            best = min(found, key=lambda load: _readiness(_taking(load)))
            takings = {name: _taking(load) for name, load in loads.items()}
            files.append(RuleFile(real, best.loading.kind, _trigger(best), size_of(workspace, real), takings))

    def order(file: RuleFile) -> tuple[int, int, str]:
        return min(map(_readiness, file.by_assistant.values())), -file.bytes, file.path

    return sorted(files, key=order)


def _load_under_any_name(real: str, path: str, resolver: Resolver) -> Load | None:
    load = load_of(real, resolver)
    if path == real or (load and load.is_loaded):
        return load
    return load_of(path, resolver) or load


def _known_to(resolver: Resolver, guides: list[str]) -> Iterator[str]:
    """What an assistant's loaders come across, which includes imports and the user's own files."""
    files = resolver.instructions
    files.note_plugins()
    for path, instruction in files.for_paths(guides).items():
        yield path
        if instruction.pointers:
            named = listed(instruction.pointers)
            resolver.workspace.add_notice(f"left out: {path} names {named} with @, {POINTER_DOUBT}")
    for path, extension in files.extensions.items():
        is_switched_off_plugin = is_outside(path) and "/plugins/" in path and extension.cure.by_hand
        if extension.kind != "mcp" and not is_switched_off_plugin:
            yield path


def _taking(load: Load | None) -> Taking:
    if load is None:
        return Taking("never", "is not loaded, because nothing imports it")
    loading = load.loading
    if not load.is_loaded:
        return Taking("never", f"is not loaded, because {loading.cause}", loading)
    if load.instruction:
        return Taking(load.instruction.when, load.instruction.message, loading)
    return Taking("on request", f"is loaded {loading.when}", loading)


def _trigger(load: Load) -> str:
    when, instruction = _taking(load).when, load.instruction
    if instruction and when == "with a matching file":
        return listed(instruction.globs.written, 2) if instruction.globs else f"files in {instruction.folder}"
    return "" if when == "never" else when


def _readiness(taking: Taking) -> int:
    return get_args(When).index(taking.when)
