"""`seeit context --rules`: the table of rule files."""

from collections.abc import Iterator, Sequence

from seeit.assistants.base import Assistant
from seeit.cli.output.json_records import Record, fields_of, loading_record
from seeit.cli.output.phrases import titles_of
from seeit.cli.output.terminal import BLANK, Cell, Row, paragraph, row, section, table
from seeit.commands.rule_files import RuleFile, Taking
from seeit.core.records import grouped
from seeit.core.words import counted

_WORDS = {"always": "always", "on_demand": "on demand"}


def rules_text(files: Sequence[RuleFile], assistants: Sequence[Assistant]) -> Iterator[Row]:
    """A file that is not loaded refers to its cause by number. Assistants that agree share a column."""
    if not files:
        yield row(prose="This project has no rule, instruction file or skill.")
        return
    causes: dict[str, int] = {}

    def cell(taking: Taking) -> str:
        if taking.loading is None:
            return "-"
        if taking.loading.state != "never":
            return _WORDS[taking.loading.state]
        return f"no ({causes.setdefault(str(taking.loading.cause), len(causes) + 1)})"

    cells = [list(map(cell, file.by_assistant.values())) for file in files]
    columns = grouped(zip(zip(*cells, strict=True), assistants, strict=True))
    rows: list[list[Cell]] = [
        [file.bytes, file.kind, *words, _with_its_scope(file)]
        for file, *words in zip(files, *columns, strict=True)
    ]
    yield row(prose=_summary(files))
    yield from section("", table(rows, ["bytes", "kind", *map(titles_of, columns.values()), "file"], "  "))
    yield BLANK
    yield from (row(f"  ({number}) ", prose=cause) for cause, number in causes.items())
    if any("-" in words for words in cells):
        yield row("  -   ", prose="an ordinary file to this assistant")
    if untested := [assistant for assistant in assistants if assistant.loading.homes.evidence != "tested"]:
        yield from paragraph(
            f"The answers for {titles_of(untested)} are from docs and reports, not from a run."
        )
    if causes:
        yield from paragraph("For the edit that makes a file load, run `seeit FILE`.")


def _with_its_scope(file: RuleFile) -> str:
    is_scoped = file.trigger not in ("", "always", "on request")
    return f"{file.path} (for {file.trigger})" if is_scoped else file.path


def _summary(files: Sequence[RuleFile]) -> str:
    triggers = [file.trigger for file in files]
    always, never = triggers.count("always"), triggers.count("")
    numbers = {"always loaded": always, "on demand": len(files) - always - never, "never loaded": never}
    said = ", ".join(f"{number:,} {words}" for words, number in numbers.items() if number)
    return f"{counted(len(files), 'file')} with rules, instructions or skills: {said}."


def rule_record(file: RuleFile) -> Record:
    loads = {
        name: {
            "loads": taking.when,
            "why": taking.why,
            "loading": taking.loading and loading_record(taking.loading),
        }
        for name, taking in file.by_assistant.items()
    }
    return fields_of(file, "path", "kind", "bytes") | {"trigger": file.trigger or None, "assistants": loads}
