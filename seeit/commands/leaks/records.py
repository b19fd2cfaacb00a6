"""What `seeit leaks` finds."""

from typing import NamedTuple

from seeit.assistants.chats.events import Via
from seeit.core.model import Access, ChatInfo, LineRanges
from seeit.presence.content_limits import Certainty
from seeit.secrets.key import Key

BLIND_SPOTS = (
    "Tab completions",
    "deleted chats",
    "text that a script re-encoded",
    "a password that is in no file and has no label such as PASSWORD=",
)


class Leak(NamedTuple):
    """A file's text in one turn of a chat. With `via` "store", the turn is not known."""

    project: str | None
    path: str
    access: Access
    assistant: str
    chat: ChatInfo
    turn: int
    via: Via
    tool: str
    certainty: Certainty
    lines: LineRanges = ()
    # The keys that came with the text.
    keys: tuple[Key, ...] = ()


class Sighting(NamedTuple):
    """A key in one chat. `path` is the file that is known to hold it, if any."""

    key: Key
    path: str | None
    assistant: str
    chat: str
    first: float | None
    last: float | None
    was_sent: bool


class LeakedKey(NamedTuple):
    """A key to rotate, without its value. `path` is None if no file holds it now."""

    name: str | None
    kind: str
    fingerprint: str
    path: str | None
    line: int | None
    project: str | None
    assistants: list[str]
    chats: list[str]
    first: float | None
    last: float | None


class Leaks(NamedTuple):
    """What the chats hold, and how much was covered."""

    keys: list[LeakedKey]
    found: list[Leak]
    # They are in a store, which does not show whether the model got them.
    unproven_keys: list[LeakedKey]
    unproven: list[Leak]
    handled_keys: list[LeakedKey]
    chats_read: dict[str, int]
    chats_incomplete: int
    chats_unreadable: int
    # They ended before the date of `--after`.
    chats_too_old: int
    # The files of the stores that are no chats, and were searched as text.
    other_files: int
    by_contents: bool
    # The files whose text was not looked for in full.
    not_compared: list[str]
    # The chats and secrets that were not searched in full, so that no result is clean.
    not_searched: list[str]
    # How many projects have chats, if all were searched.
    projects: int | None

    @property
    def has_leaks(self) -> bool:
        return bool(self.keys or self.found)
