"""Findings for a pull request or a job summary."""

from collections.abc import Iterator

from seeit.checks.result import CheckResult
from seeit.checks.run import PLACES_SHOWN
from seeit.model import location
from seeit.report.markdown import code, prose
from seeit.report.terminal import Terminal

_MOST_FINDINGS = 100


def render(checked: CheckResult, terminal: Terminal) -> Iterator[str]:
    yield f"### seeit check\n\n{checked.summary}\n"
    for finding in checked.findings[:_MOST_FINDINGS]:
        summary = prose(f"{finding.consequence}. {finding.remedy}")
        yield f"\n**{finding.severity}** {code(finding.rule)}: {summary}\n\n"
        shown = PLACES_SHOWN[finding.severity]
        for place in finding.places[:shown]:
            yield f"- {code(location(place.file, place.line))} {prose(place.detail)}\n"
        if len(finding.places) > shown:
            yield f"- and {len(finding.places) - shown:,} more\n"
    if len(checked.findings) > _MOST_FINDINGS:
        yield f"\nAnd {len(checked.findings) - _MOST_FINDINGS:,} more.\n"
    yield from (f"\n> {prose(notice)}\n" for notice in checked.notices)
