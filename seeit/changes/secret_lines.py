"""Choosing a few patterns that block some secrets, and no file that is to be left alone."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache

from seeit.assistants.base import Assistant, Resolver
from seeit.assistants.in_use import assistants_in_use
from seeit.changes.allowances import is_spared
from seeit.changes.examples import CERTIFICATES, examples
from seeit.changes.states import State
from seeit.changes.trial import resolver_of
from seeit.core.committed import tracked_files
from seeit.core.file_list import FileList
from seeit.core.model import Secret
from seeit.core.names import TEMPLATE_WORDS, extension_of, is_template
from seeit.core.tree import is_outside, split
from seeit.core.workspace import Workspace
from seeit.ignore.dialects import GIT, NPM_IGNORE
from seeit.ignore.matcher import Matcher
from seeit.ignore.pattern import CONCEALED, parse_patterns
from seeit.ignore.syntax import pasteable
from seeit.ignore.tools import GITIGNORE
from seeit.secrets.decision import secrets_of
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
            fitting = (option for option in choices(path) if Matcher(option).covering(path) and fits(option))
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
    spared = _sparing([name for name in sorted(templates) if name.startswith(".env")])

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
    usual = [ending for ending in endings if endings[ending] >= _LEAST_ALIKE and ending in TEMPLATE_WORDS]
    others = [name for name in templates if name.rpartition(".")[2] not in usual]
    return [*(f"!.env*.{ending}" for ending in usual), *(f"!{name}" for name in others)]


def lines_for_secrets(
    state: State, secrets: Mapping[str, Secret], assistants: Sequence[Assistant]
) -> Iterator[list[str]]:
    """The candidates for lines that block some secrets: broad ones, and then narrow ones.

    Narrow lines have no `!`, and copy no pattern that is in use.
    """
    workspace, known = state.workspace, secrets_of(state.workspace)
    unseen = [path + CERTIFICATES if path.endswith("/") else path for path in state.ignored]
    files = state.files.changing({path: "" for path in (*unseen, *secrets) if path not in state.files})
    everyone = [*assistants_in_use([workspace]), *assistants]
    resolvers = list(dict.fromkeys(resolver_of(workspace, assistant) for assistant in everyone))
    added = Matcher(state.config.add)

    @cache
    def may_block(path: str) -> bool:
        return path in secrets or (known.by_name(path) is not None and not is_spared(resolvers, path))

    def line_in_use(path: str) -> str | None:
        if entry := added.covering(path):
            return entry.text
        return next(filter(None, (_line_that_blocks(path, resolver) for resolver in resolvers)), None)

    templates = [path for path in files.named(".env") if is_template(path)]
    # A `!` would also reopen one that is blocked on purpose, or bring one with a key into search.
    kept_out = {split(path)[1] for path in templates if path in secrets or known.of(path)}
    spared = {name for _, name in map(split, templates) if re.fullmatch(r"[\w.-]+", name)} - kept_out
    broad = few_patterns(secrets, files, may_block, _choices(secrets, spared, line_in_use))
    yield broad
    narrow = few_patterns(secrets, files, may_block, _choices(secrets, (), lambda path: None))
    if narrow != broad:
        yield narrow


def _line_that_blocks(path: str, resolver: Resolver) -> str | None:
    """The line of an ignore file that is there to block a path, as it would stand in the root."""
    if (decider := resolver.chain(path).decider) is None:
        return None
    layer, pattern = decider.layer, decider.pattern
    is_meant_to_block = layer.stage.effect == "blocks" and layer.stage.name != GITIGNORE
    is_in_an_ignore_file = bool(layer.stage.file_name) and not is_outside(layer.folder)
    if is_meant_to_block and is_in_an_ignore_file and pattern.text != CONCEALED:
        return pattern.from_root(layer.folder)
    return None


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

    def fits(line: str) -> bool:
        return all(map(may_block, [line.replace("*", ""), *Matcher([line]).covered_in(files)]))

    found: list[str] = []
    for pattern in parse_patterns(enumerate(lines), GIT):
        if pattern.negated:
            continue
        own = Matcher([pattern.text])
        covered = list(own.covered_in(files))
        if with_their_exceptions([pattern.text], lines) == [pattern.text] and all(map(may_block, covered)):
            found.append(pattern.text)
            continue
        usual = [line for line in _USUAL_ENV_FILES if own.covering(line.replace("*", "")) and fits(line)]
        is_usual = Matcher(usual).covering
        others = [path for path in covered if may_block(path) and not is_usual(path)]
        found += [*usual, *few_patterns(others, files, may_block, _by_name)]
    return list(dict.fromkeys(found))


def with_their_exceptions(chosen: Iterable[str], lines: Sequence[str]) -> list[str]:
    """The `chosen` lines in their order, with each later `!` that makes an exception to them."""
    chosen, kept = set(chosen), list[str]()
    for pattern in parse_patterns(enumerate(lines), GIT):
        is_an_exception = pattern.negated and any(map(Matcher(kept).covering, examples(pattern)))
        if is_an_exception or (pattern.text in chosen and not pattern.negated):
            kept.append(pattern.text)
    return kept
