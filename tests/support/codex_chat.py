"""Invented Codex chats."""

import json

from tests.support.project import write_files


def save_codex_chat(home, *records, start=""):
    lines = (json.dumps({"type": kind, "payload": payload}) + "\n" for kind, payload in records)
    write_files(home, {".codex/sessions/rollout.jsonl": start + "".join(lines)})


def said(text):
    return "response_item", {"type": "message", "role": "user", "content": [{"text": text}]}
