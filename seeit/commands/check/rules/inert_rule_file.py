"""A rule or skill that its assistant never loads."""

from collections.abc import Iterator

from seeit.commands.check.project import Project
from seeit.commands.check.rule import Hit, Rule


def find(project: Project) -> Iterator[Hit]:
    loaded = {path for _, path, instruction in project.instructions if instruction.when != "never"}
    found: dict[str, Hit] = {}
    for assistant, path, instruction in project.instructions:
        is_meant = instruction.is_mistake and path not in loaded and not path.lower().endswith("/readme.md")
        if is_meant and not project.is_blank(path):
            whose = f" ({assistant.title})" if len(project.assistants) > 1 else ""
            found.setdefault(path, Hit(path, 1, path, f"{path} {instruction.message}{whose}"))
    return iter(found.values())


RULE = Rule(
    "inert-rule-file",
    "warning",
    "These rules and skills are never loaded",
    "A skill must be `skills/NAME/SKILL.md`, in capitals, with a name and a description.",
    "Rename or move each file, or give it the front matter that it lacks.",
    find=find,
    once_per_repository=True,
)
