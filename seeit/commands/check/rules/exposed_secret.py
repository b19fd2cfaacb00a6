"""A secret that is not blocked."""

from collections.abc import Iterator
from functools import partial

from seeit.assistants import assistant_named
from seeit.changes.blocking import pastes_to_block
from seeit.changes.examples import secret_examples
from seeit.changes.secret_lines import lines_for_secrets
from seeit.commands.check.project import IgnoreFile, Project
from seeit.commands.check.rule import IGNORE_FILE, Hit, Rule, to_block_by_assistant
from seeit.commands.check.rules.new_exposure import hit_for
from seeit.commands.check.spared import is_spared, reopeners, reopeners_for
from seeit.core.file_list import FileList
from seeit.core.model import Paste, Secret, Severity
from seeit.core.names import is_test_or_doc
from seeit.core.tree import split
from seeit.core.words import listed, location, why_secret
from seeit.ignore.matcher import Matcher
from seeit.ignore.pattern import Pattern
from seeit.secrets import stays_readable

# Templates for `.gitignore` have these, whether or not the project does.
_BOILERPLATE = (".pypirc", ".envrc")


def find(project: Project) -> Iterator[Hit]:
    # A run with a focus is the last part of `--staged`, which has these already.
    fresh = list(newly_exposed(project, "warning")) if project.extent.focus is None else []
    yield from fresh
    reported = {hit.subject for hit in fresh}
    for path, secret in project.secrets.items():
        if path in reported:
            continue
        reported.add(path)
        how = "is tracked" if path in project.state.tracked else "is not in .gitignore"
        how = how if secret == Secret("name") else f"{why_secret(secret)}, and {how}"
        hit = _hit_in(path, secret, how)._replace(severity="error" if _is_grave(path, secret) else None)
        yield from _hits(project, path, hit, secret)
    for file, pattern, paths in git_ignored_secrets(project):
        real = [path for path in paths if project.workspace.disk.kind(path) and path not in project.secrets]
        for path in (path for path in dict.fromkeys([*real, *paths]) if path not in reported):
            hit = Hit(file.path, pattern.line, pattern.text, _only_ignored(file, pattern, path, paths, real))
            if hits := list(_hits(project, path, hit, Secret("name"))):
                reported.add(path)
                yield from hits
                break


def _only_ignored(file: IgnoreFile, pattern: Pattern, path: str, paths: list[str], real: list[str]) -> str:
    """If the line's first path is blocked, the reader needs to know which is not."""
    said = f"`{pattern.text}` is only in {file.path}"
    if path in real:
        return f"{said}, and this disk has {listed(real[real.index(path) :])}"
    return said if path == paths[0] else f"{said}, for {path}"


def git_ignored_secrets(project: Project) -> Iterator[tuple[IgnoreFile, Pattern, list[str]]]:
    """The `.gitignore` lines that tell of a secret, with its likely and real paths. `*.pem` needs a file."""
    secrets = project.known_secrets
    local = FileList.of(filter(secrets.by_name, project.state.ignored))
    for file in (file for file in project.ignore_files if file.is_gitignore and not file.is_private):
        for pattern in file.patterns:
            paths = [] if pattern.negated else [each.strip() for each in secret_examples(pattern)]
            if not paths:
                continue
            name = split(paths[0])[1]
            if name in _BOILERPLATE or ("*" in pattern.segments[-1] and ".env" not in name):
                paths = []
            if here := local.under(file.folder):
                paths += Matcher([pattern.text]).covered_in(here)
            if paths := [file.folder + path for path in paths if not secrets.is_cleared(file.folder + path)]:
                yield file, pattern, list(dict.fromkeys(paths))


def _is_grave(path: str, secret: Secret | None) -> bool:
    return secret is not None and (secret.is_copied or (secret.is_certain and not is_test_or_doc(path)))


