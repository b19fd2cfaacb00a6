"""Very many paths, kept in one text as git prints them. No object is made until a path is asked for."""

import os
import re
from array import array
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import wraps
from itertools import accumulate, chain
from typing import Any, TypeVar, cast

from seeit.core.names import indexes_holding, regexes_for
from seeit.core.tree import split

F = TypeVar("F", bound=Callable[..., Any])
_FIRST_CHUNK_BYTES, _CHUNK_BYTES = 1 << 10, 1 << 20
_ID = re.compile(rb" ([0-9a-f]{40,64})(?: \d)?\t([^\0]*)")


class FileList:
    """Paths with git's details of each, from sorted `details<TAB>path<NUL>` records."""

    def __init__(self, records: bytes = b"") -> None:
        self._listed, self._added = _Records(records), _Records(b"")
        self._changed: Mapping[str, str | None] = {}
        self._prefix = ""

    @classmethod
    def of(cls, paths: Iterable[str]) -> "FileList":
        return cls(b"".join(b"\t%b\0" % path for path in sorted(map(os.fsencode, paths))))

    def changing(self, changes: Mapping[str, str | None]) -> "FileList":
        """A copy with some paths added or given other details. None removes a path."""
        other = copy(self)
        other._changed = {
            **self._changed,
            **{self._prefix + path: details for path, details in changes.items()},
        }
        added = sorted(
            (os.fsencode(path), details) for path, details in other._changed.items() if details is not None
        )
        other._added = _Records(b"".join(b"%b\t%b\0" % (details.encode(), path) for path, details in added))
        return other

    def under(self, folder: str) -> "FileList":
        """The paths below a folder, as seen from there."""
        other = copy(self)
        other._prefix += folder
        return other

    def details(self, path: str) -> str | None:
        whole = self._prefix + path
        return self._changed[whole] if whole in self._changed else self._listed.details(whole)

    def __contains__(self, path: str) -> bool:
        return self.details(path) is not None

    def __bool__(self) -> bool:
        return next(self.below(""), None) is not None

    def below(self, folder: str) -> Iterator[str]:
        return self._found(lambda records: records.below(self._prefix + folder))

    def has_folder(self, folder: str) -> bool:
        return any(records.has_folder(self._prefix + folder) for records in (self._listed, self._added))

    def children(self, folder: str) -> list[str]:
        """The labels of a folder's files and subfolders."""
        return list(dict.fromkeys(self._found(lambda records: records.children(self._prefix + folder))))

    def holding(self, fragments: Iterable[str], folder: str = "") -> list[str]:
        """The paths below a folder that may hold one of some fragments, in any letter case."""
        # Bytes have letter case only within ASCII, so that part of a fragment stands for it.
        plain = {max(re.split(r"[^ -~]", fragment), key=len).lower() for fragment in fragments}
        if "" in plain:
            return sorted(self.below(folder))
        searches = tuple(re.compile(regex.encode()) for regex in regexes_for(plain))
        whole, skipped = self._prefix + folder, len(os.fsencode(self._prefix))
        return sorted(set(self._found(lambda records: records.searched(searches, whole, skipped))))

    def named(self, *fragments: str) -> list[str]:
        """The paths whose own name holds one of some fragments, in any letter case."""
        return sorted(set(self._found(lambda records: records.named(fragments, self._prefix))))

    def with_details(self, start: str) -> list[str]:
        """The paths whose details begin with `start`."""
        return list(self._found(lambda records: records.with_details(start.encode(), self._prefix)))

    def with_ids(self, ids: Collection[str]) -> list[str]:
        wanted = set(map(str.encode, ids))
        return list(self._found(lambda records: records.with_ids(wanted, self._prefix)))

    def _found(self, find: "Callable[[_Records], Iterable[str]]") -> Iterator[str]:
        paths, changed, cut = find(self._listed), self._changed, len(self._prefix)
        if changed:
            paths = chain((path for path in paths if path not in changed), find(self._added))
        return (path[cut:] for path in paths) if cut else iter(paths)


def id_in(details: str) -> str:
    """The object id in a file's details. Empty for a file that git does not have."""
    return max(details.split()[1:], key=len, default="")


def by_folder(paths: Iterable[str]) -> Iterator[tuple[str, list[str]]]:
    """Groups neighbouring paths into a folder's label and their names. A folder may come up again."""
    current, names = "", list[str]()
    for path in paths:
        folder, name = split(path)
        if folder != current:
            if names:
                yield current, names
            current, names = folder, []
        names.append(name)
    if names:
        yield current, names


def _remembered(method: F) -> F:
    """Caches a method, because the two sides of a comparison share records and ask the same questions."""

    @wraps(method)
    def answer(records: "_Records", *question: Hashable) -> Any:
        if (key := (method, *question)) not in records.answers:
            records.answers[key] = method(records, *question)
        return records.answers[key]

    return cast(F, answer)


