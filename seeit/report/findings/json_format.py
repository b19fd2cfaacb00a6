"""Findings as seeit's own JSON."""

import json
from collections.abc import Iterator

from seeit.checks.result import CheckResult
from seeit.report.json_records import change_record, document
from seeit.report.terminal import Terminal


def render(checked: CheckResult, terminal: Terminal) -> Iterator[str]:
    fixes = [
        {
            "rule": fix.rule,
            "file": fix.file,
            "description": fix.description,
            "written": not (fix.refused or checked.is_dry_run),
            "refused": fix.refused or None,
            "changes": [change_record(change) for change in fix.changes],
        }
        for fix in checked.fixes
    ]
    findings = (
        {
            "rule": finding.rule,
            "severity": finding.severity,
            "file": finding.file,
            "line": finding.line,
            "message": finding.message,
            "remedy": finding.remedy,
            "places": [
                {"file": place.file, "line": place.line, "message": place.detail} for place in finding.places
            ],
        }
        for finding in checked.findings
    )
    return document(checked.root, checked.notices, {"fixes": fixes}, "findings", map(json.dumps, findings))
