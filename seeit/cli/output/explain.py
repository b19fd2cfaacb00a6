"""`seeit PATH`: one answer in its long form, and above all its first line."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from seeit.assistants import assistant_named
from seeit.cli.output import phrases
from seeit.cli.output.explain_details import details_of, is_mistyped, several_candidates
from seeit.cli.output.explain_loading import is_a_guest, loading_sentences, loading_word, shown_loading
from seeit.cli.output.terminal import BLANK, Row, Span, row
from seeit.core.model import Answer, ChatInfo, Report
from seeit.core.records import grouped
from seeit.core.words import joined

_NO_SUCH_FILE = Span("NO SUCH FILE", "bold")
# What one assistant does with a file, and what several do.
_VERBS = {
    "present": ("has its text now", "have its text now"),
    "summarized": ("has only a summary of it", "have only a summary of it"),
    "leaked": ("got its text despite a block", "got its text despite a block"),
    "findable": ("can find it", "can find it"),
    "blocked": ("cannot read it", "cannot read it"),
}


class Headline(NamedTuple):
    """An answer's first line. The `word` is in capitals, and its style is a name that the terminal knows."""

    word: Span
    sentence: str


def long_forms(report: Report, *, verbose: bool = False) -> Iterator[Row]:
    for answers in grouped((answer.path, answer) for answer in report.files).values():
        yield BLANK
        # A path that was given twice has two answers from each assistant.
        distinct = list({answer.assistant: answer for answer in answers}.values())
        yield from _long_form(distinct, report.chats, verbose=verbose)


def _long_form(answers: list[Answer], chats: Mapping[str, ChatInfo], *, verbose: bool) -> Iterator[Row]:
    first = answers[0]
    if len(first.candidates or ()) > 1 and not first.secret:
        yield from several_candidates(answers)
        return
    word, sentence = headline(*answers)
    yield row(Span(first.path, "bold"), "  ", word, "  ", prose=sentence)
    if all(is_mistyped(answer) and answer.verdict == answer.access for answer in answers):
        answers = answers[:1]
    ordered = sorted(answers, key=lambda answer: (is_a_guest(answer), phrases.exposure(answer)))
    yield from details_of(ordered, chats, verbose=verbose)


def headline(*answers: Answer) -> Headline:
    """The word and the sentence for one path, given the answers of one assistant or of several."""
    ordered = sorted(answers, key=phrases.exposure)
    if ordered[0].verdict != "leaked" and any(map(shown_loading, answers)):
        return _about_loading(answers)
    first = ordered[0]
    if len({_about_access(answer, "anyone") for answer in answers}) == 1:
        return _about_access(first, _titles(answers))
    said = "; ".join(_clauses(ordered))
    if not first.exists and first.verdict == first.access:
        return Headline(_NO_SUCH_FILE, f"If it existed: {said}.")
    return Headline(_marked(Span(first.verdict, first.verdict), answers), f"{phrases.capitalized(said)}.")


def _titles(answers: Sequence[Answer]) -> str:
    return joined(assistant_named(answer.assistant).title for answer in answers)


def _about_loading(answers: Sequence[Answer]) -> Headline:
    loadings = [loading for answer in answers if (loading := shown_loading(answer))]
    sentences = list(loading_sentences([answer for answer in answers if shown_loading(answer)]))
    # To an assistant that does not import it, an imported file is an ordinary one.
    if others := [answer for answer in answers if not shown_loading(answer)]:
        sentences.append(f"{phrases.capitalized('; '.join(_clauses(others)))}.")
    loaded = (answer for answer in answers if answer.loading and answer.loading.state != "never")
    if blocked := [answer for answer in loaded if answer.access == "blocked"]:
        sentences.append(f"It is blocked, so {_titles(blocked)} cannot read it by name.")
    return Headline(_marked(loading_word(loadings), answers), " ".join(sentences))


