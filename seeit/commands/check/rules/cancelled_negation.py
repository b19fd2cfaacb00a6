"""A `!` that a later line undoes."""

from collections.abc import Iterator

from seeit.changes.examples import examples
from seeit.commands.check.project import IgnoreFile, Project
from seeit.commands.check.rule import IGNORE_FILE, Hit, Rule, hit_at
from seeit.ignore.pattern import Pattern


def find(project: Project) -> Iterator[Hit]:
    for file in project.pattern_lists:
        for pattern in file.negations:
            winners = [_last_match(project, file, example) for example in examples(pattern)]
            cancelling = [
                each for each in winners if each and not each.negated and each.position > pattern.position
            ]
            if (
                cancelling
                and len(cancelling) == len(winners)
                and not _works_for_folder(project, file, pattern)
            ):
                yield hit_at(
                    file, pattern, f"is undone by line {cancelling[0].line} (`{cancelling[0].text}`)"
                )


def _last_match(project: Project, file: IgnoreFile, example: str) -> Pattern | None:
    matches = project.state.resolver(file.assistant).own_matches(file.folder + example)
    return next((match.pattern for match in matches if match.layer.file == file.path), None)


def _works_for_folder(project: Project, file: IgnoreFile, pattern: Pattern) -> bool:
    last = _last_match(project, file, examples(pattern)[0].rstrip("/") + "/")
    return last is not None and last.position == pattern.position


RULE = Rule(
    "cancelled-negation",
    "warning",
    "A ! does nothing, because a later line excludes its paths again",
    "Within a file, the last line that matches wins.",
    "Move the ! below that line, or remove it.",
    before={IGNORE_FILE: "!schema.json\n*.json\n"},
    after={IGNORE_FILE: "*.json\n!schema.json\n"},
    find=find,
)
