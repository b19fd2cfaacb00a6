"""A repeated line."""

from collections.abc import Iterator

from seeit.commands.check.project import Project
from seeit.commands.check.rule import IGNORE_FILE, Hit, Rule, hit_at


def find(project: Project) -> Iterator[Hit]:
    for file in project.pattern_lists:
        first_lines: dict[str, int] = {}
        negated = False
        for pattern in file.patterns:
            # After a line that says the opposite, a second copy may be the one that works.
            if pattern.negated != negated:
                first_lines, negated = {}, pattern.negated
            if first_lines.setdefault(pattern.text, pattern.line) != pattern.line:
                yield hit_at(file, pattern, f"repeats line {first_lines[pattern.text]}")


RULE = Rule(
    "duplicate-line",
    "warning",
    "A line is repeated",
    "The same pattern stands twice, with no line of the opposite kind between the two.",
    "Remove the copy.",
    before={IGNORE_FILE: "dist/\n*.log\ndist/\n"},
    after={IGNORE_FILE: "dist/\n*.log\n"},
    find=find,
    on_by_default=False,
)
