"""`seeit PATH...`, as JSON."""

import json
from collections.abc import Iterator
from operator import attrgetter

from seeit.model import Advice, Answer, Reason, Report
from seeit.report.json_records import Record, chat_record, dispute_record, document, with_path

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
