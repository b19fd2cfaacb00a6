"""`seeit diff`: changes grouped by the line responsible, the ones that matter most first."""

from collections.abc import Iterable, Iterator

from seeit.assistants import assistant_named
from seeit.changes.access import hides_source
from seeit.changes.loosenings import with_titles
from seeit.changes.opened_ways import by_file, opened_sentence
from seeit.cli.output import json_records
from seeit.cli.output.json_records import Record, change_record, fields_of, records_of, way_record
from seeit.cli.output.phrases import but_for_gaps, capitalized, coverage_rows, more_in_json, titles_of
from seeit.cli.output.startup import change_phrase, size_phrase, standing_change_record
from seeit.cli.output.terminal import BLANK, Row, Span, asides, item, labelled, row, section, table
from seeit.commands.diff import DiffResult
from seeit.core.model import Change
from seeit.core.records import grouped
from seeit.core.words import counted, joined, listed, location, why_secret

_MOST_FILES = 8
_MOST_GROUPS = 100
_PAST = {"is": "was", "has": "had"}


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


def _by_line(diff: DiffResult) -> Iterator[Row]:
    """The changes, under the line responsible. Assistants for which the same files change share a group."""
    by_line = grouped(
        ((_place(change), change.cause.pattern or "", change.before, change.after, change.assistant), change)
        for change in sorted(diff.changes, key=_urgency)
    )
    alike = grouped(
        ((changes[0].before == "blocked", changes[0].opens, *(change.path for change in changes)), changes)
        for changes in by_line.values()
    )
    for group in list(alike.values())[:_MOST_GROUPS]:
        effect = _effect([changes[0] for changes in group], diff)
        changes = group[0]
        pattern = Span(changes[0].cause.pattern or "", "bold")
        yield BLANK
        yield row(_place(changes[0]), "  ", pattern, "  ", prose=f"{effect}, {counted(len(changes), 'file')}")
        for change in changes[:_MOST_FILES]:
            origin = change.moved_from and f"from {change.moved_from}"
            remark = ", ".join(filter(None, [origin, _warning(change)]))
            yield item(change.path, "  ", Span(remark, "error" if change.opens_a_secret else "warning"))
        yield from more_in_json(len(changes) - _MOST_FILES, "    ")
    yield from more_in_json(len(alike) - _MOST_GROUPS, "")


def _effect(changes: list[Change], diff: DiffResult) -> str:
    """Says how access changes and for whom, given one change of each assistant."""
    before = joined(dict.fromkeys(change.before for change in changes), "or")
    after = joined(dict.fromkeys(change.after for change in changes), "or")
    whom = _for_whom(dict.fromkeys(change.assistant for change in changes), diff)
    _, *others = dict.fromkeys(change.cause.source or change.cause.stage for change in changes)
    return f"{before} -> {after}{whom}" + (f" (also {listed(others, 4)})" if others else "")


def _for_whom(names: Iterable[str], diff: DiffResult) -> str:
    return f" for {titles_of(map(assistant_named, names))}" if len(diff.assistants) > 1 else ""


def _headline(diff: DiffResult) -> str:
    changes = diff.changes
    if not changes:
        whom = titles_of(diff.assistants)
        if others := _other_news(diff):
            said = capitalized(joined(others))
            return f"{said}. No file that git already sees changes its access for {whom}."
        start = "The ignore rules change, but" if diff.has_new_lines else "Nothing changes:"
        if diff.touched_submodules:
            start = "Outside the submodules,"
        but = but_for_gaps(diff.coverage)
        return f"{start} every file that git sees keeps its access for {whom}{but}."
    whom = titles_of(map(assistant_named, dict.fromkeys(change.assistant for change in changes)))
    parts = [f"Access changes for {counted(len({change.path for change in changes}), 'file')} ({whom})"]
    if secrets := len({change.path for change in changes if change.opens_a_secret}):
        parts.append(f"{counted(secrets, 'secret')} can now be read or found")
    if opened := len({change.path for change in changes if change.before == "blocked" and not change.secret}):
        parts.append(f"{counted(opened, 'other file' if secrets else 'file')} no longer blocked")
    if source := len({change.path for change in changes if hides_source(change)}):
        parts.append(f"{counted(source, 'source file')} newly excluded")
    return "; ".join([*parts, *_other_news(diff)]) + "."


def _other_news(diff: DiffResult) -> list[str]:
    news = (
        (diff.lost, "a protection is switched off"),
        (diff.loosenings, "a setting gives an assistant more reach"),
        (diff.opened_ways, "a way round a block opens"),
        (diff.unseen, "git-ignored files lose their block"),
        (any(secret.sent for secret in diff.new_secrets), "a secret is sent unasked"),
        (any(not secret.sent for secret in diff.new_secrets), "a new secret is not blocked"),
        (diff.policy, "the policy is weakened"),
        (diff.standing, "what is sent with every request changes"),
        (diff.instructions, "rule files apply differently"),
    )
    return [phrase for items, phrase in news if items]


