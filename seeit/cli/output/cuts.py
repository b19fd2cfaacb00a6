"""Shows what to cut: the sections of large instruction files, the text that is sent twice, and the steps."""

from collections.abc import Iterator

from seeit.cli.output.json_records import Record, fields_of
from seeit.cli.output.phrases import more_in_json, titles_of
from seeit.cli.output.startup import size_phrase
from seeit.cli.output.terminal import Cell, Row, Span, detail, paragraph, row, section, table
from seeit.commands.cuts import Cuts
from seeit.commands.cuts.large_files import LargeFile, Section, cut_off
from seeit.core.records import grouped
from seeit.core.words import line_list, named

_MOST_FILES = 3
_MOST_ROWS = 5


def cuts_text(cuts: Cuts) -> Iterator[Row]:
    for file in cuts.large_files[:_MOST_FILES]:
        yield from _large_file(file)
    if others := [file.path for file in cuts.large_files[_MOST_FILES:]]:
        yield from paragraph(f"Also large: {named(others)}. `--format json` has the sections of each.")
    twice = [(reread.bytes, f"{reread.path}, read {reread.times:,} times") for reread in cuts.rereads]
    for text in cuts.shared_texts:
        where = f"{text.path} ({line_list(text.lines)})"
        twice.append((text.bytes, f"{where} repeats {text.also_in}, for {titles_of(text.takers)}"))
    twice.sort(key=lambda found: -found[0])
    yield from section("Sent twice:", table(twice[:_MOST_ROWS], ["extra bytes", "what"], "  "))
    yield from more_in_json(len(twice) - _MOST_ROWS, "  ")


def steps_text(cuts: Cuts, otherwise: str) -> list[Row]:
    rows = []
    for advice in cuts.advice:
        rows.append(row("  - ", prose=advice.message))
        rows += (row("      ", prose=line) for line in advice.lines)
    return section("What to do:", rows) or paragraph(otherwise)


def _large_file(file: LargeFile) -> Iterator[Row]:
    by_size = grouped((sent, taker) for taker, sent in sorted(file.takers, key=lambda pair: -pair[1]))
    yield from section("", [row(Span(file.path, "bold"), " ", prose=f"is large: {size_phrase(file.bytes)}.")])
    for sent, takers in by_size.items():
        if sent < file.bytes:
            said = f"Only its first {sent:,} bytes reach {titles_of(takers)}."
            yield row(prose=f"{said} The other {file.bytes - sent:,} are cut off without a warning.")
    if not file.sections:
        return
    yield row(prose="Moving a section to a rule or a skill saves this many bytes in each request:")
    rows: list[list[Cell]] = [
        [
            *(_saving(file, part, sent) for sent in by_size),
            f"{part.span.first}-{part.span.last}",
            part.heading or "(no heading)",
        ]
        for part in file.sections[:_MOST_ROWS]
    ]
    names = [", ".join(taker.title for taker in takers) for takers in by_size.values()]
    yield from table(rows, [*(names if len(names) > 1 else ["saves"]), "lines", "section"], "  ")
    yield detail(
        "A skill's name and description are still sent. A rule is sent again once its files are used."
    )


def _saving(file: LargeFile, part: Section, sent: int) -> Cell:
    saved = file.saving(part, sent)
    if sent >= file.bytes:
        return saved
    lost = cut_off(part, sent)
    if lost:
        return f"{saved:,} ({'cut off' if lost == part.span.bytes else 'partly cut off'} today)"
    return f"{saved:,} (makes room for the rest)"


def cuts_record(cuts: Cuts) -> Record:
    shared = [
        fields_of(text, "path", "lines", "bytes", "also_in")
        | {"assistants": [taker.name for taker in text.takers]}
        for text in cuts.shared_texts
    ]
    return {
        "large_files": list(map(_file_record, cuts.large_files)),
        "shared_text": shared,
        "read_again": [fields_of(reread, "path", "times", "bytes") for reread in cuts.rereads],
        "advice": [fields_of(advice, "message", "lines") for advice in cuts.advice],
    }


def _file_record(file: LargeFile) -> Record:
    sections = [
        {
            "heading": part.heading or None,
            "lines": [part.span.first, part.span.last],
            "bytes": part.span.bytes,
            "saves": {taker.name: file.saving(part, sent) for taker, sent in file.takers},
            "cut_off": {taker.name: cut_off(part, sent) for taker, sent in file.takers},
        }
        for part in file.sections
    ]
    sizes = {taker.name: sent for taker, sent in file.takers}
    return fields_of(file, "path", "bytes") | {"sent": sizes, "sections": sections}