def _hits(project: Project, path: str, hit: Hit, secret: Secret) -> Iterator[Hit]:
    """A warning about a file that a `!` reopens is left to `reopened-secret`, where it can be allowed."""
    readers = [
        assistant.name
        for assistant, resolver in zip(project.assistants, project.resolvers, strict=True)
        if resolver.resolve(path).access != "blocked"
        and (hit.severity or not any(reopeners_for(resolver, path)))
    ]
    if readers and not is_spared(project, path):
        yield _for_readers(project, hit, readers, path, secret)


def newly_exposed(project: Project, severity: Severity) -> Iterator[Hit]:
    """The secrets that a change adds without a block, takes the block from, or has sent unasked."""
    found: dict[str, tuple[Hit, Secret, list[str]]] = {}
    imported: dict[str, Hit] = {}
    for exposures in project.exposures:
        for path, assistant, _, secret, sent in exposures.new_secrets:
            if sent:
                said = f"{sent}, so {assistant_named(assistant).title} sends it unasked; remove the import"
                imported.setdefault(path, _hit_in(path, secret, said))
            else:
                hit = _hit_in(path, secret, f"{why_secret(secret)}, new in this change")
                found.setdefault(path, (hit, secret, []))[2].append(assistant)
        for change in (*exposures.changes, *exposures.unseen):
            if change.secret and change.before == "blocked":
                hit = hit_for(change, is_in_git=change in exposures.changes)
                found.setdefault(change.path, (hit, change.secret, []))[2].append(change.assistant)
    hits = [
        _for_readers(project, hit, readers, path, secret) for path, (hit, secret, readers) in found.items()
    ]
    for hit in (*hits, *imported.values()):
        if not is_spared(project, hit.subject):
            is_grave = _is_grave(hit.subject, project.known_secrets.key_in(hit.subject))
            yield hit._replace(severity="error" if is_grave else severity, is_new=True)


def _for_readers(project: Project, hit: Hit, readers: list[str], path: str, secret: Secret) -> Hit:
    detail = hit.detail
    if len(project.assistants) > 1:
        detail += f" (open to {listed([assistant_named(name).title for name in readers], 5)})"
    if stays_readable(path, secret, project.state.resolver()):
        return hit._replace(detail=f"{detail}; move the key out of it")
    if lines := [location(*each) for each in reopeners(project, path)]:
        return hit._replace(detail=f"{detail}; narrow the ! at {listed(lines)}")
    return hit._replace(detail=detail, to_block=tuple((name, path) for name in readers))


def _hit_in(path: str, secret: Secret, said: str) -> Hit:
    return Hit(path, secret.lines[0][0] if secret.lines else 1, path, f"{path} {said}")


def _pastes(project: Project, hits: list[Hit]) -> list[Paste]:
    pastes: dict[tuple[str, str], Paste] = {}
    for assistant, paths in to_block_by_assistant(hits):
        secrets = {path: project.known_secrets.by_name(path) or Secret("contents") for path in paths}
        choices = (
            lines_for_secrets(
                project.state, secrets, [assistant], narrow=narrow, is_spared=partial(is_spared, project)
            )
            for narrow in (False, True)
        )
        for paste in next(
            filter(None, (pastes_to_block(lines, assistant, project.workspace) for lines in choices)), []
        ):
            pastes.setdefault((paste.file, paste.where), paste)
    return list(pastes.values())


EXPOSED_SECRET = Rule(
    "exposed-secret",
    "warning",
    "The model can read these secrets",
    "`.gitignore` and the default list only hide a file from search; the agent can still read it by name. "
    "Files are judged by name and by contents, for each assistant in use. "
    "A private key or a provider's token "
    "is an error. It is a warning in tests, fixtures and docs, "
    "and so is a weaker sign, such as the file's name. "
    "With `--staged`, every secret that the commit exposes is an error.",
    "`seeit protect` blocks them, except for source. List what is no secret under `[secrets] clear`.",
    before={".gitignore": ".env\n"},
    after={".gitignore": ".env\n", IGNORE_FILE: ".env\n"},
    find=find,
    once_per_repository=True,
    pastes=_pastes,
)
