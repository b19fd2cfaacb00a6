"""Findings as SARIF 2.1.0, with the fields that GitHub code scanning needs."""

import json
from collections.abc import Iterator, Sequence

from seeit.checks.result import CheckResult
from seeit.checks.rule import Rule
from seeit.checks.rules import RULES
from seeit.report.escaping import printable
from seeit.report.findings.places import Alert, alerts_of
from seeit.report.json_records import Record, inert
from seeit.version import __version__
from seeit.workspace.text import as_bytes


def as_sarif(results: Sequence[CheckResult]) -> Iterator[str]:
    driver = {"name": "seeit", "version": __version__, "rules": [_rule(rule) for rule in RULES.values()]}
    run = {"tool": {"driver": driver}, "results": list(map(_result, alerts_of(results)))}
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
    return {
        "ruleId": alert.rule,
        "ruleIndex": list(RULES).index(alert.rule),
        "level": alert.severity,
        "message": _message(alert.message),
        "locations": [
            {"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": alert.line}}}
        ],
        "partialFingerprints": {"seeit/v1": alert.fingerprint},
    }


def _message(text: str) -> Record:
    """In a message, brackets make a link and braces a placeholder."""
    escaped = printable(text).replace("[", "\\[").replace("]", "\\]")
    return {"text": escaped.replace("{", "{{").replace("}", "}}")}
