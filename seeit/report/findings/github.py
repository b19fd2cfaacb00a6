"""Findings as GitHub annotations. A step shows ten of each level, and findings come worst first."""

from collections.abc import Iterator

from seeit.checks.result import CheckResult
from seeit.report.escaping import printable
from seeit.report.terminal import Terminal

_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}


def render(checked: CheckResult, terminal: Terminal) -> Iterator[str]:
    for finding in checked.findings:
        file, title = _property(checked.from_top(finding.file)), _property(f"seeit {finding.rule}")
        level = _LEVELS[finding.severity]
        yield f"::{level} file={file},line={finding.line},title={title}::{_data(finding.message)}\n"


def _data(text: str) -> str:
    escaped = printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))
    return escaped.replace("##[", "#\\x23[")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
