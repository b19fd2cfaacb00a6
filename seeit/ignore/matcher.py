"""A list of patterns on its own, for globs that come from configuration rather than from a stage."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, takewhile
from typing import TYPE_CHECKING

from seeit.core.tree import folders_above, split
from seeit.ignore.dialects import GIT, Dialect
from seeit.ignore.evaluator import layers_of
from seeit.ignore.glob import glob_for
from seeit.ignore.pattern import Pattern
from seeit.ignore.rules import IgnoreList, IgnoreSource
from seeit.ignore.scope import Scope
from seeit.ignore.syntax import is_literal

if TYPE_CHECKING:
    from seeit.core.file_list import FileList


class Matcher:
    """Matches paths against some lines of gitignore syntax."""

    def __init__(self, lines: Iterable[str], dialect: Dialect = GIT) -> None:
        stage = IgnoreSource(name="list", kind="list", effect="hides", evidence="stated", dialect=dialect)
        ignore_list = IgnoreList(stage, file="", folder="", lines=tuple(enumerate(lines, start=1)))
        (self._layer,) = layers_of(ignore_list, frozenset())
        scope = Scope().adding([self._layer])
        self._folders: dict[str, tuple[Scope, Pattern | None]] = {"": (scope, None)}

    def covering(self, path: str) -> Pattern | None:
        """The pattern that matches a path or a folder above it, as it would in an ignore file."""
        folder, name = split(path)
        scope, pattern = self._folder(folder)
        if pattern or not name:
            return pattern
        return next((match.pattern for match in scope.match_file(name) if not match.pattern.negated), None)

    def covered_in(self, files: "FileList") -> Iterator[str]:
        index = self._layer.index
        wanted = [pattern for pattern in index.patterns if not pattern.negated]
        return filter(self.covering, within_reach(files, "", wanted, index.dialect))

    def scope_in(self, folder: str) -> Scope:
        return self._folder(folder)[0]

    def names(self, path: str) -> bool:
        """Whether a pattern matches the file itself, as a plain glob would."""
        folder, name = split(path)
        return any(not match.pattern.negated for match in self._folder(folder)[0].match_file(name))

    def lines_covering(self, path: str) -> set[int]:
        """Every line that matches a path or a folder above it, whether or not it wins."""
        lines: set[int] = set()
        for step in filter(None, [*folders_above(path), path]):
            folder, name = split(step.rstrip("/"))
            lines.update(
                pattern.line
                for pattern in self._folder(folder)[0].patterns_matching(name, step.endswith("/"))
            )
        return lines

    def _folder(self, folder: str) -> tuple[Scope, Pattern | None]:
        pending = []
        while folder not in self._folders:
            folder, name = split(folder[:-1])
            pending.append(name)
        scope, pattern = self._folders[folder]
        for name in reversed(pending):
            folder += f"{name}/"
            matches, scope = scope.match_folder(name)
            pattern = pattern or next((match.pattern for match in matches if not match.pattern.negated), None)
            self._folders[folder] = scope, pattern
        return scope, pattern


# Past this, looking for each takes longer than judging every file.
MOST_NEEDLES = 300


def within_reach(
    files: "FileList", folder: str, patterns: Sequence[Pattern], dialect: Dialect
) -> Iterable[str]:
    """The files that some patterns may match. Such a file's path holds each literal piece of a pattern."""
    patterns = [pattern for pattern in patterns if pattern.segments]
    if not patterns:
        return ()
    if len(patterns) == 1 and not dialect.ignores_case:
        *folders, last = patterns[0].segments
        plain = list(takewhile(is_literal, folders))
        folder += "".join(f"{name}/" for name in plain)
        if plain == folders and is_literal(last):
            path = folder + last
            return chain([path] if path in files else [], files.below(f"{path}/"))
    needles = {longest_needle(pattern, dialect) for pattern in patterns}
    return files.below(folder) if len(needles) > MOST_NEEDLES else files.holding(needles, folder)


def longest_needle(pattern: Pattern, dialect: Dialect) -> str:
    """Text that some name holds in every path that a pattern matches. It is case-folded, and may be empty."""
    return max((glob_for(segment, dialect).needle.strip("/") for segment in pattern.segments), key=len)
