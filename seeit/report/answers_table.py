"""Several answers as one table."""

from collections import Counter
from collections.abc import Iterator

from seeit.model import Answer, Report, counted, listed
from seeit.report.phrases import chat_phrase, counts_phrase, shared_disputes
from seeit.report.table import table
from seeit.report.terminal import BLANK, Line, Span, line


def answers_table(report: Report) -> Iterator[Line]:
    answers = report.files
    names = list(dict.fromkeys(answer.assistant for answer in answers))
    if len(names) == 1:
        yield from table(
            ["file", "verdict", "why"], [(each.path, _verdict(each), _why(each)) for each in answers]
        )
    else:
        rows = [answers[start : start + len(names)] for start in range(0, len(answers), len(names))]
        yield from table(
            [*names, "file"], [(*map(_verdict, row), f"{row[0].path} {_absence(row[0])}") for row in rows]
        )
    yield from shared_disputes(Counter(dispute for answer in answers for dispute in answer.disputes), "* ")
    exposed = list(dict.fromkeys(each.path for each in answers if each.secret and each.access != "blocked"))
    if exposed:
        files = counted(len(exposed), "secret-looking file")
        message = f"{files} can be read by name: {listed(exposed)}. Add -v for the fix."
        yield from (BLANK, line(Span("Not blocked: ", "warning"), prose=message))
    for name, chat in report.chats.items():
        yield from (
            BLANK,
            line("Chat" + (f" for {name}: " if len(names) > 1 else ": "), prose=chat_phrase(chat)),
        )


def _verdict(answer: Answer) -> str:
    return answer.verdict + "*" * bool(answer.disputes)


def _absence(answer: Answer) -> str:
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
