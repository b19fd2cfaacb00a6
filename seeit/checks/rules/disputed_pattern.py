"""A line that git and Cursor read differently."""

from collections.abc import Iterator

from seeit.checks.project import Project
from seeit.checks.rule import Hit, Rule, hit_at
from seeit.ignore.matcher import Matcher
from seeit.ignore.matching.dialects import GIT, with_npm_quirks
from seeit.ignore.matching.pattern import numbered_lines, trim


def find(project: Project) -> Iterator[Hit]:
    by_case = _matched_only_by_folding(project)
    for file in project.ignore_files:
        if not file.stage.dialect.trims:
            continue
        lines = dict(numbered_lines(file.text))
        for pattern in file.patterns:
            line = lines[pattern.line]
            if trim(line, GIT) != pattern.text:
                yield hit_at(file, pattern, "has white space around it, which Cursor drops and git keeps")
            elif line != pattern.text and with_npm_quirks(line) not in ([line], [pattern.text]):
                yield hit_at(
                    file, pattern, "ends in a space, which ties it to this folder in Cursor: remove the space"
                )
            elif pattern.segments and with_npm_quirks(line) != [line]:
                yield hit_at(file, pattern, "uses syntax on which Cursor's matcher departs from git")
            elif path := by_case.get((file.path, pattern.line)):
                yield hit_at(file, pattern, f"matches {path} only because Cursor ignores letter case")


def _matched_only_by_folding(project: Project) -> dict[tuple[str, int], str]:
    found = {}
    for chain, (*_, path) in project.excluded.items():
        if chain.decider and chain.decider.layer.file and chain.disputes:
            layer, pattern, _ = chain.decider
            if layer.stage.dialect.ignores_case and not Matcher([pattern.text]).covering(
                path[len(layer.folder) :]
            ):
                found[layer.file, pattern.line] = path
    return found


RULE = Rule(
    "disputed-pattern",
    "note",
    "Git and Cursor read a line differently",
    "Cursor is reported to ignore letter case and indentation, and its matcher has quirks with `[!a]`, POSIX "
    "classes and some uses of `**`. Such a line may stop working when Cursor changes.",
    "Write it so that both agree.",
    before={".cursorignore": "  keys/\n"},
    after={".cursorignore": "keys/\n"},
    find=find,
)
