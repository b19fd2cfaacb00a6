"""JSON that several commands share. It is written from explicit fields, so no rename inside can change it."""

import json
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from json.encoder import encode_basestring_ascii as quoted
from operator import attrgetter
from typing import Any

from seeit.core.model import Advice, Answer, Change, ChatInfo, Loading, OpenWay, Report, Secret
from seeit.secrets.decision import Coverage
from seeit.secrets.masking import without_keys

SCHEMA = 1
Record = dict[str, Any]
# A record's JSON in pieces, each of which holds whole fields. Many records can share a piece.
Encoded = tuple[str, ...]
_RECORDS_AT_ONCE = 2000
_REASON_FIELDS = ("stage", "effect", "applied", "file", "line", "pattern", "source", "evidence", "message")
_SHARED_FIELDS = attrgetter(*(field for field in Answer._fields if field not in ("path", "advice")))


def inert(text: str) -> str:
    """Makes JSON safe to print. It masks keys, and escapes `##[`, which a GitHub runner would obey."""
    return without_keys(text).replace("##[", "#\\u0023[")


def document(root: str, notices: Iterable[str], fields: Record) -> Iterator[str]:
    """The lines of one JSON object. Its last field is a list, with one record on each line."""
    *others, (key, records) = fields.items()
    head = json.dumps({"schema": SCHEMA, "root": root, "notices": list(notices), **dict(others)})
    yield inert(f'{head[:-1]}, "{key}": [')
    pending = (record if isinstance(record, tuple) else (json.dumps(record),) for record in records)
    separator = "\n"
    while batch := list(islice(pending, _RECORDS_AT_ONCE)):
        lines = ",\n".join(map("".join, batch))
        # Looking for keys is slow, so a piece that the records share is searched only once.
        pieces = "\n".join(dict.fromkeys(chain.from_iterable(batch)))
        yield separator
        yield lines if inert(pieces) == pieces else inert(lines)
        separator = ",\n"
    yield "\n]}\n"


def fields_of(value: object, *names: str) -> Record:
    """A record with some attributes of a value, whose names are also their names in the JSON."""
    return {name: getattr(value, name) for name in names}


def records_of(values: Iterable[object], *names: str) -> list[Record]:
    return [fields_of(value, *names) for value in values]


def with_path(path: str, *pieces: str) -> Encoded:
    """A record from its path and its other fields, which are encoded already."""
    return f'{{"path": {quoted(path)}', *pieces, "}"


def as_piece(fields: Record) -> str:
    """Encodes some fields to follow others in a record."""
    return f", {json.dumps(fields)[1:-1]}"


def way_record(way: OpenWay) -> Record:
    return fields_of(way, "way", "certain", "message") | ({"guard": way.guard} if way.guard else {})


def loading_record(loading: Loading) -> Record:
    return fields_of(loading, "state", "when", "cause")


def chat_record(chat: ChatInfo) -> Record:
    record = fields_of(chat, "id", "name", "store", "layout", "updated", "mode", "tokens_used", "token_limit")
    return record | {"categories": [{"name": name, "tokens": tokens} for name, tokens in chat.categories]}


def change_record(change: Change) -> Record:
    record = fields_of(change, "path", "before", "after") | fields_of(change.cause, "file", "line", "pattern")
    is_secret = change.secret is not None
    record |= {"removed": change.is_removed, "assistant": change.assistant, "secret": is_secret}
    if change.moved_from:
        record |= {"from": change.moved_from, "copied": change.is_copy}
    return record


def coverage_fields(coverage: Coverage) -> Record:
    judged_by = "contents" if coverage.contents else "names"
    return {"judged_by": judged_by, "not_searched": coverage.gaps, "samples": coverage.samples}


def secret_record(path: str, secret: Secret) -> Record:
    return {"path": path, "by": secret.by, "kind": secret.what or None, "lines": secret.lines}


def report_json(report: Report) -> Record:
    return {
        "chat": report.chat and chat_record(report.chat),
        "chats": {name: chat_record(chat) for name, chat in report.chats.items()},
        "judged_by": report.judged_by,
        "files": _answers(report),
    }


def _answers(report: Report) -> Iterator[Encoded]:
    """Encodes the answers. Most differ only in their path and advice, so the rest is encoded once."""
    encoded: dict[object, str] = {}
    for answer in report.files:
        # A folder's counts cannot be hashed.
        key = _SHARED_FIELDS(answer) if answer.counts is None else (answer.path, answer.assistant)
        if (shared := encoded.get(key)) is None:
            shared = encoded[key] = as_piece(_answer(answer, has_chat=answer.assistant in report.chats))
        yield with_path(answer.path, shared, _advice_piece(answer.advice))


@lru_cache(maxsize=64)
def _advice_piece(advice: tuple[Advice, ...]) -> str:
    return f', "advice": [{", ".join(map(_advice, advice))}]'


def _answer(answer: Answer, *, has_chat: bool) -> Record:
    record = fields_of(answer, "assistant", "exists", "verdict", "access", "presence", "secret") | {
        "channels": fields_of(answer.channels, "read", "search", "mention", "terminal"),
        "open_ways": list(map(way_record, answer.open_ways)),
        "reasons": records_of(answer.reasons, *_REASON_FIELDS),
        "disputes": records_of(answer.disputes, "access", "message"),
    }
    if has_chat or answer.age:
        record |= fields_of(answer, "lines", "total_lines")
        record["age"] = answer.age and fields_of(answer.age, "turns", "summaries")
    if answer.search:
        record["search"] = fields_of(answer.search, "pull", "terms", "rivals", "namesakes")
    if answer.loading:
        record["loading"] = loading_record(answer.loading)
    if answer.candidates is not None:
        record["candidates"] = records_of(answer.candidates, "path", "access")
    optional = fields_of(answer, "secret_by", "target", "counts", "brings")
    return record | {key: value for key, value in optional.items() if value is not None}


def _advice(advice: Advice) -> str:
    """Most paths have advice of their own. Encoding it by hand takes a third of the time of `json.dumps`."""
    edit = as_piece({"edit": fields_of(advice.edit, "file", "diff")}) if advice.edit else ""
    return f'{{"message": {quoted(advice.message)}, "lines": [{", ".join(map(quoted, advice.lines))}]{edit}}}'
