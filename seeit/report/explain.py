"""`seeit PATH...`: one answer in its long form, and several as a table."""

from collections.abc import Iterator

from seeit.assistants.base import Assistant
from seeit.model import MANY_RIVALS, Answer, Candidate, Channels, ChatInfo, Dispute, Reason
from seeit.report.phrases import chat_phrase, counts_phrase, more_in_json
from seeit.report.table import table
from seeit.report.terminal import BLANK, Row, Span, row
from seeit.words import listed

_SENTENCES = {
    "leaked": "It is blocked, but its text got in anyway.",
    "present": "The model has its text now.",
    "summarized": "The model had it, and now has only a summary.",
    "hidden": "Search skips it, but {title} can read it by name.",
    "findable": "Nothing excludes it. The model sees it once it is mentioned or found.",
}
_OF_THE_CHAT = ("mention", "search", "history", "chat", "instructions")
_MOST_CANDIDATES = 10
_Cells = tuple[str, str, str]


def long_form(answer: Answer, assistant: Assistant, chat: ChatInfo | None) -> Iterator[Row]:
    yield _verdict_line(answer, assistant)
    if answer.counts is not None:
        yield row("  ", prose=f"Beneath it: {counts_phrase(answer.counts)}.")
    rules = [reason for reason in answer.reasons if reason.stage not in _OF_THE_CHAT]
    ruled = [_rule_row(reason) for reason in rules if reason.pattern is not None]
    facts = [row("  ", prose=f"It {reason.message}.") for reason in rules if reason.pattern is None]
    disputes = [_dispute_row(each, answer) for each in answer.disputes]
    if ruled or facts or disputes:
        yield from (BLANK, *table(ruled, indent="  "), *facts, *disputes)
    yield from _presence(answer, chat)
    if answer.brings:
        yield row("  ", prose=f"It brings {listed(answer.brings, 8)}.")
    yield from _candidates(answer.candidates or ())
    if answer.access != "findable":
        ways = zip(("read", assistant.search_name, "@-mention", "terminal"), answer.channels, strict=True)
        yield from (BLANK, row("  ", prose=" · ".join(f"{way} {state}" for way, state in ways)))
    if answer.access == "blocked" and assistant.caveat:
        yield row("  ", prose=assistant.caveat)
    if answer.advice:
        yield BLANK
    for advice in answer.advice:
        yield row("  ", prose=advice.message)
        yield from (row("      ", Span(text, "bold")) for text in advice.lines)


def _dispute_row(dispute: Dispute, answer: Answer) -> Row:
    other = "" if dispute.access == answer.access else f"may be {dispute.access}, as "
    return row("  ", Span("Disputed: ", "warning"), prose=f"{other}{dispute.message}.")


def _presence(answer: Answer, chat: ChatInfo | None) -> Iterator[Row]:
    has_facts = any(reason.stage in _OF_THE_CHAT for reason in answer.reasons)
    if not (has_facts or (answer.access != "blocked" and answer.counts is None and answer.exists)):
        return
    yield BLANK
    if chat or answer.age or answer.presence not in ("unknown", "injected"):
        yield from table(list(_questions(answer, chat)), indent="  ")
    else:
        yield from _without_a_chat(answer)


def _candidates(candidates: tuple[Candidate, ...]) -> Iterator[Row]:
    rows = [(Span(each.access, each.access), each.path) for each in candidates[:_MOST_CANDIDATES]]
    if rows:
        yield from (BLANK, row("  These paths end so:"), *table(rows, indent="    "))
    yield from more_in_json(len(candidates) - len(rows), "    ")


