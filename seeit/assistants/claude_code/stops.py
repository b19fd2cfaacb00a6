"""What a chat file keeps although a hook stopped it from being sent."""

from typing import Any

from seeit.assistants.chats.tool_calls import parts_in
from seeit.assistants.claude_code.tools import is_an_edits_result
from seeit.core.records import text


class Stops:
    """Takes the records in the order of the file."""

    def __init__(self) -> None:
        # Each copy of a prompt that was stopped.
        self.prompts: list[str] = []
        self._queued_prompt = ""
        self._reply = ""
        # The results since the latest request, and whether a hook has stopped the next one.
        self._results: list[dict[str, Any]] = []
        self._is_stopped = False

    def add(self, record: dict[str, Any]) -> None:
        kind = record.get("type")
        if kind == "assistant":
            reply = text(record, "message", "id")
            if self._is_stopped or not reply or reply != self._reply:
                self.note_a_request()
            self._reply = reply
        elif kind == "api-request" or record.get("subtype") == "compact_boundary":
            self.note_a_request()
        elif kind == "user" and parts_in(record.get("message"), "tool_result"):
            if not is_an_edits_result(record.get("toolUseResult")):
                self._results.append(record)
        elif record.get("operation") == "enqueue":
            self._queued_prompt = text(record, "content")
        elif text(record, "attachment", "type") == "hook_stopped_continuation":
            self._is_stopped = text(record, "attachment", "hookEvent") == "PostToolBatch"
        elif text(record, "promptSubmitEnding", "ending", "kind") == "blocked_by_hook":
            # The notice to the user ends with the prompt.
            notice, queued, self._queued_prompt = text(record, "content"), self._queued_prompt, ""
            self.prompts += [notice, queued] if notice.endswith(queued) else [notice]

    def note_a_request(self) -> None:
        self._results, self._is_stopped = [], False

    @property
    def results(self) -> list[dict[str, Any]]:
        """The results of a stopped turn. They are stored at once, and sent only if the chat goes on."""
        return self._results if self._is_stopped else []
