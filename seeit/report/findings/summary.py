"""What a run of `check` found and covered, for the formats that people read."""

from collections.abc import Sequence

from seeit.checks.result import CheckResult
from seeit.model import SEVERITIES
from seeit.report.phrases import titles_of
from seeit.report.table import Cell
from seeit.words import counted

TABLE_HEADERS = ("repository", "errors", "warnings", "notes", "policy", "assistants")


def counts_sentence(results: Sequence[CheckResult]) -> str:
    numbers = {severity: sum(each.number_of(severity) for each in results) for severity in SEVERITIES}
    said = (
        ", ".join(counted(number, severity) for severity, number in numbers.items() if number)
        or "No findings"
    )
    if not results[0].name:
        (checked,) = results
        if checked.request.since is not None:
            said += f" new since {checked.request.since}"
        return f"{said} in what is staged." if checked.request.staged else f"{said}."
    failed = sum(bool(each.failure) for each in results)
    said += f" in {counted(len(results) - failed, 'repository')}"
    return f"{said}; {failed:,} could not be checked." if failed else f"{said}."


def coverage_sentence(checked: CheckResult) -> str:
    config = checked.config.file
    policy = f"with {config}" if config else "with no configuration"
    read = (
        f"Read {counted(checked.ignore_files, 'ignore file')} for {titles_of(checked.assistants)}, {policy}."
    )
    return f"{read} Secrets were detected {secrets_phrase(checked)}."


def secrets_phrase(checked: CheckResult) -> str:
    if not checked.searched:
        return "by file name only"
    files = "changed file" if checked.request.staged or checked.request.since is not None else "file"
    return f"by file name, and by the contents of {counted(checked.searched, files)}"


def policy_phrase(checked: CheckResult) -> str:
    config = checked.config
    if not config.file:
        return "none"
    return f"{config.file} ({len(config.blocked):,} blocked, {len(config.findable):,} findable)"


def table_row(checked: CheckResult) -> list[Cell]:
    if checked.failure:
        return [checked.name, "?", "?", "?", "?", f"not checked: {checked.failure}"]
    names = ", ".join(each.name for each in checked.assistants)
    return [checked.name, *map(checked.number_of, SEVERITIES), checked.config.file or "none", names]
