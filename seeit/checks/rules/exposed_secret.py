"""A secret-looking name that is not blocked."""

from collections.abc import Iterator

from seeit.checks.examples import SECRET_FILLERS, examples
from seeit.checks.project import Project
from seeit.checks.rule import Hit, Rule
from seeit.ignore.judge import Ruling
from seeit.workspace.secrets import looks_secret, may_be_secret, secrets_among


def find(project: Project) -> Iterator[Hit]:
    judge = project.judge
    reported = set()
    for batch in project.inventory.batches:
        for name in secrets_among(batch.folder.path, batch.files):
            path = batch.folder.path + name
            if _is_open(judge.ruling(path, project.workspace.tree.kind(path))):
                reported.add(path)
                how = "is tracked" if project.inventory.is_tracked(path) else "would be committed"
                yield Hit(path, 1, path, f"{path} {how}")
    for file in project.ignore_files:
        for pattern in file.patterns if file.is_gitignore else ():
            if pattern.negated or pattern.folders_only or not may_be_secret(pattern.text):
                continue
            paths = [file.folder + example for example in examples(pattern, SECRET_FILLERS, deep=False)]
            exposed = next(
                (path for path in paths if looks_secret(path) and _is_open(judge.ruling(path))), None
            )
            if exposed and exposed not in reported:
                reported.add(exposed)
                yield Hit(file.path, pattern.line, pattern.text, f"`{pattern.text}` is only in {file.path}")


def _is_open(ruling: Ruling) -> bool:
    """One that a `!` reopens is left to `reopened-secret`, where it can be allowed."""
    reopened = any(
        reason.effect == "reincludes" and reason.applied and reason.stage == "cursorignore"
        for reason in ruling.reasons[:1]
    )
    return ruling.access != "blocked" and not reopened


RULE = Rule(
    "exposed-secret",
    "warning",
    "The agent can read these secret-looking files",
    "`.gitignore` and the default list only hide a file from search; the agent can still read it by name. "
    "Only names are judged: env files, private keys and credential files, without templates or source files.",
    "List them in .cursorignore.",
    before={".gitignore": ".env\n"},
    after={".gitignore": ".env\n", ".cursorignore": ".env\n"},
    find=find,
    once_per_repository=True,
)
