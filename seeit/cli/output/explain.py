"""`seeit PATH...`: one answer in its long form, and several as a table."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from seeit.assistants import DEFAULT, assistant_named, assistants_named
from seeit.assistants.base import Assistant
from seeit.cli.output.phrases import (
    chat_phrase,
    counts_phrase,
    exposure,
    more_in_json,
    shared_disputes,
    still_open_phrase,
    titles_of,
    verdict_phrase,
    ways_round_the_block,
)
from seeit.cli.output.terminal import BLANK, Cell, Row, Span, merged_columns, paragraph, row, section, table
from seeit.core.model import MANY_RIVALS, Answer, Candidate, ChatInfo, Dispute, Reason, Report
from seeit.core.records import grouped
from seeit.core.words import counted, listed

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


def long_forms(report: Report) -> Iterator[Row]:
    """One answer for each path. If the assistants disagree, one answer for each group that agrees."""
    for answers in grouped((each.path, each) for each in report.files).values():
        answers = list({each.assistant: each for each in answers}.values())
        yield BLANK
        if len((first := answers[0]).candidates or ()) > 1 and not first.secret:
            yield from _several_candidates(answers)
            continue
        anyone = [assistant_named(DEFAULT)]
        groups = grouped((_verdict_line(each, anyone), each) for each in sorted(answers, key=exposure))
        if len(groups) > 1:
            yield _difference_line(list(groups.values()))
            if all(_is_mistyped(each) and each.verdict == each.access for each in answers):
                yield from _advice(first)
                continue
        for group in groups.values():
            line = _verdict_line(group[0], _assistants(group))
            if len(groups) > 1:
                yield BLANK
                line = line._replace(spans=(Span(_titles(group), "bold"), *line.spans[1:]))
            yield from (line, *_details(group, report.chats))
        if len(groups) == 1 < len(answers):
            yield from (BLANK, row("  ", prose=f"The verdict is the same for {_titles(answers)}."))


def _assistants(answers: Iterable[Answer]) -> list[Assistant]:
    return assistants_named(*(each.assistant for each in answers))


def _titles(answers: Iterable[Answer]) -> str:
    return titles_of(_assistants(answers))


def _difference_line(groups: list[list[Answer]]) -> Row:
    first = groups[0][0]
    said = "; ".join(f"{verdict_phrase(group[0])} for {_titles(group)}" for group in groups)
    word, sentence = Span(first.verdict.upper(), first.verdict), f"The assistants differ: {said}."
    if not first.exists and first.verdict == first.access:
        word, sentence = Span("NO SUCH FILE", "bold"), f"If it existed, the assistants would differ: {said}."
    return row(Span(first.path, "bold"), "  ", word, "  ", prose=sentence)


def _details(group: list[Answer], chats: Mapping[str, ChatInfo]) -> Iterator[Row]:
    """An answer's details: first those that the whole group shares, then those of single assistants."""
    own = [_parts(each, assistant_named(each.assistant), chats.get(each.assistant)) for each in group]
    shared = [part for part in own[0] if all(part in parts for parts in own)]
    yield from chain.from_iterable(shared)
    rests = (tuple(each for part in parts if part not in shared for each in part) for parts in own)
    alike = grouped(zip(rests, group, strict=True))
    for rows, answers in alike.items():
        if rows:
            yield from (BLANK, row("  ", Span(f"For {_titles(answers)}:", "bold")))
            yield from (each._replace(spans=("  ", *each.spans)) for each in rows[rows[0] == BLANK :])


def _parts(answer: Answer, assistant: Assistant, chat: ChatInfo | None) -> list[list[Row]]:
    is_real = not _is_mistyped(answer)
    parts = (
        [row("  ", prose=f"Beneath it: {counts_phrase(answer.counts)}.")] if answer.counts else [],
        _rules(answer),
        _presence(answer, chat),
        [row("  ", prose=f"It brings {listed(answer.brings, 8)}.")] if answer.brings and is_real else [],
        _candidates(answer.candidates or ()),
        _channels(answer, assistant) if is_real else [],
        _advice(answer),
    )
    return list(map(list, parts))


def _is_mistyped(answer: Answer) -> bool:
    return not (answer.exists or answer.secret) and any(
        each.message.startswith("Did you mean") for each in answer.advice
    )


