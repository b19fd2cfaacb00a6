"""Findings as a GitLab Code Quality report."""

import json
from collections.abc import Iterator
from hashlib import sha256

from seeit.checks.result import CheckResult
from seeit.report.escaping import printable
from seeit.report.json_records import inert
from seeit.report.terminal import Terminal
from seeit.workspace.text import as_bytes

_SEVERITIES = {"error": "major", "warning": "minor", "note": "info"}


def render(checked: CheckResult, terminal: Terminal) -> Iterator[str]:
    issues = []
    for finding in checked.findings:
        path = checked.from_top(finding.file)
        # Without the line number, so that a finding that moves is still the same one.
        identity = "\0".join(
            [finding.rule, finding.severity, path, *sorted(place.subject for place in finding.places)]
        )
        issues.append(
            {
                "description": printable(finding.message),
                "check_name": finding.rule,
                "fingerprint": sha256(as_bytes(identity)).hexdigest(),
                "severity": _SEVERITIES[finding.severity],
                "location": {"path": printable(path), "lines": {"begin": finding.line}},
            }
        )
    yield inert(json.dumps(issues, indent=2)) + "\n"
