"""`seeit leaks`."""

import os
import time
from collections.abc import Iterator, Sequence

from seeit.cli.output.json_records import Record, fields_of
from seeit.cli.output.phrases import chat_name
from seeit.cli.output.terminal import BLANK, Cell, Row, Span, paragraph, row, section, table
from seeit.commands.leaks.reading import BLIND_SPOTS, Leak, LeakedKey, Leaks
from seeit.core.words import counted, joined, line_list, listed, location
from seeit.presence.wording import way_in

_DOUBTS = {"certain": "", "likely": " (probable leak)", "possible": " (possible leak)", "unproven": ""}


def leaks_text(leaks: Leaks) -> Iterator[Row]:
    yield leaks_headline(leaks)
    everything: list[Leak | LeakedKey] = [*leaks.keys, *leaks.found, *leaks.unproven_keys, *leaks.unproven]
    for project in dict.fromkeys(each.project for each in everything):
        if leaks.projects is not None:
            yield from (BLANK, row(Span(project or "An unknown project", "bold"), _if_deleted(project)))
        yield from _of_a_project(leaks, project)
    if leaks.keys or leaks.unproven_keys:
        yield from paragraph(
            "Rotate each key with its provider. Then record that with `seeit leaks --handled FINGERPRINT`."
        )
    elif leaks.found:
        yield from paragraph("Rotate any secret that these files hold.")
    yield from (BLANK, *_coverage(leaks))


def _if_deleted(project: str | None) -> str:
    return " (deleted)" if project and not os.path.isdir(project) else ""


def _of_a_project(leaks: Leaks, project: str | None) -> Iterator[Row]:
    yield from section("Keys to rotate:", _keys_table(leaks.keys, project))
    yield from section("Files whose text is in a chat:", _files_table(leaks.found, project))
    title = "These keys are in a chat store, which does not show whether the model got them:"
    yield from section(title, _keys_table(leaks.unproven_keys, project))
    title = "The model asked for these blocked files, and the chat does not record whether it got them:"
    yield from section(title, _files_table([each for each in leaks.unproven if each.via != "store"], project))


def _coverage(leaks: Leaks) -> Iterator[Row]:
    chats = ", ".join(f"{name} {number:,}" for name, number in leaks.chats_read.items())
    others = (
        f" Other files of the stores, searched as text: {leaks.other_files:,}." if leaks.other_files else ""
    )
    method = "their text and by name" if leaks.by_contents else "name only, as --names-only asks"
    yield row(Span("Chats read: ", "dim"), prose=f"{chats}.{others} Files were looked for by {method}.")
    if leaks.handled_keys:
        names = [
            (key.name or key.kind) + (f" (still in {key.path})" if key.path else "")
            for key in leaks.handled_keys
        ]
        yield row(Span("Marked as handled: ", "dim"), prose=f"{listed(names, 5)}.")
    if leaks.not_searched:
        yield row(Span("Not searched in full: ", "dim"), prose=f"{listed(leaks.not_searched, 5)}.")
    if files := [path for path in leaks.not_compared if path not in leaks.not_searched]:
        yield row(
            Span("By name only: ", "dim"), prose=f"{listed(files)} (too large, too many, or not readable)."
        )
    yield row(Span("seeit cannot see: ", "dim"), prose=f"{'; '.join(BLIND_SPOTS)}.")