def _verdict_line(answer: Answer, assistant: Assistant) -> Row:
    sentence = _SENTENCES.get(answer.verdict, "").format(title=assistant.title)
    if answer.verdict == "blocked":
        sentence = _blocked_sentence(answer.channels, assistant)
    elif answer.counts is not None and answer.verdict == "findable":
        sentence = "Nothing excludes this folder."
        if not answer.counts["findable"]:
            sentence = "Nothing in it is findable, though the folder itself is not excluded."
    elif answer.verdict == "findable" and any(each.effect == "withholds" for each in answer.reasons):
        sentence = "Nothing excludes it, but its text is not being sent as a rule."
    elif answer.verdict == "present" and answer.presence == "injected":
        sentence = "It is sent without being asked for."
    elif answer.verdict == "present" and _is_partial(answer):
        sentence = "The model has part of its text now."
    if missing := next((each for each in answer.reasons if each.effect == "line absent"), None):
        sentence = f"The model has part of its text, but {missing.message}."
    if answer.verdict in ("present", "summarized") and answer.reasons[0].evidence == "estimated":
        sentence = f"Probably: {sentence[0].lower()}{sentence[1:]}"
    if not answer.exists and answer.verdict == "findable":
        sentence = "If it existed, it would be findable."
        return row(Span(answer.path, "bold"), "  ", Span("NO SUCH FILE", "bold"), "  ", prose=sentence)
    is_a_promise = answer.access == "blocked" or answer.presence == "injected"
    marks = ["disputed"] if is_a_promise and answer.disputes else []
    if not answer.exists and answer.verdict == answer.access:
        sentence = f"No such file. If it existed, it would be {answer.access}."
    elif not answer.exists:
        marks.append("no such file")
    word = answer.verdict.upper() + (f" ({', '.join(marks)})" if marks else "")
    return row(
        Span(answer.path, "bold"),
        "  ",
        Span(word, answer.verdict),
        "  ",
        prose=sentence[0].upper() + sentence[1:],
    )


def _blocked_sentence(channels: Channels, assistant: Assistant) -> str:
    if channels.search != "no":
        verb = "still shows" if channels.search == "yes" else "may still show"
        return (
            f"{assistant.title} will not read it, but its ordinary {assistant.search_name} {verb} its text."
        )
    if channels.mention != "no":
        return f"{assistant.title} cannot read or search it, but an @-mention attaches it."
    return f"{assistant.title} cannot read, search or attach it."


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


def _without_a_chat(answer: Answer) -> Iterator[Row]:
    for reason in answer.reasons:
        if reason.stage in _OF_THE_CHAT:
            start = {"instructions": "It ", "search": f"Reason to search: {_pull_word(answer)}, "}.get(
                reason.stage, ""
            )
            said = start + reason.message
            yield row("  ", prose=f"{said[0].upper()}{said[1:]}.")
    if answer.presence == "unknown" and not any(reason.stage == "chat" for reason in answer.reasons):
        yield row("  ", prose="No chat was read, so whether the model has it now is unknown.")


def _pull_word(answer: Answer) -> str:
    if answer.search is None:
        return "?"
    if answer.search.pull == "none":
        return "no"
    many = 1 if answer.search.pull == "named" else MANY_RIVALS
    return "maybe" if answer.search.pull == "topical" or answer.search.rivals >= many else "yes"


def _questions(answer: Answer, chat: ChatInfo | None) -> Iterator[_Cells]:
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
    yield from _rows(
        "3 Reason to search?", _pull_word(answer), told("search") or ["pass --prompt to find out"]
    )
    is_kept = any(reason.effect == "kept" for reason in answer.reasons)
    history = told("history") or (["never read in this chat"] if presence in ("absent", "elsewhere") else [])
    yield from _rows(
        "4 Read, and kept?", _word(is_kept, is_known and (presence != "injected" or bool(chat))), history
    )
    word = "yes" if answer.age else {"elsewhere": "no", "absent": "-", "injected": "-"}.get(presence, "?")
    details = told("chat")
    if chat:
        details.append(chat_phrase(chat))
    elif not details:
        details.append(
            "as your options say" if answer.age or presence in ("absent", "elsewhere") else "no chat was read"
        )
    yield from _rows("5 Same chat and mode?", word, details)


def _word(is_so: bool, is_known: bool) -> str:
    if is_so:
        return "yes"
    return "no" if is_known else "?"


def _rows(question: str, word: str, details: list[str]) -> Iterator[_Cells]:
    yield question, word, details[0] if details else ""
    yield from (("", "", detail) for detail in details[1:])
