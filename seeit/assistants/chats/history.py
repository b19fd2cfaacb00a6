"""A workspace's chats: which one is current, and what each holds. A chat that cannot be read is named."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from typing import TYPE_CHECKING, TypeVar

from seeit.assistants.chats.chat import Chat, Log, cause_of_failure
from seeit.assistants.chats.events import UnreadableRecord
from seeit.assistants.chats.locate import EventResolver, Locator, plain_path, relation_of
from seeit.assistants.chats.stores import Store, chats_in_file, other_files
from seeit.core.files import ClosedFolderError, UnreadableError, upwards
from seeit.core.model import ChatInfo, SeeitError
from seeit.core.words import listed
from seeit.core.workspace import Workspace
from seeit.secrets.masking import masked_title

if TYPE_CHECKING:
    from seeit.assistants.chats.text import TextEvidence
    from seeit.assistants.chats.text.keys import KeyWatch

T = TypeVar("T")
LATEST, NO_CHAT = "latest", "none"


class History:
    """The chats of one workspace in some stores, or those in one `store_file`."""

    def __init__(self, workspace: Workspace, stores: Iterable[Store], store_file: str | None = None) -> None:
        self.workspace = workspace
        self._is_given = store_file is not None
        self._stores = stores = list(stores)
        if store_file is not None:
            found = chats_in_file(workspace, store_file, stores)
        else:
            found = [chat for store in stores for chat in store.find(workspace)]
        self._chats = sorted(_best_of(found), key=lambda chat: (-(chat.updated or 0), chat.id))

    def seen_from(self, workspace: Workspace) -> "History":
        """The same chats, with the labels of another folder of their window."""
        other = copy(self)
        other.workspace = workspace
        return other

    def only(self, is_wanted: Callable[[Chat], bool]) -> "History":
        other = copy(self)
        other._chats = list(filter(is_wanted, self._chats))
        return other

    def chats(self) -> Iterator[Chat]:
        """The chats that hold a message, newest first."""
        return (chat for chat in self._chats if not self.ask(chat, chat.is_draft, False))

    def with_children(self) -> list[Chat]:
        chats = {_key(chat): chat for chat in self.chats()}
        pending = list(chats.values())
        while pending:
            new = [child for child in self.children(pending.pop()) if _key(child) not in chats]
            chats.update((_key(child), child) for child in new)
            pending += new
        return _best_of(list(chats.values()))

    def with_other_files(self) -> list[Chat]:
        """Every chat, and every other file that the stores keep for this workspace, at any depth."""
        chats = self.with_children()
        known = {chat.store for chat in chats}
        for store in () if self._is_given else self._stores:
            chats += other_files(store, self.workspace, known)
        return chats

    def folder_of(self, chat: Chat) -> str:
        return self.ask(chat, chat.folder, "") or chat.filed_under

    def parts_of(self, chat: Chat) -> list[Chat]:
        """The chat, and the other files of the store that have its id."""
        return [each for each in self._chats if each.id == chat.id] or [chat]

    def current(self, wanted: str | None = None) -> Chat | None:
        """The chat whose id starts with `wanted`. By default, the chat in focus, or else the latest."""
        if wanted not in (None, LATEST):
            return self._by_id(wanted or "")
        follows_focus = wanted is None
        ranked = sorted(self._chats, key=lambda chat: (not (follows_focus and chat.in_focus), chat.rank))
        from_another_folder = None
        for chat in ranked:
            if self.ask(chat, chat.is_draft, False) or not self.ask(chat, chat.can_be_current, True):
                continue
            folder = self.folder_of(chat)
            relation = relation_of(folder, self.workspace)
            if relation != "around" and (relation != "worktree" or chat.in_focus):
                return chat
            # One that was started in the home folder could be about any project.
            if not from_another_folder and folder not in upwards(self.workspace.environment.home):
                from_another_folder = chat
        return from_another_folder or (next(self.chats(), None) if self._is_given else None)

    def _by_id(self, wanted: str) -> Chat | None:
        chats = [chat for chat in self._chats if chat.id == wanted]
        if not chats:
            ids = {chat: (chat.id, self.info(chat).id) for chat in self.with_children()}
            chats = [chat for chat, own in ids.items() if wanted in own]
            chats = chats or [
                chat for chat, own in ids.items() if any(each.startswith(wanted) for each in own)
            ]
        if len(meant := list(dict.fromkeys(chat.id for chat in chats))) > 1:
            raise SeeitError(f"{wanted} could be any of the chats {listed(meant)}")
        if not chats and not self.failures():
            raise SeeitError(f"this workspace has no chat {wanted}: `seeit chats` lists them")
        return chats[0] if chats else None

    def failures(self) -> list[str]:
        return [source.detail for source in self.workspace.unreadable("chat store")]

    def children(self, chat: Chat) -> Sequence[Chat]:
        none: Sequence[Chat] = ()
        return self.ask(chat, chat.children, none)

    def info(self, chat: Chat) -> ChatInfo:
        """Describes a chat. Every printed title comes from here, so keys in titles are masked here."""
        info = self.ask(chat, chat.info, ChatInfo(chat.id, "", chat.store, "unreadable", chat.updated))
        return info._replace(name=masked_title(info.name), store=self.workspace.label(info.store))

    def log(self, chat: Chat, evidence: "TextEvidence", keys: "KeyWatch | None" = None) -> Log:
        """A chat's events, with paths as this workspace's labels. Nothing of the chat is kept here."""
        try:
            for folder in chat.window_folders():
                self.workspace.add_folder(plain_path(folder, self.workspace.environment))
            locator = Locator(self.workspace, self.folder_of(chat))
            if keys:
                keys.search_the_store(chat)
            started = self.ask(chat, chat.started, None)
            log = chat.read(EventResolver(locator, evidence, started, keys).resolve)
        except Exception as error:
            self._failed(chat, cause := cause_of_failure(error))
            return Log([UnreadableRecord(str(cause))])
        if locator.recorded_root:
            self.workspace.add_notice(
                f"a chat was recorded in {locator.recorded_root}, "
                "which seeit takes for another copy of this project"
            )
        if causes := [event.cause for event in log.events if isinstance(event, UnreadableRecord)]:
            self.workspace.add_notice(f"chat {chat.id} is incomplete: {listed(list(dict.fromkeys(causes)))}")
        return log

    def ask(self, chat: Chat, question: Callable[[], T], fallback: T) -> T:
        """Calls one of a chat's methods. If the chat cannot be read, that is recorded."""
        try:
            return question()
        except Exception as error:
            self._failed(chat, cause_of_failure(error))
            return fallback

    def _failed(self, chat: Chat, error: UnreadableError) -> None:
        path = error.folder if isinstance(error, ClosedFolderError) else chat.store
        self.workspace.record_unreadable(self.workspace.label(path), "chat store", error)


def _key(chat: Chat) -> tuple[str, str]:
    return chat.id, chat.store


def _best_of(chats: list[Chat]) -> list[Chat]:
    """Keeps each chat in its most detailed layout. Two files of one layout may share an id, so both stay."""
    ranks = {chat.id: chat.rank for chat in sorted(chats, key=lambda chat: -chat.rank)}
    return list({_key(chat): chat for chat in chats if chat.rank == ranks[chat.id]}.values())
