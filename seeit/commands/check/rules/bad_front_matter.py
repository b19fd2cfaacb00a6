"""Front matter that was meant to say when a rule applies, and is not read."""

from collections.abc import Iterator

from seeit.commands.check.project import Project
from seeit.commands.check.rule import Hit, Rule


def find(project: Project) -> Iterator[Hit]:
    faults = ((path, *fault) for _, path, instruction in project.instructions for fault in instruction.faults)
    return (
        Hit(path, line, f"{path} {fault}", f"{path} {fault}") for path, line, fault in dict.fromkeys(faults)
    )


RULE = Rule(
    "bad-front-matter",
    "warning",
    "These rules do not apply when they are meant to",
    "A key that was meant to say when a rule applies is misspelt, or belongs to another assistant.",
    "Correct the front matter.",
    find=find,
    once_per_repository=True,
)
