"""The keys in files that an assistant keeps beside its chats and does not send, such as backups."""

import os
from collections.abc import Iterator

from seeit.assistants.chats.chat import LooseFile
from seeit.assistants.chats.history import History
from seeit.assistants.chats.stores import Copies, files_in_store
from seeit.assistants.chats.text.keys import KeyIndex, KeyWatch
from seeit.core.processes import map_on_all_cores
from seeit.secrets.key import Key

_FILES_FOR_A_CORE = 200


def keys_in_copies(history: History, keys: KeyIndex) -> Iterator[tuple[Key, str]]:
    """Each key that such a file holds, with the file. A backup is searched only for the given keys."""
    workspace = history.workspace
    files: list[tuple[str, Copies]] = []
    for store in history.stores:
        for copies in store.copies(workspace.environment):
            if not (copies.has_variables or keys.by_value):
                continue
            paths = [copies.path] if os.path.isfile(copies.path) else files_in_store(workspace, copies.path)
            files += ((path, copies) for path in paths if os.path.isfile(path))

    def search(file: tuple[str, Copies]) -> list[Key] | None:
        path, copies = file
        loose = LooseFile(path)
        return history.ask(loose, lambda: _keys_in(loose, copies, keys), fallback=None)

    results = map_on_all_cores(search, files, least_for_a_core=_FILES_FOR_A_CORE)
    for (path, _), held in zip(files, results, strict=True):
        if held is None:
            workspace.add_notice(f"{path} cannot be read, and may hold a copy of a key")
        else:
            yield from ((key, path) for key in held)


def _keys_in(file: LooseFile, copies: Copies, keys: KeyIndex) -> list[Key]:
    if not copies.has_variables:
        return keys.stored_in(file)
    watch = KeyWatch(keys)
    watch.search_the_store(file)
    return list(watch.stored.values())
