"""`seeit diff`: changes grouped by the line responsible, the ones that matter most first."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from seeit.assistants import assistant_named
from seeit.changes.access import hides_source
from seeit.changes.loosenings import with_titles
from seeit.changes.opened_ways import by_file, opened_sentence
from seeit.cli.output.json_records import Record, change_record, coverage_fields, fields_of, way_record
from seeit.cli.output.phrases import but_for_gaps, capitalized, coverage_sentence, more_in_json, titles_of
from seeit.cli.output.startup import change_phrase, growth_phrase, standing_change_record
from seeit.cli.output.terminal import BLANK, Row, Span, asides, item, labelled, paragraph, row, section, table
from seeit.commands.diff import DiffResult
from seeit.core.model import Change
from seeit.core.records import grouped
from seeit.core.words import counted, joined, listed, location, why_secret

_MOST_FILES = 8
_MOST_GROUPS = 100
_PAST = {"is": "was", "has": "had"}


class _Group(NamedTuple):
    changes: list[Change]
    effect: str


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
    by_line = grouped(
        ((_place(change), change.cause.pattern or "", change.before, change.after, change.assistant), change)
        for change in sorted(difference.changes, key=_urgency)
    )
    alike = grouped(
        ((changes[0].before == "blocked", changes[0].opens, *(change.path for change in changes)), changes)
        for changes in by_line.values()
    )
    return [
        _Group(lists[0], _effect([changes[0] for changes in lists], difference)) for lists in alike.values()
    ]


def _effect(changes: list[Change], difference: DiffResult) -> str:
    """Says how access changes and for whom, given one change of each assistant."""
    before = joined(dict.fromkeys(change.before for change in changes), "or")
    after = joined(dict.fromkeys(change.after for change in changes), "or")
    whom = _for_whom(dict.fromkeys(change.assistant for change in changes), difference)
    _, *others = dict.fromkeys(change.cause.source or change.cause.stage for change in changes)
    return f"{before} -> {after}{whom}" + (f" (also {listed(others, 4)})" if others else "")


def _for_whom(names: Iterable[str], difference: DiffResult) -> str:
    return f" for {titles_of(map(assistant_named, names))}" if len(difference.assistants) > 1 else ""


def _headline(difference: DiffResult) -> str:
    changes = difference.changes
    if not changes:
        whom = titles_of(difference.assistants)
        if others := _other_news(difference):
            said = capitalized(joined(others))
            return f"{said}. No file that git already sees changes its access for {whom}."
        start = "The ignore rules change, but" if difference.has_new_lines else "Nothing changes:"
        if difference.touched_submodules:
            start = "Outside the submodules,"
        but = but_for_gaps(difference.coverage)
        return f"{start} every file that git sees keeps its access for {whom}{but}."
    whom = titles_of(map(assistant_named, dict.fromkeys(change.assistant for change in changes)))
    parts = [f"Access changes for {counted(len({change.path for change in changes}), 'file')} ({whom})"]
    if secrets := len({change.path for change in changes if change.opens_a_secret}):
        parts.append(f"{counted(secrets, 'secret')} can now be read or found")
    if opened := len({change.path for change in changes if change.before == "blocked" and not change.secret}):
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
        (any(secret.sent for secret in difference.new_secrets), "a secret is sent unasked"),
        (any(not secret.sent for secret in difference.new_secrets), "a new secret is not blocked"),
        (difference.policy, "the policy is weakened"),
        (difference.standing, "what is sent with every request changes"),
        (difference.instructions, "rule files apply differently"),
    )
    return [phrase for items, phrase in news if items]


def _alarms(difference: DiffResult) -> Iterator[Row]:
    """A row for each thing that the list of changed files does not show."""
    for guard in dict.fromkeys(guard for _, guard in difference.lost):
        yield labelled("Lost protection", f"{guard.loss}.")
    yield from _capped(list(_loosenings(difference)))
    for path, names, ways in by_file(difference.opened_ways):
        yield labelled("Way round a block", f"{opened_sentence(path, ways)}{_for_whom(names, difference)}.")
    unseen = grouped(((change.path, change.before == "blocked"), change) for change in difference.unseen)
    for changes in unseen.values():
        first = changes[0]
        effect = _effect(changes, difference).replace(" -> ", " to ")
        said = f"{_place(first)} `{first.cause.pattern}`: a local {first.path} would go from {effect}."
        yield labelled("Secret" if first.secret else "Git-ignored", said)
    yield from _capped(list(_secrets_and_rules(difference)))
    for weakening in difference.policy:
        yield labelled("Policy", f"{weakening.file}: {weakening.message}.")
    if touched := listed(difference.touched_submodules, _MOST_FILES):
        yield labelled("Left out", f"{touched}: run `seeit diff` inside a submodule for its files.")


def _capped(rows: list[Row]) -> Iterator[Row]:
    yield from rows[:_MOST_GROUPS]
    if len(rows) > _MOST_GROUPS:
        yield labelled("More", f"{len(rows) - _MOST_GROUPS:,} like these (--format json lists them).")


def _secrets_and_rules(difference: DiffResult) -> Iterator[Row]:
    news = []
    for path, name, access, secret, sent in difference.new_secrets:
        label, how = ("Sent unasked", sent) if sent else ("New secret", f"is {access}")
        news.append(((label, f"{path} {why_secret(secret)}, and {how}"), name))
    for path, name, before, after in difference.instructions:
        said = f"{path} {after or 'is not loaded'} ({_in_the_past(before or 'is not loaded')})"
        news.append((("Rule", said), name))
    for (label, said), names in grouped(news).items():
        yield labelled(label, f"{said}{_for_whom(names, difference)}.")


def _loosenings(difference: DiffResult) -> Iterator[Row]:
    for loosening, whom in with_titles(difference.loosenings):
        label = "More reach" if loosening.is_wide else "A little more reach"
        yield labelled(label, f"{location(loosening.file, loosening.line)}: {loosening.message} ({whom}).")


def _in_the_past(message: str) -> str:
    verb, _, rest = message.partition(" ")
    return f"before, it {_PAST.get(verb, verb)} {rest}"


def _standing(difference: DiffResult) -> Iterator[Row]:
    by_name = grouped((change.assistant, change) for change in difference.standing)
    alike = grouped((tuple(map(change_phrase, changes)), name) for name, changes in by_name.items())
    for phrases, names in alike.items():
        whom = f"{titles_of(map(assistant_named, names))} {'sends' if len(names) == 1 else 'send'}"
        heading = f"What {whom} with every request {growth_phrase(by_name[names[0]])}"
        if len(phrases) > _MOST_FILES:
            heading += f" (the largest {_MOST_FILES} of {len(phrases):,} changes)"
        yield from section(f"{heading}:", table(phrases[:_MOST_FILES], indent="    "))


def diff_rows(difference: DiffResult) -> Iterator[Row]:
    yield Row(prose="seeit diff", kind="title")
    yield row(prose=_headline(difference))
    yield from section("", _alarms(difference))
    yield from _standing(difference)
    groups = _groups(difference)
    for changes, effect in groups[:_MOST_GROUPS]:
        pattern = Span(changes[0].cause.pattern or "", "bold")
        yield BLANK
        yield row(_place(changes[0]), "  ", pattern, "  ", prose=f"{effect}, {counted(len(changes), 'file')}")
        for change in changes[:_MOST_FILES]:
            yield item(
                change.path, "  ", Span(_remark(change), "error" if change.opens_a_secret else "warning")
            )
        yield from more_in_json(len(changes) - _MOST_FILES, "    ")
    yield from more_in_json(len(groups) - _MOST_GROUPS, "")
    others = " Other repositories inside this one were not compared." if difference.left_out else ""
    yield from paragraph(coverage_sentence(difference.coverage) + others)
    yield from asides(difference.notices)


def diff_json(difference: DiffResult) -> Record:
    return {
        "base": difference.base,
        "head": difference.head,
        "assistants": [assistant.name for assistant in difference.assistants],
        **coverage_fields(difference.coverage),
        "lost_protections": [
            fields_of(guard, "name", "file", "setting") | {"assistant": name}
            for name, guard in difference.lost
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
            fields_of(secret, "path", "assistant", "access") | {"sent": bool(secret.sent)}
            for secret in difference.new_secrets
        ],
        "policy": [fields_of(change, "file", "key", "entry", "message") for change in difference.policy],
        "submodules": difference.left_out,
        "instructions": [
            fields_of(change, "path", "assistant", "before", "after") for change in difference.instructions
        ],
        "standing": list(map(standing_change_record, difference.standing)),
        "changes": map(change_record, sorted(difference.changes, key=_urgency)),
    }
