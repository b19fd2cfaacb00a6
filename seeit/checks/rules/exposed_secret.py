"""A secret-looking name that is not blocked."""

from collections.abc import Iterator

from seeit.checks.project import Project
from seeit.checks.rule import Hit, Rule
from seeit.checks.rules.reopened_secret import reopeners
from seeit.ignore.examples import secret_examples
from seeit.ignore.matching.syntax import escape


def find(project: Project) -> Iterator[Hit]:
    reported = set()
    for path in project.secrets:
        if _is_open(project, path):
            reported.add(path)
            how = "is tracked" if project.git_files.is_tracked(path) else "would be committed"
            yield Hit(path, 1, path, f"{path} {how}", to_add=f"/{escape(path)}")
    for file in project.ignore_files:
        if not file.is_gitignore:
            continue
        for pattern in file.patterns:
            if pattern.negated:
                continue
            paths = [file.folder + example.strip() for example in secret_examples(pattern)]
            exposed = next((path for path in paths if _is_open(project, path)), None)
            if exposed and exposed not in reported:
                reported.add(exposed)
                yield Hit(
                    file.path,
                    pattern.line,
                    pattern.text,
                    f"`{pattern.text}` is only in {file.path}",
                    to_add=pattern.text if pattern.floats else pattern.from_root(file.folder),
                )


def _is_open(project: Project, path: str) -> bool:
    """One that a `!` reopens is left to `reopened-secret`, where it can be allowed."""
    resolver = project.resolver
    if project.workspace.tree.kind(path) == "link":
        return resolver.resolve(path).access != "blocked"
    return resolver.chain(path).access != "blocked" and not reopeners(project, path)


RULE = Rule(
    "exposed-secret",
    "warning",
    "Cursor can read these secret-looking files",
    "`.gitignore` and the default list only hide a file from search; the agent can still read it by name. "
    "Only names are judged: env files, private keys and credential files, without templates or source files. "
    "To cover other assistants, use `[expect]` with `assistants`.",
    "List them in .cursorignore.",
    before={".gitignore": ".env\n"},
    after={".gitignore": ".env\n", ".cursorignore": ".env\n"},
    find=find,
    once_per_repository=True,
)
