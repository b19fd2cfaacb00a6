"""`seeit PATH`: one answer in its long form."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from seeit.assistants import assistant_named, assistants_named
from seeit.cli.output import phrases
from seeit.cli.output.terminal import BLANK, Row, Span, coloured, merged_columns, row, section, table, titled
from seeit.core.model import MANY_RIVALS, Answer, Candidate, ChatInfo, Reason, Report
from seeit.core.records import grouped
from seeit.core.words import listed

_SENTENCES = {
    "leaked": "It is blocked, but its text got in anyway.",
    "present": "The model has its text now.",
    "summarized": "The model had it, and now has only a summary.",
    "hidden": "Search skips it, but {title} can read it by name.",
    "findable": "Nothing excludes it. The model sees it once it is mentioned or found.",
}
_CHAT_STAGES = ("mention", "search", "history", "chat", "instructions")
_MOST_CANDIDATES = 10
_NO_SUCH_FILE = Span("NO SUCH FILE", "bold")


def long_forms(report: Report) -> Iterator[Row]:
    for answers in grouped((answer.path, answer) for answer in report.files).values():
        yield BLANK
        # A path that was given twice has two answers from each assistant.
        yield from _long_form(list({answer.assistant: answer for answer in answers}.values()), report.chats)


def _long_form(answers: list[Answer], chats: Mapping[str, ChatInfo]) -> Iterator[Row]:
    """The answer for one path. If the assistants disagree, there is one for each group that agrees."""
    first = answers[0]
    if len(first.candidates or ()) > 1 and not first.secret:
        yield from _several_candidates(answers)
        return
    ordered = sorted(answers, key=phrases.exposure)
    groups = list(grouped((_verdict_line(answer, "anyone"), answer) for answer in ordered).values())
    if len(groups) == 1:
        yield _verdict_line(ordered[0], _titles(answers))
        yield from _details(ordered, chats)
        if len(answers) > 1:
            yield from section("", [row("  ", prose=f"The verdict is the same for {_titles(answers)}.")])
        return
    yield _difference_line(groups)
    if all(_is_mistyped(answer) and answer.verdict == answer.access for answer in answers):
        yield from _advice(first)
        return
    for group in groups:
        yield BLANK
        yield _verdict_line(group[0], _titles(group), heading=_titles(group))
        yield from _details(group, chats)


def _titles(answers: Iterable[Answer]) -> str:
    return phrases.titles_of(assistants_named(*(answer.assistant for answer in answers)))


def _headline(heading: str, word: Span, sentence: str) -> Row:
    return row(Span(heading, "bold"), "  ", word, "  ", prose=sentence)


def _difference_line(groups: list[list[Answer]]) -> Row:
    first = groups[0][0]
    said = "; ".join(f"{phrases.verdict_phrase(group[0])} for {_titles(group)}" for group in groups)
    if not first.exists and first.verdict == first.access:
        return _headline(first.path, _NO_SUCH_FILE, f"If it existed, the assistants would differ: {said}.")
    word = Span(first.verdict.upper(), first.verdict)
    return _headline(first.path, word, f"The assistants differ: {said}.")


def _details(group: list[Answer], chats: Mapping[str, ChatInfo]) -> Iterator[Row]:
    """An answer's details: first those that the whole group shares, then those of single assistants."""
    by_answer = [_parts(answer, chats.get(answer.assistant)) for answer in group]
    shared = [part for part in by_answer[0] if all(part in parts for parts in by_answer)]
    yield from chain.from_iterable(shared)
    rests = (tuple(line for part in parts if part not in shared for line in part) for parts in by_answer)
    for rows, answers in grouped(zip(rests, group, strict=True)).items():
        if rows:
            yield BLANK
            yield row("  ", Span(f"For {_titles(answers)}:", "bold"))
            body = rows[1:] if rows[0] == BLANK else rows
            yield from (line._replace(spans=("  ", *line.spans)) for line in body)


def _parts(answer: Answer, chat: ChatInfo | None) -> list[list[Row]]:
    is_real = not _is_mistyped(answer)
    return [
        [row("  ", prose=f"Beneath it: {phrases.counts_phrase(answer.counts)}.")] if answer.counts else [],
        _rules(answer),
        _presence(answer, chat),
        [row("  ", prose=f"It brings {listed(answer.brings, 8)}.")] if answer.brings and is_real else [],
        _candidates(answer.candidates or ()),
        list(_channels(answer)) if is_real else [],
        _advice(answer),
    ]


def _is_mistyped(answer: Answer) -> bool:
    if answer.exists or answer.secret:
        return False
    return any(advice.message.startswith("Did you mean") for advice in answer.advice)


def _several_candidates(answers: list[Answer]) -> Iterator[Row]:
    """Lists the files that a missing path may have meant."""
    columns = [{file.path: file.access for file in answer.candidates or ()} for answer in answers]
    paths = list(columns[0])
    yield titled(answers[0].path, f"{len(paths):,} paths end that way. Give more of the path to choose one:")
    rows: list[tuple[Span | str, ...]] = [
        (*(coloured(accesses.get(path, "unknown")) for accesses in columns), path)
        for path in paths[:_MOST_CANDIDATES]
    ]
    yield from section("", merged_columns(rows, [answer.assistant for answer in answers], "  "))
    yield from phrases.more_in_json(len(paths) - len(rows), "  ")


