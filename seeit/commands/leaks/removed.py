"""The chats of worktrees that have been removed. Git no longer knows them, so other signs have to tell."""

import os
import re
from collections.abc import Sequence

from seeit.assistants import open_history
from seeit.assistants.base import Assistant
from seeit.assistants.chats.chat import Chat
from seeit.assistants.chats.history import History
from seeit.assistants.chats.locate import plain_path
from seeit.assistants.chats.text.keys import KeyIndex, holds_any_key
from seeit.commands.leaks.projects import project_of
from seeit.core.names import words_of
from seeit.core.workspace import Workspace


def chats_in_gone_folders(
    workspace: Workspace, assistants: Sequence[Assistant], listed: Sequence[Chat]
) -> History:
    """Every chat on the machine whose folder is gone or unknown, except for those already `listed`."""
    machine = workspace.for_another_project(workspace.root, workspace.environment)
    machine.spans_the_machine = True
    history = open_history(machine, assistants, store_file=None)
    known = {(chat.id, chat.store) for chat in listed}

    def is_gone(chat: Chat) -> bool:
        if (chat.id, chat.store) in known:
            return False
        folder = history.folder_of(chat)
        return not (folder and os.path.isdir(plain_path(folder, workspace.environment)))

    return history.only(is_gone)


def is_ours(chat: Chat, history: History, keys: KeyIndex) -> bool:
    """Whether a chat from a folder that is gone has to be searched for this project.

    One that holds a key of the project does, whatever it was about, because that key has to be rotated.
    """
    workspace = history.workspace
    project = project_of(workspace.root, workspace) if workspace.repository else None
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
