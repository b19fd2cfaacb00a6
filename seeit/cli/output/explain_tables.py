"""`seeit PATH...` for several paths: one row for each."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from seeit.assistants import assistant_named, assistants_named
from seeit.cli.output import phrases
from seeit.cli.output.explain_loading import is_a_guest, loading_reason, loading_word, shown_loading
from seeit.cli.output.terminal import BLANK, Row, Span, merged_columns, paragraph, row, table
from seeit.core.model import Answer, Report
from seeit.core.records import grouped
from seeit.core.words import counted, listed

_HEADERS = ("file", "verdict", "why")
# Each assistant's answer for one path.
_OfAPath = tuple[Answer, ...]


def leads_table(report: Report) -> Iterator[Row]:
    """The files that a prompt leads to."""
    rows = {
        answer.path: (answer.path, _verdict(answer), reason.message)
        for answer in reversed(report.files)
        for reason in answer.reasons
        if reason.stage == "search"
    }
    yield from table(list(reversed(rows.values())), _HEADERS)
    if not rows:
        said = "The prompt has no file name or code symbol that a search would find."
        yield row(prose=f"{said} To search for ordinary words too, give a PATH.")


def answers_table(report: Report) -> Iterator[Row]:
    files = report.files
    names = list(dict.fromkeys(answer.assistant for answer in files))
    by_path = [files[start : start + len(names)] for start in range(0, len(files), len(names) or 1)]
    if differing := [answers for answers in by_path if len(set(map(_verdict_words, answers))) > 1]:
        yield from _side_by_side(by_path, differing, names)
    else:
        yield from table([_agreed_row(answers) for answers in by_path], _HEADERS)
        if len(names) > 1:
            titles = phrases.titles_of(assistants_named(*names))
            yield from paragraph(f"The verdicts are the same for {titles}.")
    # A dispute counts once for a path, however many assistants have it.
    disputes = ({dispute: None for answer in answers for dispute in answer.disputes} for answers in by_path)
    yield from phrases.shared_disputes(Counter(chain.from_iterable(disputes)), "* ")
    if leaked := dict.fromkeys(answer.path for answer in files if answer.verdict == "leaked"):
        message = f"the text of {listed(list(leaked))} gets past its block. Add -v for how."
        yield from paragraph(message, "Leaked", "error")
    secrets = (answer for answer in files if answer.secret)
    if exposed := dict.fromkeys(answer.path for answer in secrets if answer.access != "blocked"):
        message = f"{counted(len(exposed), 'secret file')} can be read by name: {listed(list(exposed))}."
        yield from paragraph(f"{message} Add -v for the fix.", "Not blocked")
    for name, chat in report.chats.items():
        yield from paragraph(phrases.chat_phrase(chat), f"Chat for {name}" if len(names) > 1 else "Chat", "")


def _side_by_side(by_path: list[_OfAPath], differing: list[_OfAPath], names: list[str]) -> Iterator[Row]:
    """A column for each assistant, with the one that can see the most first."""
    exposures = [sorted(map(phrases.exposure, column)) for column in zip(*differing, strict=True)]
    order = sorted(range(len(names)), key=lambda at: exposures[at])
    most = assistant_named(names[order[0]]).title
    yield row(prose=f"The assistants differ on {counted(len(differing), 'file')}. {most} can see the most.")
    yield BLANK
    rows: list[tuple[Span | str, ...]] = [
        (*[_verdict(answers[at]) for at in order], f"{answers[0].path} {_absence(answers[0])}")
        for answers in by_path
    ]
    yield from merged_columns(rows, [names[at] for at in order])


def _agreed_row(answers: _OfAPath) -> tuple[str, Span, str]:
    # The verdict is marked as disputed if it is disputed for any assistant.
    shown = max(answers, key=lambda answer: bool(answer.disputes))
    return shown.path, _verdict(shown), _whys(answers)


def _verdict_words(answer: Answer) -> str:
    if loading := shown_loading(answer):
        return loading_word([loading]).text
    is_missing = not answer.exists and answer.verdict == "findable"
    return "would be findable" if is_missing else phrases.verdict_phrase(answer)


def _verdict(answer: Answer) -> Span:
    words = _verdict_words(answer)
    if not answer.exists and answer.verdict == "findable":
        return Span(words, "dim")
    loading = shown_loading(answer)
    style = loading_word([loading]).style if loading else answer.verdict
    return Span(f"{words}*" if answer.disputes else words, style)


def _absence(answer: Answer) -> str:
    if answer.candidates:
        others = [f"{candidate.path}: {candidate.access}" for candidate in answer.candidates]
        return f"(no such file; see {listed(others, 2)})"
    return "" if answer.exists else "(no such file)"


def _whys(answers: Sequence[Answer]) -> str:
    """An ignore file's name says whose it is. A cause of loading does not."""
    groups = grouped((_why(answer), answer.assistant) for answer in sorted(answers, key=is_a_guest))
    if len(groups) == 1 or not any(map(shown_loading, answers)):
        return "; ".join(groups)
    return "; ".join(f"{phrases.titles_of(assistants_named(*names))}: {why}" for why, names in groups.items())


def _why(answer: Answer) -> str:
    if loading := shown_loading(answer):
        return loading_reason(loading)
    why = "no pattern matches"
    if answer.reasons:
        first = answer.reasons[0]
        why = first.message
        if first.pattern is not None:
            why = f"{first.source}  {first.pattern}" + ("" if first.applied else f"  {why}")
    if answer.verdict == "leaked":
        way_in = next(reason for reason in answer.reasons if reason.stage in ("history", "instructions"))
        why += f"; {way_in.message}"
    if answer.counts is not None:
        why += f"; beneath it {phrases.counts_phrase(answer.counts)}"
    return f"{why} {_absence(answer)}".rstrip()
