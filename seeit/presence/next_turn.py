"""What the user states with options, and the next turn's mentions, as the events that a real chat gives."""

from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from seeit.assistants.base import Assistant, Resolver
from seeit.assistants.chats.chat import mentions_in
from seeit.assistants.chats.events import WHOLE_FILE, Event, FileEvent, FreshWindow, Summary, Turn
from seeit.core import limits
from seeit.core.errors import SeeitError
from seeit.core.tree import split
from seeit.core.typed_paths import label_for, tidy
from seeit.core.words import listed
from seeit.core.workspace import Workspace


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

    def checked_for(self, assistants: Sequence[Assistant]) -> "WhatIf":
        """The same options, with the mode in lower case. Raises `SeeitError` if one is out of range."""
        most = limits.STATED_TURNS
        for turns in (self.read_turns_ago, self.summarized_turns_ago):
            if turns is not None and not 0 <= turns <= most:
                raise SeeitError(f"the number of turns must be from 0 to {most:,}, not {turns}")
        mode = self.mode and self.mode.lower()
        modes = dict.fromkeys(known for assistant in assistants for known in assistant.chatting.modes)
        if mode is not None and modes and mode not in modes:
            raise SeeitError(f"unknown mode {mode}: choose from {', '.join(modes)}")
        return self._replace(mode=mode)


def with_what_if(
    recorded: list[Event], what_if: WhatIf, paths: Sequence[str], mentioned: list[FileEvent], mode: str | None
) -> tuple[list[Event], bool]:
    """A chat's events plus the stated history and next turn. Also says if that turn starts afresh."""
    history: list[tuple[int, Event]] = []
    if what_if.read_turns_ago is not None:
        history += [(what_if.read_turns_ago, FileEvent(path, "read", evidence="stated")) for path in paths]
    if what_if.summarized_turns_ago is not None:
        history.append((what_if.summarized_turns_ago, Summary("stated")))
    history.sort(key=itemgetter(0), reverse=True)
    if what_if.has_next_turn:
        # Ages count back from the next turn.
        history = [(max(age - 1, 0), event) for age, event in history]
    events = _woven(recorded, history)
    mode = next((event.mode for event in reversed(recorded) if isinstance(event, Turn) and event.mode), mode)
    switches = what_if.mode is not None and what_if.mode != mode
    if what_if.new_chat:
        events.append(FreshWindow("in the chat before"))
    elif switches:
        events.append(FreshWindow(f"before the switch to {what_if.mode} mode"))
    if what_if.has_next_turn:
        events += [Turn(what_if.mode), *mentioned]
    return events, what_if.new_chat or switches


def _woven(recorded: list[Event], history: list[tuple[int, Event]]) -> list[Event]:
    """Inserts each stated event at the end of its turn, which is given as a number of turns ago."""
    # A stated age may reach back past the first turn, and then empty turns go before that.
    recorded_turns = sum(isinstance(event, Turn) for event in recorded)
    missing = max([0, *(age + 1 - recorded_turns for age, _ in history)])
    # `turns[0]` is what came before any turn.
    turns: list[list[Event]] = [[]]
    for event in recorded:
        if isinstance(event, Turn):
            turns.append([])
        elif isinstance(event, Summary) and event.turn is not None:
            event = event._replace(turn=event.turn + missing)
        turns[-1].append(event)
    turns[1:1] = [[Turn()] for _ in range(missing)]
    for age, event in history:
        turn = len(turns) - 1 - age
        turns[turn].append(event._replace(turn=turn) if isinstance(event, Summary) else event)
    return [event for turn_events in turns for event in turn_events]


def label_of_typed(typed: str, workspace: Workspace) -> str:
    return label_for(tidy(typed, workspace.environment, workspace.root), workspace)


def mentioned_files(what_if: WhatIf, resolver: Resolver, asked: Sequence[str]) -> list[FileEvent]:
    """The events of `--mention`, and of the `@` words of `--prompt`."""
    paths = [_meant_by_option(typed, resolver) for typed in what_if.mentions]
    words = mentions_in(what_if.prompt or "", resolver.assistant.chatting.reserved_mentions)
    paths += filter(None, (_meant_by_word(word, resolver, asked) for word in words))
    return [_mention_of(path, resolver) for path in dict.fromkeys(paths)]


def _meant_by_option(typed: str, resolver: Resolver) -> str:
    """The file that a typed path means. A path that does not exist may be the end of one that does."""
    workspace = resolver.workspace
    label = label_of_typed(typed, workspace)
    if workspace.tree.kind(label.rstrip("/")) or not label:
        return label
    owners = resolver.searchable.ending_in(tidy(typed, workspace.environment, workspace.root))
    if len(owners) == 1:
        return owners[0]
    others = f"; these paths end that way: {listed(owners)}" if owners else ""
    workspace.add_notice(f"--mention: there is no {label}, so it is treated as a new file{others}")
    return label


def _meant_by_word(word: str, resolver: Resolver, asked: Sequence[str]) -> str | None:
    """A path from the root, one from the current folder, a name that one file has, or a rule's name."""
    workspace = resolver.workspace
    word = tidy(word, workspace.environment, workspace.root).replace("\0", "") or "\\"
    from_root = label_for(workspace.absolute(word), workspace)
    for path in (from_root, label_of_typed(word, workspace)):
        if workspace.tree.kind(path.rstrip("/")) or (path in asked and "/" in word):
            return path
    if "/" in word:
        if len(owners := resolver.searchable.named(word)) == 1:
            return owners[0]
        return f"{from_root}/" if word.endswith("/") else from_root
    namesakes = [path for path in asked if split(path)[1] == word]
    owners = sorted({*resolver.searchable.named(word), *filter(workspace.tree.kind, namesakes)})
    if len(owners) > 1:
        notice = f"@{word} is not a mention, because several files have that name: {listed(owners)}"
        workspace.add_notice(notice)
        return None
    if owners:
        return owners[0]
    instructions = resolver.instructions.for_paths(())
    rules = [path for path in instructions if split(path)[1].rpartition(".")[0] == word]
    return next(iter(rules or namesakes), None)


def _mention_of(path: str, resolver: Resolver) -> FileEvent:
    if resolver.workspace.tree.kind(path.rstrip("/")) == "folder" or path.endswith("/"):
        return FileEvent(path and path.rstrip("/") + "/", "folder", "named", evidence="stated")
    if resolver.resolve(path).channels.mention == "no":
        return FileEvent(path, "mention", "refused", evidence="stated")
    return FileEvent(path, "mention", lines=WHOLE_FILE, evidence="stated")
