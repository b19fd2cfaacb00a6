"""A line that a wider one already covers."""

from collections.abc import Iterator
from itertools import groupby

from seeit.changes.examples import FILLERS, examples
from seeit.commands.check.project import IgnoreFile, Project
from seeit.commands.check.rule import IGNORE_FILE, Hit, Rule, hit_at
from seeit.ignore.pattern import Pattern


def find(project: Project) -> Iterator[Hit]:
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


RULE = Rule(
    "shadowed-line",
    "warning",
    "A line adds nothing to a wider one",
    "Another line of the same file already excludes everything that this one does.",
    "Remove it.",
    before={IGNORE_FILE: "*.log\ndebug.log\n"},
    after={IGNORE_FILE: "*.log\n"},
    find=find,
    on_by_default=False,
)
