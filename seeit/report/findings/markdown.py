"""Findings for a pull request or a job summary."""

import os
from collections.abc import Iterator, Sequence

from seeit.checks.hits import PLACES_SHOWN
from seeit.checks.result import CheckResult
from seeit.checks.rules import RULES
from seeit.model import Finding
from seeit.report.findings.summary import (
    TABLE_HEADERS,
    counts_sentence,
    policy_phrase,
    secrets_phrase,
    table_row,
)
from seeit.report.markdown import block, code, prose
from seeit.report.phrases import titles_of
from seeit.report.terminal import Terminal
from seeit.words import location

_MOST_FINDINGS = 100


def render(results: Sequence[CheckResult], terminal: Terminal) -> Iterator[str]:
    yield f"### seeit check\n\n{prose(counts_sentence(results))}\n"
    for checked in results:
        yield from _repository(checked)
    if results[0].name:
        rows = [
            [code(checked.name), *(prose(str(cell)) for cell in table_row(checked)[1:])]
            for checked in results
        ]
        lines = (TABLE_HEADERS, ["---"] * len(TABLE_HEADERS), *rows)
        yield "\n"
        # In a table, a bar ends the cell even inside a code span.
        yield from ("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines)


def _repository(checked: CheckResult) -> Iterator[str]:
    if checked.name:
        yield f"\n#### {code(checked.name)}\n"
    if checked.failure:
        yield f"\n**Not checked:** {prose(checked.failure)}\n"
        return
    yield f"\n- Repository: {code(os.path.basename(checked.root))}\n"
    yield f"- Commit: {_commit(checked)}\n"
    yield f"- Policy: {prose(policy_phrase(checked))}\n"
    yield f"- Assistants: {titles_of(checked.assistants)}\n"
    yield f"- Secrets: detected {secrets_phrase(checked)}\n"
    for finding in checked.findings[:_MOST_FINDINGS]:
        yield from _finding(finding)
    if len(checked.findings) > _MOST_FINDINGS:
        yield f"\nAnd {len(checked.findings) - _MOST_FINDINGS:,} more.\n"
    yield from (f"\n> {prose(notice)}\n" for notice in checked.notices)


def _commit(checked: CheckResult) -> str:
    if checked.commit is None:
        return "none"
    return code(checked.commit) + (
        ", with what is staged" if checked.request.staged else ", as in the work tree"
    )


def _finding(finding: Finding) -> Iterator[str]:
    summary = prose(f"{finding.consequence}. {RULES[finding.rule].remedy}")
    yield f"\n**{finding.severity}** {code(finding.rule)}: {summary}\n\n"
    shown = PLACES_SHOWN[finding.severity]
    for place in finding.places[:shown]:
        yield f"- {code(location(place.file, place.line))} {prose(place.detail)}\n"
    if len(finding.places) > shown:
        yield f"- and {len(finding.places) - shown:,} more\n"
    for paste in finding.pastes:
        yield f"\nAdd {prose(paste.where)}:\n\n{block(paste.lines)}"
