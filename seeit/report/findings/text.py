"""Findings for a person."""

from collections.abc import Iterator

from seeit.checks.result import CheckResult
from seeit.checks.rule import Rule
from seeit.checks.run import PLACES_SHOWN
from seeit.model import Finding, counted, listed, location
from seeit.report.table import table
from seeit.report.terminal import BLANK, Row, Span, Terminal, row


def render(checked: CheckResult, terminal: Terminal) -> Iterator[str]:
    return terminal.render(_lines(checked))


def _lines(checked: CheckResult) -> Iterator[Row]:
    for fix in checked.fixes:
        verb = "Would fix" if checked.is_dry_run else "Fixed"
        if fix.refused:
            verb = "Not fixed"
        yield row(
            Span(f"{verb} {fix.rule}: ", "warning" if fix.refused else "findable"), prose=fix.description
        )
        changes = [f"{change.path} ({change.before} -> {change.after})" for change in fix.changes]
        effect = (
            f"{counted(len(changes), 'file')} affected: {listed(changes, 5)}"
            if changes
            else "no existing file's access changes"
        )
        yield from (row("    ", prose=fix.refused or effect), BLANK)
    for finding in checked.findings:
        yield from _finding(finding)
    hint = " `seeit check --explain RULE` tells more." if checked.findings else ""
    yield row(prose=checked.summary + hint)


def _finding(finding: Finding) -> Iterator[Row]:
    yield row(
        Span(f"{location(finding.file, finding.line)}: ", "bold"),
        Span(f"{finding.severity} {finding.rule}: ", finding.severity),
        prose=f"{finding.consequence}.",
    )
    shown = finding.places[: PLACES_SHOWN[finding.severity]]
    if len(shown) == 1:
        yield row("    ", prose=shown[0].detail)
    else:
        for place in shown:
            where = "" if place.detail.startswith(place.file) else f"{location(place.file, place.line)}  "
            yield row("    ", Span(where, "dim"), prose=place.detail)
    if len(finding.places) > len(shown):
        yield row(
            "    ", Span(f"and {len(finding.places) - len(shown):,} more (--format json lists them)", "dim")
        )
    yield from (row("    ", prose=finding.remedy), BLANK)


def explanation(rule: Rule) -> Iterator[Row]:
    level = rule.severity if rule.on_by_default else f"off; a {rule.severity} when enabled"
    yield from (row(Span(rule.id, "bold"), " ", Span(f"({level})", rule.severity)), BLANK)
    yield from table([("Problem", rule.problem), ("Remedy", rule.remedy)])
    for title, files in (("Before", rule.before), ("After", rule.after)):
        yield from (BLANK, row(title))
        for path, text in files.items():
            yield row("  ", Span(path, "bold"))
            yield from (row("      ", each) for each in text.splitlines())
