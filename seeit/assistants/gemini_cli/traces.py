"""Where Gemini CLI keeps chats. The reader is imported only if there are some."""

import os

from seeit.assistants.chats.chat import Chat
from seeit.assistants.chats.locate import twin_roots
from seeit.assistants.chats.stores import Store, is_ours, json_lines_opener, look_in, names_in_store
from seeit.assistants.gemini_cli import project_root_in, user_folder
from seeit.assistants.traces import Traces
from seeit.core.environment import Environment
from seeit.core.files import read_if_possible
from seeit.core.records import mapping, parse_record
from seeit.core.workspace import Workspace

_HASH_LENGTH = 64


def _folders_with_chats(environment: Environment) -> list[str]:
    """Under its sandbox on macOS, it cannot write to its own folder, and uses one in the cache."""
    sandboxed = os.path.join(environment.home, ".cache", ".gemini")
    return [user_folder(environment), *filter(os.path.isdir, [sandboxed])]


def _chats(workspace: Workspace) -> list[Chat]:
    def chats_in(store: str) -> list[Chat]:
        return [
            _chat_at(os.path.join(place, "chats", name), folder)
            for place, folder in _places_in(os.path.dirname(store), workspace).items()
            for name in names_in_store(workspace, os.path.join(place, "chats"))
            if name.endswith((".jsonl", ".json"))
        ]

    stores = (os.path.join(user, "tmp") for user in _folders_with_chats(workspace.environment))
    return [chat for store in stores for chat in look_in(workspace, store, chats_in)]


def _places(workspace: Workspace) -> dict[str, str]:
    users = _folders_with_chats(workspace.environment)
    return {place: folder for user in users for place, folder in _places_in(user, workspace).items()}


def _places_in(user: str, workspace: Workspace) -> dict[str, str]:
    from hashlib import sha256

    listed = mapping(parse_record(read_if_possible(os.path.join(user, "projects.json"))), "projects")
    folders = {str(name): folder for folder, name in listed.items()}
    # Older versions named a project by its hash.
    for root in (workspace.root, *twin_roots(workspace), *listed):
        folders[sha256(root.encode(errors="replace")).hexdigest()] = root
    places = {}
    # `bin` holds the programs that Gemini CLI downloads.
    for name in set(names_in_store(workspace, os.path.join(user, "tmp"))) - {"bin"}:
        place = os.path.join(user, "tmp", name)
        folder = project_root_in(place) or folders.get(name, "")
        # An unknown hash is that of another project, and a folder without chats holds only logs.
        is_in_doubt = len(name) != _HASH_LENGTH and os.path.isdir(os.path.join(place, "chats"))
        if (folder or is_in_doubt or workspace.spans_the_machine) and is_ours(folder, workspace):
            places[place] = folder
    return dict(sorted(places.items()))


def _chat_at(path: str, folder: str = "") -> Chat:
    from seeit.assistants.gemini_cli.chat import GeminiChat

    return GeminiChat(path, folder)


STORE = Store("gemini-cli", _chats, json_lines_opener("projectHash", _chat_at), places=_places)
TRACES = {
    "gemini-cli": Traces(
        signs=(".gemini", "GEMINI.md", ".geminiignore"),
        store=STORE,
        settings_names=(".gemini",),
        shared_signs=(".agents",),
        user_folder=user_folder,
    )
}
