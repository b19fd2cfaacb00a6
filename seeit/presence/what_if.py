"""What the user states with options, as the same events that a real chat gives."""

from collections.abc import Sequence
from typing import NamedTuple

from seeit.chats.events import Event, FileEvent, FreshWindow, Summary, Turn
from seeit.model import SeeitError
from seeit.workspace import limits


class WhatIf(NamedTuple):
    """The options that describe a next turn or a history."""

    prompt: str | None = None
    mentions: tuple[str, ...] = ()
    read_turns_ago: int | None = None
    summarized_turns_ago: int | None = None
    new_chat: bool = False
    mode: str | None = None
    mentioned_chats: tuple[str, ...] = ()

    @property
    def has_next_turn(self) -> bool:
        return self.prompt is not None or bool(self.mentions or self.mentioned_chats)

    def validate(self, modes: Sequence[str]) -> None:
        for turns in (self.read_turns_ago, self.summarized_turns_ago):
            if turns is not None and not 0 <= turns <= limits.STATED_TURNS:
                raise SeeitError(
                    f"a number of turns ago must be from 0 to {limits.STATED_TURNS:,}, not {turns}"
                )
        if self.mode is not None and modes and self.mode not in modes:
            raise SeeitError(f"unknown mode {self.mode}: choose from {', '.join(dict.fromkeys(modes))}")


def with_what_if(
    recorded: list[Event], what_if: WhatIf, paths: Sequence[str], mentioned: list[FileEvent], mode: str | None
) -> tuple[list[Event], bool]:
    """A chat's events with the stated history and the next turn; and whether that starts afresh."""
    history: list[tuple[int, Event]] = []
    if what_if.read_turns_ago is not None:
        history += [(what_if.read_turns_ago, FileEvent(path, "read", evidence="stated")) for path in paths]
    if what_if.summarized_turns_ago is not None:
        history.append((what_if.summarized_turns_ago, Summary("stated")))
    history.sort(key=lambda each: -each[0])
    # Ages count back from the next turn, if there is one.
    events = _woven(recorded, [(max(age - what_if.has_next_turn, 0), event) for age, event in history])
    mode = next((event.mode for event in reversed(recorded) if isinstance(event, Turn) and event.mode), mode)
    switches = what_if.mode is not None and what_if.mode != mode
    if what_if.new_chat or switches:
        events.append(
            FreshWindow(
                "in the chat before" if what_if.new_chat else f"before the switch to {what_if.mode} mode"
            )
        )
    if what_if.has_next_turn:
        events += [Turn(what_if.mode), *mentioned]
    return events, what_if.new_chat or switches


def _woven(recorded: list[Event], history: list[tuple[int, Event]]) -> list[Event]:
    """Put each event at the end of the turn that lies so many turns back."""
    if not history:
        return list(recorded)
    turns: list[list[Event]] = [[]]
    for event in recorded:
        if isinstance(event, Turn):
            turns.append([])
        turns[-1].append(event)
    missing = max(age for age, _ in history) + 2 - len(turns)
    turns[1:1] = [[Turn()] for _ in range(missing)]
    for age, event in history:
        turn = len(turns) - 1 - age
        turns[turn].append(event._replace(turn=turn) if isinstance(event, Summary) else event)
    return [event for turn_events in turns for event in turn_events]
