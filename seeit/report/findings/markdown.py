"""Findings for a pull request or a job summary."""

from collections.abc import Iterator

from seeit.checks.result import Checked
from seeit.model import location
from seeit.report.markdown import code, prose
from seeit.report.terminal import Terminal

_MOST_FINDINGS = 100
_MOST_PLACES = 10


def render(checked: Checked, terminal: Terminal) -> Iterator[str]:
    yield f"### seeit check\n\n{checked.summary}\n"
    for finding in checked.findings[:_MOST_FINDINGS]:
        yield f"\n**{finding.severity}** {code(finding.rule)}: {prose(finding.consequence)}. {prose(finding.remedy)}\n\n"
        for place in finding.places[:_MOST_PLACES]:
            yield f"- {code(location(place.file, place.line))} {prose(place.detail)}\n"
        if len(finding.places) > _MOST_PLACES:
            yield f"- and {len(finding.places) - _MOST_PLACES:,} more\n"
    if len(checked.findings) > _MOST_FINDINGS:
        yield f"\nAnd {len(checked.findings) - _MOST_FINDINGS:,} more.\n"
    yield from (f"\n> {prose(notice)}\n" for notice in checked.notices)
