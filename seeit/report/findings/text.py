"""Findings for a person."""

from collections.abc import Iterator

from seeit.checks.result import Checked
from seeit.checks.rule import Rule
from seeit.checks.run import PLACES_SHOWN
from seeit.model import Finding, counted, listed, location
from seeit.report.terminal import BLANK, Line, Span, Terminal, aligned, line


def render(checked: Checked, terminal: Terminal) -> Iterator[str]:
    return terminal.render(_lines(checked))


def _lines(checked: Checked) -> Iterator[Line]:
    for fix in checked.fixes:
        verb = "Not fixed" if fix.refused else "Would fix" if checked.is_dry_run else "Fixed"
        yield line(
            Span(f"{verb} {fix.rule}: ", "warning" if fix.refused else "findable"), prose=fix.description
        )
        changes = [f"{change.path} ({change.before} -> {change.after})" for change in fix.changes]
        effect = (
            f"{counted(len(changes), 'file')} affected: {listed(changes, 5)}"
            if changes
            else "no existing file's access changes"
        )
        yield from (line("    ", prose=fix.refused or effect), BLANK)
    for finding in checked.findings:
        yield from _finding(finding)
    hint = " `seeit check --explain RULE` tells more." if checked.findings else ""
    yield line(prose=checked.summary + hint)


def _finding(finding: Finding) -> Iterator[Line]:
    yield line(
        Span(f"{location(finding.file, finding.line)}: ", "bold"),
        Span(f"{finding.severity} {finding.rule}: ", finding.severity),
        prose=f"{finding.consequence}.",
    )
    shown = finding.places[: PLACES_SHOWN[finding.severity]]
    if len(shown) == 1:
        yield line("    ", prose=shown[0].detail)
    else:
        for place in shown:
            where = "" if place.detail.startswith(place.file) else f"{location(place.file, place.line)}  "
            yield line("    ", Span(where, "dim"), prose=place.detail)
    if len(finding.places) > len(shown):
        yield line(
            "    ", Span(f"and {len(finding.places) - len(shown):,} more (--format json lists them)", "dim")
        )
    yield from (line("    ", prose=finding.remedy), BLANK)


def explanation(rule: Rule) -> Iterator[Line]:
    level = rule.severity if rule.on_by_default else f"off; a {rule.severity} when enabled"
    yield from (line(Span(rule.id, "bold"), " ", Span(f"({level})", rule.severity)), BLANK)
    yield from aligned([("Problem", rule.problem), ("Remedy", rule.remedy)], "")
    for title, files in (("Before", rule.before), ("After", rule.after)):
        yield from (BLANK, line(title))
        for path, text in files.items():
            yield line("  ", Span(path, "bold"))
            yield from (line("      ", each) for each in text.splitlines())
