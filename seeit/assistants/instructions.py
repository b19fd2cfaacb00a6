"""What the assistants' instruction files have in common."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from seeit.assistants.settings import leaves_the_project, reads_own_settings
from seeit.core.files import UnreadableError, upwards
from seeit.core.model import Evidence, StartupKind
from seeit.core.text import decode
from seeit.core.tree import folders_above, is_outside
from seeit.core.words import listed
from seeit.core.workspace import Workspace, text_of
from seeit.ignore.access import AccessResolver
from seeit.secrets.decision import secrets_of

When = Literal["always", "with a matching file", "on request", "never"]


class Instruction(NamedTuple):
    """A file that may be sent without being asked for."""

    when: When
    evidence: Evidence
    message: str
    # For "with a matching file": whether a file in context brings this one in.
    is_triggered_by: Callable[[str], bool] | None = None
    if_blocked: Literal["sent", "probably sent", "not sent"] = "not sent"
    # The folder that it speaks for.
    folder: str = ""
    kind: StartupKind = "instructions"
    # The bytes that go with every request, where that is not the whole file: a description, or a cut text.
    standing_bytes: int | None = None
    globs: "Globs | None" = None
    # Why it may not be sent when it should be, in the words of a dispute.
    doubt: str = ""
    # Slips in its front matter, by line.
    faults: tuple[tuple[int, str], ...] = ()
    # For "never": it was plainly meant to be sent.
    is_mistake: bool = False
    # The last whole line that is sent, if its text is cut.
    last_line: int | None = None
    # The documents that it imports and that do not exist.
    missing: tuple[str, ...] = ()

    def is_stopped(self, path: str, resolver: AccessResolver) -> bool:
        """Whether a block keeps this file from being sent."""
        return self.if_blocked == "not sent" and resolver.blocks(path)


class Globs(NamedTuple):
    """A rule file's globs, relative to `folder`. `compile` matches globs as the assistant does."""

    written: tuple[str, ...]
    line: int
    folder: str
    compile: Callable[[Sequence[str]], Callable[[str], object]]

    def trigger(self, globs: Sequence[str] | None = None) -> Callable[[str], bool]:
        """A test of whether a path matches the rule's globs, or the given `globs` instead."""
        matches = self.compile(globs or self.written)

        def is_triggered_by(path: str) -> bool:
            is_below = path.startswith(self.folder) and not is_outside(path)
            return is_below and bool(matches(path.removeprefix(self.folder)))

        return is_triggered_by


# The instruction files of one folder, with their imports. The root's take in those above, and the user's.
InstructionLoader = Callable[[AccessResolver, str], Mapping[str, Instruction]]


def always_below(folder: str, evidence: Evidence, condition: str = "") -> Instruction:
    if not folder:
        return Instruction("always", evidence, f"is sent with every request{condition}")
    message = f"is sent once the agent works below {folder}{condition}"
    nested = Instruction("with a matching file", evidence, message, folder=folder)
    return nested._replace(is_triggered_by=lambda path: path.startswith(folder))


def never(why: str, *, is_mistake: bool = False) -> Instruction:
    return Instruction("never", "tested", f"is not sent, because {why}", is_mistake=is_mistake)


def cut_at(instruction: Instruction, data: bytes, size: int, why: str) -> Instruction:
    """The instruction, marked to show that only its first `size` bytes are sent."""
    if size >= len(data):
        return instruction
    whole_lines = data.count(b"\n", 0, size)
    where = f"in line {whole_lines + 1:,}, after {size:,} of its {len(data):,} bytes"
    message = f"{instruction.message}, but cut without warning {where} ({why})"
    return instruction._replace(message=message, standing_bytes=size, last_line=whole_lines)


def folders_up_to(workspace: Workspace, markers: Sequence[str], start: str = "") -> list[str]:
    """The folders from the nearest one that holds a marker down to `start`, which is the root by default."""
    if is_outside(start):
        folders = list(map(workspace.folder_label, upwards(workspace.absolute(start))))
    else:
        folders = [*workspace.ancestors(), *folders_above(start)][::-1]
    for height, folder in enumerate(folders):
        if any("\0" not in name and workspace.disk.kind(folder + name) for name in markers):
            return folders[height::-1]
    return folders[:1]


def beyond(workspace: Workspace, places: list[str], names: Iterable[str]) -> dict[str, Instruction]:
    """The repository's instruction files that lie above the folders in which an assistant looks."""
    above = [folder for folder in workspace.ancestors(within_repository=True) if folder not in places]
    paths = existing(workspace, [folder + name for name in names for folder in above])
    top = places[0] or "the start folder"
    why = f"the search for instruction files ends at {top}, which is marked as a project's root"
    return dict.fromkeys(paths, never(why))


