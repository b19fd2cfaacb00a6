"""A line that git and an assistant read differently."""

from collections.abc import Iterator

from seeit.commands.check.project import Project
from seeit.commands.check.rule import IGNORE_FILE, Hit, Rule, hit_at
from seeit.ignore.dialects import GIT, with_npm_quirks
from seeit.ignore.matcher import Matcher, within_reach
from seeit.ignore.pattern import numbered_lines, trim


def find(project: Project) -> Iterator[Hit]:
    by_case = _matched_only_by_folding(project)
    for file in project.ignore_files:
        if not file.stage.dialect.trims:
            continue
        lines, title = dict(numbered_lines(file.text)), file.assistant.title
        for pattern in file.patterns:
            line = lines[pattern.line]
            if trim(line, GIT) != pattern.text:
                yield hit_at(file, pattern, f"has white space around it, which {title} drops and git keeps")
            elif line != pattern.text and with_npm_quirks(line) not in ([line], [pattern.text]):
                yield hit_at(
                    file,
                    pattern,
                    f"ends in a space, which ties it to this folder in {title}: remove the space",
                )
            elif pattern.segments and with_npm_quirks(line) != [line]:
                yield hit_at(file, pattern, f"uses syntax on which {title}'s matcher departs from git")
            elif path := by_case.get((file.path, pattern.line)):
                yield hit_at(file, pattern, f"matches {path} only because {title} ignores letter case")


def _matched_only_by_folding(project: Project) -> dict[tuple[str, int], str]:
    found = {}
    for file in (each for each in project.ignore_files if each.stage.dialect.ignores_case):
        reached = within_reach(project.files, file.folder, file.patterns, file.stage.dialect)
        for chain, (*_, path) in project.excluded(file.assistant, reached).items():
            if chain.decider and chain.decider.layer.file == file.path:
                pattern = chain.decider.pattern
                if not Matcher([pattern.glob]).covering(path[len(file.folder) :]):
                    found[file.path, pattern.line] = path
    return found


RULE = Rule(
    "disputed-pattern",
    "note",
    "Git and the assistant read a line differently",
    "Unlike git, some assistants ignore letter case and indentation, and misread `[!a]`, "
    "POSIX classes and some uses of `**`.",
    "Write it so that both agree.",
    before={IGNORE_FILE: "  keys/\n"},
    after={IGNORE_FILE: "keys/\n"},
    find=find,
)
