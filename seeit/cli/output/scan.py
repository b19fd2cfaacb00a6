"""`seeit scan`: a summary, several assistants side by side, and JSON."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, reduce
from operator import itemgetter, or_

from seeit.assistants import assistants_named
from seeit.cli.output import json_records, terminal
from seeit.cli.output.json_records import Encoded, Record, coverage_fields, fields_of, secret_record
from seeit.cli.output.phrases import coverage_rows, more_in_json, shared_disputes, titles_of
from seeit.cli.output.terminal import BLANK, Cell, Row, Span, coloured, labelled, row, section, table
from seeit.cli.output.tree import scan_tree
from seeit.commands.scan import SMALL_FILES, Scan, by_exposure, differing_entries
from seeit.core.model import ACCESSES, Access, Secret
from seeit.core.records import grouped
from seeit.core.words import counted, listed, why_secret
from seeit.ignore.tally import Decision

_MOST_RULES = 10
_MOST_SECRETS = 10


def scan_text(scans: Sequence[Scan]) -> Iterator[Row]:
    """One summary where the assistants agree on every file, and else one column for each."""
    scans = by_exposure(scans)
    if differing := differing_entries(scans):
        yield from _totals_side_by_side(scans, len(differing))
        yield from _heaviest_rules(scans)
        yield from _entries_side_by_side(scans, differing)
        yield BLANK
    else:
        yield from _totals(scans[0], f"  ({_titles(scans)})")
        yield from _heaviest_rules(scans)
        yield BLANK
        yield from _secrets(scans)
    yield from _coverage(scans[0])
    yield from shared_disputes(reduce(or_, (scan.notable_disputes for scan in scans)))
    yield from terminal.details(terminal.paragraph("`seeit check` finds the ignore lines that do nothing."))


def _coverage(scan: Scan) -> Iterator[Row]:
    if scan.coverage.contents == SMALL_FILES:
        yield row(prose="Source code and large files were not searched for keys. --contents searches them.")
    yield from coverage_rows(scan.coverage)


def tree_text(scans: Sequence[Scan], depth: int | None) -> Iterator[Row]:
    scan = by_exposure(scans)[0]
    if len(scans) > 1:
        yield row(prose=f"The tree is drawn for {scan.assistant.title}, which can read the most.")
    yield from scan_tree(scan.tally, depth)
    yield from section("", _totals(scan))
    if paths := [path for path, _, _ in scan.secrets]:
        yield labelled("Secrets that are not blocked", f"{listed(paths)}. Run `seeit protect`.")
    yield from _coverage(scan)


def _titles(scans: Iterable[Scan]) -> str:
    return titles_of(assistants_named(*(scan.assistant.name for scan in scans)))


def _totals(scan: Scan, whose: str = "") -> Iterator[Row]:
    counts = scan.counts
    spans = [span for access in ACCESSES for span in ("  ", Span(f"{counts[access]:,} {access}", access))]
    files = counted(sum(counts[access] for access in ACCESSES), "file")
    yield row(Span(f"{scan.tally.start or './'}  {files}:", "bold"), *spans, whose)
    if skipped := counts["folders_not_entered"]:
        yield row(prose=f"The counts leave out {counted(skipped, 'excluded folder')}; --all enters them.")


def _heaviest_rules(scans: Sequence[Scan]) -> Iterator[Row]:
    counts = [(count, scan) for scan in scans for count in scan.patterns]
    counts.sort(key=lambda pair: pair[0].files + pair[0].folders, reverse=True)
    by_rule = grouped(((count.access, count.citation), (count, scan)) for count, scan in counts)
    rows = []
    for (access, rule), pairs in list(by_rule.items())[:_MOST_RULES]:
        heaviest, _ = pairs[0]
        numbers = {"file": heaviest.files, "folder": heaviest.folders}
        reach = ", ".join(counted(number, noun) for noun, number in numbers.items() if number)
        whose = f"  ({_titles(scan for _, scan in pairs)})" if len(pairs) < len(scans) else ""
        rows.append((coloured(access), reach, rule.source, (rule.pattern or "") + whose))
    yield from section("Patterns that exclude the most:", table(rows, indent="  "))
    yield from more_in_json(len(by_rule) - _MOST_RULES, "  ")


def _secrets(scans: Sequence[Scan]) -> Iterator[Row]:
    if secrets := scans[0].secrets:
        heading = f"{_titles(scans)} can read these. `seeit protect` says what to do about each."
        yield labelled("Secrets that are not blocked", heading)
        # Those found by their contents come first, because the reader does not expect them.
        ordered = sorted(secrets, key=lambda entry: entry[2].by == "name")[:_MOST_SECRETS]
        rows = [(coloured(access), _described(path, secret)) for path, access, secret in ordered]
        yield from table(rows, indent="  ")
        yield from more_in_json(len(secrets) - _MOST_SECRETS, "  ")


def _totals_side_by_side(scans: Sequence[Scan], differing: int) -> Iterator[Row]:
    first = scans[0]
    secrets = f", including {counted(len(first.secrets), 'secret file')}" if first.secrets else ""
    most = f"{first.assistant.title} can read the most{secrets}"
    said = f"The assistants differ on {counted(differing, 'path')}. {most}."
    yield terminal.titled(first.tally.start or "./", said)
    numbers = itemgetter(*ACCESSES, "folders_not_entered")
    alike = grouped((numbers(scan.counts), scan.assistant.name) for scan in scans)
    totals: list[list[Cell]] = [[", ".join(names), *counts, ""] for counts, names in alike.items()]
    yield from section("", table(totals, ["assistant", *ACCESSES, "folders not entered", ""], "  "))
    if any(scan.counts["folders_not_entered"] for scan in scans):
        yield row("  ", prose="The files of an excluded folder are not counted (--all enters it).")


def _entries_side_by_side(scans: Sequence[Scan], differing: dict[str, list[Access]]) -> Iterator[Row]:
    def entries_table(heading: str, entries: list[tuple[list[Access], str]]) -> Iterator[Row]:
        shown = entries[:_MOST_SECRETS]
        rows: list[list[Cell]] = [[*map(coloured, accesses), path] for accesses, path in shown]
        names = [scan.assistant.name for scan in scans]
        yield from section(heading, terminal.merged_columns(rows, names, "  "))
        yield from more_in_json(len(entries) - len(rows), "  ")

    secrets = {path: secret for scan in scans for path, _, secret in scan.secrets}
    exposed = [
        ([scan.resolver.resolve(path).access for scan in scans], _described(path, secrets[path]))
        for path in sorted(secrets, key=lambda path: (secrets[path].by == "name", path))
    ]
    heading = "Secrets that are not blocked for every assistant (`seeit protect` says what to do):"
    yield from entries_table(heading, exposed)
    others = [(accesses, path) for path, accesses in differing.items() if path not in secrets]
    others.sort(key=lambda entry: "blocked" not in entry[0])
    yield from entries_table("Other paths on which they differ:", others)


def _described(path: str, secret: Secret) -> str:
    return path if secret.by == "name" else f"{path} {why_secret(secret)}"


def scan_json(scans: Sequence[Scan], only: Access | None, more: Record) -> Record:
    counts: Counter[str] = Counter()
    for scan in scans:
        counts.update(scan.counts)
    return {
        "counts": dict(counts),
        "counts_by_assistant": {scan.assistant.name: scan.counts for scan in scans},
        **coverage_fields(scans[0].coverage),
        "only_small_files": scans[0].coverage.contents == SMALL_FILES,
        "secrets": [
            secret_record(path, secret) | {"assistant": scan.assistant.name, "access": access}
            for scan in scans
            for path, access, secret in scan.secrets
        ],
        "disputes": [
            fields_of(dispute, "access", "message") | {"assistant": scan.assistant.name, "entries": entries}
            for scan in scans
            for dispute, entries in scan.disputes.most_common()
        ],
        **more,
        "files": (record for scan in scans for record in _records(scan, only)),
    }


def _records(scan: Scan, only: Access | None) -> Iterator[Encoded]:
    @cache
    def encoded(decision: Decision) -> str:
        record = fields_of(decision, "access", "stage")
        record |= fields_of(decision.citation, "file", "line", "pattern")
        return json_records.as_piece(record | {"assistant": scan.assistant.name})

    for path, decision in scan.tally.entries():
        if only in (None, decision.access):
            yield json_records.with_path(path, encoded(decision))
