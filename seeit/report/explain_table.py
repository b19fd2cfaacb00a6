"""`seeit PATH...`: several answers as a table."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from seeit.assistants import assistant_named, assistants_named
from seeit.model import Answer, Report
from seeit.report.phrases import (
    chat_phrase,
    counts_phrase,
    exposure,
    shared_disputes,
    titles_of,
    verdict_phrase,
)
from seeit.report.table import Cell, merged_columns, table
from seeit.report.terminal import BLANK, Row, Span, row
from seeit.words import counted, listed


def leads_table(report: Report) -> Iterator[Row]:
    """The files that a prompt leads to."""
    rows = {
        answer.path: (answer.path, _verdict(answer), reason.message)
        for answer in reversed(report.files)
        for reason in answer.reasons
        if reason.stage == "search"
    }
    yield from table(list(reversed(rows.values())), ["file", "verdict", "why"])
    if not rows:
        yield row(prose="The prompt names no findable file, and has no symbol that one holds.")


def answers_table(report: Report) -> Iterator[Row]:
    answers = report.files
    names = list(dict.fromkeys(answer.assistant for answer in answers))
    rows = [answers[start : start + len(names)] for start in range(0, len(answers), len(names) or 1)]
    if differing := [each for each in rows if len({_verdict(one).text.rstrip("*") for one in each}) > 1]:
        order = sorted(range(len(names)), key=lambda at: sorted(exposure(each[at]) for each in differing))
        most = assistant_named(names[order[0]]).title
        yield row(
            prose=f"The assistants differ on {counted(len(differing), 'file')}. {most} can see the most."
        )
        cells: list[tuple[Cell, ...]] = [
            (*(_verdict(each[at]) for at in order), f"{each[0].path} {_absence(each[0])}") for each in rows
        ]
        yield from (BLANK, *merged_columns(cells, [names[at] for at in order]))
    else:
        shown = (max(each, key=lambda answer: bool(answer.disputes)) for each in rows)
        cells = [
            (one.path, _verdict(one), "; ".join(dict.fromkeys(map(_why, each))))
            for one, each in zip(shown, rows, strict=True)
        ]
        yield from table(cells, ["file", "verdict", "why"])
        if len(names) > 1:
            yield from (BLANK, row(prose=f"This holds for {titles_of(assistants_named(*names))}."))
    disputes = (dict.fromkeys(one for answer in each for one in answer.disputes) for each in rows)
    yield from shared_disputes(Counter(chain.from_iterable(disputes)), "* ")
    if leaked := list(dict.fromkeys(each.path for each in answers if each.verdict == "leaked")):
        message = f"the text of {listed(leaked)} gets past its block. Add -v for how."
        yield from (BLANK, row(Span("Leaked: ", "error"), prose=message))
    exposed = list(dict.fromkeys(each.path for each in answers if each.secret and each.access != "blocked"))
    if exposed:
        files = counted(len(exposed), "secret-looking file")
        message = f"{files} can be read by name: {listed(exposed)}. Add -v for the fix."
        yield from (BLANK, row(Span("Not blocked: ", "warning"), prose=message))
    for name, chat in report.chats.items():
        yield from (
            BLANK,
            row("Chat" + (f" for {name}: " if len(names) > 1 else ": "), prose=chat_phrase(chat)),
        )


def _verdict(answer: Answer) -> Span:
    if not answer.exists and answer.verdict == "findable":
        return Span("would be findable", "dim")
    word = verdict_phrase(answer)
    return Span(f"{word}*" if answer.disputes else word, answer.verdict)


def _absence(answer: Answer) -> str:
    if answer.candidates:
        return (
            f"(no such file; see {listed([f'{each.path}: {each.access}' for each in answer.candidates], 2)})"
        )
    return "" if answer.exists else "(no such file)"


def _why(answer: Answer) -> str:
    why = "no rule matches"
    if answer.reasons:
        reason = answer.reasons[0]
        why = reason.message
        if reason.pattern is not None:
            why = f"{reason.source}  {reason.pattern}" + ("" if reason.applied else f"  {why}")
    if answer.verdict == "leaked":
        why += "; " + next(
            each.message for each in answer.reasons if each.stage in ("history", "instructions")
        )
    if answer.counts is not None:
        why += f"; beneath it {counts_phrase(answer.counts)}"
    return f"{why} {_absence(answer)}".rstrip()
