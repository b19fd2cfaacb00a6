"""One answer in its long form: the verdict, the reasons, the ways in, and what to do."""

from collections.abc import Iterator

from seeit.assistants.assistant import Assistant
from seeit.model import Answer, ChatInfo, Reason
from seeit.report.phrases import chat_phrase, counts_phrase
from seeit.report.terminal import BLANK, Line, Span, aligned, line

_SENTENCES = {
    "leaked": "It is blocked, but its text got in anyway.",
    "blocked": "{title} cannot read, search or attach it.",
    "present": "The model has its text now.",
    "summarized": "The model had it, and now has only a summary.",
    "hidden": "Search skips it, but {title} can read it by name.",
    "findable": "Nothing excludes it. The model sees it once it is mentioned or found.",
}
_OF_THE_CHAT = ("mention", "search", "history", "chat", "instructions")
_Row = tuple[str, str, str]


def long_form(answer: Answer, assistant: Assistant, chat: ChatInfo | None) -> Iterator[Line]:
    yield _verdict_line(answer, assistant)
    if answer.counts is not None:
        yield line("  ", prose=f"Beneath it: {counts_phrase(answer.counts)}.")
    rules = [reason for reason in answer.reasons if reason.stage not in _OF_THE_CHAT]
    ruled = [_rule_row(reason) for reason in rules if reason.pattern is not None]
    facts = [line("  ", prose=f"It {reason.message}.") for reason in rules if reason.pattern is None]
    disputes = [
        line("  ", Span("Disputed: ", "warning"), prose=f"may be {each.access}, as {each.message}.")
        for each in answer.disputes
    ]
    if ruled or facts or disputes:
        yield from (BLANK, *aligned(ruled), *facts, *disputes)
    has_chat_facts = any(reason.stage in _OF_THE_CHAT for reason in answer.reasons)
    if has_chat_facts or (answer.access != "blocked" and answer.counts is None):
        yield from (BLANK, *aligned(list(_questions(answer, chat))))
    if answer.access != "findable":
        ways = assistant.channels[answer.access].items()
        yield from (BLANK, line("  ", prose=" · ".join(f"{way} {state}" for way, state in ways)))
    for index, advice in enumerate(answer.advice):
        yield from [BLANK] if index == 0 else []
        yield line("  ", prose=advice.message)
        yield from (line("      ", Span(text, "bold")) for text in advice.lines)


def _verdict_line(answer: Answer, assistant: Assistant) -> Line:
    sentence = _SENTENCES[answer.verdict].format(title=assistant.title)
    if answer.counts is not None and answer.verdict == "findable":
        sentence = "Nothing excludes this folder."
    elif answer.verdict == "present" and _is_partial(answer):
        sentence = "The model has part of its text now."
    if answer.verdict in ("present", "summarized") and answer.reasons[0].evidence == "estimated":
        sentence = f"Probably: {sentence[0].lower()}{sentence[1:]}"
    if not answer.exists and answer.verdict == answer.access:
        sentence = f"No such file. If it existed, it would be {answer.access}."
    marks = ["disputed"] if answer.access == "blocked" and answer.disputes else []
    marks += ["no such file"] if not answer.exists and answer.verdict != answer.access else []
    word = answer.verdict.upper() + (f" ({', '.join(marks)})" if marks else "")
    return line(
        Span(answer.path, "bold"),
        "  ",
        Span(word, answer.verdict),
        "  ",
        prose=sentence[0].upper() + sentence[1:],
    )


def _is_partial(answer: Answer) -> bool:
    if not answer.lines or answer.presence == "injected":
        return False
    return len(answer.lines) > 1 or answer.lines[0][0] > 1 or answer.lines[0][1] < (answer.total_lines or 0)


def _rule_row(reason: Reason) -> tuple[Span, Span, str]:
    style = "" if reason.applied else "dim"
    doubt = " (reported)" if reason.evidence == "reported" else ""
    return (
        Span(reason.source, style),
        Span(reason.pattern or "", style or "bold"),
        reason.message + doubt,
    )


def _questions(answer: Answer, chat: ChatInfo | None) -> Iterator[_Row]:
    def told(stage: str) -> list[str]:
        return [reason.message for reason in answer.reasons if reason.stage == stage]

    presence = answer.presence
    is_known = presence != "unknown"
    if answer.access == "findable":
        has_rules = any(reason.pattern for reason in answer.reasons)
        yield "1 Excluded?", "no", "no rule above excludes it" if has_rules else "no rule matches"
    else:
        yield "1 Excluded?", "yes", f"{answer.access}, as above"
    yield from _rows(
        "2 Mentioned now?", _word(presence == "attached", is_known or bool(told("mention"))), told("mention")
    )
    if instructions := told("instructions"):
        yield from _rows(
            "  Sent unasked?", _word(presence == "injected", True), [f"it {each}" for each in instructions]
        )
    pull = answer.search.pull if answer.search else None
    word = {None: "?", "none": "no", "topical": "maybe"}.get(pull, "yes")
    yield from _rows("3 Reason to search?", word, told("search") or ["pass --prompt to find out"])
    is_kept = any(reason.effect == "kept" for reason in answer.reasons)
    history = told("history") or (["never read in this chat"] if presence in ("absent", "elsewhere") else [])
    yield from _rows(
        "4 Read, and kept?", _word(is_kept, is_known and (presence != "injected" or bool(chat))), history
    )
    is_here = answer.age is not None
    source = (
        chat_phrase(chat)
        if chat
        else "as stated"
        if is_here or presence in ("absent", "elsewhere")
        else "no chat was read"
    )
    word = (
        "yes"
        if is_here
        else "no"
        if presence == "elsewhere"
        else "-"
        if presence in ("absent", "injected")
        else "?"
    )
    yield from _rows(
        "5 Same chat and mode?", word, [*told("chat"), source] if chat or not told("chat") else told("chat")
    )


def _word(is_so: bool, is_known: bool) -> str:
    return "yes" if is_so else "no" if is_known else "?"


def _rows(question: str, word: str, details: list[str]) -> Iterator[_Row]:
    yield question, word, details[0] if details else ""
    yield from (("", "", detail) for detail in details[1:])
