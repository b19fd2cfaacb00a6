"""`seeit diff`: changes grouped by the line responsible, the ones that matter most first."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from seeit.assistants import assistant_named
from seeit.model import Change, counted, listed
from seeit.report import markdown
from seeit.report.json_records import change_record, document
from seeit.report.standing import change_phrase, growth_phrase, standing_change_record
from seeit.report.table import table
from seeit.report.terminal import BLANK, Row, Span, row
from seeit.surveys.changes import hides_code, opens_a_secret
from seeit.surveys.diff import DiffResult

_MOST_FILES = 8
_MOST_GROUPS = 100


class _Group(NamedTuple):
    place: str
    pattern: str
    effect: str
    changes: list[Change]


def _urgency(change: Change) -> int:
    if opens_a_secret(change):
        return 0
    return 1 if hides_code(change) else 2


def _warning(change: Change) -> str:
    if opens_a_secret(change):
        return (
            "secret-looking, now readable" if change.before == "blocked" else "secret-looking, now in search"
        )
    return "source" if hides_code(change) else ""


def _place(change: Change) -> str:
    place = change.cause.source or change.cause.stage
    return f"{place} (removed)" if change.is_removed else place


def _groups(difference: DiffResult) -> list[_Group]:
    several = len({change.assistant for change in difference.changes}) > 1
    groups: dict[tuple[str, str, str], list[Change]] = {}
    for change in sorted(difference.changes, key=_urgency):
        effect = f"{change.before} -> {change.after}"
        if several:
            effect += f" for {change.assistant}"
        groups.setdefault((_place(change), change.cause.pattern or "", effect), []).append(change)
    return [_Group(*key, changes) for key, changes in groups.items()]


def _headline(difference: DiffResult) -> str:
    changes = difference.changes
    whom = listed(
        [assistant_named(name).title for name in dict.fromkeys(each.assistant for each in changes)]
        or difference.titles,
        5,
    )
    if not changes and difference.secret_names:
        return f"No file that git sees changes access for {whom}, but secrets outside git would."
    if not changes and difference.standing:
        return f"Every file that git sees keeps its access for {whom}, but each request changes."
    if not changes:
        return f"Nothing changes: every file that git sees keeps its access for {whom}."
    parts = [f"Access changes for {counted(len({change.path for change in changes}), 'file')} ({whom})"]
    if secrets := len({change.path for change in changes if opens_a_secret(change)}):
        parts.append(f"{counted(secrets, 'secret-looking file')} more exposed")
    if source := len({change.path for change in changes if hides_code(change)}):
        parts.append(f"{counted(source, 'source file')} newly excluded")
    return "; ".join(parts) + "."


def _secret_names(difference: DiffResult) -> Iterator[str]:
    for change in difference.secret_names:
        line_said = f"{_place(change)} `{change.cause.pattern}`"
        whom = f" for {change.assistant}" if len(difference.titles) > 1 else ""
        yield f"{line_said}: a local {change.path} would go from {change.before} to {change.after}{whom}."


def _standing(difference: DiffResult) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    for name in dict.fromkeys(change.assistant for change in difference.standing):
        own = [change for change in difference.standing if change.assistant == name]
        heading = f"What {assistant_named(name).title} sends with every request {growth_phrase(own)}"
        if len(own) > _MOST_FILES:
            heading += f" (the largest {_MOST_FILES} of {len(own):,} changes)"
        yield f"{heading}:", [change_phrase(change) for change in own[:_MOST_FILES]]


def diff_text(difference: DiffResult) -> Iterator[Row]:
    yield row(prose=_headline(difference))
    if difference.secret_names:
        yield BLANK
    yield from (row(Span("Secret: ", "error"), prose=each) for each in _secret_names(difference))
    for heading, items in _standing(difference):
        yield from (BLANK, row(prose=heading), *table(items, indent="    "))
    for place, pattern, effect, changes in _groups(difference):
        yield from (
            BLANK,
            row(place, "  ", Span(pattern, "bold"), "  ", prose=f"{effect}, {counted(len(changes), 'file')}"),
        )
        for change in changes[:_MOST_FILES]:
            yield row(
                "    ",
                change.path,
                "  ",
                Span(_warning(change), "error" if opens_a_secret(change) else "warning"),
            )
        if len(changes) > _MOST_FILES:
            yield row(
                "    ", Span(f"and {len(changes) - _MOST_FILES:,} more (--format json lists them)", "dim")
            )


def diff_markdown(difference: DiffResult) -> Iterator[str]:
    yield f"### seeit diff\n\n{_headline(difference)}\n"
    yield from (f"\n**Secret:** {markdown.prose(each)}\n" for each in _secret_names(difference))
    for heading, items in _standing(difference):
        yield f"\n{heading}\n\n"
        yield from (f"- {markdown.code(label)}: {how.replace('->', 'to')}\n" for label, how in items)
    groups = _groups(difference)
    for place, pattern, effect, changes in groups[:_MOST_GROUPS]:
        rule = markdown.code(place) + (f" {markdown.code(pattern)}" if pattern else "")
        yield f"\n{rule}: **{effect.replace('->', 'to')}**, {counted(len(changes), 'file')}\n\n"
        for change in changes[:_MOST_FILES]:
            yield f"- {markdown.code(change.path)}{f' ({_warning(change)})' if _warning(change) else ''}\n"
        if len(changes) > _MOST_FILES:
            yield f"- and {len(changes) - _MOST_FILES:,} more\n"
    if len(groups) > _MOST_GROUPS:
        yield f"\nAnd {counted(len(groups) - _MOST_GROUPS, 'more line')} with changes.\n"
    yield from (f"\n> {markdown.prose(notice)}\n" for notice in difference.notices)


def diff_json(root: str, difference: DiffResult) -> Iterator[str]:
    records = (json.dumps(change_record(change)) for change in sorted(difference.changes, key=_urgency))
    names = [change_record(change) for change in difference.secret_names]
    standing = [standing_change_record(change) for change in difference.standing]
    fields = {"base": difference.base, "head": difference.head, "secret_names": names, "standing": standing}
    return document(root, difference.notices, fields, "changes", records)