def by_globs(globs: Globs, evidence: Evidence, event: str) -> Instruction:
    shown = listed([f"`{glob}`" for glob in globs.written], most=6)
    message = f"is sent once a file that matches {shown} {event}"
    return Instruction("with a matching file", evidence, message, globs.trigger(), kind="rule", globs=globs)


def existing(workspace: Workspace, paths: Iterable[str]) -> list[str]:
    return [path for path in paths if "\0" not in path and workspace.tree.kind(path) in ("file", "link")]


def existing_in(workspace: Workspace, folders: Iterable[str], names: Collection[str]) -> list[str]:
    return existing(workspace, [folder + name for folder in folders for name in names])


def files_below(workspace: Workspace, folders: Iterable[str], *endings: str) -> list[str]:
    """The real paths of the files in some folders, at any depth, whose names have one of the `endings`."""
    paths = (path for folder in folders for _, path in named_files_below(workspace, folder))
    return [path for path in paths if path.endswith(endings)]


def named_files_below(workspace: Workspace, folder: str) -> Iterator[tuple[str, str]]:
    """Each file's name relative to the folder, and its real path. Links to folders are followed."""
    tree = workspace.tree
    pending = [("", folder.rstrip("/"))]
    seen = set()
    while pending:
        start, path = pending.pop()
        real = tree.resolve(path) if tree.kind(path) == "link" else path
        if not real or real in seen or leaves_the_project(workspace, path) or tree.kind(real) != "folder":
            continue
        seen.add(real)
        with suppress(UnreadableError):
            files, folders, links = tree.listing(f"{real}/")
            yield from ((start + name, f"{real}/{name}") for name in sorted(files))
            subfolders = sorted([*folders, *links], reverse=True)
            pending += ((f"{start}{name}/", f"{real}/{name}") for name in subfolders)


def rule_text(workspace: Workspace, path: str) -> str:
    return decode(workspace.read(path, "rule file") or b"")


def with_imports(
    resolver: AccessResolver,
    loaded: dict[str, Instruction],
    imports_of: Callable[[str, str, str], Iterable[str]],
    most_hops: int,
) -> dict[str, Instruction]:
    """Adds what some files import. `imports_of` takes a file, its text, and the file that began the chain."""
    workspace, secrets = resolver.workspace, secrets_of(resolver.workspace)
    origins = {path: path for path in loaded}
    for _ in range(most_hops):
        importers, origins = origins, {}
        for importer, origin in importers.items():
            is_withheld = loaded[importer].when == "never" or loaded[importer].is_stopped(importer, resolver)
            if is_withheld or not secrets.may_open(importer, resolver.resolve(importer)):
                continue
            for path in imports_of(importer, text_of(workspace, importer), origin):
                if _add_import(workspace, loaded, importer, path):
                    origins[path] = origin
        if not origins:
            break
    return loaded


def _add_import(workspace: Workspace, loaded: dict[str, Instruction], importer: str, path: str) -> bool:
    """Adds an imported file to `loaded`, and says whether the import makes it be sent more often."""
    source = loaded[importer]
    when = loaded[path].when if path in loaded else "never"
    if when == "always" or (when != "never" and source.when != "always"):
        return False
    # A clone lacks the secrets that git ignores, and people's machines have them.
    may_be_local = not reads_own_settings(workspace) and secrets_of(workspace).by_name(path)
    if may_be_local or existing(workspace, [path]):
        message = f"is imported by {importer}"
        loaded[path] = source._replace(message=message, kind="import", globs=None, faults=(), missing=())
        return True
    # In prose, most other words after an `@` are names of people and packages.
    if path.endswith(".md") and not is_outside(path):
        loaded[importer] = source._replace(missing=(*source.missing, path))
    return False


def imported_path(workspace: Workspace, importer: str, written: str) -> str:
    folder = os.path.dirname(workspace.absolute(importer))
    return workspace.label(os.path.normpath(os.path.join(folder, workspace.environment.expand_home(written))))


def without_code(markdown: str) -> str:
    """Markdown without its fenced blocks and code spans."""
    prose = []
    fence = ""
    for line in markdown.splitlines():
        marker = re.match(r"\s*(`{3,}|~{3,})", line)
        if fence:
            fence = "" if marker and marker[1].startswith(fence) else fence
        elif marker:
            fence = marker[1]
        else:
            prose.append(re.sub(r"``.{0,1000}?``|`[^`]*`", " ", line))
    return "\n".join(prose)
