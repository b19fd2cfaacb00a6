"""`seeit scan`: a summary, several assistants side by side, and JSON."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from seeit.ignore.tally import Decision
from seeit.model import ACCESSES, Access, Dispute
from seeit.report.json_records import Record, dispute_record, document, secret_record, with_path
from seeit.report.phrases import shared_disputes
from seeit.report.table import Cell, merged_columns, table
from seeit.report.terminal import BLANK, Row, Span, row
from seeit.surveys.scan import Scan
from seeit.words import counted, why_secret

_MOST_RULES = 10
_MOST_SECRETS = 10
_MOST_DIFFERENCES = 40


def scan_summary(scan: Scan) -> Iterator[Row]:
    counts = scan.counts
    spans = [span for access in ACCESSES for span in ("  ", Span(f"{counts[access]:,} {access}", access))]
    yield row(
        Span(
            f"{scan.tally.start or './'}  {counted(sum(counts[each] for each in ACCESSES), 'file')}:", "bold"
        ),
        *spans,
    )
    yield from _not_entered(counts["folders_not_entered"])
    if scan.patterns:
        yield from (BLANK, row("Rules that exclude most:"))
        rows = []
        for access, rule, files, folders in scan.patterns[:_MOST_RULES]:
            reach = [
                counted(number, noun) for number, noun in ((files, "file"), (folders, "folder")) if number
            ]
            place = rule.source
            rows.append((Span(access, access), ", ".join(reach), place, rule.pattern or ""))
        yield from table(rows, indent="  ")
        yield from _more(len(scan.patterns) - _MOST_RULES, "rule")
    yield from _secrets(scan)
    yield from shared_disputes(scan.notable_disputes)


def _not_entered(folders: int) -> Iterator[Row]:
    if folders:
        skipped = counted(folders, "excluded folder")
        yield row(prose=f"Not entered, and their files not counted: {skipped} (--all enters them).")


def _more(number: int, noun: str) -> Iterator[Row]:
    if number > 0:
        yield row(
            "  ", Span(f"and {counted(number, f'more {noun}')} (--format json lists every file)", "dim")
        )


def _secrets(scan: Scan) -> Iterator[Row]:
    yield BLANK
    if scan.secrets:
        heading = f"{scan.assistant.title} can read these. `seeit protect` says what to do about each."
        yield row(Span("Secret-looking, and not blocked: ", "warning"), prose=heading)
        # A find by contents is the one that a reader does not expect.
        ordered = sorted(scan.secrets, key=lambda each: each[2].by == "name")
        rows = [
            (Span(access, access), path if secret.by == "name" else f"{path} {why_secret(secret)}")
            for path, access, secret in ordered[:_MOST_SECRETS]
        ]
        yield from table(rows, indent="  ")
        yield from _more(len(scan.secrets) - _MOST_SECRETS, "file")
    yield _how_told(scan)


def _how_told(scan: Scan) -> Row:
    how = "by name and contents." if scan.by_contents else "by name; --contents looks inside the files too."
    return row(prose=f"Secrets were told {how}")


def scans_side_by_side(scans: Sequence[Scan]) -> Iterator[Row]:
    totals: list[list[Cell]] = [
        [scan.assistant.name, *(scan.counts[each] for each in ACCESSES), ""] for scan in scans
    ]
    yield from table(totals, ["assistant", *ACCESSES, ""])
    yield from _not_entered(scans[0].counts["folders_not_entered"])
    secrets = {path for scan in scans for path, *_ in scan.secrets}
    notable = {path: [scan.resolver.resolve(path).access for scan in scans] for path in sorted(secrets)}
    for entries in zip(*(scan.tally.entries() for scan in scans), strict=True):
        path, accesses = entries[0][0], [decision.access for _, decision in entries]
        if len(set(accesses)) > 1:
            notable[path] = accesses
    paths = sorted(notable, key=lambda path: (path not in secrets, "blocked" not in notable[path]))
    yield BLANK
    yield row(
        "Secret-looking files, then those on which they differ:" if paths else "They agree on every file."
    )
    rows: list[list[Cell]] = [
        [*(Span(access, access) for access in notable[path]), path] for path in paths[:_MOST_DIFFERENCES]
    ]
    yield from merged_columns(rows, [scan.assistant.name for scan in scans], "  ")
    yield from _more(len(paths) - _MOST_DIFFERENCES, "entry")
    yield _how_told(scans[0])
    disputes: Counter[Dispute] = Counter()
    for scan in scans:
        disputes |= scan.notable_disputes
    yield from shared_disputes(disputes)


def scan_json(
    root: str, notices: Iterable[str], scans: Sequence[Scan], only: Access | None, more: Record
) -> Iterator[str]:
    counts: Counter[str] = Counter()
    for scan in scans:
        counts.update(scan.counts)
    fields = {
        "counts": dict(counts),
        "counts_by_assistant": {scan.assistant.name: scan.counts for scan in scans},
        "judged_by": "contents" if scans[0].by_contents else "names",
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
    }
    return document(
        root, notices, fields | more, "files", (record for scan in scans for record in _records(scan, only))
    )


def _records(scan: Scan, only: Access | None) -> Iterator[str]:
    encoded: dict[Decision, str] = {}
    for path, decision in scan.tally.entries():
        if only is None or decision.access == only:
            yield with_path(
                path, encoded.get(decision) or encoded.setdefault(decision, _rest(scan, decision))
            )


def _rest(scan: Scan, decision: Decision) -> str:
    return json.dumps(
        {
            "access": decision.access,
            "stage": decision.stage,
            "file": decision.citation.file,
            "line": decision.citation.line,
            "pattern": decision.citation.pattern,
            "assistant": scan.assistant.name,
        }
    )
