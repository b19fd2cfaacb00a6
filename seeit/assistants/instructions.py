"""What the assistants' instruction files have in common."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from seeit.ignore.access import AccessResolver
from seeit.model import Evidence, StandingKind
from seeit.parsers.front_matter import FrontMatter, parse_front_matter
from seeit.words import listed
from seeit.workspace.contents import text_of
from seeit.workspace.files import UnreadableError
from seeit.workspace.text import decode
from seeit.workspace.tree import folders_above, is_outside
from seeit.workspace.workspace import Workspace


class Instruction(NamedTuple):
    """A file that may be sent without being asked for."""

    when: Literal["always", "with a matching file", "on request", "never"]
    evidence: Evidence
    message: str
    # For "with a matching file": whether a file in context brings this one in.
    is_triggered_by: Callable[[str], bool] | None = None
    if_blocked: Literal["sent", "probably sent", "not sent"] = "not sent"
    # The folder that it speaks for.
    folder: str = ""
    kind: StandingKind = "instructions"
    # The bytes that go with every request, where that is not the whole file: a description, or a cut text.
    standing_bytes: int | None = None
    globs: "Globs | None" = None
    # Why it may not be sent when it should be, in the words of a dispute.
    doubt: str = ""
    # Slips in its front matter, by line.
    faults: tuple[tuple[int, str], ...] = ()


class Globs(NamedTuple):
    """The globs of a rule, which start from `folder`. `compile` reads some in the assistant's own way."""

    written: tuple[str, ...]
    line: int
    folder: str
    compile: Callable[[Sequence[str]], Callable[[str], object]]

    def trigger(self, globs: Sequence[str] | None = None) -> Callable[[str], bool]:
        """Whether a path matches these globs, or some others in their place."""
        matches, folder = self.compile(globs or self.written), self.folder
        return lambda path: (
            path.startswith(folder) and not is_outside(path) and bool(matches(path[len(folder) :]))
        )


# The instruction files of one folder, with their imports. The root's take in those above, and the user's.
InstructionLoader = Callable[[AccessResolver, str], Mapping[str, Instruction]]


class InstructionFiles:
    """One assistant's instruction files in a tree. Each folder's are loaded once, when a path leads there."""

    def __init__(self, resolver: AccessResolver, load: InstructionLoader | None) -> None:
        self._resolver = resolver
        self._load = load
        self._by_folder: dict[str, dict[str, Instruction]] = {}

    def for_paths(self, paths: Iterable[str]) -> dict[str, Instruction]:
        """Those of the root and of the folders that lead to some paths. A file's outermost entry counts."""
        inner = (folder for path in paths if not is_outside(path) for folder in folders_above(path))
        found: dict[str, Instruction] = {}
        for folder in dict.fromkeys(["", *inner]):
            for path, instruction in self._in(folder).items():
                found.setdefault(path, instruction)
        return found

    def _in(self, folder: str) -> dict[str, Instruction]:
        if folder not in self._by_folder:
            own = dict(self._load(self._resolver, folder)) if self._load else {}
            # The target of a symlink is what is sent.
            self._by_folder[folder] = {
                self._resolver.real_path(path): each for path, each in own.items()
            } | own
        return self._by_folder[folder]


def always_below(folder: str, evidence: Evidence, condition: str = "") -> Instruction:
    if not folder:
        return Instruction("always", evidence, f"is sent with every request{condition}")
    message = f"is sent once the agent works below {folder}{condition}"
    return Instruction(
        "with a matching file", evidence, message, lambda path: path.startswith(folder), folder=folder
    )


def by_globs(globs: Globs, evidence: Evidence, event: str) -> Instruction:
    message = f"is sent once a file that matches {listed([f'`{each}`' for each in globs.written], 6)} {event}"
    return Instruction("with a matching file", evidence, message, globs.trigger(), kind="rule", globs=globs)


def existing(workspace: Workspace, paths: Iterable[str]) -> list[str]:
    return [path for path in paths if "\0" not in path and workspace.tree.kind(path) in ("file", "link")]


def files_below(workspace: Workspace, folder: str) -> Iterator[str]:
    """Links to folders are followed, and what is below one has its real path."""
    tree, pending, seen = workspace.tree, [folder.rstrip("/")], set()
    while pending:
        real = tree.resolve(path) if tree.kind(path := pending.pop()) == "link" else path
        is_off_limits = real != path and workspace.isolated and is_outside(real or "")
        if not real or real in seen or is_off_limits or tree.kind(real) != "folder":
            continue
        seen.add(real)
        with suppress(UnreadableError):
            files, folders, links = tree.listing(f"{real}/")
            yield from (f"{real}/{name}" for name in sorted(files))
            pending += (f"{real}/{name}" for name in sorted([*folders, *links], reverse=True))


def read_front_matter(workspace: Workspace, path: str) -> FrontMatter | None:
    return parse_front_matter(decode(workspace.read(path, "rule file") or b""))


def with_imports(
    resolver: AccessResolver,
    loaded: dict[str, Instruction],
    imports_of: Callable[[str, str, str], Iterable[str]],
    most_hops: int,
) -> dict[str, Instruction]:
    """Add what some files import. `imports_of` takes a file, its text, and the file that began the chain."""
    workspace = resolver.workspace
    frontier = {path: path for path in loaded}
    for _ in range(most_hops):
        imported = {}
        for importer, origin in frontier.items():
            access = resolver.resolve(importer)
            is_withheld = access.access == "blocked" and loaded[importer].if_blocked == "not sent"
            if is_withheld or loaded[importer].when == "never" or not resolver.may_open(importer, access):
                continue
            for path in imports_of(importer, text_of(workspace, importer), origin):
                is_news = path not in loaded or loaded[importer].when == "always" != loaded[path].when
                # A clone lacks the secrets that git ignores, and people's machines have them.
                if is_news and (
                    existing(workspace, [path]) or (workspace.isolated and resolver.secrets.by_name(path))
                ):
                    loaded[path] = loaded[importer]._replace(
                        message=f"is imported by {importer}", kind="import", globs=None
                    )
                    imported[path] = origin
        frontier = imported
    return loaded


def imported_path(workspace: Workspace, importer: str, written: str) -> str:
    path = os.path.join(
        os.path.dirname(workspace.absolute(importer)), workspace.environment.expand_home(written)
    )
    return workspace.label(os.path.normpath(path))


def without_code(markdown: str) -> str:
    """Markdown without its fenced blocks and code spans."""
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
