"""A `!` that reaches a secret-looking name."""

from collections.abc import Iterator

from seeit.changes.examples import first_example, secret_examples
from seeit.commands.check.project import IgnoreFile, Project
from seeit.commands.check.rule import IGNORE_FILE, Hit, Rule, hit_at
from seeit.commands.check.spared import REOPENED_SECRET, reopeners, reopeners_for
from seeit.core.tree import split
from seeit.ignore.glob import Glob
from seeit.ignore.pattern import ANY_FOLDERS, Pattern

_MOST_NAMES = 20


def find(project: Project) -> Iterator[Hit]:
    existing: dict[tuple[str, int], str] = {}
    for path in project.secrets:
        existing |= dict.fromkeys(reopeners(project, path), path)
    for file, pattern, paths in _invented_by_line(project):
        key = (file.path, pattern.line)
        telling = (
            path
            for path in paths
            if key in reopeners(project, path) and _is_telling(project, file, pattern, path)
        )
        if secret := existing.get(key) or next(telling, None):
            affected = (each for each in project.resolvers if key in reopeners_for(each, secret))
            is_disputed = all(each.chain(secret).access == "blocked" for each in affected)
            yield hit_at(file, pattern, f"{'may reopen' if is_disputed else 'reopens'} {secret}")


def _is_telling(project: Project, file: IgnoreFile, pattern: Pattern, path: str) -> bool:
    """An invented path counts if the `!` spells it out, or undoes a line that blocks that kind of secret."""
    if project.known_secrets.is_cleared(path):
        return False
    if path[len(file.folder) :] in secret_examples(pattern):
        return True
    overruled = (
        match.overruled
        for match in project.state.resolver(file.assistant).own_matches(path)
        if match.layer.file == file.path
    )
    is_plain = not any("*" in segment for segment in pattern.segments[:-1] if segment != ANY_FOLDERS)
    return (
        is_plain
        and file.stage.effect == "blocks"
        and any(each and secret_examples(each) for each in overruled)
    )


def reopenable(project: Project) -> list[str]:
    """Secret-looking paths that some `!` takes in, whether or not such a file exists."""
    return [path for *_, paths in _invented_by_line(project) for path in paths]


def _invented_by_line(project: Project) -> Iterator[tuple[IgnoreFile, Pattern, list[str]]]:
    names = _guarded_names(project)
    for file in project.pattern_lists:
        yield from ((file, pattern, _invented(file, pattern, names)) for pattern in file.negations)


def _guarded_names(project: Project) -> list[str]:
    """The secrets that the project takes care to exclude, and that a wide `!` may therefore meet."""
    files = (file for file in project.pattern_lists if not file.is_private)
    lines = {pattern.text: pattern for file in files for pattern in file.patterns if not pattern.negated}
    names = (split(example)[1] for pattern in lines.values() for example in secret_examples(pattern))
    return list(dict.fromkeys([*names, ".env"]))[:_MOST_NAMES]


def _invented(file: IgnoreFile, pattern: Pattern, names: list[str]) -> list[str]:
    folders = [split(example)[0] for example in first_example(pattern) if "*" in pattern.text]
    last = Glob(pattern.segments[-1], file.stage.dialect)
    names = list(filter(last.matches, names)) if folders else []
    paths = [*secret_examples(pattern), *(folder + name for folder in folders for name in names)]
    return [file.folder + path for path in paths]


RULE = Rule(
    REOPENED_SECRET,
    "warning",
    "A ! lets the model read a file that is named like a secret",
    "A `!` that is wider than it needs to be reopens real secrets along with their templates, whether or not "
    "such a file exists yet.",
    "Remove the !, or narrow it to the file that is meant.",
    before={IGNORE_FILE: ".env*\n!.env.*\n"},
    after={IGNORE_FILE: ".env*\n!.env.example\n"},
    find=find,
)
