"""Questions 2, 4 and 5: is the file's text in front of the model now?"""

from typing import NamedTuple

from seeit.assistants.assistant import Instruction
from seeit.chats.events import TO_THE_END, Via, merge_ranges
from seeit.chats.timeline import Entry, Timeline
from seeit.ignore.judge import Ruling
from seeit.model import Age, Dispute, LineRanges, Presence, Reason, counted, line_list
from seeit.questions.content import line_count
from seeit.questions.conversation import Conversation
from seeit.questions.proof import proof_of
from seeit.workspace.files import modified
from seeit.workspace.tree import folders_above

WAYS_IN: dict[Via, str] = {
    "mention": "attached",
    "selection": "selected",
    "attachment": "attached again",
    "read": "read",
    "search": "shown by a search",
    "edit": "edited",
    "terminal": "printed in the terminal",
    "mcp": "named in an MCP call",
    "tab": "open in a tab",
    "folder": "mentioned as a folder",
}
# An edit by the agent reaches the disk a little after its message is stamped.
_CLOCK_SLACK_SECONDS = 120


class Standing(NamedTuple):
    """The reason that decides `presence` comes first."""

    presence: Presence
    reasons: tuple[Reason, ...] = ()
    disputes: tuple[Dispute, ...] = ()
    lines: LineRanges | None = None
    total_lines: int | None = None
    age: Age | None = None


UNKNOWN = Standing("unknown")


def standing_of(path: str, ruling: Ruling, conversation: Conversation) -> Standing:
    standing = UNKNOWN if conversation.is_unknown else _from_chat(path, ruling, conversation)
    instruction = conversation.instruction(path)
    if instruction is None:
        return standing
    reason, disputes = _from_instruction(instruction, ruling, conversation)
    if reason.effect != "injects" or standing.presence == "attached":
        return standing._replace(reasons=(*standing.reasons, reason))
    history = tuple(each for each in standing.reasons if each.stage != "chat")
    return standing._replace(presence="injected", reasons=(reason, *history), disputes=disputes)


def _from_instruction(
    instruction: Instruction, ruling: Ruling, conversation: Conversation
) -> tuple[Reason, tuple[Dispute, ...]]:
    reason = Reason("instructions", "injects", instruction.evidence, instruction.message)
    if trigger := instruction.is_triggered_by and next(
        filter(instruction.is_triggered_by, conversation.in_context), None
    ):
        reason = reason._replace(message=f"{reason.message}, and {trigger} is there")
    elif instruction.when != "always":
        return reason._replace(effect="withholds", applied=False), ()
    if ruling.access != "blocked":
        return reason, ()
    if instruction.if_blocked == "not sent":
        return Reason(
            "instructions", "withholds", "reported", "would be sent unasked, but for the block", False
        ), ()
    reason = reason._replace(
        evidence="reported", message=f"{reason.message}, and is {instruction.if_blocked} despite the block"
    )
    doubt = Dispute("blocked", "whether a blocked rule file is still sent is not settled")
    return reason, (doubt,) if instruction.if_blocked == "probably sent" else ()


def _from_chat(path: str, ruling: Ruling, conversation: Conversation) -> Standing:
    timeline = conversation.timeline
    entries = conversation.entries(path)
    proofs = [proof_of(entry.sighting, ruling, conversation.judge.workspace) for entry in entries]
    entered = [entry for entry, proof in zip(entries, proofs, strict=True) if proof in ("certain", "likely")]
    unsure = [
        entry for entry, proof in zip(entries, proofs, strict=True) if proof in ("possible", "unproven")
    ]
    unsure = [entry for entry in unsure if entry.fate != "elsewhere"]
    asides = (
        *_passing_references(path, entries, timeline),
        *(_unsure(entry, timeline) for entry in unsure[-1:]),
    )
    standing = _from_entries(path, ruling, entered, conversation)
    if standing is None:
        standing = UNKNOWN if unsure else _without_entries(path, ruling, entered, conversation)
    return standing._replace(reasons=(*standing.reasons, *asides))


def _from_entries(
    path: str, ruling: Ruling, entered: list[Entry], conversation: Conversation
) -> Standing | None:
    timeline = conversation.timeline
    if kept := [entry for entry in entered if entry.fate == "kept"]:
        return _still_there(path, ruling, kept, conversation)
    last = next((entry for entry in reversed(entered) if entry.fate != "elsewhere"), None)
    if last is None:
        return None
    story = _story(last, timeline)
    age = _age(last, timeline)
    causes = [cause for position, cause in timeline.gaps if position > last.position]
    if last.fate == "unknown" or (causes and ruling.access != "blocked"):
        cause = causes[0] if causes else "the store lists it neither as live nor as summarized"
        message = f"{story}; whether it is still there is unknown: {cause}"
        return Standing("unknown", (Reason("history", "unknown", last.sighting.evidence, message),), age=age)
    cut = next((cut for cut in timeline.cuts if cut.position > last.position), None)
    when = f" {_ago(timeline.turns - cut.summary.turn)}" if cut and cut.summary.turn is not None else " since"
    verb = (
        "trimmed away"
        if cut is None
        else "probably summarized"
        if last.fate_evidence == "estimated"
        else "summarized"
    )
    reason = Reason("history", "summarized", last.fate_evidence, f"{story}, {verb}{when}")
    age = age._replace(summaries=max(age.summaries, 1))
    return Standing("summarized", (reason,), lines=(), total_lines=last.sighting.total_lines, age=age)


