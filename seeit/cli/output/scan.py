"""`seeit scan`: a summary, several assistants side by side, and JSON."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial, reduce

from seeit.assistants import assistants_named
from seeit.cli.output.json_records import (
    Record,
    coverage_fields,
    dispute_record,
    fields_of,
    secret_record,
    with_path,
)
from seeit.cli.output.phrases import coverage_sentence, more_in_json, shared_disputes, titles_of
from seeit.cli.output.terminal import BLANK, Cell, Row, Span, merged_columns, paragraph, row, section, table
from seeit.commands.scan import SMALL_FILES, PatternCount, Scan, access_by_entry, by_exposure
from seeit.core.model import ACCESSES, Access, Secret
from seeit.core.words import counted, listed, why_secret
from seeit.ignore.rules import Citation
from seeit.ignore.tally import Decision

_MOST_RULES = 10
_MOST_SECRETS = 10


def scan_text(scans: Sequence[Scan]) -> Iterator[Row]:
    """One summary where the assistants agree on every file, and else one column for each."""
    scans = by_exposure(scans)
    accesses = access_by_entry(scans) if len(scans) > 1 else {}
    if differing := {path: each for path, each in accesses.items() if len(set(each)) > 1}:
        yield from _side_by_side(scans, differing)
    else:
        yield from (*_totals(scans[0]), *_heaviest_rules(scans), *_secrets(scans))
    yield row(prose=coverage_sentence(scans[0].coverage))
    if len(scans) > 1 and not differing:
        yield row(prose=f"The counts are the same for {_titles(scans)}.")
    yield from shared_disputes(reduce(Counter.__or__, (each.notable_disputes for each in scans)))
    yield from paragraph(
        "Run `seeit check` for the ignore lines and rules that do nothing, "
        "and for secrets that only git ignores."
    )


def below_the_tree(scans: Sequence[Scan]) -> Iterator[Row]:
    first = by_exposure(scans)[0]
    yield from (BLANK, *_totals(first))
    if paths := [path for path, _, _ in first.secrets]:
        yield row(
            Span("Secrets that are not blocked: ", "warning"), prose=f"{listed(paths)}. Run `seeit protect`."
        )
    yield row(prose=coverage_sentence(first.coverage))


def _titles(scans: Iterable[Scan]) -> str:
    return titles_of(assistants_named(*(each.assistant.name for each in scans)))


def _totals(scan: Scan) -> Iterator[Row]:
    counts = scan.counts
    spans = [span for access in ACCESSES for span in ("  ", Span(f"{counts[access]:,} {access}", access))]
    files = counted(sum(counts[each] for each in ACCESSES), "file")
    yield row(Span(f"{scan.tally.start or './'}  {files}:", "bold"), *spans)
    if skipped := counts["folders_not_entered"]:
        said = f"The counts leave out {counted(skipped, 'excluded folder')}; --all enters them."
        yield row(prose=said)


def _heaviest_rules(scans: Sequence[Scan]) -> Iterator[Row]:
    holders: dict[tuple[Access, Citation], tuple[PatternCount, list[Scan]]] = {}
    counts = [(count, scan) for scan in scans for count in scan.patterns]
    for each, scan in sorted(counts, key=lambda pair: -pair[0].files - pair[0].folders):
        holders.setdefault((each.access, each.citation), (each, []))[1].append(scan)
    rows = []
    for (access, rule, files, folders), own in list(holders.values())[:_MOST_RULES]:
        reach = [counted(number, noun) for number, noun in ((files, "file"), (folders, "folder")) if number]
        whose = f"  ({_titles(own)})" if len(own) < len(scans) else ""
        rows.append((Span(access, access), ", ".join(reach), rule.source, (rule.pattern or "") + whose))
    yield from section("Patterns that exclude the most:", table(rows, indent="  "))
    yield from more_in_json(len(holders) - _MOST_RULES, "  ")


def _secrets(scans: Sequence[Scan]) -> Iterator[Row]:
    yield BLANK
    if secrets := scans[0].secrets:
        heading = f"{_titles(scans)} can read these. `seeit protect` says what to do about each."
        yield row(Span("Secrets that are not blocked: ", "warning"), prose=heading)
        # A find by contents is the one that a reader does not expect.
        ordered = sorted(secrets, key=lambda each: each[2].by == "name")
        rows = [
            (Span(access, access), _described(path, secret))
            for path, access, secret in ordered[:_MOST_SECRETS]
        ]
        yield from table(rows, indent="  ")
        yield from more_in_json(len(secrets) - _MOST_SECRETS, "  ")


def _described(path: str, secret: Secret) -> str:
    return path if secret.by == "name" else f"{path} {why_secret(secret)}"


def _side_by_side(scans: Sequence[Scan], differing: dict[str, list[Access]]) -> Iterator[Row]:
    first, names = scans[0], [scan.assistant.name for scan in scans]
    said = (
        f"The assistants differ on {counted(len(differing), 'entry')}. "
        f"{first.assistant.title} can read the most"
    )
    said += f", including {counted(len(first.secrets), 'secret file')}." if first.secrets else "."
    yield from (row(Span(first.tally.start or "./", "bold"), "  ", prose=said), BLANK)
    columns = [*ACCESSES, "folders_not_entered"]
    totals: list[list[Cell]] = [
        [scan.assistant.name, *(scan.counts[each] for each in columns), ""] for scan in scans
    ]
    yield from table(totals, ["assistant", *ACCESSES, "folders not entered", ""], "  ")
    if any(scan.counts["folders_not_entered"] for scan in scans):
        yield row("  ", prose="The files of an excluded folder are not counted (--all enters it).")
    yield from _heaviest_rules(scans)
    secrets = {path: secret for scan in scans for path, _, secret in scan.secrets}
    exposed = [
        ([scan.resolver.resolve(path).access for scan in scans], _described(path, secrets[path]))
        for path in sorted(secrets, key=lambda path: (secrets[path].by == "name", path))
    ]
    others = [(each, path) for path, each in differing.items() if path not in secrets]
    for heading, entries in (
        ("Secrets that are not blocked for every assistant (`seeit protect` says what to do):", exposed),
        ("Other entries on which they differ:", sorted(others, key=lambda each: "blocked" not in each[0])),
    ):
        rows: list[list[Cell]] = [
            [*(Span(one, one) for one in each), path] for each, path in entries[:_MOST_SECRETS]
        ]
        if rows:
            yield from section(heading, merged_columns(rows, names, "  "))
        yield from more_in_json(len(entries) - len(rows), "  ")
    yield BLANK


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
            dispute_record(dispute) | {"assistant": scan.assistant.name, "entries": entries}
            for scan in scans
            for dispute, entries in scan.disputes.most_common()
        ],
        **more,
        "files": (record for scan in scans for record in _records(scan, only)),
    }


def _records(scan: Scan, only: Access | None) -> Iterator[str]:
    encoded = cache(partial(_rest, scan))
    entries = scan.tally.entries()
    return (with_path(path, encoded(each)) for path, each in entries if only in (None, each.access))


def _rest(scan: Scan, decision: Decision) -> str:
    record = fields_of(decision, "access", "stage") | fields_of(decision.citation, "file", "line", "pattern")
    return json.dumps(record | {"assistant": scan.assistant.name})
