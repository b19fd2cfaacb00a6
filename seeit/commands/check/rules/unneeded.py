"""Lines that could go. These rules are off by default."""

from collections.abc import Iterator
from itertools import groupby

from seeit.changes.examples import FILLERS, examples
from seeit.commands.check.project import IgnoreFile, Project
from seeit.commands.check.rule import IGNORE_FILE, Hit, hit_at, rule
from seeit.ignore.pattern import Pattern


@rule(
    consequence="A line is repeated",
    problem="The same pattern stands twice, with no line of the opposite kind between the two.",
    remedy="Remove the copy.",
    before={IGNORE_FILE: "dist/\n*.log\ndist/\n"},
    after={IGNORE_FILE: "dist/\n*.log\n"},
    on_by_default=False,
)
def duplicate_line(project: Project) -> Iterator[Hit]:
    for file in project.pattern_lists:
        first_lines: dict[str, int] = {}
        negated = False
        for pattern in file.patterns:
            # After a line that says the opposite, a second copy may be the one that works.
            if pattern.negated != negated:
                first_lines, negated = {}, pattern.negated
            if first_lines.setdefault(pattern.text, pattern.line) != pattern.line:
                yield hit_at(file, pattern, f"repeats line {first_lines[pattern.text]}")


@rule(
    consequence="A line adds nothing to a wider one",
    problem="Another line of the same file already excludes everything that this one does.",
    remedy="Remove it.",
    before={IGNORE_FILE: "*.log\ndebug.log\n"},
    after={IGNORE_FILE: "*.log\n"},
    on_by_default=False,
)
def shadowed_line(project: Project) -> Iterator[Hit]:
    for file in project.pattern_lists:
        # A `!` between two lines can make both of them matter, so only an unbroken run is compared.
        for negated, run in groupby(file.patterns, key=lambda pattern: pattern.negated):
            if not negated:
                yield from _shadowed(file, list({pattern.text: pattern for pattern in run}.values()))


def _shadowed(file: IgnoreFile, run: list[Pattern]) -> Iterator[Hit]:
    matcher = file.matcher(run)
    reported: set[int] = set()
    for number, pattern in enumerate(run, start=1):
        paths = [] if "[" in pattern.text or "?" in pattern.text else examples(pattern, (*FILLERS, ""))
        covers = [matcher.lines_covering(path) for path in paths]
        if covers and (wider := set.intersection(*covers) - {number} - reported):
            reported.add(number)
            other = run[min(wider) - 1]
            yield hit_at(file, pattern, f"is already covered by line {other.line} (`{other.text}`)")


@rule(
    consequence="A line matches no file",
    problem="Nothing in the work tree matches the line. Most such lines are for files that are added later.",
    remedy="Remove it, if it guards against nothing.",
    before={IGNORE_FILE: "legacy/\n*.log\n", "build.log": ""},
    after={IGNORE_FILE: "*.log\n", "build.log": ""},
    on_by_default=False,
)
def unused_pattern(project: Project) -> Iterator[Hit]:
    # Git-ignored entries count too, or every line of a .gitignore would look unused.
    entries = [*project.state.files.below(""), *project.state.ignored, *project.state.nested_repositories]
    for file in project.pattern_lists:
        matcher = file.matcher(file.patterns)
        used: set[int] = set()
        for path in entries:
            if path.startswith(file.folder):
                used |= matcher.lines_covering(path[len(file.folder) :])
        for number, pattern in enumerate(file.patterns, start=1):
            if number not in used:
                yield hit_at(file, pattern, "matches nothing")
