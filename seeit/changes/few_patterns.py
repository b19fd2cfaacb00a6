"""A few patterns that take in some files, and no other."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cache

from seeit.ignore.matcher import Matcher
from seeit.ignore.matching.dialects import GIT, NPM_IGNORE
from seeit.ignore.matching.syntax import pasteable
from seeit.model import Secret
from seeit.secrets.names import KEY_EXTENSIONS, looks_secret
from seeit.workspace.file_kinds import TEMPLATE_WORDS, extension_of
from seeit.workspace.file_list import FileList
from seeit.workspace.tree import split

# A pattern, and the `!` lines that go with it.
Choice = tuple[str, ...]
_TELLING_EXTENSIONS = {*KEY_EXTENSIONS, "tfvars", "tfstate", "env"}
_LEAST_ALIKE = 3
# Where no `!` can take the templates out of `.env*`.
_USUAL_ENV_FILES = (".env", ".env*.local", ".env.development", ".env.staging", ".env.production")


def few_patterns(
    targets: Iterable[str],
    files: FileList,
    is_fair: Callable[[str], bool],
    choices: Callable[[str], Iterable[Choice]],
) -> list[str]:
    """Each target gets the first of its `choices` that takes in only fair `files`, or else its own path."""

    @cache
    def fits(choice: Choice) -> bool:
        # Most assistants disregard letter case.
        matcher = Matcher(choice, GIT if choice[0].startswith("/") else NPM_IGNORE)
        return all(map(is_fair, matcher.covered_in(files)))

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


def patterns_for_secrets(
    secrets: Mapping[str, Secret],
    files: FileList,
    is_fair: Callable[[str], bool],
    *,
    templates: Collection[str] | None,
    in_use: Callable[[str], str | None],
) -> list[str]:
    """They take in the files of the same kind that may come, where that catches no other today.

    `templates` are the names that a `!` may take out, if there can be a `!`.
    `in_use` gives a path's present line.
    """
    in_folder = Counter(split(path)[0] for path in secrets)
    alike = Counter((split(path)[0], extension_of(path)) for path in secrets)
    names_with = Counter(map(extension_of, {split(path)[1] for path in secrets}))

    def choices(path: str) -> Iterator[Choice]:
        folder, name = split(path)
        is_named, suffix = secrets[path].by == "name", "." + name.rpartition(".")[2]
        is_env = is_named and (name == ".env" or name.startswith(".env."))
        if is_env:
            spared = _sparing([each for each in sorted(templates or ()) if each.startswith(".env")])
            yield (".env*", *spared)
            yield (".env", ".env.*", *spared)
            yield _USUAL_ENV_FILES
        if line := in_use(path):
            yield (line,)
        if extension_of(path) in _TELLING_EXTENSIONS and names_with[extension_of(path)] > 1:
            yield (f"*{suffix}",)
        if folder and in_folder[folder] >= _LEAST_ALIKE:
            yield (f"/{pasteable(folder)}",)
        if is_named and re.fullmatch(r"[\w.][\w.-]*", name) and looks_secret(name):
            yield (name,)
        if folder and extension_of(path) and alike[folder, extension_of(path)] >= _LEAST_ALIKE:
            yield (f"/{pasteable(folder)}*{pasteable(suffix)}",)

    return few_patterns(secrets, files, is_fair, choices)


def _sparing(templates: list[str]) -> list[str]:
    endings = Counter(name.rpartition(".")[2] for name in templates)
    usual = [each for each, number in endings.items() if number >= _LEAST_ALIKE and each in TEMPLATE_WORDS]
    others = [name for name in templates if name.rpartition(".")[2] not in usual]
    return [*(f"!.env*.{each}" for each in usual), *(f"!{name}" for name in others)]
