"""Which of a chat's messages Cursor still sends to the model, and which each summary replaced."""

from typing import NamedTuple

from seeit.assistants.chats.tool_calls import result_text
from seeit.assistants.cursor.chats.conversation_state import (
    ConversationState,
    is_from_user,
    output_of,
    parts,
    split_query,
)
from seeit.core.records import field, text

LIVE = -1


class LivePlace(NamedTuple):
    """`archive` counts the summaries from 0, or is `LIVE`."""

    archive: int
    reference: bytes


class LiveList:
    """A tool's result is found by its call's id, and a turn by what was typed. No text is kept."""

    def __init__(self, state: ConversationState) -> None:
        self._state = state
        self.results: dict[str, LivePlace] = {}
        self.queries: dict[int, LivePlace] = {}
        self._repeated: set[int] = set()
        self.is_whole = True
        archives = state.archives()
        self.summaries = len(archives)
        for archive, references in [*enumerate(archives), (LIVE, state.live())]:
            for reference in references:
                message, place = state.message(reference), LivePlace(archive, reference)
                self.is_whole &= message is not None
                self.results.update(
                    (text(part, "toolCallId"), place) for part in parts(message, "tool-result")
                )
                if is_from_user(message):
                    query = hash(split_query(result_text(field(message, "content")))[0])
                    if self.queries.setdefault(query, place) != place:
                        self._repeated.add(query)
                        self.queries[query] = place

    def output(self, call_id: str) -> str | None:
        """What a tool call returned to the model."""
        place = self.results.get(call_id)
        results = parts(self._state.message(place.reference), "tool-result") if place else []
        return next((output_of(part) for part in results if text(part, "toolCallId") == call_id), None)

    def context(self, query: str) -> str | None:
        """What went to the model along with something that the user typed once."""
        place = self.queries.get(hash(query))
        if place is None or hash(query) in self._repeated:
            return None
        return split_query(result_text(field(self._state.message(place.reference), "content")))[1]
