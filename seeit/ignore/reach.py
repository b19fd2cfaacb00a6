"""Which files some patterns can reach at all, so that the rest need not be judged."""

from collections.abc import Iterable, Sequence
from itertools import chain, takewhile

from seeit.ignore.matching.dialects import Dialect
from seeit.ignore.matching.glob import Glob
from seeit.ignore.matching.pattern import Pattern
from seeit.workspace.file_list import FileList

# Past this, looking for each takes longer than judging every file.
_MOST_NEEDLES = 300


def within_reach(
    files: FileList, folder: str, patterns: Sequence[Pattern], dialect: Dialect
) -> Iterable[str]:
    """A pattern that matches a path, or a folder above it, has each of its plain pieces in that path."""
    patterns = [pattern for pattern in patterns if pattern.segments]
    if not patterns:
        return ()
    if len(patterns) == 1 and not dialect.ignores_case:
        *folders, last = patterns[0].segments
        plain = list(takewhile(_is_plain, folders))
        folder += "".join(f"{name}/" for name in plain)
        if plain == folders and _is_plain(last):
            return chain(filter(files.__contains__, [folder + last]), files.below(f"{folder}{last}/"))
    needles = {
        max((Glob(segment, dialect).needle.strip("/") for segment in pattern.segments), key=len)
        for pattern in patterns
    }
    return files.below(folder) if len(needles) > _MOST_NEEDLES else files.holding(needles, folder)


def _is_plain(glob: str) -> bool:
    return not any(sign in glob for sign in "*?[\\")
