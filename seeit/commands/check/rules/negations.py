"""`!` lines that do nothing, or that do too much."""

from collections.abc import Iterator
from functools import partial

from seeit.changes.allowances import negations_opening
from seeit.changes.examples import examples, first_example, secret_examples
from seeit.commands.check.project import IgnoreFile, Project
from seeit.commands.check.rule import IGNORE_FILE, Hit, Repair, hit_at, rewriting, rule
from seeit.core.tree import split
from seeit.ignore.glob import glob_for
from seeit.ignore.matcher import Matcher
from seeit.ignore.pattern import ANY_FOLDERS, Pattern
from seeit.ignore.reasons import ExcludedParent, excluded_parent_of, place_of
from seeit.ignore.syntax import anchored

_PLACEHOLDERS = (".gitkeep", ".keep", ".gitignore")
_TOOL_FOLDERS = {".vscode", ".yarn", ".idea", ".mvn"}


@rule(
    severity="error",
    consequence="A ! does nothing, because an excluded folder is never entered",
    problem="A `!` cannot reach under an excluded folder, so the file stays out. It is an error if the same "
    "file excludes the folder, and a warning if another source does.",
    remedy="Reopen each folder on the way, and exclude its contents instead.",
    before={IGNORE_FILE: "public/*\n!public/assets/style.css\n"},
    after={IGNORE_FILE: "public/*\n!public/assets/\npublic/assets/*\n!public/assets/style.css\n"},
)
def dead_negation(project: Project) -> Iterator[Hit]:
    for file in project.pattern_lists:
        reopenings = _reopenings(file)
        dead = {
            pattern: parent
            for pattern in file.negations
            if not _is_boilerplate(file, pattern)
            and (parent := _excluded_parent(project, file, pattern, reopenings))
        }
        reopened = file.matcher(dead) if dead else None
        for pattern, (exclusion, folder) in dead.items():
            is_own = exclusion.layer.file == file.path
            culprit = f"line {exclusion.pattern.line}" if is_own else place_of(exclusion)
            said = f"is under {folder}, which {culprit} (`{exclusion.pattern.text}`) excludes"
            repair = partial(_repair, file, pattern, folder, reopened)
            yield hit_at(file, pattern, said, severity=None if is_own else "warning", repair=repair)


def _is_boilerplate(file: IgnoreFile, pattern: Pattern) -> bool:
    """Whether a `!` comes from a common template, and is about nothing that the model needs."""
    return file.is_gitignore and (
        pattern.segments[-1] in _PLACEHOLDERS or not _TOOL_FOLDERS.isdisjoint(pattern.segments)
    )


def _reopenings(file: IgnoreFile) -> list[str]:
    """The folders that the `!` lines of a file may reopen. One that the file still excludes cannot help."""
    if not file.negations:
        return []
    whole = Matcher([pattern.sign + pattern.glob for pattern in file.patterns], file.dialect)
    paths = (example for pattern in file.negations for example in examples(pattern, deep=False))
    folders = dict.fromkeys(path.rstrip("/") + "/" for path in paths)
    return [folder for folder in folders if not whole.covering(folder)]


def _excluded_parent(
    project: Project, file: IgnoreFile, pattern: Pattern, reopenings: list[str]
) -> ExcludedParent | None:
    """The excluded folder that makes a `!` dead. Every path of the `!` must be under such a folder."""
    first, resolver = None, project.state.resolver(file.assistant)
    for example in _paths_for(pattern, file, reopenings):
        path = file.folder + example
        folders = resolver.matched_folders(path)
        parent = excluded_parent_of(resolver.chain(path), folders, file.path, pattern.line)
        if parent is None:
            return None
        first = first or parent
    return first


def _paths_for(pattern: Pattern, file: IgnoreFile, reopenings: list[str]) -> Iterator[str]:
    own = examples(pattern)
    yield from own
    if not own or not any("*" in segment or "?" in segment for segment in pattern.segments[:-1]):
        return
    # A wildcard folder may stand for one that another `!` reopens by name.
    matcher = file.matcher([pattern])
    names = own[0].split("/")
    ends = ["/".join(names[kept:]) for kept in range(1, len(names))]
    for folder in reopenings:
        if matcher.scope_in(folder).can_match and not matcher.covering(folder):
            yield from filter(matcher.covering, (folder + end for end in ends))


def _repair(file: IgnoreFile, pattern: Pattern, excluded: str, reopened: Matcher | None) -> Repair | None:
    if ANY_FOLDERS in pattern.segments[:-2] or pattern.floats or not file.data:
        return None
    folders = [segment for segment in pattern.segments[:-1] if segment != ANY_FOLDERS]
    lines = []
    for depth in range(excluded[len(file.folder) :].count("/"), len(folders) + 1):
        glob = "/".join(folders[:depth]) + "/"
        # A folder that another dead line reopens is meant to be open as a whole.
        if reopened and reopened.covering(glob):
            break
        lines += [f"!{anchored(glob)}", anchored(f"{glob}*")]
    return rewriting(file, pattern.line, [pattern.text], preamble=lines)


