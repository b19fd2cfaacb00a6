"""What the guard remembers about a chat from one hook to the next: paths and the names of keys."""

import json
import os
import re
from typing import Any

from seeit.core import cache
from seeit.core.environment import Environment
from seeit.core.files import read_if_possible
from seeit.core.records import parse_record

# For a key's title: the chat holds it, and has not sent it yet.
HELD = "held"
# For a path: the assistant sends any change to it, and this was its stamp.
WATCHED = "watched"
# For a path: the user has agreed to send it.
ALLOWED = "allowed"


class ChatLog:
    """Hooks run side by side, so each change is a line that is added, and the last one counts."""

    def __init__(self, environment: Environment, chat: str) -> None:
        self.folder = cache.cache_path(environment, "chats")
        self._file = os.path.join(self.folder, re.sub(r"[^\w-]", "_", chat[:100]) + ".jsonl")

    def facts(self, subject: str) -> dict[str, Any]:
        records = map(parse_record, read_if_possible(self._file).splitlines())
        whole = (record for record in records if isinstance(record, list) and len(record) == 3)
        latest = {str(name): value for about, name, value in whole if about == subject}
        return {name: value for name, value in latest.items() if value is not None}

    def note(self, subject: str, facts: dict[str, Any]) -> None:
        """Records the facts that are new. A value of None takes a fact back."""
        known = self.facts(subject) if facts else {}
        lines = [
            json.dumps([subject, name, value]) for name, value in facts.items() if known.get(name) != value
        ]
        if lines:
            cache.append_to(self._file, "\n".join([*lines, ""]).encode())

    def forget(self, subject: str) -> None:
        self.note(subject, dict.fromkeys(self.facts(subject)))
