"""Findings as GitHub annotations."""

from collections.abc import Iterator, Sequence

from seeit.checks.result import CheckResult
from seeit.report.escaping import inert_within_a_line, printable
from seeit.report.findings.places import alerts_of

_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}


def as_github(results: Sequence[CheckResult]) -> Iterator[str]:
    for alert in alerts_of(results):
        file, title = _property(alert.path), _property(f"seeit {alert.rule}")
        level = _LEVELS[alert.severity]
        yield f"::{level} file={file},line={alert.line},title={title}::{_data(alert.message)}\n"


def _data(text: str) -> str:
    escaped = printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))
    return inert_within_a_line(escaped)


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
