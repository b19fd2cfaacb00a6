"""Findings as SARIF 2.1.0, with the fields that GitHub code scanning needs."""

import json
from collections.abc import Iterator
from urllib.parse import quote

from seeit.checks.result import CheckResult
from seeit.checks.rule import Rule
from seeit.checks.rules import RULES
from seeit.model import Finding, Place
from seeit.report.escaping import printable
from seeit.report.json_records import Record, inert
from seeit.report.terminal import Terminal
from seeit.version import __version__
from seeit.workspace.text import as_bytes

_MOST_RELATED = 100


def render(checked: CheckResult, terminal: Terminal) -> Iterator[str]:
    driver = {"name": "seeit", "version": __version__, "rules": [_rule(rule) for rule in RULES.values()]}
    run = {"tool": {"driver": driver}, "results": [_result(finding, checked) for finding in checked.findings]}
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    yield inert(json.dumps(log, indent=2)) + "\n"


def _rule(rule: Rule) -> Record:
    return {
        "id": rule.id,
        "shortDescription": {"text": f"{rule.consequence}."},
        "fullDescription": {"text": rule.problem},
        "help": {"text": rule.remedy},
        "defaultConfiguration": {"level": rule.severity, "enabled": rule.on_by_default},
    }


def _result(finding: Finding, checked: CheckResult) -> Record:
    first, *others = finding.places
    return {
        "ruleId": finding.rule,
        "ruleIndex": list(RULES).index(finding.rule),
        "level": finding.severity,
        "message": _message(finding.message),
        "locations": [_location(first, checked)],
        "relatedLocations": [
            {"id": number, "message": _message(place.detail), **_location(place, checked)}
            for number, place in enumerate(others[:_MOST_RELATED], start=1)
        ],
    }


def _message(text: str) -> Record:
    """In a message, brackets make a link and braces a placeholder."""
    escaped = printable(text).replace("[", "\\[").replace("]", "\\]")
    return {"text": escaped.replace("{", "{{").replace("}", "}}")}


def _location(place: Place, checked: CheckResult) -> Record:
    uri = quote(as_bytes(checked.from_top(place.file).lstrip("/")))
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": place.line}}}
