"""`seeit context --rules`: every rule, instruction file and skill, and which assistants load it."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, get_args

from seeit.assistants import ALL, assistants_named
from seeit.assistants.base import Assistant, Resolver
from seeit.core.model import StartupKind
from seeit.core.words import listed
from seeit.core.workspace import Workspace, size_of

When = Literal["always", "with a matching file", "on request", "never"]


class Loading(NamedTuple):
    when: When
    # It follows the file's name.
    why: str


class RuleFile(NamedTuple):
    """`trigger` is what brings it in for the assistant that loads it most readily."""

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
    """Those that are sent most readily come first.

    A file that is only for an assistant not in use is listed too.
    """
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
        best = min(chosen, key=lambda each: get_args(When).index(each.loading.when))
        loadings = {
            each.name: by_name[each.name].loading if each.name in by_name else _NOT_LOOKED_AT
            for each in assistants
        }
        files.append(RuleFile(path, best.kind, best.trigger, size_of(workspace, path), loadings))
    return sorted(
        files,
        key=lambda file: (
            min(get_args(When).index(each.when) for each in file.by_assistant.values()),
            -file.bytes,
            file.path,
        ),
    )


_NOT_LOOKED_AT = Loading("never", "is not in a place where this assistant looks")


def _loaded_by(resolver: Resolver, guides: list[str]) -> Iterator[tuple[str, _Found]]:
    files = resolver.instructions
    for path, one in files.extensions.items():
        if one.kind != "mcp":
            loading = (
                Loading("never", f"is not listed, because {one.why_not}")
                if one.why_not
                else Loading("on request", "has its description sent, and its body on demand")
            )
            yield path, _Found(one.kind, "" if one.why_not else "on request", loading)
    for path, each in files.for_paths(guides).items():
        loading = Loading(each.when, each.message)
        trigger = "" if each.when == "never" else str(each.when)
        if each.when == "with a matching file":
            trigger = listed(each.globs.written, 2) if each.globs else f"files in {each.folder}"
        if each.when != "never" and each.is_stopped(path, resolver):
            loading = Loading("never", "is not sent, because it is blocked")
        yield path, _Found(each.kind, trigger, loading)