def _rules(answer: Answer) -> list[Row]:
    reasons = [reason for reason in answer.reasons if reason.stage not in _CHAT_STAGES]
    rows = list(table([_rule_row(reason) for reason in reasons if reason.pattern is not None], indent="  "))
    rows += (row("  ", prose=f"It {reason.message}.") for reason in reasons if reason.pattern is None)
    for dispute in answer.disputes:
        other = "" if dispute.access == answer.access else f"may be {dispute.access}, as "
        rows.append(row("  ", Span("Disputed: ", "warning"), prose=f"{other}{dispute.message}."))
    if answer.disputes:
        rows.append(row("  ", prose="`seeit probe` can settle this for the version that you have."))
    return section("", rows)


def _channels(answer: Answer) -> Iterator[Row]:
    reading = assistant_named(answer.assistant).reading
    if answer.access != "findable":
        states = zip(("read", reading.search_name, "@-mention", "terminal"), answer.channels, strict=True)
        yield BLANK
        yield row("  ", prose=" · ".join(f"{channel} {state}" for channel, state in states))
    # Where the terminal is open to an ordinary file, the other ways add nothing.
    if answer.secret or answer.channels.terminal != "yes":
        others = (way for way in answer.open_ways if way.way in ("git", "environment", "subfolder"))
        yield from (row("  ", prose=way.message) for way in others)
    if said := phrases.guard_sentence(answer.open_ways):
        yield row("  ", prose=said)
    if answer.access == "blocked" and reading.caveat:
        yield row("  ", prose=reading.caveat)


def _advice(answer: Answer) -> list[Row]:
    rows = []
    for advice in answer.advice:
        rows.append(row("  ", prose=advice.message))
        rows += (row("      ", Span(text, "bold")) for text in advice.lines)
    return section("", rows)


def _candidates(candidates: tuple[Candidate, ...]) -> list[Row]:
    rows = [(coloured(file.access), file.path) for file in candidates[:_MOST_CANDIDATES]]
    more = phrases.more_in_json(len(candidates) - len(rows), "    ")
    return [BLANK, row("  These paths end that way:"), *table(rows, indent="    "), *more] if rows else []


def _verdict_line(answer: Answer, who: str, heading: str = "") -> Row:
    """An answer's first line. `who` names the assistants, and a `heading` takes the place of the path."""
    heading = heading or answer.path
    if not answer.exists and answer.verdict == "findable":
        return _headline(heading, _NO_SUCH_FILE, "If it existed, it would be findable.")
    sentence = _verdict_sentence(answer, who)
    if missing := next((reason for reason in answer.reasons if reason.effect == "line absent"), None):
        sentence = f"The model has part of its text, but {missing.message}."
    if answer.verdict in ("present", "summarized") and answer.reasons[0].evidence == "estimated":
        sentence = sentence.replace("The model ", "The model probably ").replace("It is ", "It is probably ")
    is_a_promise = answer.access == "blocked" or answer.presence == "injected"
    marks = ["disputed"] if is_a_promise and answer.disputes else []
    if not answer.exists and answer.verdict == answer.access:
        sentence = f"No such file. If it existed, it would be {answer.access}."
    elif not answer.exists:
        marks.append("no such file")
    word = answer.verdict.upper() + (f" ({', '.join(marks)})" if marks else "")
    return _headline(heading, Span(word, answer.verdict), phrases.capitalized(sentence))


def _verdict_sentence(answer: Answer, who: str) -> str:
    if answer.verdict == "blocked":
        return _blocked_sentence(answer, who)
    if answer.verdict == "findable" and answer.counts is not None:
        if answer.counts["findable"]:
            return "Nothing excludes this folder."
        return "Nothing in it is findable, though the folder itself is not excluded."
    if answer.verdict == "findable" and any(reason.effect == "withholds" for reason in answer.reasons):
        return "Nothing excludes it, but it is not being loaded, for the reason below."
    if answer.verdict == "present" and answer.presence == "injected":
        but = ", but cannot be read" if answer.access == "blocked" else ""
        return f"It is sent without being asked for{but}."
    if answer.verdict == "present" and answer.lines:
        first, last = answer.lines[0]
        if len(answer.lines) > 1 or first > 1 or last < (answer.total_lines or 0):
            return "The model has part of its text now."
    return _SENTENCES[answer.verdict].format(title=who)


def _blocked_sentence(answer: Answer, who: str) -> str:
    if ways := phrases.ways_round_the_block(answer):
        return f"{who} will not read it, but its text {phrases.still_open_phrase(ways)}."
    ending = ", and no command can print it" if answer.secret and not answer.open_ways else ""
    return f"{who} cannot read, search or attach it{ending}."


def _rule_row(reason: Reason) -> tuple[Span, Span, str]:
    style = "" if reason.applied else "dim"
    doubt = " (reported)" if reason.evidence == "reported" else ""
    return Span(reason.source, style), Span(reason.pattern or "", style or "bold"), reason.message + doubt


def _presence(answer: Answer, chat: ChatInfo | None) -> list[Row]:
    """The part that says whether the model has the file now."""
    has_facts = any(reason.stage in _CHAT_STAGES for reason in answer.reasons)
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
        if reason.stage in _CHAT_STAGES:
            said = starts.get(reason.stage, "") + reason.message
            yield row("  ", prose=f"{phrases.capitalized(said)}.")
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
        details.append(phrases.chat_phrase(chat))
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
