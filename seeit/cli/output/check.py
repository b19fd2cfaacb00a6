"""The findings of `seeit check`, for people to read."""

import os
import re
from collections.abc import Iterator, Sequence

from seeit.cli.output import phrases
from seeit.cli.output.terminal import (
    BLANK,
    Cell,
    Row,
    Span,
    asides,
    detail,
    item,
    labelled,
    row,
    section,
    table,
)
from seeit.commands.check import CheckResult
from seeit.commands.check.findings import PLACES_SHOWN
from seeit.commands.check.fix import Fix
from seeit.commands.check.rule import Rule
from seeit.core.model import SEVERITIES, Finding, Paste, Place
from seeit.core.words import counted, listed, location

_LONGEST_LINE = 99


def check_rows(results: Sequence[CheckResult]) -> Iterator[Row]:
    """The report, as rows for a terminal or for Markdown."""
    yield Row(prose="seeit check", kind="title")
    has_findings = any(checked.findings for checked in results)
    hint = " `seeit check --explain RULE` says more." if has_findings else ""
    if not results[0].name:
        yield from _lines(results[0])
        yield from _summary(results[0], hint)
        return
    for checked in results:
        if checked.findings or checked.fixes:
            yield row(Span(f"== {checked.name}", "bold"))
            yield BLANK
            yield from _lines(checked)
    failed = sum(bool(result.failure) for result in results)
    said = f"{_counts(results)} in {counted(len(results) - failed, 'repository')}"
    said += phrases.but_for_gaps(*(result.coverage for result in results))
    said += f"; {failed:,} could not be checked." if failed else "."
    yield row(prose=said + hint)
    headers = ("repository", "errors", "warnings", "notes", "policy", "assistants")
    yield from section("", table(list(map(_table_row, results)), headers))


def _facts(checked: CheckResult) -> Iterator[str]:
    config = checked.config
    state = "with what is staged" if checked.request.staged else "as in the work tree"
    sizes = f"{len(config.blocked):,} blocked, {len(config.findable):,} findable"
    yield f"Repository: `{os.path.basename(checked.root)}`"
    yield f"Commit: `{checked.commit}`, {state}" if checked.commit else "Commit: none"
    yield f"Policy: {config.file} ({sizes})" if config.file else "Policy: none"
    yield f"Assistants: {phrases.titles_of(checked.assistants)}"
    if config.blocked:
        yield f"Blocked by the policy: {_as_code(config.blocked)}"
    if not checked.request.staged:
        protected = checked.protected()
        yield f"Secrets that are blocked: {_as_code(list(protected)) or 'none'}"
        if ways := [way for ways_to_one in protected.values() for way in ways_to_one]:
            yield f"Their text {phrases.still_open_phrase(ways)}."
    yield from checked.notices


def _as_code(names: Sequence[str]) -> str:
    return listed([f"`{name}`" for name in names], 20)


def _lines(checked: CheckResult) -> Iterator[Row]:
    yield from asides(_facts(checked))
    for fix in checked.fixes:
        yield from _fix(fix, "Would fix" if checked.request.dry_run else "Fixed")
    shown: set[Paste] = set()
    for finding in checked.findings:
        yield from _finding(finding, [paste for paste in finding.pastes if paste not in shown])
        shown.update(finding.pastes)


def _fix(fix: Fix, verb: str) -> list[Row]:
    if fix.refused:
        return [labelled(f"Not fixed {fix.rule}", fix.description), row("    ", prose=fix.refused), BLANK]
    effect = "no existing file's access changes"
    if changes := [f"{change.path} ({change.before} -> {change.after})" for change in fix.changes]:
        effect = f"{counted(len(changes), 'file')} affected: {listed(changes, 5)}"
    return [labelled(f"{verb} {fix.rule}", fix.description, "findable"), row("    ", prose=effect), BLANK]


def _finding(finding: Finding, pastes: Sequence[Paste]) -> Iterator[Row]:
    shown, readers = _without_shared_readers(finding.places)
    shown = shown[: PLACES_SHOWN[finding.severity]]
    yield row(
        Span(f"{location(finding.file, finding.line)}: ", "bold"),
        Span(f"{finding.severity} {finding.rule}: ", finding.severity),
        prose=f"{finding.consequence}{readers}.",
    )
    if len(shown) == 1:
        yield item(prose=shown[0].detail)
    else:
        for place in shown:
            where = "" if place.detail.startswith(place.file) else f"{location(place.file, place.line)}  "
            yield item(Span(where, "dim"), prose=place.detail)
    yield from phrases.more_in_json(len(finding.places) - len(shown), "    ")
    yield row("    ", prose=finding.what_to_do)
    for paste in pastes:
        yield row("    ", prose=f"Add {paste.where}:")
        # The lines stand at the margin, since git keeps a line's indentation as part of its pattern.
        yield from (Row((Span(line.expandtabs(4), "bold"),), kind="code") for line in paste.lines)
    yield BLANK


def _without_shared_readers(places: Sequence[Place]) -> tuple[Sequence[Place], str]:
    """If several places end by naming the same assistants, that is said once."""
    endings = {"".join(re.findall(r" \(open to [^()]+\)$", place.detail)) for place in places}
    if len(places) < 2 or len(endings) > 1:
        return places, ""
    (ending,) = endings
    return [place._replace(detail=place.detail.removesuffix(ending)) for place in places], ending


def explanation(rule: Rule) -> Iterator[Row]:
    level = rule.severity if rule.on_by_default else f"off; a {rule.severity} when enabled"
    yield row(Span(rule.id, "bold"), " ", Span(f"({level})", rule.severity))
    yield from section("", table([("Problem", rule.description), ("Remedy", rule.remedy)]))
    for title, files in rule.examples.items():
        yield from section("", [row(title)])
        for path, text in files.items():
            yield row("  ", Span(path, "bold"))
            yield from (row("      ", line) for line in text.splitlines())


def _counts(results: Sequence[CheckResult]) -> str:
    numbers = {severity: sum(result.number_of(severity) for result in results) for severity in SEVERITIES}
    return ", ".join(counted(number, kind) for kind, number in numbers.items() if number) or "No findings"


def _summary(checked: CheckResult, hint: str) -> Iterator[Row]:
    """One line, which says what the result covers. A gap gets a line of its own."""
    since = "" if checked.request.since is None else f" new since {checked.request.since}"
    staged = " in what is staged" if checked.request.staged else ""
    found = f"{_counts([checked])}{since}{staged}{phrases.but_for_gaps(checked.coverage)}"
    rest = "; ".join(filter(None, [checked.config.file, phrases.searched_phrase(checked.coverage)]))
    said = f"{found} ({', '.join(assistant.title for assistant in checked.assistants)}; {rest})."
    if len(said) > _LONGEST_LINE and len(checked.assistants) > 1:
        said = f"{found} ({len(checked.assistants)} assistants; {rest})."
    yield row(prose=said + hint)
    read = f"Read {counted(checked.ignore_files, 'ignore file')} for {phrases.titles_of(checked.assistants)}"
    yield detail(f"{read}, with {checked.config.file or 'no configuration'}.")
    if checked.coverage.contents or checked.coverage.gaps:
        yield from phrases.coverage_rows(checked.coverage)


def _table_row(checked: CheckResult) -> list[Cell]:
    if checked.failure:
        return [checked.name, "?", "?", "?", "?", f"not checked: {checked.failure}"]
    names = ", ".join(assistant.name for assistant in checked.assistants)
    return [checked.name, *map(checked.number_of, SEVERITIES), checked.config.file or "none", names]
