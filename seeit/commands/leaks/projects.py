"""Which project each chat belongs to, and the reader for it."""

import gc
import os
from collections.abc import Sequence
from functools import cache, partial

from seeit.assistants.base import Assistant
from seeit.assistants.chats.chat import Chat
from seeit.assistants.chats.history import History
from seeit.assistants.chats.locate import plain_path, relation_of
from seeit.commands.leaks.reading import ProjectReader
from seeit.core.files import repository_around
from seeit.core.model import Source
from seeit.core.records import grouped
from seeit.core.workspace import Workspace
from seeit.secrets.key import Key


def project_of(folder: str, workspace: Workspace) -> str | None:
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
        self._assistants = assistants
        self.chats: dict[str | None, list[Chat]] = {}
        self._last: tuple[str | None, ProjectReader] | None = None

    def sort_out(self, chats: Sequence[Chat]) -> None:
        workspace = self._history.workspace
        if workspace.spans_the_machine:
            project_around = cache(partial(project_of, workspace=workspace))
            self.chats = grouped((project_around(self._history.folder_of(chat)), chat) for chat in chats)
        elif chats:
            self.chats = {workspace.root: list(chats)}

    def own_keys(self) -> list[Key]:
        """The keys in the secrets of the workspace itself."""
        return self.reader_of(self._history.workspace.root).own_keys()

    def reader_of(self, project: str | None) -> ProjectReader:
        if self._last is None or self._last[0] != project:
            history = self._history
            if history.workspace.spans_the_machine:
                self._last = None
                # The command line switches the collector off, which suits only a run in one project.
                gc.collect(0)
                history = history.seen_from(self._workspace_of(project))
            self._last = project, ProjectReader(history, self._assistants, project)
        return self._last[1]

    def _workspace_of(self, project: str | None) -> Workspace:
        machine = self._history.workspace
        workspace = machine.for_another_project(project or machine.environment.home, machine.environment)
        for chat in self.chats[project]:
            workspace.record(Source(workspace.label(chat.store), "chat store", "found"))
        return workspace
