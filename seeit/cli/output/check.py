"""The findings of `seeit check`, for people to read."""

import os
from collections.abc import Iterator, Sequence

from seeit.cli.output.phrases import (
    but_for_gaps,
    coverage_sentence,
    more_in_json,
    still_open_phrase,
    titles_of,
)
from seeit.cli.output.terminal import BLANK, Cell, Row, Span, asides, item, row, table
from seeit.commands.check import CheckResult
from seeit.commands.check.findings import PLACES_SHOWN
from seeit.commands.check.rule import Rule
from seeit.core.model import SEVERITIES, Finding, Paste
from seeit.core.words import counted, listed, location


def check_rows(results: Sequence[CheckResult]) -> Iterator[Row]:
    """The report, as rows for a terminal or for Markdown."""
    yield Row(prose="seeit check", kind="title")
    if not results[0].name:
        yield from (*asides(_facts(results[0])), *_lines(results[0]))
        yield row(prose=f"{counts_sentence(results)} {_covered(results[0])}{_hint(results)}")
        return
    for checked in results:
        if checked.findings or checked.fixes:
            yield from (row(Span(f"== {checked.name}", "bold")), BLANK)
            yield from (*asides(_facts(checked)), *_lines(checked))
    yield from (row(prose=counts_sentence(results) + _hint(results)), BLANK)
    yield from table(list(map(table_row, results)), TABLE_HEADERS)


def _facts(checked: CheckResult) -> Iterator[str]:
    config, state = checked.config, "with what is staged" if checked.request.staged else "as in the work tree"
    sizes = f"{len(config.blocked):,} blocked, {len(config.findable):,} findable"
    yield f"Repository: `{os.path.basename(checked.root)}`"
    yield f"Commit: `{checked.commit}`, {state}" if checked.commit else "Commit: none"
    yield f"Policy: {config.file} ({sizes})" if config.file else "Policy: none"
    yield f"Assistants: {titles_of(checked.assistants)}"
    if config.blocked:
        yield f"Blocked by the policy: {_as_code(config.blocked)}"
    if not checked.request.staged:
        protected = checked.protected()
        yield f"Secrets that are blocked: {_as_code(list(protected)) or 'none'}"
        if ways := [way for own in protected.values() for way in own]:
            yield f"Their text {still_open_phrase(ways)}."
    yield from checked.notices


def _covered(checked: CheckResult) -> str:
    read = f"Read {counted(checked.ignore_files, 'ignore file')} for {titles_of(checked.assistants)}"
    return f"{read}, with {checked.config.file or 'no configuration'}. {coverage_sentence(checked.coverage)}"


def _as_code(names: Sequence[str]) -> str:
    return listed([f"`{name}`" for name in names], 20)


def _hint(results: Sequence[CheckResult]) -> str:
    return " Run `seeit check --explain RULE` for details." if any(each.findings for each in results) else ""


def _lines(checked: CheckResult) -> Iterator[Row]:
    for fix in checked.fixes:
        verb = "Would fix" if checked.request.dry_run else "Fixed"
        if fix.refused:
            verb = "Not fixed"
        yield row(
            Span(f"{verb} {fix.rule}: ", "warning" if fix.refused else "findable"), prose=fix.description
        )
        changes = [f"{change.path} ({change.before} -> {change.after})" for change in fix.changes]
        effect = f"{counted(len(changes), 'file')} affected: {listed(changes, 5)}"
        effect = effect if changes else "no existing file's access changes"
        yield from (row("    ", prose=fix.refused or effect), BLANK)
    shown: set[Paste] = set()
    for finding in checked.findings:
        new = tuple(each for each in finding.pastes if each not in shown)
        yield from _finding(finding._replace(pastes=new))
        shown.update(finding.pastes)


def _finding(finding: Finding) -> Iterator[Row]:
    yield row(
        Span(f"{location(finding.file, finding.line)}: ", "bold"),
        Span(f"{finding.severity} {finding.rule}: ", finding.severity),
        prose=f"{finding.consequence}.",
    )
    shown = finding.places[: PLACES_SHOWN[finding.severity]]
    if len(shown) == 1:
        yield item(prose=shown[0].detail)
    else:
        for place in shown:
            where = "" if place.detail.startswith(place.file) else f"{location(place.file, place.line)}  "
            yield item(Span(where, "dim"), prose=place.detail)
    yield from more_in_json(len(finding.places) - len(shown), "    ")
    yield row("    ", prose=finding.what_to_do)
    for paste in finding.pastes:
        # At the margin, since git keeps a line's indentation as part of its pattern.
        yield row("    ", prose=f"Add {paste.where}:")
        yield from (Row((Span(line.expandtabs(4), "bold"),), kind="code") for line in paste.lines)
    yield BLANK


def explanation(rule: Rule) -> Iterator[Row]:
    level = rule.severity if rule.on_by_default else f"off; a {rule.severity} when enabled"
    yield from (row(Span(rule.id, "bold"), " ", Span(f"({level})", rule.severity)), BLANK)
    yield from table([("Problem", rule.description), ("Remedy", rule.remedy)])
    for title, files in rule.examples.items():
        yield from (BLANK, row(title))
        for path, text in files.items():
            yield row("  ", Span(path, "bold"))
            yield from (row("      ", each) for each in text.splitlines())


TABLE_HEADERS = ("repository", "errors", "warnings", "notes", "policy", "assistants")


def counts_sentence(results: Sequence[CheckResult]) -> str:
    numbers = {severity: sum(each.number_of(severity) for each in results) for severity in SEVERITIES}
    found = [counted(number, severity) for severity, number in numbers.items() if number]
    said = ", ".join(found) or "No findings"
    if not results[0].name:
        (checked,) = results
        if checked.request.since is not None:
            said += f" new since {checked.request.since}"
        said += " in what is staged" if checked.request.staged else ""
        return f"{said}{but_for_gaps(checked.coverage)}."
    failed = sum(bool(each.failure) for each in results)
    said += f" in {counted(len(results) - failed, 'repository')}"
    said += but_for_gaps(*(each.coverage for each in results))
    return f"{said}; {failed:,} could not be checked." if failed else f"{said}."


def table_row(checked: CheckResult) -> list[Cell]:
    if checked.failure:
        return [checked.name, "?", "?", "?", "?", f"not checked: {checked.failure}"]
    names = ", ".join(each.name for each in checked.assistants)
    return [checked.name, *map(checked.number_of, SEVERITIES), checked.config.file or "none", names]
