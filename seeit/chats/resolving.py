"""One record's raw events, turned into events that have labels and no text."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from seeit.chats.chat import cause_of_failure
from seeit.chats.events import FileEvent, RawEvent, ResolvedEvent, SentText, TooComplexError, UnreadableRecord
from seeit.chats.locate import Locator
from seeit.workspace.files import UnreadableError

if TYPE_CHECKING:
    from seeit.chats.text.evidence import TextEvidence

_TOO_COMPLEX = UnreadableRecord("a path is too long, or a glob matches too many files, for seeit to follow")


class Resolver:
    """For one chat. `started` is the time to go by for a record that has none."""

    def __init__(self, locator: Locator, evidence: "TextEvidence", started: float | None) -> None:
        self._locator = locator
        self._evidence = evidence
        self._started = started

    def resolve(self, raw_events: Iterable[RawEvent], time: float | None) -> list[ResolvedEvent]:
        """A record that seeit fails on costs only itself."""
        events: list[ResolvedEvent] = []
        try:
            for raw in raw_events:
                events += (_stamped(event, time) for event in self._resolved(raw, time))
        except UnreadableError:
            raise
        except Exception as error:
            events.append(UnreadableRecord(str(cause_of_failure(error))))
        return events

    def _resolved(self, raw: RawEvent, time: float | None) -> Iterator[ResolvedEvent]:
        if isinstance(raw, UnreadableRecord):
            yield raw
            return
        located: list[FileEvent] = []
        is_complete = True
        for event in raw.suggested if isinstance(raw, SentText) else [raw]:
            if not is_complete and event.guess.endswith("glob") and "*" in event.path:
                continue
            try:
                located += self._locator.locate(event)
            except TooComplexError:
                is_complete = False
        if isinstance(raw, SentText):
            located = self._evidence.files_in(raw._replace(suggested=located), time or self._started)
        yield from located
        if not is_complete:
            yield _TOO_COMPLEX


def _stamped(event: ResolvedEvent, time: float | None) -> ResolvedEvent:
    return event if isinstance(event, UnreadableRecord) else event._replace(time=time)
