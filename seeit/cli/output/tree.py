"""`seeit scan --tree`."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from seeit.cli.output.terminal import Row, Span, coloured, paragraph, row
from seeit.core.model import ACCESSES
from seeit.core.names import is_media
from seeit.core.tree import split
from seeit.ignore.tally import AccessTally, Contents, Decision

_BAR_CELLS = 12
_GLYPHS = {"blocked": "█", "hidden": "▒", "findable": "░"}
_MEANINGS = {"blocked": ": cannot be read", "hidden": ": skipped by search", "findable": ""}
_MOST_FILES_SHOWN = 5
# This leaves room for two counts in 80 columns.
_WIDEST_NAMES = 34
# Each is a depth, and how many entries of a folder are drawn. The fullest tree that fits a screen is taken.
_SHAPES = ((3, 99), (3, 6), (2, 99), (2, 8), (2, 6), (1, 99), (1, 20))
_ROWS_ON_A_SCREEN = 26
_NO_COUNTS: Counter[str] = Counter()


class _Entry(NamedTuple):
    """A folder that was entered has `counts` and `contents`, and an excluded entry has a `decision`."""

    name: str
    counts: Counter[str] = _NO_COUNTS
    contents: Contents | None = None
    decision: Decision | None = None


def scan_tree(tally: AccessTally, depth: int | None) -> Iterator[Row]:
    if depth:
        lines = list(_lines(tally, depth, None))
    else:
        trees = (list(islice(_lines(tally, *shape), _ROWS_ON_A_SCREEN + 1)) for shape in _SHAPES)
        lines = max((tree for tree in trees if len(tree) <= _ROWS_ON_A_SCREEN), key=len)
    width = min(max(len(branch + entry.name) for branch, entry in lines), _WIDEST_NAMES) + 2
    yield from (_drawn(branch, entry, width) for branch, entry in lines)
    yield from paragraph("   ".join(f"{_GLYPHS[access]} {access}{_MEANINGS[access]}" for access in ACCESSES))
    yield row(prose="For more, give a folder or --depth N.")


def _drawn(branch: str, entry: _Entry, width: int) -> Row:
    name, counts, contents, decision = entry
    padding = " " * max(width - len(branch + name), 2)
    if contents:
        said = ", ".join(f"{counts[access]:,} {access}" for access in ACCESSES if counts[access])
        return row(
            Span(branch, "dim"), Span(name, "bold"), padding, *_bar(counts), "  ", prose=said or "no files"
        )
    if decision:
        why = f"{decision.citation.source} {decision.citation.pattern or ''}".rstrip()
        if name.endswith("/"):
            why += ", not entered"
        access = decision.access
        return row(Span(branch, "dim"), Span(name, access), padding, coloured(access), "  ", prose=why)
    return row(Span(branch + name, "dim"))


def _lines(tally: AccessTally, depth: int, most: int | None) -> Iterator[tuple[str, _Entry]]:
    """Each entry with its branch. A folder is expanded only if it holds both excluded and findable files."""
    totals: dict[str, Counter[str]] = {contents.path: Counter() for contents in tally.folders}
    subfolders: dict[str, list[_Entry]] = {}
    for contents in reversed(tally.folders):
        counts = totals[contents.path]
        counts.update(contents.special.get(name, contents.common).access for name in contents.files)
        counts["closed"] += len(contents.not_entered)
        if contents.path != tally.start:
            parent, name = split(contents.path[:-1])
            totals[parent].update(counts)
            subfolders.setdefault(parent, []).append(_Entry(f"{name}/", counts, contents))
    pending = [("", "", 0, _Entry(top.path or "./", totals[top.path], top)) for top in tally.folders[:1]]
    while pending:
        branch, indent, level, entry = pending.pop()
        yield branch, entry
        is_mixed = sum(number > 0 for number in entry.counts.values()) > 1
        if entry.contents and (level == 0 or (level < depth and is_mixed)):
            inside = subfolders.get(entry.contents.path, [])[::-1]
            inside += _excluded_entries(entry.contents, is_brief=most is not None)
            if most and len(inside) > most:
                inside = _most_telling(inside, most)
            for from_the_end, child in enumerate(reversed(inside)):
                stem, below = ("├─ ", "│  ") if from_the_end else ("└─ ", "   ")
                pending.append((indent + stem, indent + below, level + 1, child))


def _most_telling(entries: list[_Entry], most: int) -> list[_Entry]:
    """Picks the entries to show: those with blocked files, then the largest. One row sums up the rest."""

    def weight(entry: _Entry) -> tuple[bool, int]:
        if entry.contents:
            return entry.counts["blocked"] > 0, entry.counts.total()
        return entry.decision is not None and entry.decision.access == "blocked", 1

    kept = sorted(range(len(entries)), key=lambda at: weight(entries[at]), reverse=True)[: most - 1]
    return [*(entries[at] for at in sorted(kept)), _Entry(f"and {len(entries) - len(kept):,} more")]


def _excluded_entries(contents: Contents, *, is_brief: bool) -> Iterator[_Entry]:
    """A folder's excluded entries. The brief form omits media files that a built-in list hides."""
    for path, decision in contents.not_entered.items():
        yield _Entry(path.removeprefix(contents.path), decision=decision)
    files = []
    for name, decision in sorted(contents.special.items()):
        is_routine = decision.access == "hidden" and decision.citation.file is None and is_media(name)
        if decision.access != contents.common.access and not (is_brief and is_routine):
            files.append(_Entry(name, decision=decision))
    yield from files[:_MOST_FILES_SHOWN]
    if len(files) > _MOST_FILES_SHOWN:
        yield _Entry(f"and {len(files) - _MOST_FILES_SHOWN:,} more excluded")


def _bar(counts: Counter[str]) -> Iterator[Span]:
    files = {access: counts[access] for access in ACCESSES if counts[access]}
    total = sum(files.values())
    cells = {access: max(round(_BAR_CELLS * number / total), 1) for access, number in files.items()}
    if cells:
        cells[max(cells, key=lambda access: cells[access])] += _BAR_CELLS - sum(cells.values())
    yield from (Span(_GLYPHS[access] * number, access) for access, number in cells.items())
    yield Span(" " * (_BAR_CELLS - sum(cells.values())))