class _Records:
    """One sorted text, searched by bisection."""

    def __init__(self, text: bytes) -> None:
        self._text = text
        self.answers: dict[Hashable, Any] = {}

    def _first_from(self, path: bytes, low: int = 0) -> int:
        """The offset of the first record that does not sort before a path."""
        text, high = self._text, len(self._text)
        while low < high:
            start = max(text.rfind(b"\0", low, (low + high) // 2) + 1, low)
            end = text.index(b"\0", start)
            if text[text.index(b"\t", start) + 1 : end] < path:
                low = end + 1
            else:
                high = start
        return low

    def _span(self, folder: str) -> tuple[int, int]:
        whole = os.fsencode(folder)
        if not whole:
            return 0, len(self._text)
        start = self._first_from(whole)
        # `0` is the character after `/`.
        return start, self._first_from(whole[:-1] + b"0", start)

    def _record_at(self, start: int) -> tuple[bytes, bytes, int]:
        """A record's details, its path, and the offset of the next record."""
        end = self._text.index(b"\0", start)
        details, _, path = self._text[start:end].partition(b"\t")
        return details, path, end + 1

    def details(self, path: str) -> str | None:
        whole = os.fsencode(path)
        start = self._first_from(whole)
        if start == len(self._text):
            return None
        details, found, _ = self._record_at(start)
        return details.decode() if found == whole else None

    def has_folder(self, folder: str) -> bool:
        whole = os.fsencode(folder)
        start = self._first_from(whole)
        return start < len(self._text) and self._record_at(start)[1].startswith(whole)

    def _chunks(self, folder: str) -> Iterator[tuple[int, bytes]]:
        """A folder's records in chunks. The first are small, as one path is often all that is wanted."""
        start, end = self._span(folder)
        size = _FIRST_CHUNK_BYTES
        while start < end:
            stop = self._text.index(b"\0", min(start + size, end - 1)) + 1
            yield start, self._text[start:stop]
            start, size = stop, min(size * 8, _CHUNK_BYTES)

    def below(self, folder: str) -> Iterator[str]:
        for _, chunk in self._chunks(folder):
            records = os.fsdecode(chunk[:-1]).split("\0")
            # A path that is not merged has a record for each side.
            yield from dict.fromkeys([record[record.index("\t") + 1 :] for record in records])

    def children(self, folder: str) -> Iterator[str]:
        start, end = self._span(folder)
        depth = len(os.fsencode(folder))
        while start < end:
            _, path, start = self._record_at(start)
            if (slash := path.find(b"/", depth)) >= 0:
                path, start = path[: slash + 1], self._first_from(path[:slash] + b"0", start)
            yield os.fsdecode(path)

    @_remembered
    def searched(self, searches: tuple[re.Pattern[bytes], ...], folder: str, skipped: int) -> list[str]:
        """The paths that some searches match. The first `skipped` bytes of each path are disregarded."""
        paths = []
        for offset, chunk in self._chunks(folder):
            lowered = chunk.lower()
            for search in searches:
                after = 0
                while hit := search.search(lowered, after):
                    start = lowered.rfind(b"\0", 0, hit.start()) + 1
                    after = lowered.index(b"\t", start) + 1 + skipped
                    if hit.start() >= after:
                        _, path, end = self._record_at(offset + start)
                        paths.append(os.fsdecode(path))
                        after = end - offset
        return paths

    def named(self, fragments: tuple[str, ...], folder: str) -> Iterator[str]:
        for names, starts in self._names(folder):
            for index in indexes_holding(names, fragments):
                yield os.fsdecode(self._record_at(starts[index] + index)[1])

    @_remembered
    def _names(self, folder: str) -> list[tuple[str, Sequence[int]]]:
        """For each chunk, its file names as one short text, and the offsets of their records."""
        chunks: list[tuple[str, Sequence[int]]] = []
        for offset, chunk in self._chunks(folder):
            records = chunk[:-1].split(b"\0")
            names = [record[record.rfind(b"/") + 1 or record.index(b"\t") + 1 :] for record in records]
            starts = array("I", accumulate(map(len, records), initial=offset))
            chunks.append((os.fsdecode(b"/".join(names)).lower(), starts))
        return chunks

    @_remembered
    def with_details(self, beginning: bytes, folder: str) -> list[str]:
        paths = []
        start, end = self._span(folder)
        while 0 <= start < end:
            details, path, following = self._record_at(start)
            if details.startswith(beginning):
                paths.append(os.fsdecode(path))
            found = self._text.find(b"\0" + beginning, following - 1, end)
            start = found + 1 if found >= 0 else found
        return paths

    def with_ids(self, ids: Collection[bytes], folder: str) -> Iterator[str]:
        for _, chunk in self._chunks(folder):
            yield from (os.fsdecode(path) for found, path in _ID.findall(chunk) if found in ids)
