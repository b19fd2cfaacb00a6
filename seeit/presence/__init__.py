"""Stage 2, presence: is the file's text in front of the model now?"""

from typing import NamedTuple

from seeit.chats.events import TO_THE_END, merge_ranges
from seeit.chats.timeline import Entry, Timeline
from seeit.ignore.access import AccessResult
from seeit.model import Age, Dispute, LineRanges, Presence, Reason, line_list
from seeit.presence import reasons as retelling
from seeit.presence.certainty import certainty_of
from seeit.presence.content_limits import line_count
from seeit.presence.conversation import Conversation
from seeit.presence.instructions import injection
from seeit.workspace.files import modified

# An edit by the agent reaches the disk a little after its message is stamped.
_EDIT_SLACK_SECONDS = 120
_CHANGED = Reason(
    "history", "changed", "observed", "has changed on disk since, so the model's copy may be stale"
)


class PresenceResult(NamedTuple):
    """The reason that decides `presence` comes first."""

    presence: Presence
    reasons: tuple[Reason, ...] = ()
    disputes: tuple[Dispute, ...] = ()
    lines: LineRanges | None = None
    total_lines: int | None = None
    age: Age | None = None


UNKNOWN = PresenceResult("unknown")


def presence_of(path: str, access_result: AccessResult, conversation: Conversation) -> PresenceResult:
    standing = UNKNOWN if conversation.is_unknown else _from_chat(path, access_result, conversation)
    instruction = conversation.instruction(path)
    if instruction is None:
        return standing
    reason, disputes = injection(instruction, access_result.access, conversation.in_context)
    if reason.effect != "injects" or standing.presence == "attached":
        return standing._replace(reasons=(*standing.reasons, reason))
    history = tuple(each for each in standing.reasons if each.stage != "chat")
    return standing._replace(presence="injected", reasons=(reason, *history), disputes=disputes)


def _from_chat(path: str, access_result: AccessResult, conversation: Conversation) -> PresenceResult:
    timeline = conversation.timeline
    entries = conversation.entries(path)
    certainties = {
        entry: certainty_of(entry.event, access_result, conversation.resolver.workspace) for entry in entries
    }
    entered = [entry for entry in entries if certainties[entry] in ("certain", "likely")]
    unsure = [
        entry
        for entry in entries
        if certainties[entry] in ("possible", "unproven") and entry.fate != "elsewhere"
    ]
    if kept := [entry for entry in entered if entry.fate == "kept"]:
        standing = _still_there(path, access_result, kept, conversation)
    elif lost := [entry for entry in entered if entry.fate != "elsewhere"]:
        standing = _no_longer_there(lost[-1], access_result, timeline)
    else:
        standing = UNKNOWN if unsure else _never_there(path, access_result, entered, conversation)
    asides = retelling.without_text(path, entries, timeline)
    asides += (retelling.unsure(entry, timeline) for entry in unsure[-1:])
    return standing._replace(reasons=(*standing.reasons, *asides))


def _still_there(
    path: str, access_result: AccessResult, kept: list[Entry], conversation: Conversation
) -> PresenceResult:
    timeline, last = conversation.timeline, kept[-1]
    file = conversation.resolver.workspace.absolute(path)
    lines, total = _lines_held(kept, None if access_result.access == "blocked" else file)
    story = retelling.story(last, timeline)
    if lines:
        story += f"; the model has {line_list(lines)}" + (f" of {total:,}" if total else "")
    evidence = "estimated" if conversation.absence_evidence == "estimated" else last.event.evidence
    attached = [
        each for each in kept if each.turn == timeline.turns and each.event.via in ("mention", "selection")
    ]
    reasons = [
        *(retelling.attached(entry, timeline) for entry in attached[:1]),
        Reason("history", "kept", evidence, story),
    ]
    written, seen = modified(file), last.event.time
    if written and seen and written > seen + _EDIT_SLACK_SECONDS * (last.event.via == "edit"):
        reasons.append(_CHANGED)
    return PresenceResult(
        "attached" if attached else "read", tuple(reasons), (), lines, total, _age(last, timeline)
    )


def _no_longer_there(last: Entry, access_result: AccessResult, timeline: Timeline) -> PresenceResult:
    age, (lines, total) = _age(last, timeline), _lines_held([last], None)
    # A later gap may hide another read. For a blocked file that changes nothing: it has leaked either way.
    causes = [cause for position, cause in timeline.unreadable if position > last.position]
    if last.fate == "unknown" or (causes and access_result.access != "blocked"):
        cause = causes[0] if causes else "the store lists it neither as live nor as summarized"
        message = f"{retelling.story(last, timeline, lines)}; whether it is still there is unknown: {cause}"
        return PresenceResult(
            "unknown", (Reason("history", "unknown", last.event.evidence, message),), age=age
        )
    reasons = (retelling.summarized(last, timeline, lines),)
    return PresenceResult("summarized", reasons, (), (), total, age._replace(summaries=max(age.summaries, 1)))


def _never_there(
    path: str, access_result: AccessResult, left_behind: list[Entry], conversation: Conversation
) -> PresenceResult:
    causes = [cause for _, cause in conversation.timeline.unreadable]
    if causes := causes or ([] if conversation.absence_evidence else conversation.failures):
        return PresenceResult(
            "unknown", (Reason("chat", "unknown", "observed", f"the chat cannot be read: {causes[0]}"),)
        )
    found = (left_behind[-1], left_behind[-1].where) if left_behind else conversation.elsewhere(path)
    if found and certainty_of(found[0].event, access_result, conversation.resolver.workspace) != "unproven":
        entry, where = found
        message = f"{retelling.WAYS_IN[entry.event.via]} only {where}"
        return PresenceResult("elsewhere", (Reason("chat", "elsewhere", entry.fate_evidence, message),))
    if conversation.absence_evidence == "estimated":
        message = "is not in what this store records, which is not everything"
        return PresenceResult("absent", (Reason("history", "absent", "estimated", message),))
    return PresenceResult("absent") if conversation.absence_evidence else UNKNOWN


def _lines_held(entries: list[Entry], file: str | None) -> tuple[LineRanges | None, int | None]:
    """The merged ranges, and the file's length: as the chat gives it, or else as `file` has it now."""
    file_events = [entry.event for entry in entries]
    recorded = next((each.total_lines for each in reversed(file_events) if each.total_lines), None)
    total = recorded or (line_count(file) if file else None)
    ranges = []
    for event in file_events:
        for first, last in event.lines:
            # Only a request can reach past the end of the file.
            is_open_ended = last == TO_THE_END or event.outcome == "requested"
            end = event.total_lines or (total if is_open_ended else recorded)
            if end or last != TO_THE_END:
                ranges.append((first, min(last, end or last)))
    merged = merge_ranges(ranges)
    return merged or None, total if total and all(last <= total for _, last in merged) else None


def _age(entry: Entry, timeline: Timeline) -> Age:
    return Age(
        timeline.turns - entry.turn, sum(point.position > entry.position for point in timeline.summaries)
    )
