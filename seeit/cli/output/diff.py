"""`seeit diff`: changes grouped by the line responsible, the ones that matter most first."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from seeit.assistants import assistant_named
from seeit.changes.access import hides_source
from seeit.changes.loosenings import with_titles
from seeit.changes.opened_ways import by_file, opened_sentence
from seeit.cli.output.json_records import Record, change_record, coverage_fields, fields_of, way_record
from seeit.cli.output.phrases import but_for_gaps, coverage_sentence, more_in_json, titles_of
from seeit.cli.output.startup import change_phrase, growth_phrase, standing_change_record
from seeit.cli.output.terminal import BLANK, Row, Span, asides, item, paragraph, row, section, table
from seeit.commands.diff import DiffResult
from seeit.core.model import Change
from seeit.core.records import grouped
from seeit.core.words import counted, joined, listed, location, why_secret

_MOST_FILES = 8
_MOST_GROUPS = 100
_PAST = {"is": "was", "has": "had"}


class _Group(NamedTuple):
    place: str
    pattern: str
    effect: str
    changes: list[Change]


def _urgency(change: Change) -> int:
    if change.opens_a_secret:
        return 0
    if change.before == "blocked":
        return 1
    return 2 if hides_source(change) else 3


def _warning(change: Change) -> str:
    if change.opens_a_secret:
        return "a secret, now readable" if change.before == "blocked" else "a secret, now found by search"
    if change.before == "blocked":
        return "now readable"
    return "source" if hides_source(change) else ""


def _place(change: Change) -> str:
    place = change.cause.source or change.cause.stage
    if change.is_removed:
        return f"{place} (removed)"
    if not change.cause.applied:
        return f"{place} (no longer in force)"
    if change.moved_from and change.cause.effect != "reincludes":
        return f"{change.arrival} {'out of' if change.opens else 'into'} {place}"
    return place


def _remark(change: Change) -> str:
    return ", ".join(filter(None, [change.moved_from and f"from {change.moved_from}", _warning(change)]))


def _groups(difference: DiffResult) -> list[_Group]:
    """Groups the changes by line. Assistants for which the same files change share a group."""
    own = grouped(
        ((_place(each), each.cause.pattern or "", f"{each.before} -> {each.after}", each.assistant), each)
        for each in sorted(difference.changes, key=_urgency)
    )
    shared: dict[tuple[object, ...], list[_Group]] = {}
    for (place, pattern, effect, _), changes in own.items():
        alike = (changes[0].before == "blocked", changes[0].opens, *(change.path for change in changes))
        shared.setdefault(alike, []).append(_Group(place, pattern, effect, changes))
    return [
        first._replace(effect=_effect([each.changes[0] for each in (first, *others)], difference))
        for first, *others in shared.values()
    ]


def _effect(changes: list[Change], difference: DiffResult) -> str:
    """Says how access changes and for whom, given one change of each assistant."""
    before, after = (
        joined(dict.fromkeys(getattr(each, side) for each in changes), "or") for side in ("before", "after")
    )
    whom = _for_whom(dict.fromkeys(each.assistant for each in changes), difference)
    return f"{before} -> {after}{whom}{_other_lines(changes)}"


def _other_lines(changes: list[Change]) -> str:
    others = list(dict.fromkeys(each.cause.source or each.cause.stage for each in changes))[1:]
    return f" (also {listed(others, 4)})" if others else ""


def _for_whom(names: Iterable[str], difference: DiffResult) -> str:
    return f" for {titles_of(map(assistant_named, names))}" if len(difference.assistants) > 1 else ""


def _headline(difference: DiffResult) -> str:
    changes = difference.changes
    if not changes:
        whom = titles_of(difference.assistants)
        if others := _other_news(difference):
            said = joined(others)
            return (
                f"{said[0].upper()}{said[1:]}. No file that git already sees changes its access for {whom}."
            )
        start = "The ignore rules change, but" if difference.has_new_lines else "Nothing changes:"
        start = "Outside the submodules," if difference.touched_submodules else start
        but = but_for_gaps(difference.coverage)
        return f"{start} every file that git sees keeps its access for {whom}{but}."
    whom = titles_of(map(assistant_named, dict.fromkeys(each.assistant for each in changes)))
    parts = [f"Access changes for {counted(len({change.path for change in changes}), 'file')} ({whom})"]
    if secrets := len({change.path for change in changes if change.opens_a_secret}):
        parts.append(f"{counted(secrets, 'secret')} can now be read or found")
    if opened := len({each.path for each in changes if each.before == "blocked" and not each.secret}):
        parts.append(f"{counted(opened, 'other file' if secrets else 'file')} no longer blocked")
    if source := len({change.path for change in changes if hides_source(change)}):
        parts.append(f"{counted(source, 'source file')} newly excluded")
    return "; ".join([*parts, *_other_news(difference)]) + "."


def _other_news(difference: DiffResult) -> list[str]:
    news = (
        (difference.lost, "a protection is switched off"),
        (difference.loosenings, "a setting gives an assistant more reach"),
        (difference.opened_ways, "a way round a block opens"),
        (difference.unseen, "git-ignored files lose their block"),
        (any(each.sent for each in difference.new_secrets), "a secret is sent unasked"),
        (any(not each.sent for each in difference.new_secrets), "a new secret is not blocked"),
        (difference.policy, "the policy is weakened"),
        (difference.standing, "what is sent with every request changes"),
        (difference.instructions, "rule files apply differently"),
    )
    return [phrase for items, phrase in news if items]


def _alarms(difference: DiffResult) -> Iterator[tuple[str, str]]:
    """A label and a sentence for each thing that the list of changed files does not show."""
    for guard in dict.fromkeys(guard for _, guard in difference.lost):
        yield "Lost protection", f"{guard.loss}."
    yield from _loosenings(difference)
    for path, names, ways in by_file(difference.opened_ways):
        yield "Way round a block", f"{opened_sentence(path, ways)}{_for_whom(names, difference)}."
    whom: dict[tuple[str, str], list[str]] = {}
    unseen = grouped(((each.path, each.before == "blocked"), each) for each in difference.unseen)
    for (path, _), changes in unseen.items():
        line, effect = f"{_place(changes[0])} `{changes[0].cause.pattern}`", _effect(changes, difference)
        said = f"{line}: a local {path} would go from {effect.replace(' -> ', ' to ')}."
        yield "Secret" if changes[0].secret else "Git-ignored", said
    for path, name, access, secret, sent in difference.new_secrets:
        label, how = ("Sent unasked", sent) if sent else ("New secret", f"is {access}")
        whom.setdefault((label, f"{path} {why_secret(secret)}, and {how}"), []).append(name)
    for path, name, before, after in difference.instructions:
        said = f"{path} {after or 'is not loaded'} ({_in_the_past(before or 'is not loaded')})"
        whom.setdefault(("Rule", said), []).append(name)
    for (label, said), names in list(whom.items())[:_MOST_GROUPS]:
        yield label, f"{said}{_for_whom(names, difference)}."
    if len(whom) > _MOST_GROUPS:
        yield "More", f"{len(whom) - _MOST_GROUPS:,} like these (--format json lists them)."
    yield from (("Policy", f"{each.file}: {each.message}.") for each in difference.policy)
    if touched := listed(difference.touched_submodules, _MOST_FILES):
        yield "Left out", f"{touched}: run `seeit diff` inside a submodule for its files."


def _loosenings(difference: DiffResult) -> Iterator[tuple[str, str]]:
    found = with_titles(difference.loosenings)
    for loosening, whom in found[:_MOST_GROUPS]:
        label = "More reach" if loosening.is_wide else "A little more reach"
        yield label, f"{location(loosening.file, loosening.line)}: {loosening.message} ({whom})."
    if len(found) > _MOST_GROUPS:
        yield "More", f"{len(found) - _MOST_GROUPS:,} like these (--format json lists them)."


def _in_the_past(message: str) -> str:
    verb, _, rest = message.partition(" ")
    return f"before, it {_PAST.get(verb, verb)} {rest}"


def _standing(difference: DiffResult) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    by_name = grouped((each.assistant, each) for each in difference.standing)
    alike = grouped((tuple(map(change_phrase, own)), name) for name, own in by_name.items())
    for phrases, names in alike.items():
        whom = f"{titles_of(map(assistant_named, names))} send{'s' * (len(names) == 1)}"
        heading = f"What {whom} with every request {growth_phrase(by_name[names[0]])}"
        if len(phrases) > _MOST_FILES:
            heading += f" (the largest {_MOST_FILES} of {len(phrases):,} changes)"
        yield f"{heading}:", list(phrases[:_MOST_FILES])


def diff_rows(difference: DiffResult) -> Iterator[Row]:
    yield from (Row(prose="seeit diff", kind="title"), row(prose=_headline(difference)))
    yield from section(
        "", (row(Span(f"{label}: ", "warning"), prose=said) for label, said in _alarms(difference))
    )
    for heading, items in _standing(difference):
        yield from section(heading, table(items, indent="    "))
    groups = _groups(difference)
    for place, pattern, effect, changes in groups[:_MOST_GROUPS]:
        said = f"{effect}, {counted(len(changes), 'file')}"
        yield from (BLANK, row(place, "  ", Span(pattern, "bold"), "  ", prose=said))
        for change in changes[:_MOST_FILES]:
            style = "error" if change.opens_a_secret else "warning"
            yield item(change.path, "  ", Span(_remark(change), style))
        yield from more_in_json(len(changes) - _MOST_FILES, "    ")
    yield from more_in_json(len(groups) - _MOST_GROUPS, "")
    others = " Other repositories inside this one were not compared." if difference.left_out else ""
    yield from (*paragraph(coverage_sentence(difference.coverage) + others), *asides(difference.notices))


def diff_json(difference: DiffResult) -> Record:
    return {
        "base": difference.base,
        "head": difference.head,
        "assistants": [each.name for each in difference.assistants],
        **coverage_fields(difference.coverage),
        "lost_protections": [
            fields_of(each, "name", "file", "setting") | {"assistant": name} for name, each in difference.lost
        ],
        "loosenings": [
            fields_of(loosening, "assistant", "file", "line", "setting", "message")
            for loosening in difference.loosenings
        ],
        "opened_ways": [
            {"path": path, "assistant": name} | way_record(way) for path, name, way in difference.opened_ways
        ],
        "secret_names": list(map(change_record, difference.unseen)),
        "new_secrets": [
            fields_of(each, "path", "assistant", "access") | {"sent": bool(each.sent)}
            for each in difference.new_secrets
        ],
        "policy": [fields_of(each, "file", "key", "entry", "message") for each in difference.policy],
        "submodules": difference.left_out,
        "instructions": [
            fields_of(each, "path", "assistant", "before", "after") for each in difference.instructions
        ],
        "standing": list(map(standing_change_record, difference.standing)),
        "changes": map(change_record, sorted(difference.changes, key=_urgency)),
    }
