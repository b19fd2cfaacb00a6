"""The formats of `seeit check` that programs read: JSON, GitHub, GitLab Code Quality and SARIF 2.1.0."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from seeit import __version__
from seeit.cli.output.json_records import Record, change_record, coverage_fields, fields_of, inert
from seeit.cli.output.terminal import inert_within_a_line, printable
from seeit.commands.check import CheckResult
from seeit.commands.check.fix import Fix
from seeit.commands.check.rule import Rule
from seeit.commands.check.rules import RULES
from seeit.core import limits
from seeit.core.model import SEVERITIES, Finding
from seeit.core.text import as_bytes


def check_json(results: Sequence[CheckResult]) -> Record:
    """The JSON report. With `check DIR...`, each record names its repository."""
    covered = {"repositories": list(map(_repository, results))} if results[0].name else _coverage(results[0])
    fixes = [_fix(fix, checked) for checked in results for fix in checked.fixes]
    findings = (
        finding_record(finding) | _whose(checked) for checked in results for finding in checked.findings
    )
    return {"fixes": fixes, **covered, "findings": findings}


def _coverage(checked: CheckResult) -> Record:
    return {
        "commit": checked.commit,
        "config": checked.config.file or None,
        "assistants": [assistant.name for assistant in checked.assistants],
        **coverage_fields(checked.coverage),
    }


def _repository(checked: CheckResult) -> Record:
    counts = {f"{severity}s": checked.number_of(severity) for severity in SEVERITIES}
    return {"path": checked.name, **_coverage(checked), **counts, "failure": checked.failure or None}


def _whose(checked: CheckResult) -> Record:
    return {"repository": checked.name} if checked.name else {}


def _fix(fix: Fix, checked: CheckResult) -> Record:
    return fields_of(fix, "rule", "file", "description") | {
        "written": not (fix.refused or checked.request.dry_run),
        "refused": fix.refused or None,
        "changes": list(map(change_record, fix.changes)),
        **_whose(checked),
    }


def finding_record(finding: Finding) -> Record:
    return fields_of(finding, "rule", "severity", "file", "line", "message", "remedy") | {
        "places": [fields_of(place, "file", "line") | {"message": place.detail} for place in finding.places],
        "add": [fields_of(paste, "file", "where", "lines") for paste in finding.pastes],
    }


class Alert(NamedTuple):
    """One place of a finding. `path` is as CI expects it, and `rank` is its position in the finding."""

    finding: Finding
    path: str
    line: int
    message: str
    fingerprint: str
    rank: int


def _alerts(results: Sequence[CheckResult]) -> list[Alert]:
    """The alerts, worst first. GitHub shows only ten of a level, so each finding gets one turn first."""
    from hashlib import sha256

    alerts = []
    seen: Counter[str] = Counter()
    for checked in results:
        for finding in checked.findings:
            for rank, place in enumerate(finding.places):
                path = checked.from_top(place.file)
                # The line number is left out, so that a finding keeps its fingerprint when it moves.
                identity = "\0".join([finding.rule, finding.severity, path, place.subject])
                fingerprint = sha256(as_bytes(identity + "\0" * seen[identity])).hexdigest()
                seen[identity] += 1
                message = f"{finding.consequence}: {place.detail}. {finding.remedy}"
                alerts.append(Alert(finding, path, place.line, message, fingerprint=fingerprint, rank=rank))
    return sorted(alerts, key=lambda alert: (SEVERITIES.index(alert.finding.severity), alert.rank))


def as_github(results: Sequence[CheckResult]) -> Iterator[str]:
    for alert in _alerts(results):
        level = "notice" if alert.finding.severity == "note" else alert.finding.severity
        file = _data(alert.path).replace(":", "%3A").replace(",", "%2C")
        title = f"seeit {alert.finding.rule}"
        yield f"::{level} file={file},line={alert.line},title={title}::{_data(alert.message)}\n"


def _data(text: str) -> str:
    escaped = printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))
    return inert_within_a_line(escaped)


def as_gitlab(results: Sequence[CheckResult]) -> Iterator[str]:
    severities = {"error": "major", "warning": "minor", "note": "info"}
    issues = [
        {
            "description": printable(alert.message),
            "check_name": alert.finding.rule,
            "fingerprint": alert.fingerprint,
            "severity": severities[alert.finding.severity],
            "location": {"path": printable(alert.path), "lines": {"begin": alert.line}},
        }
        for alert in _alerts(results)
    ]
    yield inert(json.dumps(issues, indent=2)) + "\n"


def sarif_notices(results: Sequence[CheckResult]) -> list[str]:
    """Says how many results the SARIF leaves out, if it leaves out any."""
    total = sum(len(finding.places) for checked in results for finding in checked.findings)
    if total <= limits.SARIF_RESULTS:
        return []
    return [
        f"GitHub takes at most {limits.SARIF_RESULTS:,} results in a SARIF run, so this one has the worst "
        f"and leaves out {total - limits.SARIF_RESULTS:,} of {total:,}; `--format json` lists them all"
    ]


def as_sarif(results: Sequence[CheckResult]) -> Iterator[str]:
    driver = {"name": "seeit", "version": __version__, "rules": [_rule(rule) for rule in RULES.values()]}
    worst = _alerts(results)[: limits.SARIF_RESULTS]
    run: Record = {"tool": {"driver": driver}, "results": list(map(_result, worst))}
    if notices := sarif_notices(results):
        notifications = [{"level": "warning", "message": _message(notice)} for notice in notices]
        run["invocations"] = [{"executionSuccessful": True, "toolExecutionNotifications": notifications}]
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    yield inert(json.dumps(log, indent=2)) + "\n"


def _rule(rule: Rule) -> Record:
    return {
        "id": rule.id,
        "shortDescription": {"text": f"{rule.consequence}."},
        "fullDescription": {"text": rule.description},
        "help": {"text": rule.remedy},
        "defaultConfiguration": {"level": rule.severity, "enabled": rule.on_by_default},
    }


def _result(alert: Alert) -> Record:
    from urllib.parse import quote

    artifact = {"uri": quote(as_bytes(alert.path.lstrip("/")))}
    place = {"artifactLocation": artifact, "region": {"startLine": alert.line}}
    return {
        "ruleId": alert.finding.rule,
        "ruleIndex": list(RULES).index(alert.finding.rule),
        "level": alert.finding.severity,
        "message": _message(alert.message),
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"seeit/v1": alert.fingerprint},
    }


def _message(text: str) -> Record:
    """A SARIF message. Brackets and braces are escaped, as they would make links and placeholders."""
    escaped = printable(text).replace("[", "\\[").replace("]", "\\]")
    return {"text": escaped.replace("{", "{{").replace("}", "}}")}


FORMATS = {"github": as_github, "sarif": as_sarif, "gitlab": as_gitlab}
