"""An ignore file that its tool does not read."""

from collections.abc import Iterator

from seeit.assistants import ALL, assistants_named
from seeit.assistants.base import Assistant, Blocker, UnreadIgnoreFile
from seeit.assistants.in_use import UNREAD_IGNORE_FILES
from seeit.commands.check.project import Project
from seeit.commands.check.rule import Hit, Rule
from seeit.core.tree import split
from seeit.core.words import listed
from seeit.ignore.dialects import NPM_IGNORE
from seeit.ignore.evaluator import is_private, lines_of
from seeit.ignore.pattern import parse_patterns


def find(project: Project) -> Iterator[Hit]:
    known: dict[str, tuple[UnreadIgnoreFile, Assistant | None]] = {
        placebo.name: (placebo, None) for placebo in UNREAD_IGNORE_FILES
    }
    for assistant in assistants_named(ALL):
        known |= {placebo.name: (placebo, assistant) for placebo in assistant.unread_ignore_files}
    for path in project.files.named(*known):
        folder, name = split(path)
        if name not in known or (known[name][0].only_below_root and not folder):
            continue
        placebo, owner = known[name]
        patterns = parse_patterns(lines_of(project.workspace.read(path, "ignore file") or b""), NPM_IGNORE)
        # One in the assistant's own folder is meant for the folder above.
        above, own = split(folder[:-1])
        folder = above if own and name.startswith(own) else folder
        if patterns and is_private(project.workspace, path):
            yield Hit(path, 1, path, placebo.why)
        elif patterns:
            lines = [pattern.from_root(folder) for pattern in patterns]
            yield Hit(
                path,
                1,
                path,
                placebo.why + (_instead(owner.blocker(project.workspace), lines) if owner else ""),
            )


def _instead(blocker: Blocker, lines: list[str]) -> str:
    if blocker.is_personal:
        return (
            f"; list {listed([f'`{line}`' for line in lines], 20)} under `[secrets] add`, "
            "and run `seeit protect`"
        )
    return f"; put {listed([f'`{blocker.entry(line)}`' for line in lines], 20)} in {blocker.place}"


RULE = Rule(
    "placebo-file",
    "warning",
    "This ignore file protects nothing",
    "The file looks like protection, but its assistant does not read it, or reads it only in special cases.",
    "Move its rules to where the tool reads them.",
    find=find,
)
