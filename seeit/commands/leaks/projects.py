"""Which project each chat belongs to, and the reader for it."""

import gc
import os
import re
from collections.abc import Sequence
from functools import cache, partial

from seeit.assistants.base import Assistant
from seeit.assistants.chats.chat import Chat
from seeit.assistants.chats.history import History
from seeit.assistants.chats.locate import plain_path, relation_of
from seeit.assistants.chats.text import TextEvidence
from seeit.assistants.chats.text.keys import KeyIndex, holds_any_key
from seeit.assistants.in_use import open_history
from seeit.commands.leaks.reading import ProjectReader
from seeit.core.files import repository_around
from seeit.core.names import words_of
from seeit.core.records import grouped
from seeit.core.workspace import Source, Workspace
from seeit.secrets.key import Key


def _project_of(folder: str, workspace: Workspace) -> str | None:
    """The main work tree around the folder where a chat ran, or else that folder, which may be gone."""
    if relation_of(folder, workspace) is None:
        return None
    path = os.path.realpath(os.path.join(os.sep, plain_path(folder, workspace.environment)))
    repository = repository_around(path)
    if repository is None or repository.top == workspace.environment.home:
        return path
    above, name = os.path.split(repository.common_dir)
    return os.path.realpath(above) if name == ".git" else repository.top


class Projects:
    """Keeps the reader of one project at a time, since each holds that project's secrets and file names."""

    def __init__(self, history: History, assistants: Sequence[Assistant]) -> None:
        self._history = history
        self.workspace = history.workspace
        self.assistants = assistants
        self.chats: dict[str | None, list[Chat]] = {}
        self._last: tuple[str | None, ProjectReader] | None = None

    def sort_out(self, chats: Sequence[Chat]) -> None:
        if self.workspace.spans_the_machine:
            project_around = cache(partial(_project_of, workspace=self.workspace))
            self.chats = grouped((project_around(self._history.folder_of(chat)), chat) for chat in chats)
        elif chats:
            self.chats = {self.workspace.root: list(chats)}

    def of_removed_worktrees(self, listed: Sequence[Chat]) -> tuple[list[Chat], int]:
        """The chats in folders that are gone and seem to be this project's, and the number of the others.

        Git no longer knows a removed worktree, so other signs have to tell. `listed` chats are left out.
        """
        environment = self.workspace.environment
        machine = self.workspace.for_another_project(self.workspace.root, environment)
        machine.spans_the_machine = True
        history = open_history(machine, self.assistants, store_file=None)
        known = {(chat.id, chat.store) for chat in listed}

        def is_gone(chat: Chat) -> bool:
            if (chat.id, chat.store) in known:
                return False
            folder = history.folder_of(chat)
            return not (folder and os.path.isdir(plain_path(folder, environment)))

        gone = history.with_children(is_gone)
        keys = KeyIndex(key for key in self.own_keys() if not key.is_weak) if gone else KeyIndex(())
        ours = [chat for chat in gone if _is_ours(chat, history, keys)]
        return ours, len(gone) - len(ours)

    def own_keys(self) -> list[Key]:
        """The keys in the secrets of the workspace itself."""
        return self.reader_of(self.workspace.root).own_keys()

    def evidence_of(self, project: str | None) -> TextEvidence:
        """A project's files, as the assistant of its first chat sees them."""
        reader = self.reader_of(project)
        return reader.evidence_of(reader.writer_of(self.chats[project][0]))

    def reader_of(self, project: str | None) -> ProjectReader:
        if self._last is None or self._last[0] != project:
            history = self._history
            if self.workspace.spans_the_machine:
                self._last = None
                # The command line switches the collector off, which suits only a run in one project.
                gc.collect(0)
                environment = self.workspace.environment
                workspace = self.workspace.for_another_project(project or environment.home, environment)
                for chat in self.chats[project]:
                    workspace.record(Source(workspace.label(chat.store), "chat store", "found"))
                history = history.seen_from(workspace)
            self._last = project, ProjectReader(history, self.assistants, project)
        return self._last[1]


def _is_ours(chat: Chat, history: History, keys: KeyIndex) -> bool:
    """Whether a chat from a folder that is gone has to be searched for this project.

    One that holds a key of the project does, whatever it was about, because that key has to be rotated.
    """
    workspace = history.workspace
    project = _project_of(workspace.root, workspace) if workspace.repository else None
    main = plain_path(project, workspace.environment) if project else ""
    name = "-".join(words_of(os.path.basename(main)))
    folder = history.folder_of(chat)
    # Some stores keep only a name that is made of the folder's words.
    words = "-".join(words_of(folder or os.path.dirname(chat.store)))
    if name and re.search(rf"\bworktrees?-(?:\w+-)?{name}\b|\b{name}-worktrees?\b", words):
        return True
    # `shop-fix` beside `shop` may have been a worktree, or another project.
    if name and re.match(rf"{re.escape(main)}[-_.]", folder):
        return history.ask(chat, lambda: bool(keys.stored_in(chat)) or holds_any_key(chat), fallback=True)
    return bool(keys.by_value) and history.ask(chat, lambda: bool(keys.stored_in(chat)), fallback=False)
