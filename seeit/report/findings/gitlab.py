"""Findings as a GitLab Code Quality report."""

import json
from collections.abc import Iterator, Sequence

from seeit.checks.result import CheckResult
from seeit.report.escaping import printable
from seeit.report.findings.places import alerts_of
from seeit.report.json_records import inert

_SEVERITIES = {"error": "major", "warning": "minor", "note": "info"}


def as_gitlab(results: Sequence[CheckResult]) -> Iterator[str]:
    issues = [
        {
            "description": printable(alert.message),
            "check_name": alert.rule,
            "fingerprint": alert.fingerprint,
            "severity": _SEVERITIES[alert.severity],
            "location": {"path": printable(alert.path), "lines": {"begin": alert.line}},
        }
        for alert in alerts_of(results)
    ]
    yield inert(json.dumps(issues, indent=2)) + "\n"
