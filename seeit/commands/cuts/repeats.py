"""Text that is sent twice: the same lines read again, and the same paragraphs in two instruction files."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from seeit.assistants.base import Assistant
from seeit.assistants.chats.events import merge_ranges
from seeit.commands.context import Item
from seeit.commands.cuts.sent_files import SentFile
from seeit.core.model import LineRanges
from seeit.core.outline import Span
from seeit.core.records import grouped
from seeit.core.tree import is_outside

# Two files share a heading or a short command by chance.
_SHORTEST_PASSAGE = 120
_LEAST_REREAD = 1000
_IMPORT = r"(?<!\S)@\S"


class Reread(NamedTuple):
    """The window holds some lines of a file more than once. `bytes` counts the later copies."""

    path: str
    times: int
    bytes: int


class SharedText(NamedTuple):
    """Some `lines` of one instruction file are in another too, and the `takers` get both."""

    path: str
    lines: LineRanges
    bytes: int
    also_in: str
    takers: tuple[Assistant, ...] = ()
    # Without these lines, every assistant, person, task and project that had the text still has it.
    can_delete: bool = False


def rereads(held: list[Item]) -> list[Reread]:
    """Reads of different parts of a file do not count."""
    found = []
    in_order = sorted((item for item in held if item.path and item.lines), key=lambda item: item.turn)
    for path, items in grouped((item.path, item) for item in in_order).items():
        seen: LineRanges = ()
        copies = []
        for item in items:
            both = merge_ranges([*seen, *item.lines])
            if again := _length(seen) + _length(item.lines) - _length(both):
                copies.append(item.bytes * again // _length(item.lines))
            seen = both
        if sum(copies) >= _LEAST_REREAD:
            found.append(Reread(path, times=len(copies) + 1, bytes=sum(copies)))
    return sorted(found, key=lambda reread: -reread.bytes)


def _length(lines: LineRanges) -> int:
    return sum(last - first + 1 for first, last in lines)


def shared_texts(files: list[SentFile]) -> list[SharedText]:
    """Of two files with one passage, the one that is sent less widely counts as the repeat."""
    ordered = sorted(
        files,
        key=lambda file: (not file.is_always_sent, file.is_personal, -len(file.takers), not file.is_imported),
    )
    takers = {taker.name: taker for file in files for taker, _ in file.takers}
    loads = grouped((taker.name, (file, sent)) for file in ordered for taker, sent in file.takers)
    # Assistants that get the same files share the work, and the row.
    alike = grouped((tuple(load), name) for name, load in loads.items() if len(load) > 1)
    found = grouped((text, name) for load, names in alike.items() for text in _within(load) for name in names)
    by_path = {file.path: file for file in files}
    shared = []
    for text, names in found.items():
        can_delete = _can_delete(text, by_path[text.path], by_path[text.also_in], takers_of_both=len(names))
        shared.append(text._replace(takers=tuple(takers[name] for name in names), can_delete=can_delete))
    return sorted(shared, key=lambda text: -text.bytes)


def _can_delete(text: SharedText, file: SentFile, kept: SentFile, takers_of_both: int) -> bool:
    stays_for_all = takers_of_both == len(file.takers) and kept.is_always_sent and not kept.is_personal
    # The same `@path` names another file from another folder, and it may be what brings in the kept file.
    has_an_import = any(
        re.search(_IMPORT, words)
        for words, span in file.outline.paragraphs()
        if any(first <= span.first <= last for first, last in text.lines)
    )
    return stays_for_all and file.is_prose and not (is_outside(file.path) or file.is_listed or has_an_import)


def _within(load: tuple[tuple[SentFile, int], ...]) -> Iterator[SharedText]:
    first_in: dict[str, str] = {}
    for file, sent in load:
        paragraphs = [(text, span) for text, span in file.outline.paragraphs() if span.end <= sent]
        for other, spans in grouped(_passages(paragraphs, first_in)).items():
            lines = merge_ranges((span.first, span.last) for span in spans)
            yield SharedText(file.path, lines, bytes=sum(span.bytes for span in spans), also_in=other)
        for text, _ in paragraphs:
            first_in.setdefault(text, file.path)


def _passages(paragraphs: list[tuple[str, Span]], first_in: dict[str, str]) -> Iterator[tuple[str, Span]]:
    """The runs of paragraphs that an earlier file has, each with that file."""
    for other, members in groupby(paragraphs, key=lambda paragraph: first_in.get(paragraph[0])):
        spans = [span for _, span in members]
        passage = spans[0]._replace(last=spans[-1].last, end=spans[-1].end)
        if other is not None and passage.bytes >= _SHORTEST_PASSAGE:
            yield other, passage
