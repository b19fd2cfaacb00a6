"""Skills, subagents and MCP servers: each request describes them, and their bodies wait."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from seeit.assistants.instructions import files_below
from seeit.model import Standing, StandingKind
from seeit.parsers.front_matter import FrontMatter, parse_front_matter
from seeit.parsers.records import field
from seeit.workspace.contents import text_of
from seeit.workspace.text import as_bytes
from seeit.workspace.tree import is_outside, split
from seeit.workspace.workspace import Workspace

SKILL_FILE = "SKILL.md"

ExtensionLoader = Callable[[Workspace], Iterable[Standing]]


def home_folders(workspace: Workspace, *folders: str) -> list[str]:
    """The labels of some of the user's own folders, unless only the repository counts."""
    return [] if workspace.isolated else [workspace.folder_label(folder) for folder in folders]


def skill_files(workspace: Workspace, folder: str, *, nested: bool) -> list[str]:
    """Unless `nested`, a skill is a folder right below `folder`."""
    found = [path for path in files_below(workspace, folder) if split(path)[1] == SKILL_FILE]
    return [
        path
        for path in found
        if nested or path.removeprefix(folder).count("/") == 1 or not path.startswith(folder)
    ]


def markdown_files(workspace: Workspace, folders: Iterable[str]) -> list[str]:
    return [path for folder in folders for path in files_below(workspace, folder) if path.endswith(".md")]


def with_front_matter(workspace: Workspace, paths: Iterable[str]) -> Iterator[tuple[str, FrontMatter]]:
    for path in dict.fromkeys(paths):
        if not (workspace.isolated and is_outside(workspace.tree.resolve(path) or "")):
            text = text_of(workspace, path)
            yield path, parse_front_matter(text) or FrontMatter({}, text, 1)


def is_held_back(front: FrontMatter) -> bool:
    """Such a skill waits for the user, or for a matching file."""
    return front.is_true("disable-model-invocation") or bool(front.globs("paths"))


def described(path: str, kind: StandingKind, *parts: str) -> Standing:
    return Standing(path, kind, "description", len(as_bytes("".join(parts))))


def described_files(workspace: Workspace, paths: Iterable[str], kind: StandingKind) -> Iterator[Standing]:
    """Those that have a description, and do not hold it back."""
    for path, front in with_front_matter(workspace, paths):
        if front.text("description") and not is_held_back(front):
            yield described(path, kind, front.text("name"), front.text("description"))


def servers(tables: Iterable[tuple[str, Mapping[str, Any]]]) -> Iterable[Standing]:
    """The MCP servers in some files' tables. Only names are taken, as the values hold tokens."""
    first: dict[str, tuple[str, Any]] = {}
    for file, table in tables:
        for name, server in table.items():
            first.setdefault(name, (file, server))
    return [
        Standing(file, "mcp", "description", None, name)
        for name, (file, server) in first.items()
        if field(server, "disabled") is not True and field(server, "enabled") is not False
    ]