def _several_candidates(answers: list[Answer]) -> Iterator[Row]:
    """Lists the files that a missing path may have meant."""
    accesses = [{each.path: each.access for each in answer.candidates or ()} for answer in answers]
    paths = list(accesses[0])
    said = f"{len(paths):,} paths end that way. Give more of the path to choose one:"
    yield row(Span(answers[0].path, "bold"), "  ", prose=said)
    rows: list[list[Cell]] = [
        [*(Span(word := own.get(path, "unknown"), word) for own in accesses), path]
        for path in paths[:_MOST_CANDIDATES]
    ]
    yield from (BLANK, *merged_columns(rows, [each.assistant for each in answers], "  "))
    yield from more_in_json(len(paths) - len(rows), "  ")


def _rules(answer: Answer) -> Iterator[Row]:
    rules = [reason for reason in answer.reasons if reason.stage not in _OF_THE_CHAT]
    ruled = [_rule_row(reason) for reason in rules if reason.pattern is not None]
    facts = [row("  ", prose=f"It {reason.message}.") for reason in rules if reason.pattern is None]
    disputes = [_dispute_row(each, answer) for each in answer.disputes]
    if disputes:
        disputes.append(row("  ", prose="`seeit probe` can settle this for the version that you have."))
    yield from section("", [*table(ruled, indent="  "), *facts, *disputes])


def _channels(answer: Answer, assistant: Assistant) -> Iterator[Row]:
    if answer.access != "findable":
        ways = zip(
            ("read", assistant.reading.search_name, "@-mention", "terminal"), answer.channels, strict=True
        )
        yield from (BLANK, row("  ", prose=" · ".join(f"{way} {state}" for way, state in ways)))
    # Where the terminal is open to an ordinary file, the other ways add nothing.
    if answer.secret or answer.channels.terminal != "yes":
        others = (way for way in answer.open_ways if way.way in ("git", "environment", "subfolder"))
        yield from (row("  ", prose=way.message) for way in others)
    if answer.access == "blocked" and assistant.reading.caveat:
        yield row("  ", prose=assistant.reading.caveat)


def _advice(answer: Answer) -> Iterator[Row]:
    yield from [BLANK] if answer.advice else []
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
        yield from (BLANK, row("  These paths end that way:"), *table(rows, indent="    "))
    yield from more_in_json(len(candidates) - len(rows), "    ")


def _verdict_line(answer: Answer, assistants: Sequence[Assistant]) -> Row:
    sentence = _SENTENCES.get(answer.verdict, "").format(title=titles_of(assistants))
    if answer.verdict == "blocked":
        sentence = _blocked_sentence(answer, assistants)
    elif answer.counts is not None and answer.verdict == "findable":
        sentence = "Nothing excludes this folder."
        if not answer.counts["findable"]:
            sentence = "Nothing in it is findable, though the folder itself is not excluded."
    elif answer.verdict == "findable" and any(each.effect == "withholds" for each in answer.reasons):
        sentence = "Nothing excludes it, but it is not being loaded, for the reason below."
    elif answer.verdict == "present" and answer.presence == "injected":
        but = ", but cannot be read" if answer.access == "blocked" else ""
        sentence = f"It is sent without being asked for{but}."
    elif answer.verdict == "present" and _is_partial(answer):
        sentence = "The model has part of its text now."
    if missing := next((each for each in answer.reasons if each.effect == "line absent"), None):
        sentence = f"The model has part of its text, but {missing.message}."
    if answer.verdict in ("present", "summarized") and answer.reasons[0].evidence == "estimated":
        sentence = sentence.replace("The model ", "The model probably ").replace("It is ", "It is probably ")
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
    sentence = sentence[0].upper() + sentence[1:]
    return row(Span(answer.path, "bold"), "  ", Span(word, answer.verdict), "  ", prose=sentence)


def _blocked_sentence(answer: Answer, assistants: Sequence[Assistant]) -> str:
    title, ways = titles_of(assistants), ways_round_the_block(answer)
    if ways:
        return f"{title} will not read it, but its text {still_open_phrase(ways)}."
    if answer.secret and not answer.open_ways:
        return f"{title} cannot read, search or attach it, and no command can print it."
    return f"{title} cannot read, search or attach it."


def _is_partial(answer: Answer) -> bool:
    if not answer.lines or answer.presence == "injected":
        return False
    return len(answer.lines) > 1 or answer.lines[0][0] > 1 or answer.lines[0][1] < (answer.total_lines or 0)


