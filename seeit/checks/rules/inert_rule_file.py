"""A rule file that Cursor never loads."""

from collections.abc import Iterator

from seeit.checks.project import Project
from seeit.checks.rule import Hit, Rule


def find(project: Project) -> Iterator[Hit]:
    for path, instruction in project.instructions:
        if (
            instruction.when == "never"
            and not path.lower().endswith("/readme.md")
            and not project.is_blank(path)
        ):
            yield Hit(path, 1, path, f"{path} {instruction.message}")


RULE = Rule(
    "inert-rule-file",
    "warning",
    "Cursor never loads these rule files",
    "In `.cursor/rules`, a plain `.md` file is not a rule, nor is an `.mdc` file without front matter.",
    "A rule is an .mdc file that starts with front matter, which says when it applies.",
    before={".cursor/rules/style.md": "Use tabs.\n"},
    after={".cursor/rules/style.mdc": "---\nalwaysApply: true\n---\nUse tabs.\n"},
    find=find,
    once_per_repository=True,
)
