"""Each place of a finding on its own, as code hosts show an alert only on a line that is in the diff."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from seeit.checks.result import CheckResult
from seeit.model import SEVERITIES, Severity
from seeit.workspace.text import as_bytes


class Alert(NamedTuple):
    """`path` is from where CI systems count. `rank` is the place's position in its finding."""

    rule: str
    severity: Severity
    path: str
    line: int
    message: str
    fingerprint: str
    rank: int


def alerts_of(results: Sequence[CheckResult]) -> list[Alert]:
    """The worst first, and one of each finding before any second, since a step shows only ten of a level."""
    from hashlib import sha256

    alerts, seen = [], Counter[str]()
    for checked in results:
        for finding in checked.findings:
            for rank, place in enumerate(finding.places):
                path = checked.from_top(place.file)
                # Without the line number, so that one that moves is still the same.
                identity = "\0".join([finding.rule, finding.severity, path, place.subject])
                fingerprint = sha256(as_bytes(identity + "\0" * seen[identity])).hexdigest()
                seen[identity] += 1
                message = f"{finding.consequence}: {place.detail}. {finding.remedy}"
                alerts.append(
                    Alert(finding.rule, finding.severity, path, place.line, message, fingerprint, rank)
                )
    return sorted(alerts, key=lambda alert: (SEVERITIES.index(alert.severity), alert.rank))
