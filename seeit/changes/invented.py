"""Invented paths on which changed lines can be tried, whether or not this clone has such files."""

from collections.abc import Iterator
from functools import cache
from itertools import islice, product

from seeit.changes.lines import ChangedLines
from seeit.ignore.examples import FILLERS, as_file, common_path, examples, secret_examples
from seeit.ignore.matching.pattern import Pattern
from seeit.ignore.matching.syntax import escape
from seeit.ignore.policy import Layer
from seeit.workspace.tree import folders_above, is_outside
from seeit.workspace.workspace import Workspace

# Comparing two patterns is quick, but a large edit of a large file has many pairs.
_MOST_PAIRS = 200_000


def invented_paths(changed: ChangedLines, workspace: Workspace) -> list[str]:
    """Files that the lines match, and their neighbours.

    A `!` is also tried wherever it meets an exclusion.
    """
    paths = [path for line in changed.lines for path in _examples_of(line.layer, line.pattern)]
    if opening := [line for line in changed.lines if line.may_open]:
        others = [(layer, pattern) for layer in changed.layers for pattern in layer.index.patterns]
        # Reopening a folder can wake a `!` below it.
        paths += (path for each in others if each[1].negated for path in _examples_of(*each))
        negations = [(line.layer, line.pattern) for line in opening if line.pattern.negated]
        exclusions = [each for each in others if not each[1].negated]
        paths += _where_they_meet(negations, exclusions, workspace)
    labels = (workspace.label(workspace.absolute(path)) if is_outside(path) else path for path in paths)
    return sorted({label for label in labels if "\0" not in label})


def _examples_of(layer: Layer, pattern: Pattern) -> Iterator[str]:
    for path in (*examples(pattern, (*FILLERS, "")), *secret_examples(pattern)):
        yield layer.folder + as_file(path)
        for folder in folders_above(path):
            yield from (f"{layer.folder}{folder}{FILLERS[1]}{below}" for below in ("", f"/{FILLERS[1]}"))


def _where_they_meet(
    negations: list[tuple[Layer, Pattern]], exclusions: list[tuple[Layer, Pattern]], workspace: Workspace
) -> Iterator[str]:
    @cache
    def names_above(folder: str) -> tuple[str, ...]:
        return tuple(filter(None, escape(workspace.from_top(folder)).split("/")))

    sides = (
        dict.fromkeys(
            (*names_above(layer.folder), *each.segments, each.ending) for layer, each in side if each.segments
        )
        for side in (negations, exclusions)
    )
    for first, second in islice(product(*sides), _MOST_PAIRS):
        if names := common_path(first[:-1], second[:-1]):
            yield as_file(workspace.top_folder() + "/".join(names) + (first[-1] or second[-1]))