def _rule_row(reason: Reason) -> tuple[Span, Span, str]:
    style = "" if reason.applied else "dim"
    doubt = " (reported)" if reason.evidence == "reported" else ""
    return Span(reason.source, style), Span(reason.pattern or "", style or "bold"), reason.message + doubt


def _without_a_chat(answer: Answer) -> Iterator[Row]:
    starts = {"instructions": "It ", "search": f"Reason to search: {_pull_word(answer)}, "}
    for reason in answer.reasons:
        if reason.stage in _OF_THE_CHAT:
            said = starts.get(reason.stage, "") + reason.message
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
        yield "1 Excluded?", "no", "no line above excludes it" if has_rules else "no pattern matches"
    else:
        yield "1 Excluded?", "yes", f"{answer.access}, as above"
    mentions = told("mention")
    yield from _rows("2 Mentioned now?", _word(presence == "attached", is_known or bool(mentions)), mentions)
    if instructions := [f"it {each}" for each in told("instructions")]:
        yield from _rows("  Sent unasked?", _word(presence == "injected", True), instructions)
    pulls = told("search") or ["pass --prompt to find out"]
    yield from _rows("3 Reason to search?", _pull_word(answer), pulls)
    is_kept = any(reason.effect == "kept" for reason in answer.reasons)
    history = told("history") or (["never read in this chat"] if presence in ("absent", "elsewhere") else [])
    is_recorded = is_known and (presence != "injected" or bool(chat))
    yield from _rows("4 Read, and kept?", _word(is_kept, is_recorded), history)
    word = "yes" if answer.age else {"elsewhere": "no", "absent": "-", "injected": "-"}.get(presence, "?")
    details = told("chat")
    if chat:
        details.append(chat_phrase(chat))
    elif not details:
        is_stated = answer.age or presence in ("absent", "elsewhere")
        details.append("as your options say" if is_stated else "no chat was read")
    yield from _rows("5 Same chat and mode?", word, details)


def _word(is_so: bool, is_known: bool) -> str:
    if is_so:
        return "yes"
    return "no" if is_known else "?"


def _rows(question: str, word: str, details: list[str]) -> Iterator[_Cells]:
    yield question, word, details[0] if details else ""
    yield from (("", "", detail) for detail in details[1:])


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
        said = "The prompt has no file name or code symbol that a search would find."
        yield row(prose=f"{said} To search for ordinary words too, give a PATH.")


def answers_table(report: Report) -> Iterator[Row]:
    answers = report.files
    names = list(dict.fromkeys(answer.assistant for answer in answers))
    rows = [answers[start : start + len(names)] for start in range(0, len(answers), len(names) or 1)]
    if differing := [each for each in rows if len({_verdict(one).text.rstrip("*") for one in each}) > 1]:
        order = sorted(range(len(names)), key=lambda at: sorted(exposure(each[at]) for each in differing))
        most = assistant_named(names[order[0]]).title
        said = f"The assistants differ on {counted(len(differing), 'file')}. {most} can see the most."
        yield row(prose=said)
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
            yield from paragraph(f"The verdicts are the same for {titles_of(assistants_named(*names))}.")
    disputes = (dict.fromkeys(one for answer in each for one in answer.disputes) for each in rows)
    yield from shared_disputes(Counter(chain.from_iterable(disputes)), "* ")
    if leaked := list(dict.fromkeys(each.path for each in answers if each.verdict == "leaked")):
        message = f"the text of {listed(leaked)} gets past its block. Add -v for how."
        yield from paragraph(message, "Leaked", "error")
    exposed = list(dict.fromkeys(each.path for each in answers if each.secret and each.access != "blocked"))
    if exposed:
        files = counted(len(exposed), "secret file")
        message = f"{files} can be read by name: {listed(exposed)}. Add -v for the fix."
        yield from paragraph(message, "Not blocked")
    for name, chat in report.chats.items():
        yield from paragraph(chat_phrase(chat), f"Chat for {name}" if len(names) > 1 else "Chat", "")


def _verdict(answer: Answer) -> Span:
    if not answer.exists and answer.verdict == "findable":
        return Span("would be findable", "dim")
    word = verdict_phrase(answer)
    return Span(f"{word}*" if answer.disputes else word, answer.verdict)


def _absence(answer: Answer) -> str:
    if answer.candidates:
        others = [f"{each.path}: {each.access}" for each in answer.candidates]
        return f"(no such file; see {listed(others, 2)})"
    return "" if answer.exists else "(no such file)"


def _why(answer: Answer) -> str:
    why = "no pattern matches"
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
