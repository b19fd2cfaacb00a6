"""`seeit scan --tree`."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from seeit.cli.output.terminal import BLANK, Row, Span, row
from seeit.core.model import ACCESSES
from seeit.core.names import is_media
from seeit.core.tree import split
from seeit.ignore.tally import AccessTally, Contents, Decision

_BAR_CELLS = 12
_GLYPHS = {"blocked": "█", "hidden": "▒", "findable": "░"}
_MEANINGS = {"blocked": ": cannot be read", "hidden": ": skipped by search", "findable": ""}
_MOST_FILES_SHOWN = 5
# It leaves room for two counts in 80 columns.
_WIDEST_NAMES = 34
_Cells = tuple[str, str, Counter[str] | Decision | None]
# Depths, and how many entries of a folder are drawn. The fullest that fits a screen is taken.
_SHAPES = ((3, 99), (3, 6), (2, 99), (2, 8), (2, 6), (1, 99), (1, 20))
_ROWS_ON_A_SCREEN = 26


def scan_tree(tally: AccessTally, depth: int | None) -> Iterator[Row]:
    shapes = [(depth, None)] if depth else _SHAPES
    drawn = (list(islice(_rows(tally, *shape), None if depth else _ROWS_ON_A_SCREEN + 1)) for shape in shapes)
    rows = max((each for each in drawn if depth or len(each) <= _ROWS_ON_A_SCREEN), key=len)
    width = min(max(len(branch + name) for branch, name, _ in rows), _WIDEST_NAMES) + 2
    for branch, name, about in rows:
        padding = " " * max(width - len(branch + name), 2)
        if isinstance(about, Decision):
            why = f"{about.citation.source} {about.citation.pattern or ''}".rstrip()
            if name.endswith("/"):
                why += ", not entered"
            access = Span(about.access, about.access)
            yield row(Span(branch, "dim"), Span(name, about.access), padding, access, "  ", prose=why)
        elif about is None:
            yield row(Span(branch + name, "dim"))
        else:
            counts = ", ".join(f"{about[access]:,} {access}" for access in ACCESSES if about[access])
            start = Span(branch, "dim"), Span(name, "bold"), padding
            yield row(*start, *_bar(about), "  ", prose=counts or "no files")
    legend = "   ".join(f"{_GLYPHS[access]} {access}{meaning}" for access, meaning in _MEANINGS.items())
    yield from (BLANK, row(prose=legend), row(prose="For more, give a folder or --depth N."))


def _rows(tally: AccessTally, depth: int, most: int | None) -> Iterator[_Cells]:
    """The tree's rows. A folder is expanded only if it holds both excluded and findable files."""
    totals: dict[str, Counter[str]] = {contents.path: Counter() for contents in tally.folders}
    children: dict[str, list[Contents]] = {}
    for contents in reversed(tally.folders):
        own = totals[contents.path]
        own.update(contents.special.get(name, contents.common).access for name in contents.files)
        own["closed"] += len(contents.not_entered)
        if contents.path != tally.start:
            parent = split(contents.path[:-1])[0]
            totals[parent].update(own)
            children.setdefault(parent, []).append(contents)
    pending: list[tuple[str, str, int, Contents | _Cells]] = [
        ("", "", 0, contents) for contents in tally.folders[:1]
    ]
    while pending:
        branch, indent, level, item = pending.pop()
        if not isinstance(item, Contents):
            yield branch, item[1], item[2]
            continue
        yield branch, (split(item.path[:-1])[1] + "/" if level else item.path or "./"), totals[item.path]
        if level == 0 or (level < depth and len(+totals[item.path]) > 1):
            folders = children.get(item.path, [])[::-1]
            inside: list[Contents | _Cells] = [*folders, *_excluded_entries(item, is_brief=most is not None)]
            if most and len(inside) > most:
                inside = _most_telling(inside, most, totals)
            for index, each in reversed(list(enumerate(inside, start=1))):
                stem, below = ("└─ ", "   ") if index == len(inside) else ("├─ ", "│  ")
                pending.append((indent + stem, indent + below, level + 1, each))


def _most_telling(
    entries: list[Contents | _Cells], most: int, totals: dict[str, Counter[str]]
) -> list[Contents | _Cells]:
    """Picks the entries to show: those with blocked files, then the largest. One row sums up the rest."""

    def weight(entry: Contents | _Cells) -> list[int]:
        counts = (
            totals[entry.path] if isinstance(entry, Contents) else Counter([getattr(entry[2], "access", "")])
        )
        return [bool(counts["blocked"]), counts.total()]

    kept = sorted(range(len(entries)), key=lambda at: weight(entries[at]), reverse=True)[: most - 1]
    return [*(entries[at] for at in sorted(kept)), ("", f"and {len(entries) - len(kept):,} more", None)]


def _excluded_entries(contents: Contents, *, is_brief: bool) -> Iterator[_Cells]:
    """A folder's excluded entries. The brief form omits media files that a built-in list hides."""
    yield from (("", path[len(contents.path) :], decision) for path, decision in contents.not_entered.items())
    files = sorted(
        name
        for name, decision in contents.special.items()
        if decision.access != contents.common.access
        if not (
            is_brief and decision.access == "hidden" and decision.citation.file is None and is_media(name)
        )
    )
    yield from (("", name, contents.special[name]) for name in files[:_MOST_FILES_SHOWN])
    if len(files) > _MOST_FILES_SHOWN:
        yield "", f"and {len(files) - _MOST_FILES_SHOWN:,} more excluded", None


def _bar(counts: Counter[str]) -> Iterator[Span]:
    total = sum(counts[access] for access in ACCESSES)
    cells = {
        access: max(round(_BAR_CELLS * counts[access] / total), 1) for access in ACCESSES if counts[access]
    }
    if cells:
        cells[max(cells, key=lambda access: cells[access])] += _BAR_CELLS - sum(cells.values())
    yield from (Span(_GLYPHS[access] * number, access) for access, number in cells.items())
    yield Span(" " * (_BAR_CELLS - sum(cells.values())))