def _alarms(diff: DiffResult) -> Iterator[Row]:
    """A row for each thing that the list of changed files does not show."""
    for guard in dict.fromkeys(guard for _, guard in diff.lost):
        yield labelled("Lost protection", f"{guard.loss}.")
    reaches = []
    for loosening, whom in with_titles(diff.loosenings):
        said = f"{location(loosening.file, loosening.line)}: {loosening.message} ({whom})."
        reaches.append(labelled("More reach" if loosening.is_wide else "A little more reach", said))
    yield from _capped(reaches)
    for path, names, ways in by_file(diff.opened_ways):
        yield labelled("Way round a block", f"{opened_sentence(path, ways)}{_for_whom(names, diff)}.")
    unseen = grouped(((change.path, change.before == "blocked"), change) for change in diff.unseen)
    for changes in unseen.values():
        first = changes[0]
        effect = _effect(changes, diff).replace(" -> ", " to ")
        said = f"{_place(first)} `{first.cause.pattern}`: a local {first.path} would go from {effect}."
        yield labelled("Secret" if first.secret else "Git-ignored", said)
    yield from _capped(list(_secrets_and_rules(diff)))
    for weakening in diff.policy:
        yield labelled("Policy", f"{weakening.file}: {weakening.message}.")
    if touched := listed(diff.touched_submodules, _MOST_FILES):
        yield labelled("Left out", f"{touched}: run `seeit diff` inside a submodule for its files.")


def _capped(rows: list[Row]) -> Iterator[Row]:
    yield from rows[:_MOST_GROUPS]
    if len(rows) > _MOST_GROUPS:
        yield labelled("More", f"{len(rows) - _MOST_GROUPS:,} like these (--format json lists them).")


def _secrets_and_rules(diff: DiffResult) -> Iterator[Row]:
    news = []
    for path, name, access, secret, sent in diff.new_secrets:
        label, how = ("Sent unasked", sent) if sent else ("New secret", f"is {access}")
        news.append(((label, f"{path} {why_secret(secret)}, and {how}"), name))
    for path, name, before, after in diff.instructions:
        verb, _, rest = (before or "is not loaded").partition(" ")
        said = f"{path} {after or 'is not loaded'} (before, it {_PAST.get(verb, verb)} {rest})"
        news.append((("Rule", said), name))
    for (label, said), names in grouped(news).items():
        yield labelled(label, f"{said}{_for_whom(names, diff)}.")


def _standing(diff: DiffResult) -> Iterator[Row]:
    by_name = grouped((change.assistant, change) for change in diff.standing)
    alike = grouped((tuple(map(change_phrase, changes)), name) for name, changes in by_name.items())
    for phrases, names in alike.items():
        whom = f"{titles_of(map(assistant_named, names))} {'sends' if len(names) == 1 else 'send'}"
        how = "changes"
        if growth := sum(change.growth for change in by_name[names[0]]):
            how = f"{'grows' if growth > 0 else 'shrinks'} by {size_phrase(abs(growth))}"
        heading = f"What {whom} with every request {how}"
        if len(phrases) > _MOST_FILES:
            heading += f" (the largest {_MOST_FILES} of {len(phrases):,} changes)"
        yield from section(f"{heading}:", table(phrases[:_MOST_FILES], indent="    "))


def diff_rows(diff: DiffResult) -> Iterator[Row]:
    yield Row(prose="seeit diff", kind="title")
    yield row(prose=_headline(diff))
    yield from section("", _alarms(diff))
    yield from _standing(diff)
    yield from _by_line(diff)
    yield BLANK
    yield from coverage_rows(diff.coverage)
    if diff.left_out:
        yield row(prose="Other repositories inside this one were not compared.")
    yield from asides(diff.notices)


def diff_json(diff: DiffResult) -> Record:
    return {
        "base": diff.base,
        "head": diff.head,
        "assistants": [assistant.name for assistant in diff.assistants],
        **json_records.coverage_fields(diff.coverage),
        "lost_protections": [
            fields_of(guard, "name", "file", "setting") | {"assistant": name} for name, guard in diff.lost
        ],
        "loosenings": records_of(diff.loosenings, "assistant", "file", "line", "setting", "message"),
        "opened_ways": [
            {"path": path, "assistant": name} | way_record(way) for path, name, way in diff.opened_ways
        ],
        "secret_names": list(map(change_record, diff.unseen)),
        "new_secrets": [
            fields_of(secret, "path", "assistant", "access") | {"sent": bool(secret.sent)}
            for secret in diff.new_secrets
        ],
        "policy": records_of(diff.policy, "file", "key", "entry", "message"),
        "submodules": diff.left_out,
        "instructions": records_of(diff.instructions, "path", "assistant", "before", "after"),
        "standing": list(map(standing_change_record, diff.standing)),
        "changes": map(change_record, sorted(diff.changes, key=_urgency)),
    }
