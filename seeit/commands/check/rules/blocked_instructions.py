"""Instructions for the agent that an ignore rule blocks."""

from collections.abc import Iterator

from seeit.commands.check.project import Project
from seeit.commands.check.rule import IGNORE_FILE, Hit, Rule
from seeit.ignore.tools import GITIGNORE

_FATES = {"not sent": "not sent", "sent": "sent all the same", "probably sent": "probably sent all the same"}


def find(project: Project) -> Iterator[Hit]:
    hits: dict[tuple[str, str], Hit] = {}
    for assistant, path, instruction in project.instructions:
        resolver = project.state.resolver(assistant)
        chain = resolver.chain(path)
        # Instructions for a folder that is itself blocked have nothing to instruct.
        is_idle = instruction.when == "never" or resolver.chain(instruction.folder).access == "blocked"
        if chain.decider and chain.access == "blocked" and not is_idle and not project.is_blank(path):
            layer, pattern, _ = chain.decider
            detail = f"`{pattern.text}` blocks {path}, which is then {_FATES[instruction.if_blocked]}"
            # A line of `.gitignore` is not meant to keep anything from the assistant.
            if layer.file and layer.stage.name != GITIGNORE:
                hits.setdefault((layer.file, path), Hit(layer.file, pattern.line, path, detail))
    return iter(hits.values())


RULE = Rule(
    "blocked-instructions",
    "warning",
    "Instructions for the agent are blocked",
    "A blocked `AGENTS.md` is not sent. A blocked rule file is probably sent all the same, but the "
    "agent cannot open or edit it.",
    "Let them through with a !, or delete them if they are not wanted.",
    before={IGNORE_FILE: "*.md\n", "AGENTS.md": "Use tabs.\n"},
    after={IGNORE_FILE: "*.md\n!AGENTS.md\n", "AGENTS.md": "Use tabs.\n"},
    find=find,
)
