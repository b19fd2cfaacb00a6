"""A scan, as JSON."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from seeit.model import Access
from seeit.questions.census import Outcome
from seeit.report.json_format import dispute_record, document, with_path
from seeit.surveys.scan import Scan


def scan_json(root: str, notices: Iterable[str], scans: Sequence[Scan], only: Access | None) -> Iterator[str]:
    counts: Counter[str] = Counter()
    for scan in scans:
        counts.update(scan.counts)
    fields = {
        "counts": dict(counts),
        "counts_by_assistant": {scan.assistant.name: scan.counts for scan in scans},
        "secrets": [
            {"path": path, "assistant": scan.assistant.name, "access": access}
            for scan in scans
            for path, access in scan.secrets
        ],
        "disputes": [
            dispute_record(dispute) | {"assistant": scan.assistant.name, "entries": entries}
            for scan in scans
            for dispute, entries in scan.disputes.most_common()
        ],
    }
    return document(
        root, notices, fields, "files", (record for scan in scans for record in _records(scan, only))
    )


def _records(scan: Scan, only: Access | None) -> Iterator[str]:
    encoded: dict[Outcome, str] = {}
    for path, outcome in scan.census.entries():
        if only is None or outcome.access == only:
            yield with_path(path, encoded.get(outcome) or encoded.setdefault(outcome, _rest(scan, outcome)))


def _rest(scan: Scan, outcome: Outcome) -> str:
    return json.dumps(
        {
            "access": outcome.access,
            "stage": outcome.stage,
            "file": outcome.rule.file,
            "line": outcome.rule.line,
            "pattern": outcome.rule.pattern,
            "assistant": scan.assistant.name,
        }
    )