@rule(
    consequence="A ! does nothing, because a later line excludes its paths again",
    problem="Within a file, the last line that matches wins. So a `!` does nothing if a later line excludes "
    "again.",
    remedy="Move the ! below that line, or remove it.",
    before={IGNORE_FILE: "!schema.json\n*.json\n"},
    after={IGNORE_FILE: "*.json\n!schema.json\n"},
)
def cancelled_negation(project: Project) -> Iterator[Hit]:
    for file in project.pattern_lists:
        for pattern in file.negations:
            winners = [_last_match(project, file, example) for example in examples(pattern)]
            exclusions = (winner for winner in winners if winner and not winner.negated)
            later = [exclusion for exclusion in exclusions if exclusion.position > pattern.position]
            if later and len(later) == len(winners) and not _works_for_folder(project, file, pattern):
                yield hit_at(file, pattern, f"is undone by line {later[0].line} (`{later[0].text}`)")


def _last_match(project: Project, file: IgnoreFile, example: str) -> Pattern | None:
    matches = project.state.resolver(file.assistant).own_matches(file.folder + example)
    return next((match.pattern for match in matches if match.layer.file == file.path), None)


def _works_for_folder(project: Project, file: IgnoreFile, pattern: Pattern) -> bool:
    last = _last_match(project, file, examples(pattern)[0].rstrip("/") + "/")
    return last is not None and last.position == pattern.position


@rule(
    consequence="A ! lets the model read a file that is named like a secret",
    problem="A `!` that is wider than it needs to be reopens real secrets along with their templates, "
    "whether or not such a file exists yet.",
    remedy="Remove the !, or narrow it to the file that is meant.",
    before={IGNORE_FILE: ".env*\n!.env.*\n"},
    after={IGNORE_FILE: ".env*\n!.env.example\n"},
)
def reopened_secret(project: Project) -> Iterator[Hit]:
    existing: dict[tuple[str, int], str] = {}
    for path in project.secrets:
        existing |= dict.fromkeys(negations_opening(project.resolvers, path), path)
    for file, pattern, paths in _invented_by_line(project):
        key = (file.path, pattern.line)
        reopened = (path for path in paths if key in negations_opening(project.resolvers, path))
        telling = (path for path in reopened if _is_telling(project, file, pattern, path))
        if secret := existing.get(key) or next(telling, None):
            affected = (
                resolver for resolver in project.resolvers if key in negations_opening([resolver], secret)
            )
            is_disputed = all(resolver.chain(secret).access == "blocked" for resolver in affected)
            yield hit_at(file, pattern, f"{'may reopen' if is_disputed else 'reopens'} {secret}")


def _is_telling(project: Project, file: IgnoreFile, pattern: Pattern, path: str) -> bool:
    """Whether an invented path counts: the `!` must name it, or undo a line that blocks such secrets."""
    if project.known_secrets.is_cleared(path):
        return False
    if path[len(file.folder) :] in secret_examples(pattern):
        return True
    matches = project.state.resolver(file.assistant).own_matches(path)
    overruled = (match.overruled for match in matches if match.layer.file == file.path)
    is_plain = not any("*" in segment for segment in pattern.segments[:-1] if segment != ANY_FOLDERS)
    undoes_a_guard = any(undone and secret_examples(undone) for undone in overruled)
    return is_plain and undoes_a_guard and file.stage.effect == "blocks"


def reopenable(project: Project) -> list[str]:
    """Secret-looking paths that some `!` takes in, whether or not such a file exists."""
    return [path for *_, paths in _invented_by_line(project) for path in paths]


def _invented_by_line(project: Project) -> Iterator[tuple[IgnoreFile, Pattern, list[str]]]:
    """Each `!`, with paths for the secrets that it names, or that the project excludes and it takes in."""
    files = (file for file in project.pattern_lists if not file.is_private)
    lines = {pattern.text: pattern for file in files for pattern in file.patterns if not pattern.negated}
    guarded = (split(example)[1] for pattern in lines.values() for example in secret_examples(pattern))
    names = list(dict.fromkeys([*guarded, ".env"]))
    for file in project.pattern_lists:
        yield from ((file, pattern, _invented(file, pattern, names)) for pattern in file.negations)


def _invented(file: IgnoreFile, pattern: Pattern, names: list[str]) -> list[str]:
    paths = list(secret_examples(pattern))
    if "*" in pattern.text:
        last = glob_for(pattern.segments[-1], file.stage.dialect)
        fitting = list(filter(last.matches, names))
        paths += (split(example)[0] + name for example in first_example(pattern) for name in fitting)
    return [file.folder + path for path in paths]
