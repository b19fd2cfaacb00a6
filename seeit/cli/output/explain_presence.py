"""The part of one answer that says whether the model has the file now."""

from collections.abc import Iterator

from seeit.cli.output.phrases import capitalized, chat_phrase
from seeit.cli.output.terminal import BLANK, Row, row, section, table
from seeit.core.model import MANY_RIVALS, Answer, ChatInfo

CHAT_STAGES = ("mention", "search", "history", "chat", "instructions")


def presence_rows(answer: Answer, chat: ChatInfo | None) -> list[Row]:
    has_facts = any(reason.stage in CHAT_STAGES for reason in answer.reasons)
    is_a_readable_file = answer.access != "blocked" and answer.counts is None and answer.exists
    if not (has_facts or is_a_readable_file):
        return []
    if not (chat or answer.age) and answer.presence in ("unknown", "injected"):
        return [BLANK, *_without_a_chat(answer)]
    rows = []
    for question, word, details in _questions(answer, chat):
        rows.append((question, word, details[0] if details else ""))
        rows += (("", "", detail) for detail in details[1:])
    return section("", table(rows, indent="  "))


def _without_a_chat(answer: Answer) -> Iterator[Row]:
    starts = {"instructions": "It ", "search": f"Reason to search: {_pull_word(answer)}, "}
    for reason in answer.reasons:
        if reason.stage in CHAT_STAGES:
            said = starts.get(reason.stage, "") + reason.message
            yield row("  ", prose=f"{capitalized(said)}.")
    if answer.presence == "unknown" and not _messages(answer, "chat"):
        yield row("  ", prose="No chat was read, so whether the model has it now is unknown.")


def _questions(answer: Answer, chat: ChatInfo | None) -> Iterator[tuple[str, str, list[str]]]:
    """Each question, with its answer in a word and the details."""
    presence = answer.presence
    is_known = presence != "unknown"
    is_not_here = presence in ("absent", "elsewhere")
    if answer.access == "findable":
        has_rules = any(reason.pattern for reason in answer.reasons)
        yield "1 Excluded?", "no", ["no line above excludes it" if has_rules else "no pattern matches"]
    else:
        yield "1 Excluded?", "yes", [f"{answer.access}, as above"]

    mentions = _messages(answer, "mention")
    yield "2 Mentioned now?", _word(presence == "attached", is_known=is_known or bool(mentions)), mentions
    if instructions := [f"it {message}" for message in _messages(answer, "instructions")]:
        yield "  Sent unasked?", _word(presence == "injected"), instructions

    pulls = _messages(answer, "search") or ["pass --prompt to find out"]
    yield "3 Reason to search?", _pull_word(answer), pulls

    is_kept = any(reason.effect == "kept" for reason in answer.reasons)
    is_recorded = is_known and (presence != "injected" or bool(chat))
    history = _messages(answer, "history") or (["never read in this chat"] if is_not_here else [])
    yield "4 Read, and kept?", _word(is_kept, is_known=is_recorded), history

    word = "yes" if answer.age else {"elsewhere": "no", "absent": "-", "injected": "-"}.get(presence, "?")
    details = _messages(answer, "chat")
    if chat:
        details.append(chat_phrase(chat))
    elif not details:
        details.append("as your options say" if answer.age or is_not_here else "no chat was read")
    yield "5 Same chat and mode?", word, details


def _messages(answer: Answer, stage: str) -> list[str]:
    return [reason.message for reason in answer.reasons if reason.stage == stage]


def _word(is_so: bool, *, is_known: bool = True) -> str:
    if is_so:
        return "yes"
    return "no" if is_known else "?"


def _pull_word(answer: Answer) -> str:
    if answer.search is None:
        return "?"
    if answer.search.pull == "none":
        return "no"
    many = 1 if answer.search.pull == "named" else MANY_RIVALS
    return "maybe" if answer.search.pull == "topical" or answer.search.rivals >= many else "yes"
