"""Likely typos: a path or a rule that is nearly right, and a misnamed ignore file."""

import os
from collections.abc import Iterator
from functools import cache, lru_cache, partial

from seeit.assistants.base import Assistant, Resolver
from seeit.assistants.pitfalls import Misspellings
from seeit.core.files import names_if_possible, read_if_possible
from seeit.core.model import STRICTNESS, Access, Advice, Candidate
from seeit.core.tree import EditedTree, Tree, folders_above, is_outside, listing_if_possible, split
from seeit.core.words import listed, location
from seeit.core.workspace import Workspace
from seeit.ignore.evaluator import is_private
from seeit.ignore.walk import SearchableFiles

_SIMILARITY = 0.65


def candidates_for(path: str, resolver: Resolver) -> tuple[Candidate, ...]:
    """The files whose path ends with the typed one. Excluded files count, but dependencies do not."""
    workspace = resolver.workspace
    if is_outside(path):
        return ()
    here = workspace.folder_label(os.path.realpath(workspace.environment.cwd))
    found = resolver.searchable.ending_in(path.removeprefix(here))
    return tuple(Candidate(file, resolver.resolve(file).access) for file in found)


def did_you_mean(path: str, workspace: Workspace, searchable: SearchableFiles) -> list[Advice]:
    from difflib import get_close_matches

    if namesakes := _without_extension(split(path)[1].removeprefix("@"), searchable):
        return suggestion(namesakes, workspace)
    guess = ""
    for name in path.rstrip("/").split("/"):
        # By the listing, which has the real spelling on a disk that ignores letter case.
        there = names_if_possible(workspace.absolute(guess))
        names = {other.lower(): other for other in there}
        if name and name not in there and (name.lower() in names or not workspace.tree.kind(guess + name)):
            close = get_close_matches(name.lower(), names, 1, _SIMILARITY)
            if not close:
                elsewhere = searchable.named(split(path)[1]) or _spelt_alike(path, searchable)
                return suggestion(elsewhere, workspace)
            name = names[close[0]]
        guess += f"{name}/"
    return suggestion([guess[:-1]], workspace)


def _spelt_alike(path: str, searchable: SearchableFiles) -> list[str]:
    """The files anywhere whose name has the same letters in another order, the likeliest first."""
    from difflib import get_close_matches

    name = split(path)[1]
    twins = [
        other
        for other in searchable.names
        if len(other) == len(name) and sorted(other) == sorted(name.lower())
    ]
    return get_close_matches(path, [found for twin in twins for found in searchable.ending_in(twin)], 3, 0)


def _without_extension(stem: str, searchable: SearchableFiles) -> list[str]:
    """The files with this name before their extension, which is how people name rules and modules."""
    ending = f"/{stem}"
    return sorted(
        path for path in searchable.paths if stem and f"/{path}".rpartition(".")[0].endswith(ending)
    )


def suggestion(labels: list[str], workspace: Workspace) -> list[Advice]:
    """A "Did you mean" message, with the paths relative to the current folder."""
    cwd = os.path.realpath(workspace.environment.cwd)
    if not is_outside(workspace.label(cwd)):
        labels = [
            label if is_outside(label) else os.path.relpath(workspace.absolute(label), cwd)
            for label in labels
        ]
    return [Advice(f"Did you mean {listed(labels).replace(os.sep, '/')}?")] if labels else []


def other_accents(path: str, access: Access, resolver: Resolver) -> Iterator[Advice]:
    """Advice for a pattern that looks like the path, but encodes an accent in another way."""
    if path.isascii():
        return
    from unicodedata import normalize

    for twin in sorted({normalize(form, path) for form in ("NFC", "NFD")} - {path}):
        access_result = resolver.resolve(twin)
        if STRICTNESS[access_result.access] > STRICTNESS[access]:
            rule = access_result.reasons[0]
            yield Advice(f"{rule.source} ({rule.pattern}) misses it, as its accents are encoded another way.")


def misnamed_files(path: str, access: Access, resolver: Resolver) -> Iterator[Advice]:
    workspace, assistant = resolver.workspace, resolver.assistant
    for misnamed, meant in _misnamed_along(split(path)[0], resolver):
        key = ("renamed", assistant.name, misnamed, meant)
        chain = workspace.cached(key, partial(_if_renamed, misnamed, meant, workspace, assistant)).chain(path)
        is_stricter = STRICTNESS[chain.access] > STRICTNESS[access]
        if is_stricter and chain.decider and chain.decider.layer.file == meant:
            pattern = chain.decider.pattern
            shown = "" if is_private(workspace, misnamed) else f" ({pattern.text})"
            yield Advice(
                f"{location(misnamed, pattern.line)}{shown} would make it {chain.access}, but "
                f"{assistant.title} never reads that file. Its lines belong in {meant}."
            )


def _if_renamed(misnamed: str, meant: str, workspace: Workspace, assistant: Assistant) -> Resolver:
    renamed = EditedTree(workspace.tree, {meant: read_if_possible(workspace.absolute(misnamed))})
    return assistant.resolver(workspace.with_tree(renamed))


def _misnamed_in(folder: str, misnamed: Misspellings, tree: Tree) -> list[tuple[str, str]]:
    """The misnamed files of a folder, and of the settings folder in it."""
    files, folders, links = listing_if_possible(tree, folder)
    found = misnamed.among(folder, files)
    if misnamed.settings_folder.rstrip("/") in (*folders, *links):
        settings = folder + misnamed.settings_folder
        found += misnamed.among(settings, listing_if_possible(tree, settings).files)
    return found


@lru_cache(maxsize=64)
def _misnamed_along(folder: str, resolver: Resolver) -> list[tuple[str, str]]:
    """The misnamed files of the folders that lead to a folder."""
    workspace, misnamed = resolver.workspace, resolver.assistant.pitfalls.misnamed
    if misnamed is None:
        return []
    search = partial(_misnamed_in, misnamed=misnamed, tree=workspace.tree)
    in_folder = workspace.cached(("misnamed", misnamed.word), lambda: cache(search))
    return [pair for place in folders_above(folder) for pair in in_folder(place)]
