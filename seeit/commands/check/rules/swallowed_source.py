"""An unanchored line that also catches source deeper down."""

from collections.abc import Iterator

from seeit.assistants.base import Assistant
from seeit.commands.check.project import Project
from seeit.commands.check.rule import IGNORE_FILE, Hit, Rule
from seeit.core.names import is_source
from seeit.core.words import counted
from seeit.ignore.pattern import Pattern
from seeit.ignore.rules import Layer, Match
from seeit.ignore.tools import GITIGNORE

# People exclude these at every depth on purpose.
_THIRD_PARTY = {
    "node_modules",
    "vendor",
    "third_party",
    "dist",
    "generated",
    "__generated__",
    "venv",
    ".venv",
}


def find(project: Project) -> Iterator[Hit]:
    sources = list(filter(is_source, project.files.below("")))
    hits = {
        (hit.file, hit.subject): hit
        for each in reversed(project.assistants)
        for hit in _find_for(project, each, sources)
    }
    return iter(hits.values())


def _find_for(project: Project, assistant: Assistant, sources: list[str]) -> Iterator[Hit]:
    resolver, blocker = project.state.resolver(assistant), assistant.blocker(project.workspace)
    caught: dict[tuple[Layer, Pattern], list[str]] = {}
    for chain, paths in project.excluded(assistant, sources).items():
        if not (chain.decider and _is_loose(chain.decider)):
            continue
        layer, pattern, _ = chain.decider
        for path in paths:
            top = layer.folder + path[len(layer.folder) :].partition("/")[0]
            at_top = resolver.own_matches(top if top == path else f"{top}/")
            if project.is_linted(path) and not any(match.pattern is pattern for match in at_top):
                caught.setdefault((layer, pattern), []).append(path)
    for (layer, pattern), paths in caught.items():
        others = f" and {counted(len(paths) - 1, 'other source file')}" if len(paths) > 1 else ""
        narrow = f"/{pattern.segments[1]}{pattern.ending}"
        if layer.file == blocker.file and blocker.key:
            narrow = blocker.entry(f"/{pattern.segments[1]}/")
        detail = f"`{pattern.text}` catches {min(paths)}{others}; anchored, it is `{narrow}`"
        yield Hit(layer.file, pattern.line, pattern.text, detail)


def _is_loose(match: Match) -> bool:
    pattern, stage = match.pattern, match.layer.stage
    if not pattern.floats or not match.layer.file or pattern.segments[1] in _THIRD_PARTY:
        return False
    name = pattern.segments[1]
    if stage.name == GITIGNORE:
        return name != "*"
    # With `**/`, every depth is plainly meant.
    return name.replace("_", "").replace("-", "").isalnum() and "**/" not in pattern.text


RULE = Rule(
    "swallowed-source",
    "warning",
    "These lines match at every depth, and keep tracked source from the agent",
    "A name without a leading `/` matches in every folder. `data/`, meant for the top, also takes "
    "`src/data/`; and a `.gitignore` line hides a file from search even if git tracks it.",
    "Anchor the line with a leading / or, if it must match deeper too, let the source through with a !.",
    before={IGNORE_FILE: "models/\n", "models/large.bin": "", "src/models/user.py": ""},
    after={IGNORE_FILE: "/models/\n", "models/large.bin": "", "src/models/user.py": ""},
    find=find,
    once_per_repository=True,
)
