"""A workspace's chats: which one is current, and what each holds. A chat that cannot be read is named."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from seeit.assistants.chats.chat import Chat, Log, cause_of_failure
from seeit.assistants.chats.events import UnreadableRecord
from seeit.assistants.chats.locate import EventResolver, Locator, plain_path, relation_of
from seeit.assistants.chats.stores import Store, chats_in_file, note_unreadable, other_files
from seeit.core.errors import SeeitError
from seeit.core.files import ClosedFolderError, upwards
from seeit.core.model import ChatInfo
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
        self.stores = list(stores)
        if store_file is not None:
            chats = chats_in_file(workspace, store_file, self.stores)
        else:
            chats = [chat for store in self.stores for chat in store.find(workspace)]
        self._chats = sorted(_best_of(chats), key=lambda chat: (-(chat.updated or 0), chat.id))

    def seen_from(self, workspace: Workspace) -> "History":
        """The same chats, with the labels of another folder of their window."""
        other = copy(self)
        other.workspace = workspace
        return other

    def chats(self) -> Iterator[Chat]:
        """The chats that hold a message, newest first."""
        return (chat for chat in self._chats if not self._is_draft(chat))

    def _is_draft(self, chat: Chat) -> bool:
        return self.ask(chat, chat.is_draft, fallback=False)

    def with_children(self, is_wanted: Callable[[Chat], bool] = lambda chat: True) -> list[Chat]:
        chats = {_key(chat): chat for chat in self._chats if is_wanted(chat) and not self._is_draft(chat)}
        pending = list(chats.values())
        while pending:
            new = [child for child in self.children(pending.pop()) if _key(child) not in chats]
            chats.update((_key(child), child) for child in new)
            pending += new
        return _best_of(list(chats.values()))

    def with_other_files(self) -> list[Chat]:
        """Every chat, and every other file that the stores keep for this workspace, at any depth."""
        chats = self.with_children()
        if not self._is_given:
            known = {chat.store for chat in chats}
            for store in self.stores:
                chats += other_files(store, self.workspace, known)
        return chats

    def folder_of(self, chat: Chat) -> str:
        return self.ask(chat, chat.folder, fallback="") or chat.filed_under

    def parts_of(self, wanted: str) -> list[Chat]:
        """The chat that `wanted` means, and the other files of the store that have its id."""
        if chat := self.current(wanted):
            return [part for part in self._chats if part.id == chat.id] or [chat]
        return []

    def current(self, wanted: str | None = None) -> Chat | None:
        """The chat whose id starts with `wanted`. By default, the chat in focus, or else the latest."""
        if wanted is not None and wanted != LATEST:
            return self._by_id(wanted)
        follows_focus = wanted is None
        ranked = sorted(self._chats, key=lambda chat: (not (follows_focus and chat.in_focus), chat.rank))
        from_another_folder = None
        for chat in ranked:
            if self._is_draft(chat) or not self.ask(chat, chat.can_be_current, fallback=True):
                continue
            folder = self.folder_of(chat)
            relation = relation_of(folder, self.workspace)
            if relation != "around" and (relation != "worktree" or chat.in_focus):
                return chat
            # A chat that was started in the home folder could be about any project.
            if not from_another_folder and folder not in upwards(self.workspace.environment.home):
                from_another_folder = chat
        if self._is_given and not from_another_folder:
            return next(self.chats(), None)
        return from_another_folder

    def _by_id(self, wanted: str) -> Chat | None:
        chats = [chat for chat in self._chats if chat.id == wanted]
        if not chats:
            # A chat's own record may give it a second id.
            ids = [(name, chat) for chat in self.with_children() for name in (chat.id, self.info(chat).id)]
            exact = [chat for name, chat in ids if name == wanted]
            chats = exact or [chat for name, chat in ids if name.startswith(wanted)]
        meant = list(dict.fromkeys(chat.id for chat in chats))
        if len(meant) > 1:
            raise SeeitError(f"{wanted} could be any of the chats {listed(meant)}")
        if not chats and not self.failures():
            raise SeeitError(f"this workspace has no chat {wanted}: `seeit chats` lists them")
        return chats[0] if chats else None

    def failures(self) -> list[str]:
        return [source.detail for source in self.workspace.unreadable("chat store")]

    def children(self, chat: Chat) -> Sequence[Chat]:
        return self.ask(chat, chat.children, fallback=None) or ()

    def info(self, chat: Chat) -> ChatInfo:
        """Describes a chat. Every printed title comes from here, so keys in titles are masked here."""
        unreadable = ChatInfo(chat.id, name="", store=chat.store, layout="unreadable", updated=chat.updated)
        info = self.ask(chat, chat.info, fallback=unreadable)
        return info._replace(name=masked_title(info.name), store=self.workspace.label(info.store))

    def log(
        self,
        chat: Chat,
        evidence: "TextEvidence",
        keys: "KeyWatch | None" = None,
        can_skip: Callable[[str], bool] | None = None,
    ) -> Log:
        """A chat's events, with paths as this workspace's labels. Nothing of the chat is kept here.

        With `can_skip`, which tests a label, the chat is only skimmed.
        """
        try:
            for folder in chat.window_folders:
                self.workspace.add_folder(plain_path(folder, self.workspace.environment))
            locator = Locator(self.workspace, self.folder_of(chat))
            if keys:
                keys.search_the_store(chat)
            started = self.ask(chat, chat.started, fallback=None)
            resolve = EventResolver(locator, evidence, started, keys).resolve
            log = chat.skim(resolve, partial(locator.passes, can_skip)) if can_skip else chat.read(resolve)
        except Exception as error:
            return Log([UnreadableRecord(self._note_failure(chat, error))])
        if root := locator.recorded_root:
            notice = f"a chat was recorded in {root}, which seeit takes for another copy of this project"
            self.workspace.add_notice(notice)
        if causes := [event.cause for event in log.events if isinstance(event, UnreadableRecord)]:
            self.workspace.add_notice(f"chat {chat.id} is incomplete: {listed(list(dict.fromkeys(causes)))}")
        return log

    def ask(self, chat: Chat, question: Callable[[], T], fallback: T) -> T:
        """Calls one of a chat's methods. If the chat cannot be read, that is recorded."""
        try:
            return question()
        except Exception as error:
            self._note_failure(chat, error)
            return fallback

    def _note_failure(self, chat: Chat, error: Exception) -> str:
        """Records that a chat cannot be read, and returns the cause."""
        cause = cause_of_failure(error)
        path = error.folder if isinstance(error, ClosedFolderError) else chat.store
        note_unreadable(self.workspace, path, cause)
        return cause


def _key(chat: Chat) -> tuple[str, str]:
    return chat.id, chat.store


def _best_of(chats: list[Chat]) -> list[Chat]:
    """Keeps each chat in its most detailed layout. Two files of one layout may share an id, so both stay."""
    ranks = {chat.id: chat.rank for chat in sorted(chats, key=lambda chat: -chat.rank)}
    return list({_key(chat): chat for chat in chats if chat.rank == ranks[chat.id]}.values())
