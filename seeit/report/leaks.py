"""`seeit leaks`."""

import json
from collections.abc import Iterator

from seeit.model import counted
from seeit.presence.reasons import WAYS_IN
from seeit.report.json_records import Record, document
from seeit.report.phrases import chat_name
from seeit.report.table import table
from seeit.report.terminal import BLANK, Row, Span, row
from seeit.surveys.leaks import BLIND_SPOTS, Leak, Leaks

_DOUBTS = {"certain": "", "likely": " (probable leak)", "possible": " (possible leak)", "unproven": ""}


def leaks_text(leaks: Leaks) -> Iterator[Row]:
    chats = counted(leaks.chats_read, "chat")
    certain = {leak.path for leak in leaks.found if leak.certainty == "certain"}
    possible = {leak.path for leak in leaks.found} - certain
    if leaks.found:
        parts = [
            f"{counted(len(paths), 'file')} {what}"
            for paths, what in ((certain, "leaked"), (possible, "possibly leaked"))
            if paths
        ]
        yield from (row(Span(", ".join(parts), "leaked"), f", in the {chats} read."), BLANK)
        yield from _table(leaks.found)
        yield from (BLANK, row(prose="Rotate any secret that these files hold."))
    else:
        yield row(prose=f"No leak was found in the {chats} read.")
    if leaks.unproven:
        yield from (
            BLANK,
            row(prose="Asked for while blocked; the store does not say whether the block held:"),
        )
        yield from _table(leaks.unproven)
    if leaks.chats_incomplete:
        yield from (
            BLANK,
            row(prose=f"{counted(leaks.chats_incomplete, 'chat')} could not be read in full."),
        )
    yield from (BLANK, row(Span("seeit cannot see: ", "dim"), prose=f"{'; '.join(BLIND_SPOTS)}."))


def _table(leaks: list[Leak]) -> Iterator[Row]:
    rows = [
        (
            each.path,
            Span(each.access, each.access),
            chat_name(each.chat),
            each.turn,
            WAYS_IN[each.via] + _DOUBTS[each.certainty],
        )
        for each in leaks
    ]
    return table(rows, ["file", "access", "chat", "turn", "way in"], "  ")


def leaks_json(root: str, notices: list[str], leaks: Leaks) -> Iterator[str]:
    fields = {
        "chats_read": leaks.chats_read,
        "chats_incomplete": leaks.chats_incomplete,
        "cannot_see": BLIND_SPOTS,
        "unproven": [_record(leak) for leak in leaks.unproven],
    }
    return document(root, notices, fields, "leaks", (json.dumps(_record(leak)) for leak in leaks.found))


def _record(leak: Leak) -> Record:
    return {
        "path": leak.path,
        "chat": leak.chat.id,
        "turn": leak.turn,
        "via": leak.via,
        "chat_name": leak.chat.name,
        "access": leak.access,
        "certainty": leak.certainty,
    }
