"""`seeit PATH...`: several answers as a table."""

from collections import Counter
from collections.abc import Iterator

from seeit.model import Answer, Report
from seeit.report.phrases import chat_phrase, counts_phrase, shared_disputes
from seeit.report.table import merged_columns, table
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
    if len(names) == 1:
        yield from table(
            [(each.path, _verdict(each), _why(each)) for each in answers], ["file", "verdict", "why"]
        )
    else:
        rows = [answers[start : start + len(names)] for start in range(0, len(answers), len(names))]
        yield from merged_columns(
            [(*map(_verdict, each), f"{each[0].path} {_absence(each[0])}") for each in rows], names
        )
    yield from shared_disputes(Counter(dispute for answer in answers for dispute in answer.disputes), "* ")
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
    word: str = answer.verdict
    if not answer.exists and word == "findable":
        return Span(f"would be {word}", "dim")
    if word == "blocked" and answer.channels.search != "no":
        word += " (search shows it)" if answer.channels.search == "yes" else " (search may show it)"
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