def _marked(word: Span, answers: Sequence[Answer]) -> Span:
    """The word in capitals, with what must be known in order to rely on it."""
    promises = (
        answer
        for answer in answers
        if answer.access == "blocked" or answer.presence == "injected" or answer.loading
    )
    marks = ["disputed"] if any(answer.disputes for answer in promises) else []
    if not answers[0].exists and answers[0].verdict != answers[0].access:
        marks.append("no such file")
    return word._replace(text=word.text.upper() + (f" ({', '.join(marks)})" if marks else ""))


def _clauses(answers: Sequence[Answer]) -> Iterator[str]:
    """One clause for each group of assistants that agree."""
    for verbs, group in grouped((_verbs(answer), answer) for answer in answers).items():
        if verbs:
            yield f"{_titles(group)} {verbs[len(group) > 1]}"
        elif len(group) == 1:
            yield f"{_titles(group)}'s search skips it"
        else:
            yield f"search skips it in {_titles(group)}"


def _verbs(answer: Answer) -> tuple[str, str] | None:
    if answer.verdict == "blocked" and (ways := phrases.ways_round_the_block(answer)):
        said = f"will not read it, but its text {phrases.still_open_phrase(ways)}"
        return said, said
    if answer.verdict == "present" and _is_partly_there(answer):
        return "has part of its text now", "have part of its text now"
    verbs = _VERBS.get(answer.verdict)
    return (f"probably {verbs[0]}", f"probably {verbs[1]}") if verbs and _is_estimated(answer) else verbs


def _is_estimated(answer: Answer) -> bool:
    return answer.verdict in ("present", "summarized") and answer.reasons[0].evidence == "estimated"


def _is_partly_there(answer: Answer) -> bool:
    if not answer.lines:
        return False
    first, last = answer.lines[0]
    return len(answer.lines) > 1 or first > 1 or last < (answer.total_lines or 0)


def _about_access(answer: Answer, who: str) -> Headline:
    """The first line for assistants that agree. `who` names them."""
    if not answer.exists and answer.verdict == "findable":
        return Headline(_NO_SUCH_FILE, "If it existed, it would be findable.")
    sentence = _verdict_sentence(answer, who)
    if missing := next((reason for reason in answer.reasons if reason.effect == "line absent"), None):
        sentence = f"The model has part of its text, but {missing.message}."
    if _is_estimated(answer):
        sentence = sentence.replace("The model ", "The model probably ").replace("It is ", "It is probably ")
    if not answer.exists and answer.verdict == answer.access:
        sentence = f"No such file. If it existed, it would be {answer.access}."
    return Headline(_marked(Span(answer.verdict, answer.verdict), [answer]), phrases.capitalized(sentence))


def _verdict_sentence(answer: Answer, who: str) -> str:
    if answer.verdict == "blocked":
        return _blocked_sentence(answer, who)
    if answer.verdict == "findable" and answer.counts is not None:
        if answer.counts["findable"]:
            return f"Nothing excludes this folder for {who}."
        return "Nothing in it is findable, though the folder itself is not excluded."
    if answer.verdict == "present" and answer.presence == "injected":
        but = ", but cannot be read" if answer.access == "blocked" else ""
        return f"It is sent without being asked for{but}."
    if answer.verdict == "present":
        return f"The model has {'part of ' if _is_partly_there(answer) else ''}its text now."
    return {
        "leaked": "It is blocked, but its text got in anyway.",
        "summarized": "The model had it, and now has only a summary.",
        "hidden": f"Search skips it, but {who} can read it by name.",
        "findable": f"Nothing excludes it, so {who} can find it.",
    }[answer.verdict]


def _blocked_sentence(answer: Answer, who: str) -> str:
    if ways := phrases.ways_round_the_block(answer):
        return f"{who} will not read it, but its text {phrases.still_open_phrase(ways)}."
    ending = ", and no command can print it" if answer.secret and not answer.open_ways else ""
    return f"{who} cannot read, search or attach it{ending}."
