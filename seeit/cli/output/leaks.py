"""`seeit leaks`."""

import json
from collections.abc import Iterator

from seeit.cli.output.json_records import Record, document, fields_of
from seeit.cli.output.phrases import chat_name
from seeit.cli.output.terminal import BLANK, Cell, Row, Span, row, table
from seeit.commands.leaks import BLIND_SPOTS, Leak, Leaks
from seeit.core.words import counted, listed
from seeit.presence.wording import way_in

_DOUBTS = {"certain": "", "likely": " (probable leak)", "possible": " (possible leak)", "unproven": ""}


def leaks_text(leaks: Leaks) -> Iterator[Row]:
    yield _headline(leaks)
    if leaks.found:
        yield from (BLANK, *_table(leaks.found), BLANK, row(prose="Rotate any secret that these files hold."))
    if leaks.unproven:
        yield from (
            BLANK,
            row(
                prose=(
                    "The model asked for these blocked files, "
                    "and the chat does not record whether it got them:"
                )
            ),
        )
        yield from _table(leaks.unproven)
    chats = ", ".join(f"{name} {number:,}" for name, number in leaks.chats_read.items())
    method = "their text and by name" if leaks.by_contents else "name only, as --names-only asks"
    yield from (BLANK, row(Span("Chats read: ", "dim"), prose=f"{chats}. Files were looked for by {method}."))
    if leaks.not_compared:
        files = listed(leaks.not_compared)
        yield row(Span("By name only: ", "dim"), prose=f"{files} (too large, too many, or not readable).")
    yield row(Span("seeit cannot see: ", "dim"), prose=f"{'; '.join(BLIND_SPOTS)}.")


def _headline(leaks: Leaks) -> Row:
    chats = f"in the {counted(sum(leaks.chats_read.values()), 'chat')} read"
    gaps = []
    if leaks.chats_unreadable:
        gaps.append(f"{leaks.chats_unreadable:,} could not be read at all")
    if leaks.chats_incomplete:
        gaps.append(f"{leaks.chats_incomplete:,} {'is' if leaks.chats_incomplete == 1 else 'are'} incomplete")
    ending = f"{chats}, but {' and '.join(gaps)}." if gaps else f"{chats}."
    if not (gaps or any(leaks.chats_read.values())):
        return row(prose="No chat of this workspace was found: `seeit sources` shows where seeit looked.")
    if not leaks.found:
        return row(prose=f"No leak was found {ending}")
    certain = {leak.path for leak in leaks.found if leak.certainty == "certain"}
    possible = {leak.path for leak in leaks.found} - certain
    counts = ((certain, "leaked"), (possible, "possibly leaked"))
    summary = ", ".join(f"{counted(len(paths), 'file')} {what}" for paths, what in counts if paths)
    return row(Span(summary, "leaked"), ", ", prose=ending.replace(", but", ";"))


def _table(leaks: list[Leak]) -> Iterator[Row]:
    rows: list[list[Cell]] = [
        [
            each.path,
            Span(each.access, each.access),
            each.assistant,
            chat_name(each.chat, short=True),
            each.turn,
            way_in(each.via, each.tool) + _DOUBTS[each.certainty],
        ]
        for each in leaks
    ]
    return table(rows, ["file", "access", "assistant", "chat", "turn", "way in"], "  ")


def leaks_json(root: str, notices: list[str], leaks: Leaks) -> Iterator[str]:
    fields = {
        "chats_read": sum(leaks.chats_read.values()),
        "chats_by_assistant": leaks.chats_read,
        "chats_incomplete": leaks.chats_incomplete + leaks.chats_unreadable,
        "chats_unreadable": leaks.chats_unreadable,
        "judged_by": "contents" if leaks.by_contents else "names",
        "not_compared": leaks.not_compared,
        "cannot_see": BLIND_SPOTS,
        "unproven": [_record(leak) for leak in leaks.unproven],
    }
    return document(root, notices, fields, "leaks", (json.dumps(_record(leak)) for leak in leaks.found))


def _record(leak: Leak) -> Record:
    record = fields_of(leak, "path", "assistant", "turn", "via", "access", "certainty")
    return record | {"chat": leak.chat.id, "chat_name": leak.chat.name}
