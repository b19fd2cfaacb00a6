"""The data that the page's script draws as a map. Its words are those of `seeit PATH`."""

from collections.abc import Sequence
from itertools import dropwhile
from typing import Any

from seeit.cli.output import phrases
from seeit.cli.output.explain import long_forms
from seeit.cli.output.page.text import shown, shown_again
from seeit.cli.output.terminal import BLANK, Row, Span, spaced
from seeit.commands.file_map import FileMap
from seeit.commands.leaks.records import Leaks
from seeit.core.model import Answer, Report
from seeit.core.records import grouped
from seeit.core.tree import split


def map_data(files: FileMap, leaks: Leaks | None) -> dict[str, Any]:
    """Most files share an answer, so they refer to it by its number.

    An answer has each assistant's `tags`, and the `lines` of `seeit PATH` as `[indent, [text, style], ...]`.
    A folder is `[parent, name, files]`, with `[answer, names joined by slashes]` for each answer among its
    files. One that was not listed is `[parent, name, [], why, answer]`.
    """
    answers = [
        {"lines": list(map(_line, _rows(answers))), "tags": list(map(_tag, answers))}
        for answers in files.answers
    ]
    number_of = dict(files.number_of)
    # The answers are made without the author's chats, so what a search of those found is put on top.
    for path, assistants in _leaked(leaks).items():
        if (number := number_of.get(path)) is not None:
            number_of[path] = len(answers)
            answers.append(_with_a_leak(answers[number], files.answers[number], assistants))
    return {"folders": _folders(files, number_of), "answers": answers}


def _folders(files: FileMap, number_of: dict[str, int]) -> list[list[Any]]:
    unlisted = dict.fromkeys(files.left_out, "left out") | dict.fromkeys(files.unreadable, "unreadable")
    places = {folder: place for place, folder in enumerate(sorted({*files.listings, *unlisted}))}
    records = []
    for folder in places:
        parent, name = split(folder[:-1])
        by_answer = grouped((number_of[folder + file], file) for file in files.listings.get(folder, ()))
        groups = [[number, shown("/".join(names))] for number, names in by_answer.items()]
        record: list[Any] = [places[parent] if folder else None, shown(name), groups]
        records.append([*record, unlisted[folder], number_of[folder]] if folder in unlisted else record)
    return records


def _rows(answers: Sequence[Answer]) -> list[Row]:
    report = Report(root="", chat=None, files=tuple(answers), notices=(), chats={})
    first, *rest = spaced(row for row in long_forms(report) if not row.is_a_detail)
    # The page shows the path above the answer.
    return [first._replace(spans=first.spans[2:]), *rest]


def _spans(row: Row) -> list[Span]:
    return [Span(span) if isinstance(span, str) else span for span in (*row.spans, row.prose)]


def _line(row: Row) -> list[Any]:
    """The indent is a number, so that a line that wraps can keep it."""
    spans = _spans(row)
    words = list(dropwhile(lambda span: not span.text.strip(), spans))
    indent = sum(len(span.text) for span in spans[: len(spans) - len(words)])
    return [indent, *((shown_again(text), style) for text, style in words if text)]


def _tag(answer: Answer) -> tuple[str, str]:
    """The colour and the caption of a file: the word of its first line, with whatever weakens that word."""
    word = _spans(_rows([answer])[0])[0].text.lower().removesuffix(" (disputed)")
    verdict = phrases.verdict_phrase(answer)
    words = [verdict] if word == answer.verdict else [word]
    # A word on loading does not say that the file is excluded.
    if word != answer.verdict and answer.verdict in ("blocked", "hidden"):
        words.append(verdict)
    if answer.disputes:
        words.append("disputed")
    is_weak = answer.verdict == "blocked" and (verdict != "blocked" or answer.disputes)
    return "partly-blocked" if is_weak else answer.verdict, ", ".join(words)


def _leaked(leaks: Leaks | None) -> dict[str, list[str]]:
    return grouped((leak.path, leak.assistant) for leak in leaks.found) if leaks else {}


def _with_a_leak(record: dict[str, Any], answers: Sequence[Answer], assistants: list[str]) -> dict[str, Any]:
    line = Row(
        (Span("LEAKED", "leaked"), "  "),
        "Its text went into a chat. `seeit leaks` says which. In a new chat:",
    )
    tags = [
        ("leaked", "leaked") if answer.assistant in assistants else tag
        for answer, tag in zip(answers, record["tags"], strict=True)
    ]
    return {"lines": [_line(line), _line(BLANK), *record["lines"]], "tags": tags}
