"""JSON that several commands share. It is written from explicit fields, so no rename inside can change it."""

import json
from collections.abc import Iterable, Iterator, Mapping
from json.encoder import encode_basestring_ascii as quoted
from operator import attrgetter
from typing import Any

from seeit.core.model import Advice, Answer, Change, ChatInfo, Dispute, Reason, Report, Secret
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


_ALL_BUT_THE_PATH = attrgetter(*(field for field in Answer._fields if field != "path"))


def report_json(report: Report) -> Iterator[str]:
    chats = {name: chat_record(chat) for name, chat in report.chats.items()}
    fields = {"chat": report.chat and chat_record(report.chat), "chats": chats, "judged_by": report.judged_by}
    return document(report.root, report.notices, fields, "files", _answers(report))


def _answers(report: Report) -> Iterator[str]:
    """In a long list most files differ only in their path, so the rest is encoded once."""
    encoded: dict[object, str] = {}
    for answer in report.files:
        key = _ALL_BUT_THE_PATH(answer) if answer.counts is None else (answer.path, answer.assistant)
        if key not in encoded:
            encoded[key] = json.dumps(_answer(answer, answer.assistant in report.chats))
        yield with_path(answer.path, encoded[key])


def _answer(answer: Answer, has_chat: bool) -> Record:
    record: Record = {
        "assistant": answer.assistant,
        "exists": answer.exists,
        "verdict": answer.verdict,
        "access": answer.access,
        "presence": answer.presence,
        "secret": answer.secret,
        "channels": {
            "read": answer.channels.read,
            "search": answer.channels.search,
            "mention": answer.channels.mention,
            "terminal": answer.channels.terminal,
        },
        "reasons": [_reason(reason) for reason in answer.reasons],
        "disputes": [dispute_record(dispute) for dispute in answer.disputes],
        "advice": [_advice(advice) for advice in answer.advice],
    }
    if has_chat or answer.age:
        age = answer.age and {"turns": answer.age.turns, "summaries": answer.age.summaries}
        record |= {"lines": answer.lines, "total_lines": answer.total_lines, "age": age}
    if search := answer.search:
        record["search"] = {
            "pull": search.pull,
            "terms": search.terms,
            "rivals": search.rivals,
            "namesakes": search.namesakes,
        }
    optional = {
        "secret_by": answer.secret_by,
        "target": answer.target,
        "counts": answer.counts,
        "brings": answer.brings,
    }
    if answer.candidates is not None:
        record["candidates"] = [{"path": each.path, "access": each.access} for each in answer.candidates]
    return record | {key: value for key, value in optional.items() if value is not None}


def _reason(reason: Reason) -> Record:
    return {
        "stage": reason.stage,
        "effect": reason.effect,
        "applied": reason.applied,
        "file": reason.file,
        "line": reason.line,
        "pattern": reason.pattern,
        "source": reason.source,
        "evidence": reason.evidence,
        "message": reason.message,
    }


def _advice(advice: Advice) -> Record:
    edit = {"edit": {"file": advice.edit.file, "diff": advice.edit.diff}} if advice.edit else {}
    return {"message": advice.message, "lines": advice.lines, **edit}
