"""What every store's reader offers."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from seeit.chats.events import Event, Resolve
from seeit.model import ChatInfo, Evidence, SeeitError
from seeit.parsers.records import number
from seeit.workspace.files import UnreadableError


class Log(NamedTuple):
    """A chat's events. `evidence` is what it is worth that a file is not among them."""

    events: list[Event]
    evidence: Evidence = "observed"


class Chat(ABC):
    """One chat in a store. It is listed without being read, and keeps no text and no open file.

    Any method may raise `UnreadableError`.
    """

    layout = ""
    # Of two stores that hold one chat, the lower rank knows more.
    rank = 0

    def __init__(self, chat_id: str, store: str, updated: float | None, *, is_child: bool = False) -> None:
        self.id = chat_id
        self.store = store
        self.updated = updated
        self.in_focus = False
        self._is_child = is_child

    @abstractmethod
    def info(self) -> ChatInfo: ...

    @abstractmethod
    def read(self, resolve: Resolve) -> Log:
        """Go through the records once, passing each one's raw events to `resolve` before reading the next."""

    def folder(self) -> str:
        """Where it ran, which its relative paths start from; empty if that is not known."""
        return ""

    def started(self) -> float | None:
        """The time to go by for a record that has none. An early one errs towards "the file has changed"."""
        return self.updated

    def is_draft(self) -> bool:
        return False

    def is_child(self) -> bool:
        """Whether it is a subagent or a side chat."""
        return self._is_child

    def is_side_chat(self) -> bool:
        return False

    def window_folders(self) -> Sequence[str]:
        """All the folders of its window, if that is a multi-root one."""
        return ()

    def can_be_current(self) -> bool:
        return not self.is_child()

    def children(self) -> Sequence["Chat"]:
        return ()


def cause_of_failure(error: Exception) -> UnreadableError:
    """Any failure to read a chat, as one that does not end the run. A `SeeitError` is not the chat's."""
    if isinstance(error, UnreadableError):
        return error
    if isinstance(error, SeeitError) or os.environ.get("SEEIT_DEBUG"):
        raise error
    # An exception's own message could quote the chat.
    return UnreadableError(
        f"seeit failed on a record ({type(error).__name__}); SEEIT_DEBUG=1 shows the traceback"
    )


def seconds(stamp: object) -> float | None:
    """A time given in milliseconds or in ISO 8601."""
    if isinstance(stamp, str):
        try:
            return datetime.fromisoformat(stamp).timestamp()
        except (ValueError, OverflowError, OSError):
            return None
    milliseconds = number(stamp)
    return milliseconds / 1000 if milliseconds and 0 < milliseconds < 2**45 else None
