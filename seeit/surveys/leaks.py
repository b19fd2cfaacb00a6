"""`seeit leaks`: blocked or secret-looking files whose text entered any chat of the workspace."""

from typing import NamedTuple

from seeit.assistants import open_history
from seeit.assistants.base import Assistant
from seeit.chats.chat import Chat
from seeit.chats.events import Via
from seeit.chats.history import NO_CHAT, History
from seeit.chats.timeline import Timeline
from seeit.ignore.access import AccessResolver
from seeit.model import Access, ChatInfo
from seeit.presence.certainty import Certainty, certainty_of
from seeit.workspace.secrets import looks_secret
from seeit.workspace.workspace import Workspace

BLIND_SPOTS = (
    "Tab completions",
    "attached diffs and terminals",
    "deleted chats and discarded branches",
    "what a script or a variable printed",
)


class Leak(NamedTuple):
    path: str
    access: Access
    chat: ChatInfo
    turn: int
    via: Via
    certainty: Certainty


class Leaks(NamedTuple):
    """`unproven` holds requests for blocked files whose result the store does not keep."""

    found: list[Leak]
    unproven: list[Leak]
    chats_read: int
    chats_incomplete: int


def find_leaks(
    workspace: Workspace, assistant: Assistant, only: str | None, chat_store: str | None
) -> Leaks | None:
    """None if there was nothing that could be read, which must not pass for a clean result."""
    if not assistant.stores or only == NO_CHAT:
        return None
    history = open_history(workspace, [assistant], chat_store)
    chats = history.with_children() if only is None else list(filter(None, [history.current(only)]))
    leaks = _leaks_in(chats, history, assistant.resolver(workspace))
    has_store = any(
        source.role == "chat store" and source.status == "found" for source in workspace.sources.values()
    )
    return leaks if leaks.chats_read or (has_store and not chats and not history.failures()) else None


def _leaks_in(chats: list[Chat], history: History, resolver: AccessResolver) -> Leaks:
    workspace = resolver.workspace
    leaks: dict[tuple[str, str, int, Via], Leak] = {}
    read = incomplete = 0
    for chat in chats:
        timeline = Timeline(history.log(chat).events)
        read += bool(timeline.turns or timeline.entries or not timeline.unreadable)
        incomplete += bool(timeline.unreadable)
        for path, entries in timeline.by_path.items():
            access_result = resolver.resolve(path)
            if access_result.access != "blocked" and not (
                looks_secret(path) or looks_secret(access_result.target or "")
            ):
                continue
            for entry in entries:
                certainty = certainty_of(entry.event, access_result, workspace)
                key = (path, chat.id, entry.turn, entry.event.via)
                if certainty == "certain" or (certainty != "none" and key not in leaks):
                    leaks[key] = Leak(
                        path, access_result.access, history.info(chat), entry.turn, entry.event.via, certainty
                    )
    ordered = sorted(leaks.values(), key=lambda leak: (leak.certainty != "certain", leak.path))
    unproven = [leak for leak in ordered if leak.certainty == "unproven"]
    return Leaks([leak for leak in ordered if leak.certainty != "unproven"], unproven, read, incomplete)