def leaks_headline(leaks: Leaks) -> Row:
    chats = f"in the {counted(sum(leaks.chats_read.values()), 'chat')} read"
    chats += "" if leaks.projects is None else f" from {counted(leaks.projects, 'project')}"
    gaps = []
    if leaks.chats_unreadable:
        gaps.append(f"{leaks.chats_unreadable:,} could not be read at all")
    if leaks.chats_incomplete:
        gaps.append(f"{leaks.chats_incomplete:,} {'is' if leaks.chats_incomplete == 1 else 'are'} incomplete")
    if leaks.unproven_keys:
        gaps.append(f"{counted(len(leaks.unproven_keys), 'key')} may have been sent")
    if not leaks.by_contents:
        gaps.append("--names-only turns off the search for keys")
    elif leaks.not_searched and not gaps:
        gaps.append(f"{listed(leaks.not_searched)} could not be searched in full")
    ending = f"{chats}, but {joined(gaps)}." if gaps else f"{chats}."
    if not (gaps or leaks.keys or any(leaks.chats_read.values())):
        if leaks.chats_too_old:
            return row(
                prose=f"No chat was searched. --after leaves out {counted(leaks.chats_too_old, 'chat')}."
            )
        return row(prose="No chat of this workspace was found: `seeit sources` shows where seeit looked.")
    if leaks.handled_keys and not leaks.has_leaks:
        handled = counted(len(leaks.handled_keys), "key")
        return row(prose=f"Apart from {handled} that you marked as handled, no leak was found {ending}")
    if not leaks.has_leaks:
        return row(prose=f"No leak was found {ending}")
    certain = {(leak.project, leak.path) for leak in leaks.found if leak.certainty == "certain"}
    possible = {(leak.project, leak.path) for leak in leaks.found} - certain
    counts = (
        (leaks.keys, "key", "to rotate"),
        (certain, "file", "leaked"),
        (possible, "file", "possibly leaked"),
    )
    summary = ", ".join(f"{counted(len(found), noun)} {what}" for found, noun, what in counts if found)
    return row(Span(summary, "leaked"), ", ", prose=ending.replace(", but", ";"))


def _keys_table(keys: Sequence[LeakedKey], project: str | None) -> Iterator[Row]:
    rows: list[list[Cell]] = [
        [
            each.name or "-",
            each.kind.partition(" ")[2],
            location(each.path, each.line) or "in no file that was searched",
            ", ".join(each.assistants),
            *(time.strftime("%Y-%m-%d", time.localtime(at)) if at else "-" for at in (each.first, each.last)),
            each.fingerprint,
        ]
        for each in keys
        if each.project == project
    ]
    return table(
        rows, ["name", "kind", "where it is now", "assistants", "first", "last", "fingerprint"], "  "
    )


def _files_table(leaks: Sequence[Leak], project: str | None) -> Iterator[Row]:
    rows: list[list[Cell]] = [
        [
            each.path + (f" ({line_list(each.lines)})" if each.lines else ""),
            Span(each.access, each.access),
            each.assistant,
            chat_name(each.chat, short=True),
            each.turn,
            way_in(each.via, each.tool) + _DOUBTS[each.certainty],
        ]
        for each in leaks
        if each.project == project
    ]
    return table(rows, ["file", "access", "assistant", "chat", "turn", "way in"], "  ")


def _key_record(key: LeakedKey) -> Record:
    what = fields_of(key, "name", "kind", "fingerprint", "path", "line", "project")
    return what | fields_of(key, "assistants", "chats", "first", "last")


def leaks_json(leaks: Leaks) -> Record:
    return {
        **{
            name: list(map(_key_record, getattr(leaks, name)))
            for name in ("keys", "unproven_keys", "handled_keys")
        },
        "chats_read": sum(leaks.chats_read.values()),
        "chats_by_assistant": leaks.chats_read,
        "chats_incomplete": leaks.chats_incomplete + leaks.chats_unreadable,
        "chats_unreadable": leaks.chats_unreadable,
        "other_files": leaks.other_files,
        "judged_by": "contents" if leaks.by_contents else "names",
        "not_compared": leaks.not_compared,
        "not_searched": leaks.not_searched,
        "cannot_see": BLIND_SPOTS,
        "unproven": [leak_record(leak) for leak in leaks.unproven],
        "leaks": [leak_record(leak) for leak in leaks.found],
    }


def leak_record(leak: Leak) -> Record:
    record = fields_of(leak, "path", "project", "assistant", "turn", "via", "access", "certainty")
    return record | {"lines": leak.lines or None, "chat": leak.chat.id, "chat_name": leak.chat.name}
