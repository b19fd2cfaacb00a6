"""What a chat store is, and how one is opened."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from seeit.assistants.chats.chat import Chat, cause_of_failure
from seeit.assistants.chats.locate import relation_of
from seeit.core.files import ClosedFolderError, UnreadableError, cause_of, may_exist, names_in
from seeit.core.model import SeeitError, Source
from seeit.core.typed_paths import given_path
from seeit.core.workspace import Workspace


class Store(NamedTuple):
    """One place and layout in which an assistant keeps chats."""

    layout: str
    # The workspace's chats, in the place where the assistant puts them.
    find: Callable[[Workspace], list[Chat]]
    # The chats in a file that the user names, or None if the file has another layout.
    open_file: Callable[[str, Workspace], list[Chat] | None]


def chats_in_file(workspace: Workspace, typed: str, stores: Iterable[Store]) -> list[Chat]:
    path = given_path(typed, workspace.environment)
    if not may_exist(path):
        raise SeeitError(f"the chat store {typed} does not exist")

    def by_content(path: str) -> list[Chat]:
        for store in stores:
            if (chats := store.open_file(path, workspace)) is not None:
                return chats
        raise UnreadableError("it is not a kind of chat store that seeit knows")

    return look_in(workspace, path, by_content)


def look_in(workspace: Workspace, path: str, chats: Callable[[str], list[Chat]]) -> list[Chat]:
    """The chats at a path, which is recorded as found, absent or unreadable."""
    label = workspace.label(path)
    if not may_exist(path):
        workspace.record(Source(label, "chat store", "absent"))
        return []
    try:
        found = chats(path)
    except OSError as error:
        workspace.record_unreadable(label, "chat store", cause_of(error))
        return []
    except Exception as error:
        workspace.record_unreadable(label, "chat store", cause_of_failure(error))
        return []
    workspace.record(Source(label, "chat store", "found"))
    return found


def names_in_store(workspace: Workspace, folder: str) -> list[str]:
    """A folder that cannot be listed is recorded, so that its chats do not pass for none."""
    try:
        return names_in(folder)
    except ClosedFolderError as error:
        workspace.record_unreadable(workspace.label(folder), "chat store", error)
        return []


def belongs_here(chat: Chat, workspace: Workspace) -> bool:
    """Whether a chat ran in, below or above the root. One that cannot be read may have."""
    try:
        return relation_of(chat.folder(), workspace) is not None
    except UnreadableError:
        return True
