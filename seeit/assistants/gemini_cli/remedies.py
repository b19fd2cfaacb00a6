"""What closes the ways round Gemini CLI's blocks."""

from collections.abc import Iterator, Sequence

from seeit.assistants.gemini_cli.settings import has_ripgrep
from seeit.assistants.remedies import Remedy, appending, ignoring_in_git, lines_naming
from seeit.core.model import Way
from seeit.ignore.access import AccessResolver


def remedies(resolver: AccessResolver, way: Way, paths: Sequence[str]) -> Iterator[Remedy]:
    workspace = resolver.workspace
    if way in ("search", "mention"):
        edits = {".geminiignore": appending(lines_naming(paths))}
        yield Remedy("Its grep and its mentions skip what .geminiignore lists.", edits)
    if way == "search" and not has_ripgrep(workspace):
        yield from ignoring_in_git(workspace, paths)
        yield Remedy("Install ripgrep system-wide. Without it, its grep skips only what git ignores.")
