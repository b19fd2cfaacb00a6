"""The one way to choose lines: a few patterns that block some secrets, and no file that is to be left alone.

An allow-comment, `# seeit: allow RULE[, RULE] -- reason` above a pattern, can ask for that.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache

from seeit.assistants import DEFAULT, assistant_named
from seeit.assistants.base import Assistant, Resolver
from seeit.assistants.in_use import assistants_in_use
from seeit.changes.examples import CERTIFICATES, examples
from seeit.changes.states import State
from seeit.changes.trial import resolver_before
from seeit.core.committed import tracked_files
from seeit.core.file_list import FileList
from seeit.core.model import STRICTNESS, Change, Secret
from seeit.core.names import TEMPLATE_WORDS, extension_of, is_template
from seeit.core.tree import is_outside, split
from seeit.core.workspace import Workspace, text_of
from seeit.ignore.dialects import GIT, NPM_IGNORE
from seeit.ignore.match_chain import access_of, exclusions
from seeit.ignore.matcher import Matcher
from seeit.ignore.pattern import CONCEALED, numbered_lines, parse_patterns
from seeit.ignore.syntax import pasteable
from seeit.secrets import secrets_of
from seeit.secrets.names import KEY_EXTENSIONS, looks_secret

# A pattern, and the `!` lines that go with it.
Choice = tuple[str, ...]
_TELLING_EXTENSIONS = {*KEY_EXTENSIONS, "tfvars", "tfstate", "env"}
_LEAST_ALIKE = 3
_PLAIN_NAME = r"[\w.][\w.-]*"
# Where no `!` can take the templates out of `.env*`.
_USUAL_ENV_FILES = (".env", ".env*.local", ".env.development", ".env.staging", ".env.production")


def few_patterns(
    targets: Iterable[str],
    files: FileList,
    may_block: Callable[[str], bool],
    choices: Callable[[str], Iterable[Choice]],
) -> list[str]:
    """Picks for each target the first of its `choices` that blocks no wrong file, or else its own path."""

    @cache
    def fits(choice: Choice) -> bool:
        # Most assistants disregard letter case.
        matcher = Matcher(choice, GIT if choice[0].startswith("/") else NPM_IGNORE)
        return all(map(may_block, matcher.covered_in(files)))

    chosen: dict[Choice, None] = {}
    covered: set[str] = set()
    targets = sorted(targets)
    wanted = FileList.of(targets)
    for path in targets:
        if path not in covered:
            fitting = (each for each in choices(path) if Matcher(each).covering(path) and fits(each))
            choice = next(fitting, (f"/{pasteable(path)}",))
            chosen[choice] = None
            covered.update(Matcher(choice).covered_in(wanted))
    ordered = sorted(chosen, key=lambda choice: (choice[0].startswith("/"), choice))
    return [line for choice in ordered for line in choice]


def _choices(
    secrets: Mapping[str, Secret], templates: Collection[str], in_use: Callable[[str], str | None]
) -> Callable[[str], Iterator[Choice]]:
    """The patterns to try for a secret. The first ones also take in later files of the same kind.

    `templates` are the names that a `!` may take out. `in_use` gives the line that blocks a path today.
    """
    in_folder = Counter(split(path)[0] for path in secrets)
    alike = Counter((split(path)[0], extension_of(path)) for path in secrets)
    names_with = Counter(map(extension_of, {split(path)[1] for path in secrets}))
    spared = _sparing([each for each in sorted(templates) if each.startswith(".env")])

    def choices(path: str) -> Iterator[Choice]:
        folder, name = split(path)
        is_named, suffix = secrets[path].by == "name", "." + name.rpartition(".")[2]
        if is_named and (name == ".env" or name.startswith(".env.")):
            yield (".env*", *spared)
            yield (".env", ".env.*", *spared)
            yield _USUAL_ENV_FILES
        if line := in_use(path):
            yield (line,)
        if extension_of(path) in _TELLING_EXTENSIONS and names_with[extension_of(path)] > 1:
            yield (f"*{suffix}",)
        if folder and in_folder[folder] >= _LEAST_ALIKE:
            yield (f"/{pasteable(folder)}",)
        if is_named:
            yield from _by_name(path)
        if folder and extension_of(path) and alike[folder, extension_of(path)] >= _LEAST_ALIKE:
            yield (f"/{pasteable(folder)}*{pasteable(suffix)}",)

    return choices


def _sparing(templates: list[str]) -> list[str]:
    endings = Counter(name.rpartition(".")[2] for name in templates)
    usual = [each for each, number in endings.items() if number >= _LEAST_ALIKE and each in TEMPLATE_WORDS]
    others = [name for name in templates if name.rpartition(".")[2] not in usual]
    return [*(f"!.env*.{each}" for each in usual), *(f"!{name}" for name in others)]


def lines_for_secrets(
    state: State, secrets: Mapping[str, Secret], assistants: Sequence[Assistant], *, narrow: bool
) -> list[str]:
    """The lines that block some secrets. `narrow` lines have no `!`, and copy no existing pattern."""
    workspace, known = state.workspace, secrets_of(state.workspace)
    unseen = [path + CERTIFICATES if path.endswith("/") else path for path in state.ignored]
    files = state.files.changing({path: "" for path in (*unseen, *secrets) if path not in state.files})
    everyone = [assistant_named(DEFAULT), *assistants_in_use([workspace]), *assistants]
    resolvers = list(dict.fromkeys(resolver_before(workspace, each) for each in everyone))
    added = Matcher(state.config.add)

    def may_block(path: str) -> bool:
        return path in secrets or (known.by_name(path) is not None and not is_spared(resolvers, path))

    def line_in_use(path: str) -> str | None:
        if entry := added.covering(path):
            return entry.text
        decider = state.resolver().chain(path).decider
        if decider is None or decider.layer.stage.effect != "blocks" or is_outside(decider.layer.folder):
            return None
        return None if decider.pattern.text == CONCEALED else decider.pattern.from_root(decider.layer.folder)

    templates: set[str] = set()
    if not narrow:
        found = [path for path in files.named(".env") if is_template(path)]
        # A `!` would also reopen one that is blocked on purpose, or bring one with a key into search.
        kept_out = {split(path)[1] for path in found if path in secrets or known.of(path)}
        templates = {name for _, name in map(split, found) if re.fullmatch(r"[\w.-]+", name)} - kept_out
    choices = _choices(secrets, templates, (lambda path: None) if narrow else line_in_use)
    return few_patterns(secrets, files, may_block, choices)


def lines_by_name(secrets: Mapping[str, Secret], files: FileList, workspace: Workspace) -> list[str]:
    """The narrowest lines for some secrets. They suit settings that serve every project."""
    known, tracked = secrets_of(workspace), tracked_files(workspace)

    def may_block(path: str) -> bool:
        return path not in tracked and (path in secrets or known.by_name(path) is not None)

    return few_patterns(secrets, files, may_block, _by_name)


def _by_name(path: str) -> Iterator[Choice]:
    name = split(path)[1]
    if re.fullmatch(_PLAIN_NAME, name) and looks_secret(name):
        yield (name,)


def without_exceptions(lines: Sequence[str], files: FileList, workspace: Workspace) -> list[str]:
    """Some lines for a sandbox that knows no `!`, and so must not be given a line that covers too much.

    A line with an exception, or one that covers a tracked file, gives way to lines for its other files.
    """
    wanted, tracked = Matcher(lines), tracked_files(workspace)

    def may_block(path: str) -> bool:
        return wanted.covering(path) is not None and path not in tracked

    found: list[str] = []
    for pattern in parse_patterns(enumerate(lines), GIT):
        if pattern.negated:
            continue
        own = Matcher([pattern.text])
        covered = list(own.covered_in(files))
        if with_their_exceptions([pattern.text], lines) == [pattern.text] and all(map(may_block, covered)):
            found.append(pattern.text)
            continue
        names = (
            line
            for line in _USUAL_ENV_FILES
            if own.covering(name := line.replace("*", "")) and may_block(name)
        )
        usual = [line for line in names if all(map(may_block, Matcher([line]).covered_in(files)))]
        is_usual = Matcher(usual).covering
        others = [path for path in covered if may_block(path) and not is_usual(path)]
        found += [*usual, *few_patterns(others, files, may_block, _by_name)]
    return list(dict.fromkeys(found))


def with_their_exceptions(chosen: Iterable[str], lines: Sequence[str]) -> list[str]:
    """The `chosen` lines in their order, with each later `!` that makes an exception to them."""
    chosen, kept = set(chosen), list[str]()
    for pattern in parse_patterns(enumerate(lines), GIT):
        if pattern.negated:
            is_wanted = any(map(Matcher(kept).covering, examples(pattern)))
        else:
            is_wanted = pattern.text in chosen
        if is_wanted:
            kept.append(pattern.text)
    return kept


def is_meant_to_block(secrets: Collection[str], policy: Matcher, change: Change) -> bool:
    """Whether lines that are added for some secrets may make a change."""
    is_wanted = (
        change.path in secrets
        or (change.secret and change.secret.by != "policy")
        or policy.covering(change.path) is not None
    )
    return not change.opens and bool(is_wanted or change.is_example or change.after != "blocked")


_COMMENT = r"#\s*seeit:\s*allow\s+([\w-]*\w(?:\s*,\s*[\w-]*\w)*)[\s:-]*(.*)"


def allowances(
    text: str, known: Collection[str] | None = None, complain: Callable[[int], None] = lambda line: None
) -> set[tuple[int, str]]:
    """The line and rule of each allow-comment. `complain` is called for each faulty comment."""
    allowed: set[tuple[int, str]] = set()
    pending: list[str] = []
    for number, line in numbered_lines(text) if "seeit:" in text else ():
        line = line.strip()
        if not line.startswith("#"):
            allowed.update((number, rule) for rule in pending)
            pending = []
        elif re.match(r"#\s*seeit:", line):
            comment = re.fullmatch(_COMMENT, line)
            rules = re.split(r"\s*,\s*", comment[1]) if comment else []
            if comment and comment[2] and all(known is None or rule in known for rule in rules):
                pending += rules
            else:
                complain(number)
    return allowed


REOPENED_SECRET_ID = "reopened-secret"


def reopeners(resolvers: Iterable[Resolver], path: str) -> list[tuple[str, int]]:
    """The file and line of each `!` that opens a path, or that may open it according to a dispute."""
    return list(dict.fromkeys(line for resolver in resolvers for line in _reopeners_for(resolver, path)))


def _reopeners_for(resolver: Resolver, path: str) -> Iterator[tuple[str, int]]:
    chain, matches = resolver.chain(path), resolver.own_matches(path)
    for match in matches:
        if match.pattern.negated and match.layer.file:
            without = [other for other in matches if other is not match]
            if match.overruled:
                without.insert(matches.index(match), match._replace(pattern=match.overruled))
            disputes = chain.disputes if match.layer.stage.effect == "blocks" else ()
            now = min(STRICTNESS[each] for each in (chain.access, *(each.access for each in disputes)))
            if any(STRICTNESS[access_of(each)] > now for each in exclusions(without)):
                yield match.layer.file, match.pattern.line


def is_spared(resolvers: Sequence[Resolver], path: str) -> bool:
    """Whether the project wants a file left alone: by `clear`, `exclude`, or a `!` with an allow-comment."""
    workspace, secrets = resolvers[0].workspace, resolvers[0].secrets
    if secrets.is_cleared(path) or secrets.is_excluded(path):
        return True
    lines = ((file, line) for file, line in reopeners(resolvers, path) if not is_outside(file))
    return any((line, REOPENED_SECRET_ID) in allowances(text_of(workspace, file)) for file, line in lines)
