"""Where Gemini CLI keeps chats. The reader is imported only if there are some."""

import os

from seeit.assistants.base import Traces
from seeit.assistants.chats.chat import Chat, starts_with_key
from seeit.assistants.chats.locate import relation_of
from seeit.assistants.chats.stores import Store, look_in, names_in_store
from seeit.core.environment import Environment
from seeit.core.files import read_if_possible
from seeit.core.records import mapping, parse_record
from seeit.core.workspace import Workspace


def user_folder(environment: Environment) -> str:
    return os.path.join(environment.variables.get("GEMINI_CLI_HOME") or environment.home, ".gemini")


def _chats(workspace: Workspace) -> list[Chat]:
    def chats(store: str) -> list[Chat]:
        from hashlib import sha256

        from seeit.assistants.gemini_cli.chat import GeminiChat, project_root_in

        listed = mapping(parse_record(read_if_possible(os.path.join(user, "projects.json"))), "projects")
        folders = {str(name): folder for folder, name in listed.items()}
        # Older versions named a project by its hash.
        folders[sha256(os.fsencode(workspace.root)).hexdigest()] = workspace.root
        found: list[Chat] = []
        for name in os.listdir(store):
            folder = project_root_in(os.path.join(store, name)) or folders.get(name, "")
            if relation_of(folder, workspace):
                place = os.path.join(store, name, "chats")
                files = (
                    file for file in names_in_store(workspace, place) if file.endswith((".jsonl", ".json"))
                )
                found += (GeminiChat(os.path.join(place, file), folder) for file in files)
        return found

    user = user_folder(workspace.environment)
    return look_in(workspace, os.path.join(user, "tmp"), chats)


def _open_file(path: str, workspace: Workspace) -> list[Chat] | None:
    from seeit.assistants.gemini_cli.chat import GeminiChat

    return [GeminiChat(path)] if starts_with_key(path, "projectHash") else None


STORE = Store("gemini-cli", _chats, _open_file)
TRACES = {"gemini-cli": Traces((".gemini", "GEMINI.md", ".geminiignore"), STORE)}
