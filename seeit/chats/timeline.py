"""Events, replayed: what came up on each turn, and what became of it."""

from collections.abc import Iterable
from typing import NamedTuple

from seeit.chats.events import Event, Fate, FreshWindow, Gap, Sighting, Summary, Turn
from seeit.model import Evidence


class Entry(NamedTuple):
    """A sighting in its place. `position` orders it among summaries and gaps."""

    sighting: Sighting
    position: int
    turn: int
    fate: Fate = "kept"
    fate_evidence: Evidence = "observed"
    # For `elsewhere`: where the text was left.
    where: str = ""


class Cut(NamedTuple):
    """A summary. It replaced what came up to `after_turn`."""

    position: int
    after_turn: int
    summary: Summary


class Timeline:
    """Turns count from 1."""

    def __init__(self, events: Iterable[Event]) -> None:
        self.turns = 0
        self.mode: str | None = None
        self.entries: list[Entry] = []
        self.cuts: list[Cut] = []
        self.gaps: list[tuple[int, str]] = []
        self._kept: list[int] = []
        for position, event in enumerate(events):
            self._play(position, event)
        self.by_path: dict[str, list[Entry]] = {}
        for entry in self.entries:
            self.by_path.setdefault(entry.sighting.path, []).append(entry)

    def _play(self, position: int, event: Event) -> None:
        match event:
            case Turn(mode):
                if mode and self.mode and mode != self.mode:
                    self._lose("elsewhere", "documented", f"in {self.mode} mode, before a switch to {mode}")
                self.turns += 1
                self.mode = mode or self.mode
            case Sighting(fate=fate):
                if fate in (None, "kept"):
                    self._kept.append(len(self.entries))
                where = "by a subagent" if fate == "elsewhere" else ""
                self.entries.append(Entry(event, position, self.turns, fate or "kept", event.evidence, where))
            case Summary(evidence):
                self.cuts.append(Cut(position, self.turns, event))
                self._lose("summarized", evidence)
            case FreshWindow(where):
                self._lose("elsewhere", "stated", where)
                for index, entry in enumerate(self.entries):
                    if entry.fate != "elsewhere":
                        self.entries[index] = entry._replace(fate="elsewhere", where=where)
                self.gaps = []
            case Gap(cause):
                self.gaps.append((position, cause))

    def _lose(self, fate: Fate, evidence: Evidence, where: str = "") -> None:
        """A store's own word that text is still there outranks any rule, but not the user's what-if."""
        still_kept = []
        for index in self._kept:
            entry = self.entries[index]
            if entry.sighting.fate == "kept" and evidence != "stated":
                still_kept.append(index)
            else:
                self.entries[index] = entry._replace(fate=fate, fate_evidence=evidence, where=where)
        self._kept = still_kept
