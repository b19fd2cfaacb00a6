"""Findings as seeit's own JSON."""

import json
import os
from collections.abc import Iterator, Sequence

from seeit.checks.fix import Fix
from seeit.checks.result import CheckResult, notices_of
from seeit.model import SEVERITIES, Finding
from seeit.report.json_records import Record, change_record, document


def check_json(results: Sequence[CheckResult]) -> Iterator[str]:
    """For `check DIR...` the root is the current folder, and each record names its repository."""
    fields: Record = {"fixes": [_fix(fix, checked) for checked in results for fix in checked.fixes]}
    if results[0].name:
        root = os.path.realpath(os.curdir)
        fields["repositories"] = list(map(_repository, results))
    else:
        root = results[0].root
        fields |= _coverage(results[0])
    findings = (_finding(finding, checked) for checked in results for finding in checked.findings)
    return document(root, notices_of(results), fields, "findings", map(json.dumps, findings))


def _coverage(checked: CheckResult) -> Record:
    return {
        "commit": checked.commit,
        "config": checked.config.file or None,
        "assistants": [each.name for each in checked.assistants],
        "judged_by": "contents" if checked.searched else "names",
    }


def _repository(checked: CheckResult) -> Record:
    counts = {f"{severity}s": checked.number_of(severity) for severity in SEVERITIES}
    return {"path": checked.name, **_coverage(checked), **counts, "failure": checked.failure or None}


def _whose(checked: CheckResult) -> Record:
    return {"repository": checked.name} if checked.name else {}


def _fix(fix: Fix, checked: CheckResult) -> Record:
    return {
        "rule": fix.rule,
        "file": fix.file,
        "description": fix.description,
        "written": not (fix.refused or checked.request.dry_run),
        "refused": fix.refused or None,
        "changes": [change_record(change) for change in fix.changes],
        **_whose(checked),
    }


def _finding(finding: Finding, checked: CheckResult) -> Record:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "file": finding.file,
        "line": finding.line,
        "message": finding.message,
        "remedy": finding.remedy,
        "places": [{"file": each.file, "line": each.line, "message": each.detail} for each in finding.places],
        "add": [{"file": each.file, "where": each.where, "lines": each.lines} for each in finding.pastes],
        **_whose(checked),
    }
