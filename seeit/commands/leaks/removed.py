"""The chats of worktrees that have been removed. Git no longer knows them, so other signs have to tell."""

import os
import re
from collections.abc import Sequence

from seeit.assistants import open_history
from seeit.assistants.base import Assistant
from seeit.assistants.chats.chat import Chat
from seeit.assistants.chats.history import History
from seeit.assistants.chats.locate import plain_path
from seeit.assistants.chats.text.keys import KeyIndex
from seeit.core.names import words_of
from seeit.core.workspace import Workspace


def chats_in_gone_folders(
    workspace: Workspace, assistants: Sequence[Assistant], own: Sequence[Chat]
) -> History:
    """Every chat on the machine whose folder is gone or unknown, except for the workspace's `own`."""
    machine = workspace.for_another_project(workspace.root, workspace.environment)
    machine.spans_the_machine = True
    history = open_history(machine, assistants, None)
    known = {(chat.id, chat.store) for chat in own}

    def is_gone(chat: Chat) -> bool:
        if (chat.id, chat.store) in known:
            return False
        folder = history.folder_of(chat)
        return not (folder and os.path.isdir(plain_path(folder, workspace.environment)))

    return history.only(is_gone)


def is_named_like_a_worktree(chat: Chat, history: History) -> bool:
    """Whether a chat ran in a folder such as `~/.tool/worktrees/shop/1a2b`, or `shop-fix` beside `shop`."""
    workspace = history.workspace
    repository = workspace.repository
    if repository is None:
        return False
    above, name = os.path.split(repository.common_dir)
    main = above if name == ".git" else repository.top
    # Some stores keep only a name that is made of the folder's words.
    place = "-".join(words_of(history.folder_of(chat) or os.path.dirname(chat.store)))
    own_name, own_path = ("-".join(words_of(path)) for path in (os.path.basename(main), main))
    in_worktrees = rf"\bworktrees?-(?:\w+-)?{own_name}\b|\b{own_name}-worktrees?\b"
    return (
        bool(own_name) and re.search(rf"{in_worktrees}|\b{own_path}-(?!agent-transcripts)", place) is not None
    )


def holds_a_key(chat: Chat, history: History, keys: KeyIndex) -> bool:
    """Whether a chat holds one of the project's keys. That key has to be rotated, whatever the chat was about."""
    return bool(keys.by_value) and history.ask(chat, lambda: bool(keys.stored_in(chat)), False)
