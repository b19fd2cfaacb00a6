"""`seeit overview`, for a terminal and for Markdown."""

from collections.abc import Iterable, Iterator, Sequence

from seeit.cli.output import overview_sentences as words
from seeit.cli.output.phrases import coverage_sentence, more_in_json, notices_of, titles_of
from seeit.cli.output.startup import load_phrases
from seeit.cli.output.terminal import (
    BLANK,
    Cell,
    Row,
    Span,
    asides,
    item,
    paragraph,
    row,
    section,
    table,
    titled,
)
from seeit.commands.overview import Machine, Overview
from seeit.core.words import counted, listed

_MOST_ROWS = 5
_MOST_FINDINGS = 4


def overview_rows(results: Sequence[Overview]) -> Iterator[Row]:
    rows = _of_several(results) if len(results) > 1 else _of_one(results[0])
    yield Row(prose="seeit overview", kind="title")
    yield from rows


def _of_several(results: Sequence[Overview]) -> Iterator[Row]:
    yield row(prose=words.several_headline(results))
    yield from section("", table(list(map(words.summary_row, results)), words.TABLE_HEADERS))
    yield from _sentences(words.several_leaks_sentences(results))
    yield from asides(notices_of(results))


def _of_one(result: Overview) -> Iterator[Row]:
    yield titled(result.title, words.headline(result))
    yield row(prose=f"Assistants in use: {titles_of(result.assistants)}.")
    yield from _secrets(result)
    yield from _sentences(words.dumps_sentences(result))
    yield from _findings(result)
    yield from paragraph("Every request starts with:")
    for said, assistants in load_phrases(result.loads).items():
        yield item(prose=f"{titles_of(assistants)}: {said}.")
    if result.machine:
        yield from _sentences(_machine_sentences(result.machine))
    yield from _sentences([" ".join(words.chat_sentences(result)), coverage_sentence(result.coverage)])
    if hook := result.hook:
        offer = " `seeit protect --write --hook` adds one." if hook.can_install and not hook.file else ""
        yield row(prose=hook.message + offer)
    yield BLANK
    yield from asides(result.notices)
    yield from section("Left to you:", (item(prose=step) for step in result.left_to_you))
    yield from paragraph(words.next_sentence(result))


def _sentences(sentences: Iterable[str]) -> list[Row]:
    return section("", (row(prose=sentence) for sentence in sentences))


def _machine_sentences(machine: Machine) -> Iterator[str]:
    if machine.files:
        names = listed([name for _, name, _ in machine.files], 4)
        yield f"On this machine, {titles_of(machine.readers)} can read these without asking: {names}."
    if machine.variables:
        names = listed(list(machine.variables), 4)
        yield f"These exported variables hold a key, which `env` prints: {names}."


def _secrets(result: Overview) -> Iterator[Row]:
    rows: list[list[Cell]] = []
    for file in result.secrets[:_MOST_ROWS]:
        cells = (Span(word, "findable" if word == "blocked" else "error") for word in words.state_words(file))
        rows.append([*cells, file.path])
    names = [assistant.name for assistant in result.assistants]
    yield from section("Secrets:", table(rows, [*names, "file"], "    "))
    yield from more_in_json(len(result.secrets) - len(rows), "    ")


def _findings(result: Overview) -> Iterator[Row]:
    serious = [finding for finding in words.by_rule(result.findings) if finding.severity != "note"]
    if serious:
        yield from paragraph(words.findings_sentence(result))
    for finding in serious[:_MOST_FINDINGS]:
        first, *others = finding.places
        rest = f"; and {counted(len(others), 'more place')}" if others else ""
        said = f"{finding.consequence}: {first.detail}{rest}."
        yield item(Span(f"{finding.severity}: ", finding.severity), prose=said)
    yield from more_in_json(len(serious) - _MOST_FINDINGS, "    ")
