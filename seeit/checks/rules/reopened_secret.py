"""A `!` that reaches a secret-looking name."""

from collections.abc import Iterator

from seeit.checks.project import IgnoreFile, Project
from seeit.checks.rule import Hit, Rule, hit_at
from seeit.ignore.examples import SECRET_FILLERS, examples
from seeit.ignore.pattern import Pattern
from seeit.ignore.precedence import access_of, exclusions
from seeit.model import STRICTNESS
from seeit.workspace.secrets import looks_secret, may_be_secret
from seeit.workspace.tree import split


def find(project: Project) -> Iterator[Hit]:
    reopened: dict[tuple[str, int], str] = {}
    for path in project.secrets:
        reopened |= dict.fromkeys(reopeners(project, path), path)
    for file in project.ignore_files:
        names = _secret_names(file) if file.negations else []
        for pattern in file.negations:
            key = (file.path, pattern.line)
            invented = (path for path in _invented(file, pattern, names) if key in reopeners(project, path))
            if secret := reopened.get(key) or next(invented, None):
                yield hit_at(file, pattern, f"reopens {secret}")


def _secret_names(file: IgnoreFile) -> list[str]:
    """`.env`, and the secrets that the file takes care to exclude."""
    excluding = (pattern for pattern in file.patterns if not pattern.negated and may_be_secret(pattern.text))
    names = [
        split(example)[1]
        for pattern in excluding
        for example in examples(pattern, SECRET_FILLERS, deep=False)
    ]
    return list(dict.fromkeys([".env", *filter(looks_secret, names)]))[:20]


def _invented(file: IgnoreFile, pattern: Pattern, names: list[str]) -> Iterator[str]:
    own = [file.folder + example for example in examples(pattern, SECRET_FILLERS, deep=False)]
    beside = [split(path)[0] + name for path in own[:1] for name in names] if "*" in pattern.text else []
    return filter(looks_secret, own + beside)


def reopeners(project: Project, path: str) -> list[tuple[str, int]]:
    """The `!` lines without which a path would be less open than it is."""
    trail = project.judge.trail(path)
    matches = project.judge.own_matches(path)
    found = []
    for match in matches:
        if match.pattern.negated:
            undone = [match._replace(pattern=match.overruled)] if match.overruled else []
            without = [each for other in matches for each in (undone if other is match else [other])]
            if any(STRICTNESS[access_of(each)] > STRICTNESS[trail.access] for each in exclusions(without)):
                found.append((match.layer.file, match.pattern.line))
    return found


RULE = Rule(
    "reopened-secret",
    "warning",
    "A ! lets Cursor at a secret-looking name",
    "A `!` that is wider than it needs to be reopens real secrets along with their templates, whether or not "
    "such a file exists yet.",
    "Remove the !, or narrow it to the file that is meant.",
    before={".cursorignore": ".env*\n!.env.*\n"},
    after={".cursorignore": ".env*\n!.env.example\n"},
    find=find,
)
