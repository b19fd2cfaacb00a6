"""A `!` that reaches a secret-looking name."""

from collections.abc import Iterator

from seeit.checks.project import IgnoreFile, Project
from seeit.checks.rule import Hit, Rule, hit_at
from seeit.ignore.examples import examples, secret_examples
from seeit.ignore.matching.glob import Glob
from seeit.ignore.matching.pattern import Pattern
from seeit.ignore.precedence import access_of, exclusions
from seeit.model import STRICTNESS
from seeit.workspace.tree import split

_MOST_NAMES = 20


def find(project: Project) -> Iterator[Hit]:
    return (hit_at(file, pattern, f"reopens {path}") for file, pattern, path in reopened(project))


def reopened(project: Project) -> Iterator[tuple[IgnoreFile, Pattern, str]]:
    existing: dict[tuple[str, int], str] = {}
    for path in project.secrets:
        existing |= dict.fromkeys(reopeners(project, path), path)
    names = _guarded_names(project)
    for file in project.ignore_files:
        for pattern in file.negations:
            key = (file.path, pattern.line)
            invented = (path for path in _invented(file, pattern, names) if key in reopeners(project, path))
            if secret := existing.get(key) or next(invented, None):
                yield file, pattern, secret


def _guarded_names(project: Project) -> list[str]:
    """The secrets that the project takes care to exclude, and that a wide `!` may therefore meet."""
    lines = {
        pattern.text: pattern
        for file in project.ignore_files
        for pattern in file.patterns
        if not pattern.negated
    }
    names = (split(example)[1] for pattern in lines.values() for example in secret_examples(pattern))
    return list(dict.fromkeys(names))[:_MOST_NAMES]


def _invented(file: IgnoreFile, pattern: Pattern, names: list[str]) -> list[str]:
    folders = [split(example)[0] for example in examples(pattern, deep=False)[:1] if "*" in pattern.text]
    last = Glob(pattern.segments[-1], file.stage.dialect)
    names = list(filter(last.matches, names)) if folders else []
    paths = [*secret_examples(pattern), *(folder + name for folder in folders for name in names)]
    return [file.folder + path for path in paths]


def reopeners(project: Project, path: str) -> list[tuple[str, int]]:
    """The `!` lines without which a path would be less open than it is."""
    chain = project.resolver.chain(path)
    matches = project.resolver.own_matches(path)
    found = []
    for match in matches:
        if match.pattern.negated:
            without = [other for other in matches if other is not match]
            if match.overruled:
                without.insert(matches.index(match), match._replace(pattern=match.overruled))
            if any(STRICTNESS[access_of(each)] > STRICTNESS[chain.access] for each in exclusions(without)):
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
