"""The files that Claude Code sends unasked: `CLAUDE.md`, rules, and what they import."""

import os
import re
from collections.abc import Iterable, Iterator

from seeit.assistants.base import Instruction
from seeit.assistants.instructions import (
    below_trigger,
    files_below,
    folders_in_play,
    glob_trigger,
    read_front_matter,
)
from seeit.chats.mentions import mentions_in
from seeit.ignore.access import AccessResolver
from seeit.parsers.front_matter import globs_in
from seeit.workspace.files import read_if_possible
from seeit.workspace.text import decode
from seeit.workspace.tree import is_outside, split
from seeit.workspace.workspace import Workspace

_MEMORY_FILES = ("CLAUDE.md", "CLAUDE.local.md")
_RULES_FOLDER = ".claude/rules/"
_MOST_HOPS = 4
_ALWAYS = Instruction("always", "documented", "is sent with every request")


def classify(resolver: AccessResolver, path: str) -> Instruction | None:
    if known := _loaded_at_start(resolver).get(path):
        return known
    folder, name = split(path)
    if name in _MEMORY_FILES and not is_outside(path) and resolver.workspace.tree.kind(path):
        message = f"is sent once a file below {folder} is read"
        return Instruction("with a matching file", "documented", message, below_trigger(folder))
    return None


def find(resolver: AccessResolver, in_context: Iterable[str]) -> Iterator[str]:
    yield from _loaded_at_start(resolver)
    yield from (
        folder + name for folder in folders_in_play(resolver.workspace, in_context) for name in _MEMORY_FILES
    )


def _loaded_at_start(resolver: AccessResolver) -> dict[str, Instruction]:
    return resolver.workspace.cached(
        "claude memory", lambda: _with_imports(resolver, dict(_memory(resolver.workspace)))
    )


def _memory(workspace: Workspace) -> Iterator[tuple[str, Instruction]]:
    paths = [folder + name for folder in [*workspace.ancestors(), ""] for name in _MEMORY_FILES]
    paths.append(".claude/CLAUDE.md")
    if not workspace.isolated:
        user = workspace.environment.folder("CLAUDE_CONFIG_DIR", ".claude")
        paths.append(workspace.label(os.path.join(user, "CLAUDE.md")))
    yield from ((path, _ALWAYS) for path in paths if os.path.isfile(workspace.absolute(path)))
    for path in files_below(workspace, _RULES_FOLDER):
        if path.endswith(".md"):
            globs = globs_in((read_front_matter(workspace, path) or {}).get("paths", ""))
            message = "is sent once a file that matches its paths is read"
            scoped = Instruction("with a matching file", "documented", message, glob_trigger(globs, ""))
            yield path, scoped if globs else _ALWAYS


def _with_imports(resolver: AccessResolver, loaded: dict[str, Instruction]) -> dict[str, Instruction]:
    workspace = resolver.workspace
    frontier = list(loaded)
    for _ in range(_MOST_HOPS):
        imported: dict[str, Instruction] = {}
        for importer in frontier:
            # A blocked file is never opened.
            if resolver.resolve(importer).access == "blocked":
                continue
            rule = loaded[importer]
            for path in _imports(workspace, importer):
                if path not in loaded:
                    imported[path] = rule._replace(message=f"is imported by {importer}, and sent with it")
        loaded |= imported
        frontier = list(imported)
    return loaded


def _imports(workspace: Workspace, importer: str) -> Iterator[str]:
    file = workspace.absolute(importer)
    for mention in mentions_in(_without_code(decode(read_if_possible(file)))):
        path = os.path.normpath(
            os.path.join(os.path.dirname(file), workspace.environment.expand_home(mention))
        )
        if os.path.isfile(path):
            yield workspace.label(path)


def _without_code(markdown: str) -> str:
    prose, fence = [], ""
    for line in markdown.splitlines():
        marker = re.match(r"\s*(`{3,}|~{3,})", line)
        if fence:
            fence = "" if marker and marker[1].startswith(fence) else fence
        elif marker:
            fence = marker[1]
        else:
            prose.append(re.sub(r"``.{0,1000}?``|`[^`]*`", " ", line))
    return "\n".join(prose)
