"""JSON that several commands share. It is written from explicit fields, so no rename inside can change it."""

import json
from collections.abc import Iterable, Iterator, Mapping
from json.encoder import encode_basestring_ascii as quoted
from typing import Any

from seeit.model import Change, ChatInfo, Dispute, Secret
from seeit.secrets.keys import without_keys

SCHEMA = 1
Record = dict[str, Any]
_RECORDS_AT_ONCE = 2000


def inert(text: str) -> str:
    """A GitHub runner obeys `##[`. It can only stand in a string, where this escape means the same.

    All JSON passes through here, so this is also where keys are taken out of it.
    """
    return without_keys(text).replace("##[", "#\\u0023[")


def document(
    root: str, notices: Iterable[str], fields: Mapping[str, object], key: str, records: Iterable[str]
) -> Iterator[str]:
    """One object, whose last field is a list with one encoded record on each line."""
    head = json.dumps({"schema": SCHEMA, "root": root, "notices": list(notices), **fields})
    yield inert(f'{head[:-1]}, "{key}": [')
    batch, separator = [], "\n"
    for record in records:
        batch.append(record)
        if len(batch) == _RECORDS_AT_ONCE:
            yield inert(separator + ",\n".join(batch))
            batch, separator = [], ",\n"
    yield inert(separator + ",\n".join(batch) if batch else "") + "\n]}\n"


def with_path(path: str, encoded_rest: str) -> str:
    """A record from its path and its other fields, which many files share and which are encoded once."""
    return f'{{"path": {quoted(path)}, {encoded_rest[1:]}'


def dispute_record(dispute: Dispute) -> Record:
    return {"access": dispute.access, "message": dispute.message}


def chat_record(chat: ChatInfo) -> Record:
    return {
        "id": chat.id,
        "name": chat.name,
        "store": chat.store,
        "layout": chat.layout,
        "updated": chat.updated,
        "mode": chat.mode,
        "tokens_used": chat.tokens_used,
        "token_limit": chat.token_limit,
        "categories": [{"name": name, "tokens": tokens} for name, tokens in chat.categories],
    }


def change_record(change: Change) -> Record:
    return {
        "path": change.path,
        "before": change.before,
        "after": change.after,
        "file": change.cause.file,
        "line": change.cause.line,
        "pattern": change.cause.pattern,
        "removed": change.is_removed,
        "assistant": change.assistant,
        "secret": change.secret is not None,
    } | ({"from": change.moved_from, "copied": change.is_copy} if change.moved_from else {})


def secret_record(path: str, secret: Secret) -> Record:
    return {"path": path, "by": secret.by, "kind": secret.what or None, "lines": secret.lines}
