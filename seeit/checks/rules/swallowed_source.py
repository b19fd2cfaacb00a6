"""An unanchored line that also catches source deeper down."""

from collections.abc import Iterator

from seeit.checks.project import Project
from seeit.checks.rule import Hit, Rule
from seeit.ignore.git import GITIGNORE
from seeit.ignore.policy import Match
from seeit.words import counted
from seeit.workspace.file_kinds import is_source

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
    caught: dict[tuple[str, int], tuple[Match, list[str]]] = {}
    for chain, paths in project.excluded.items():
        if not (chain.decider and _is_loose(chain.decider)):
            continue
        layer, pattern, _ = chain.decider
        for path in filter(is_source, paths):
            top = layer.folder + path[len(layer.folder) :].partition("/")[0]
            at_top = project.resolver.own_matches(top if top == path else f"{top}/")
            if project.is_linted(path) and not any(match.pattern is pattern for match in at_top):
                caught.setdefault((layer.file, pattern.line), (chain.decider, []))[1].append(path)
    for (layer, pattern, _), paths in caught.values():
        others = f" and {counted(len(paths) - 1, 'other source file')}" if len(paths) > 1 else ""
        narrow = f"/{pattern.text.removeprefix('**/')}"
        yield Hit(
            layer.file,
            pattern.line,
            pattern.text,
            f"`{pattern.text}` catches {min(paths)}{others}; anchored, it is `{narrow}`",
        )


def _is_loose(match: Match) -> bool:
    pattern, stage = match.pattern, match.layer.stage
    if not pattern.floats or not match.layer.file or pattern.segments[1] in _THIRD_PARTY:
        return False
    name = pattern.text.removesuffix("/")
    is_bare_folder = name.replace("_", "").replace("-", "").isalnum()
    return name != "*" if stage.kind == GITIGNORE else is_bare_folder


RULE = Rule(
    "swallowed-source",
    "warning",
    "These lines match at every depth, and keep tracked source from the agent",
    "A name without a leading `/` matches in every folder. `data/`, meant for the top, also takes "
    "`src/data/`; and a `.gitignore` line hides a file from search even if git tracks it.",
    "Anchor the line with a leading / or, if it must match deeper too, let the source through with a !.",
    before={".cursorignore": "models/\n", "models/large.bin": "", "src/models/user.py": ""},
    after={".cursorignore": "/models/\n", "models/large.bin": "", "src/models/user.py": ""},
    find=find,
    once_per_repository=True,
)
