"""A `!` under an excluded folder."""

from collections.abc import Iterator
from functools import partial

from seeit.changes.examples import examples
from seeit.commands.check.project import IgnoreFile, Project
from seeit.commands.check.repairs import Repair, rewriting
from seeit.commands.check.rule import IGNORE_FILE, Hit, Rule, hit_at
from seeit.ignore.matcher import Matcher
from seeit.ignore.pattern import ANY_FOLDERS, Pattern
from seeit.ignore.reasons import ExcludedParent, excluded_parent_of, place_of
from seeit.ignore.syntax import anchored

_MOST_REOPENINGS_TRIED = 50
_PLACEHOLDERS = (".gitkeep", ".keep", ".gitignore")
_TOOL_FOLDERS = {".vscode", ".yarn", ".idea", ".mvn"}


def find(project: Project) -> Iterator[Hit]:
    for file in project.pattern_lists:
        dead = {
            pattern: parent
            for pattern in file.negations
            if not _is_boilerplate(file, pattern) and (parent := _excluded_parent(project, file, pattern))
        }
        reopened = file.matcher(dead) if dead else None
        for pattern, (exclusion, folder) in dead.items():
            is_own = exclusion.layer.file == file.path
            culprit = f"line {exclusion.pattern.line}" if is_own else place_of(exclusion)
            yield hit_at(
                file,
                pattern,
                f"is under {folder}, which {culprit} (`{exclusion.pattern.text}`) excludes",
                severity=None if is_own else "warning",
                repair=partial(_repair, file, pattern, folder, reopened),
            )


def _is_boilerplate(file: IgnoreFile, pattern: Pattern) -> bool:
    """Such lines come with a template, and are about nothing that the model needs."""
    return file.is_gitignore and (
        pattern.segments[-1] in _PLACEHOLDERS or not _TOOL_FOLDERS.isdisjoint(pattern.segments)
    )


def _excluded_parent(project: Project, file: IgnoreFile, pattern: Pattern) -> ExcludedParent | None:
    """It is dead only if every path that it stands for is under an excluded folder."""
    first, resolver = None, project.state.resolver(file.assistant)
    for example in _paths_for(pattern, file):
        path = file.folder + example
        parent = excluded_parent_of(
            resolver.chain(path), resolver.matched_folders(path), file.path, pattern.line
        )
        if parent is None:
            return None
        first = first or parent
    return first


def _paths_for(pattern: Pattern, file: IgnoreFile) -> Iterator[str]:
    own = examples(pattern)
    yield from own
    if not own or not any("*" in segment or "?" in segment for segment in pattern.segments[:-1]):
        return
    # A wildcard folder may stand for one that another `!` reopens by name.
    matcher = file.matcher([pattern])
    names = own[0].split("/")
    for other in file.negations[:_MOST_REOPENINGS_TRIED]:
        for start in (example.rstrip("/").split("/") for example in examples(other, deep=False)):
            for kept in range(1, len(names)):
                path = "/".join(start + names[kept:])
                if (
                    other is not pattern
                    and matcher.covering(path)
                    and not matcher.covering("/".join(start) + "/")
                ):
                    yield path


def _repair(file: IgnoreFile, pattern: Pattern, excluded: str, reopened: Matcher | None) -> Repair | None:
    if ANY_FOLDERS in pattern.segments[:-2] or pattern.floats or not file.data:
        return None
    folders = [segment for segment in pattern.segments[:-1] if segment != ANY_FOLDERS]
    lines = []
    for depth in range(excluded[len(file.folder) :].count("/"), len(folders) + 1):
        glob = "/".join(folders[:depth]) + "/"
        # A folder that another dead line reopens is meant to be open as a whole.
        if reopened and reopened.covering(glob):
            break
        lines += [f"!{anchored(glob)}", anchored(f"{glob}*")]
    return rewriting(file, pattern.line, [pattern.text], preamble=lines)


RULE = Rule(
    "dead-negation",
    "error",
    "A ! does nothing, because an excluded folder is never entered",
    "A `!` cannot reach under an excluded folder, so the file stays out. It is an error if the same file "
    "excludes the folder, and a warning if another source does.",
    "Reopen each folder on the way, and exclude its contents instead.",
    before={IGNORE_FILE: "public/*\n!public/assets/style.css\n"},
    after={IGNORE_FILE: "public/*\n!public/assets/\npublic/assets/*\n!public/assets/style.css\n"},
    find=find,
)
