"""A line that matches no file."""

from collections.abc import Iterator

from seeit.commands.check.project import Project
from seeit.commands.check.rule import IGNORE_FILE, Hit, Rule, hit_at


def find(project: Project) -> Iterator[Hit]:
    # Git-ignored entries count too, or every line of a .gitignore would look unused.
    entries = [*project.state.files.below(""), *project.state.ignored, *project.state.nested_repositories]
    for file in project.pattern_lists:
        matcher = file.matcher(file.patterns)
        used: set[int] = set()
        for path in entries:
            if path.startswith(file.folder):
                used |= matcher.lines_covering(path[len(file.folder) :])
        yield from (
            hit_at(file, pattern, "matches nothing")
            for number, pattern in enumerate(file.patterns, start=1)
            if number not in used
        )


RULE = Rule(
    "unused-pattern",
    "warning",
    "A line matches no file",
    "Nothing in the work tree matches it today. Most such lines guard against files to come, which is why "
    "this rule is off.",
    "Remove it, if it guards against nothing.",
    before={IGNORE_FILE: "legacy/\n*.log\n", "build.log": ""},
    after={IGNORE_FILE: "*.log\n", "build.log": ""},
    find=find,
    on_by_default=False,
)
