"""Events, replayed: what came up on each turn, and what became of it."""

from collections.abc import Iterable
from typing import NamedTuple

from seeit.chats.events import Event, Fate, FileEvent, FreshWindow, Summary, Turn, UnreadableRecord
from seeit.model import Evidence


class Entry(NamedTuple):
    """A file event in its place. `position` orders it among summaries and unreadable records."""

    event: FileEvent
    position: int
    turn: int
    fate: Fate = "kept"
    fate_evidence: Evidence = "observed"
    # For `elsewhere`: where the text was left.
    where: str = ""


class SummaryPoint(NamedTuple):
    """A summary. It replaced what came up to `after_turn`."""

    position: int
    after_turn: int
    summary: Summary


class Timeline:
    """One chat, replayed. Turns count from 1."""

    def __init__(self, events: Iterable[Event]) -> None:
        self.turns = 0
        self.mode: str | None = None
        self.entries: list[Entry] = []
        self.summaries: list[SummaryPoint] = []
        self.unreadable: list[tuple[int, str]] = []
        self._kept: list[int] = []
        for position, event in enumerate(events):
            self._play(position, event)
        self.by_path: dict[str, list[Entry]] = {}
        for entry in self.entries:
            self.by_path.setdefault(entry.event.path, []).append(entry)

    def _play(self, position: int, event: Event) -> None:
        match event:
            case Turn(mode):
                if mode and self.mode and mode != self.mode:
                    self._lose("elsewhere", "documented", f"in {self.mode} mode, before a switch to {mode}")
                self.turns += 1
                self.mode = mode or self.mode
            case FileEvent(fate=fate):
                if fate in (None, "kept"):
                    self._kept.append(len(self.entries))
                where = "by a subagent" if fate == "elsewhere" else ""
                self.entries.append(Entry(event, position, self.turns, fate or "kept", event.evidence, where))
            case Summary(evidence):
                self.summaries.append(SummaryPoint(position, self.turns, event))
                self._lose("summarized", evidence)
            case FreshWindow(where):
                self._lose("elsewhere", "stated", where)
                for index, entry in enumerate(self.entries):
                    if entry.fate not in ("elsewhere", "discarded"):
                        self.entries[index] = entry._replace(fate="elsewhere", where=where)
                self.unreadable = []
            case UnreadableRecord(cause):
                self.unreadable.append((position, cause))

    def _lose(self, fate: Fate, evidence: Evidence, where: str = "") -> None:
        """A store's own word that text is still there outranks any rule, but not the user's what-if."""
        still_kept = []
        for index in self._kept:
            entry = self.entries[index]
            if entry.event.fate == "kept" and evidence != "stated":
                still_kept.append(index)
            else:
                self.entries[index] = entry._replace(fate=fate, fate_evidence=evidence, where=where)
        self._kept = still_kept
