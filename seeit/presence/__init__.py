"""Questions 2, 4 and 5: is the file's text in front of the model now?"""

from typing import NamedTuple

from seeit.chats.events import TO_THE_END, merge_ranges
from seeit.chats.timeline import Entry, Timeline
from seeit.ignore.access import Ruling
from seeit.model import Age, Dispute, LineRanges, Presence, Reason, line_list
from seeit.presence import reasons as retelling
from seeit.presence.certainty import proof_of
from seeit.presence.content_limits import line_count
from seeit.presence.conversation import Conversation
from seeit.presence.instructions import injection
from seeit.workspace.files import modified

# An edit by the agent reaches the disk a little after its message is stamped.
_EDIT_SLACK_SECONDS = 120
_CHANGED = Reason(
    "history", "changed", "observed", "has changed on disk since, so the model's copy may be stale"
)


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
    reason, disputes = injection(instruction, ruling.access, conversation.in_context)
    if reason.effect != "injects" or standing.presence == "attached":
        return standing._replace(reasons=(*standing.reasons, reason))
    history = tuple(each for each in standing.reasons if each.stage != "chat")
    return standing._replace(presence="injected", reasons=(reason, *history), disputes=disputes)


def _from_chat(path: str, ruling: Ruling, conversation: Conversation) -> Standing:
    timeline = conversation.timeline
    entries = conversation.entries(path)
    proofs = {entry: proof_of(entry.sighting, ruling, conversation.judge.workspace) for entry in entries}
    entered = [entry for entry in entries if proofs[entry] in ("certain", "likely")]
    unsure = [
        entry for entry in entries if proofs[entry] in ("possible", "unproven") and entry.fate != "elsewhere"
    ]
    if kept := [entry for entry in entered if entry.fate == "kept"]:
        standing = _still_there(path, ruling, kept, conversation)
    elif lost := [entry for entry in entered if entry.fate != "elsewhere"]:
        standing = _no_longer_there(lost[-1], ruling, timeline)
    else:
        standing = UNKNOWN if unsure else _never_there(path, ruling, entered, conversation)
    asides = retelling.passing_references(path, entries, timeline)
    asides += (retelling.unsure(entry, timeline) for entry in unsure[-1:])
    return standing._replace(reasons=(*standing.reasons, *asides))


def _still_there(path: str, ruling: Ruling, kept: list[Entry], conversation: Conversation) -> Standing:
    timeline, last = conversation.timeline, kept[-1]
    file = conversation.judge.workspace.absolute(path)
    lines, total = _lines_held(kept, None if ruling.access == "blocked" else file)
    story = retelling.story(last, timeline)
    if lines:
        story += f"; the model has {line_list(lines)}" + (f" of {total:,}" if total else "")
    evidence = "estimated" if conversation.silence == "estimated" else last.sighting.evidence
    attached = [
        each for each in kept if each.turn == timeline.turns and each.sighting.via in ("mention", "selection")
    ]
    reasons = [
        *(retelling.attached(entry, timeline) for entry in attached[:1]),
        Reason("history", "kept", evidence, story),
    ]
    written, seen = modified(file), last.sighting.time
    if written and seen and written > seen + _EDIT_SLACK_SECONDS * (last.sighting.via == "edit"):
        reasons.append(_CHANGED)
    return Standing(
        "attached" if attached else "read", tuple(reasons), (), lines, total, _age(last, timeline)
    )


def _no_longer_there(last: Entry, ruling: Ruling, timeline: Timeline) -> Standing:
    age, (lines, total) = _age(last, timeline), _lines_held([last], None)
    # A later gap may hide another read. For a blocked file that changes nothing: it has leaked either way.
    causes = [cause for position, cause in timeline.gaps if position > last.position]
    if last.fate == "unknown" or (causes and ruling.access != "blocked"):
        cause = causes[0] if causes else "the store lists it neither as live nor as summarized"
        message = f"{retelling.story(last, timeline, lines)}; whether it is still there is unknown: {cause}"
        return Standing("unknown", (Reason("history", "unknown", last.sighting.evidence, message),), age=age)
    reasons = (retelling.summarized(last, timeline, lines),)
    return Standing("summarized", reasons, (), (), total, age._replace(summaries=max(age.summaries, 1)))


def _never_there(path: str, ruling: Ruling, left_behind: list[Entry], conversation: Conversation) -> Standing:
    causes = [cause for _, cause in conversation.timeline.gaps]
    if causes := causes or ([] if conversation.silence else conversation.failures):
        return Standing(
            "unknown", (Reason("chat", "unknown", "observed", f"the chat cannot be read: {causes[0]}"),)
        )
    found = (left_behind[-1], left_behind[-1].where) if left_behind else conversation.elsewhere(path)
    if found and proof_of(found[0].sighting, ruling, conversation.judge.workspace) != "unproven":
        entry, where = found
        message = f"{retelling.WAYS_IN[entry.sighting.via]} only {where}"
        return Standing("elsewhere", (Reason("chat", "elsewhere", entry.fate_evidence, message),))
    if conversation.silence == "estimated":
        message = "is not in what this store records, which is not everything"
        return Standing("absent", (Reason("history", "absent", "estimated", message),))
    return Standing("absent") if conversation.silence else UNKNOWN


def _lines_held(entries: list[Entry], file: str | None) -> tuple[LineRanges | None, int | None]:
    """The merged ranges, and the file's length: as the chat gives it, or else as `file` has it now."""
    sightings = [entry.sighting for entry in entries]
    recorded = next((each.total_lines for each in reversed(sightings) if each.total_lines), None)
    total = recorded or (line_count(file) if file else None)
    ranges = []
    for sighting in sightings:
        for first, last in sighting.lines:
            # Only a request can reach past the end of the file.
            is_open_ended = last == TO_THE_END or sighting.outcome == "requested"
            end = sighting.total_lines or (total if is_open_ended else recorded)
            if end or last != TO_THE_END:
                ranges.append((first, min(last, end or last)))
    merged = merge_ranges(ranges)
    return merged or None, total if total and all(last <= total for _, last in merged) else None


def _age(entry: Entry, timeline: Timeline) -> Age:
    return Age(timeline.turns - entry.turn, sum(cut.position > entry.position for cut in timeline.cuts))