def _still_there(path: str, ruling: Ruling, kept: list[Entry], conversation: Conversation) -> Standing:
    timeline, last = conversation.timeline, kept[-1]
    file = conversation.judge.workspace.absolute(path)
    lines, total = _lines_held(kept, None if ruling.access == "blocked" else file)
    attached = [e for e in kept if e.turn == timeline.turns and e.sighting.via in ("mention", "selection")]
    evidence = "estimated" if conversation.silence == "estimated" else last.sighting.evidence
    story = f"{WAYS_IN[last.sighting.via]} {_ago(timeline.turns - last.turn)}"
    if last.sighting.outcome == "requested":
        story = f"probably {story} (a transcript keeps no results or summaries)"
    if lines:
        story += f"; the model has {line_list(lines)}" + (f" of {total:,}" if total else "")
    reasons = [Reason("history", "kept", evidence, story)]
    if attached:
        sighting = attached[0].sighting
        when = (
            "mentioned on the next turn"
            if sighting.evidence == "stated"
            else f"{WAYS_IN[sighting.via]} on the latest turn"
        )
        reasons.insert(0, Reason("mention", "attaches", sighting.evidence, when))
    written = modified(file)
    if (
        written
        and last.sighting.time
        and written > last.sighting.time + _CLOCK_SLACK_SECONDS * (last.sighting.via == "edit")
    ):
        reasons.append(
            Reason(
                "history",
                "changed",
                "observed",
                "has changed on disk since, so the model's copy may be stale",
            )
        )
    return Standing(
        "attached" if attached else "read", tuple(reasons), (), lines, total, _age(last, timeline)
    )


def _lines_held(kept: list[Entry], file: str | None) -> tuple[LineRanges | None, int | None]:
    """`file` is None where it may not be opened."""
    total = next((entry.sighting.total_lines for entry in reversed(kept) if entry.sighting.total_lines), None)
    # A transcript's request may reach past the end, and says nothing of how long the file was.
    known_total = total or (line_count(file) if file else None)
    ranges = []
    for sighting in (entry.sighting for entry in kept):
        for first, last in sighting.lines:
            end = sighting.total_lines or (
                known_total if last == TO_THE_END or sighting.outcome == "requested" else total
            )
            if end or last != TO_THE_END:
                ranges.append((first, min(last, end or last)))
    merged = merge_ranges(ranges)
    fits = known_total and all(last <= known_total for _, last in merged)
    return merged or None, known_total if fits else None


def _without_entries(path: str, ruling: Ruling, entered: list[Entry], conversation: Conversation) -> Standing:
    timeline = conversation.timeline
    if causes := [cause for _, cause in timeline.gaps] or (
        conversation.failures if not conversation.silence else []
    ):
        return Standing(
            "unknown", (Reason("chat", "unknown", "observed", f"the chat cannot be read: {causes[0]}"),)
        )
    found = (entered[-1], entered[-1].where) if entered else conversation.elsewhere(path)
    if found and proof_of(found[0].sighting, ruling, conversation.judge.workspace) != "unproven":
        entry, where = found
        message = f"{WAYS_IN[entry.sighting.via]} only {where}"
        return Standing("elsewhere", (Reason("chat", "elsewhere", entry.fate_evidence, message),))
    if conversation.silence == "estimated":
        message = "is not in what this store records, which is not everything"
        return Standing("absent", (Reason("history", "absent", "estimated", message),))
    return Standing("absent") if conversation.silence else UNKNOWN


def _passing_references(path: str, entries: list[Entry], timeline: Timeline) -> list[Reason]:
    """The ways in which a file came up without its text going in."""
    reasons = {}
    for entry in entries:
        sighting, is_now = entry.sighting, entry.turn == timeline.turns
        if sighting.via == "tab" and is_now:
            reasons["tab"] = Reason(
                "mention", "names", "observed", "is open in a tab, which does not attach it", False
            )
        elif sighting.outcome == "refused" and sighting.via == "mention":
            reasons["mention"] = Reason(
                "mention", "refused", sighting.evidence, "the mention is refused", False
            )
        elif sighting.outcome == "refused" and entry is entries[-1]:
            message = f"a try to {sighting.via} it {_ago(timeline.turns - entry.turn)} failed or was refused"
            reasons["try"] = Reason("history", "refused", sighting.evidence, message, False)
    for folder in folders_above(path):
        for entry in timeline.by_path.get(folder, ()):
            if entry.turn == timeline.turns and entry.sighting.via == "folder":
                subject = "it" if folder == path else f"its folder, {folder or './'},"
                message = f"{subject} is mentioned, which sends an overview and not the files"
                reasons["folder"] = Reason("mention", "names", entry.sighting.evidence, message, False)
    return list(reasons.values())


def _unsure(entry: Entry, timeline: Timeline) -> Reason:
    sighting = entry.sighting
    if sighting.outcome == "possible":
        what = "an MCP call named it" if sighting.via == "mcp" else "a terminal command may have printed it"
        message = f"{what} {_ago(timeline.turns - entry.turn)}, so its text possibly went in"
    else:
        message = f"was asked for {_ago(timeline.turns - entry.turn)}; the store does not say whether the block held"
    return Reason("history", "possible", "estimated", message)


def _story(entry: Entry, timeline: Timeline) -> str:
    lines, _ = _lines_held([entry], None)
    return f"{line_list(lines) + ' ' if lines else ''}{WAYS_IN[entry.sighting.via]} {_ago(timeline.turns - entry.turn)}"


def _age(entry: Entry, timeline: Timeline) -> Age:
    return Age(timeline.turns - entry.turn, sum(cut.position > entry.position for cut in timeline.cuts))


def _ago(turns: int) -> str:
    return f"{counted(turns, 'turn')} ago" if turns else "on the latest turn"
