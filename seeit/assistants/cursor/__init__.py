"""Where Cursor keeps its data and its chats. A reader is imported only if its store is there.

Neither the editor nor the CLI was run. All in this folder is from Cursor's docs and from public reports.
"""

import os
import re
from functools import partial

from seeit.assistants.chats.chat import Chat, starts_with_key
from seeit.assistants.chats.locate import twin_roots
from seeit.assistants.chats.stores import Store, is_ours, look_in, names_in_store
from seeit.assistants.settings import reads_own_settings
from seeit.assistants.traces import Traces
from seeit.core.environment import Environment
from seeit.core.files import may_exist, read_if_possible, upwards
from seeit.core.names import SKIPPED_FOLDERS
from seeit.core.records import parse_record, text
from seeit.core.workspace import Workspace


def user_folder(environment: Environment) -> str:
    """The editor's `User` folder. Under WSL the window, and so the folder, is on the Windows side."""
    if environment.platform == "darwin":
        base = os.path.join(environment.home, "Library", "Application Support")
    elif environment.platform == "win32":
        base = environment.folder("APPDATA", "AppData", "Roaming")
    else:
        base = environment.config_home
    bases = [base, *(os.path.join(home, "AppData", "Roaming") for home in environment.windows_homes())]
    candidates = [os.path.join(folder, "Cursor", "User") for folder in bases]
    return next(filter(os.path.isdir, candidates), candidates[0])


def is_installed(environment: Environment) -> bool:
    """Whether Cursor is on this machine. On a remote machine, only its server's folder shows that."""
    in_home = (os.path.join(environment.home, name) for name in (".cursor", ".cursor-server"))
    return any(map(os.path.lexists, [user_folder(environment), *in_home]))


def global_store(environment: Environment) -> str:
    return os.path.join(user_folder(environment), "globalStorage", "state.vscdb")


def cli_folder(environment: Environment) -> str:
    if chosen := environment.variables.get("CURSOR_CONFIG_DIR"):
        return chosen
    default = os.path.join(environment.home, ".cursor")
    if base := environment.variables.get("XDG_CONFIG_HOME"):
        # The variable may be set in this shell and not in the one that ran the CLI.
        return next(
            filter(os.path.isdir, [os.path.join(base, "cursor"), default]), os.path.join(base, "cursor")
        )
    return default


_CLI_TABLES = {"meta", "blobs"}

# After an `@`, these are not files.
RESERVED_MENTIONS = ("branch", "commit", "terminals", "chats", "browser")


def _editor_chats(workspace: Workspace) -> list[Chat]:
    def chats(path: str) -> list[Chat]:
        from seeit.assistants.cursor.chats.editor_index import chats_in
        from seeit.assistants.cursor.chats.formats import Database

        return chats_in(Database(path), workspace)

    return look_in(workspace, global_store(workspace.environment), chats)


def _cli_chats(workspace: Workspace) -> list[Chat]:
    store = os.path.join(cli_folder(workspace.environment), "chats")
    if not names_in_store(workspace, store):
        return look_in(workspace, store, lambda _: []) + _acp_chats(workspace)
    places = _cli_places(workspace).items()
    chats = [
        chat for place, folder in places for chat in look_in(workspace, place, partial(_cli_chats_in, folder))
    ]
    return chats + _acp_chats(workspace)


def _cli_places(workspace: Workspace) -> dict[str, str]:
    """The folders that may hold the CLI's chats. Each is named by the MD5 of a chat's starting folder."""
    from hashlib import md5

    store = os.path.join(cli_folder(workspace.environment), "chats")
    names = set(names_in_store(workspace, store))
    places = dict.fromkeys(sorted(names), "") if workspace.spans_the_machine else {}
    likely = [*upwards(workspace.root), *_subfolders(workspace), *twin_roots(workspace)] if names else []
    for folder in filter(None, [*likely, *_transcript_folders(workspace).values()]):
        name = md5(os.fsencode(folder), usedforsecurity=False).hexdigest()
        if name in names or folder == workspace.root:
            places[name] = folder
    return {os.path.join(store, name): folder for name, folder in places.items()}


def _cli_chats_in(folder: str, store: str) -> list[Chat]:
    from seeit.assistants.cursor.chats.cli_store import CliChat

    paths = (os.path.join(store, name, "store.db") for name in os.listdir(store))
    return [CliChat(path, folder) for path in paths if may_exist(path)]


def _acp_chats(workspace: Workspace) -> list[Chat]:
    """The CLI's chats from another editor, which name their folder in a file beside the database."""

    def chats(store: str) -> list[Chat]:
        from seeit.assistants.cursor.chats.cli_store import CliChat

        sessions = {
            os.path.join(store, name, "store.db"): f"{store}/{name}/meta.json" for name in os.listdir(store)
        }
        found = (
            CliChat(path, text(parse_record(read_if_possible(meta)), "cwd"))
            for path, meta in sessions.items()
        )
        return [chat for chat in found if may_exist(chat.store) and is_ours(chat.folder(), workspace)]

    store = os.path.join(workspace.environment.home, ".cursor", "acp-sessions")
    return look_in(workspace, store, chats) if may_exist(store) else []


def _subfolders(workspace: Workspace) -> list[str]:
    """Two levels of subfolders. A chat that was started deeper down is found through its transcript."""
    first = _folders_in(workspace.root)
    return first + [each for folder in first for each in _folders_in(folder)]


def _folders_in(folder: str) -> list[str]:
    try:
        with os.scandir(folder) as entries:
            folders = (each for each in entries if each.is_dir(follow_symlinks=False))
            return [each.path for each in folders if each.name not in SKIPPED_FOLDERS]
    except OSError:
        return []


def _transcripts(workspace: Workspace) -> list[Chat]:
    def chats(folder: str, store: str) -> list[Chat]:
        from seeit.assistants.cursor.chats.transcript import transcripts_in

        return transcripts_in(store, folder)

    own = {os.path.join(_projects_folder(workspace), _slug(workspace.root)): workspace.root}
    return [
        chat
        for place, folder in (_transcript_places(workspace) or own).items()
        for chat in look_in(workspace, os.path.join(place, "agent-transcripts"), partial(chats, folder))
    ]


def _transcript_places(workspace: Workspace) -> dict[str, str]:
    projects = _projects_folder(workspace)
    return {os.path.join(projects, name): folder for name, folder in _transcript_folders(workspace).items()}


def _transcript_files(workspace: Workspace) -> dict[str, str]:
    """Lists only the transcripts, because the folders around them hold MCP sign-in tokens."""
    places = _transcript_places(workspace).items()
    names = ("agent-transcripts", "agent-tools", "terminals")
    return {os.path.join(place, name): folder for place, folder in places for name in names}


def _projects_folder(workspace: Workspace) -> str:
    return os.path.join(workspace.environment.home, ".cursor", "projects")


def _transcript_folders(workspace: Workspace) -> dict[str, str]:
    """The folder, in or around the workspace, that each name under `projects/` stands for."""
    above = {_slug(folder).lower(): folder for folder in upwards(workspace.root)}
    starts = [workspace.root, *twin_roots(workspace)]
    starts += list(upwards(workspace.root))[-1:] if workspace.spans_the_machine else []
    found = {}
    for name in names_in_store(workspace, _projects_folder(workspace)):
        slug = _slug(name).lower()
        folder = above.get(slug) or next(filter(None, (_below_with_slug(each, slug) for each in starts)), "")
        if folder or workspace.spans_the_machine:
            found[name] = folder
    return found


def _below_with_slug(folder: str, slug: str) -> str | None:
    own = _slug(folder).lower()
    if own == slug:
        return folder
    if own and not slug.startswith(f"{own}-"):
        return None
    return next(filter(None, (_below_with_slug(each, slug) for each in _folders_in(folder))), None)


def _slug(path: str) -> str:
    return re.sub("[^A-Za-z0-9]+", "-", path).strip("-")


def _open_editor_store(path: str, workspace: Workspace) -> list[Chat] | None:
    from seeit.assistants.cursor.chats.editor_index import chats_in
    from seeit.assistants.cursor.chats.formats import Database, is_database

    if not is_database(path):
        return None
    database = Database(path)
    return None if _CLI_TABLES.issubset(database.tables) else chats_in(database, workspace, or_any=True)


def _open_cli_store(path: str, workspace: Workspace) -> list[Chat] | None:
    from seeit.assistants.cursor.chats.cli_store import CliChat
    from seeit.assistants.cursor.chats.formats import Database, is_database

    return [CliChat(path)] if is_database(path) and _CLI_TABLES.issubset(Database(path).tables) else None


def _open_transcript(path: str, workspace: Workspace) -> list[Chat] | None:
    from seeit.assistants.cursor.chats.transcript import Transcript

    return [Transcript(path)] if starts_with_key(path, "role") else None


EDITOR = Store("editor", _editor_chats, _open_editor_store)
CLI = Store("cli", _cli_chats, _open_cli_store, _cli_places)
TRANSCRIPTS = Store("transcript", _transcripts, _open_transcript, _transcript_files)


def _may_be_used(workspace: Workspace) -> bool:
    """Cursor needs no project files and Tab leaves no chat, so only a machine without it rules it out."""
    has_its_options = workspace.hierarchical is not None or bool(workspace.global_ignore)
    return not reads_own_settings(workspace) or has_its_options or is_installed(workspace.environment)


def _is_absent(environment: Environment) -> bool:
    return not is_installed(environment)


_SIGNS = (".cursor", ".cursorignore", ".cursorindexingignore", ".cursorrules")
TRACES = {
    "cursor": Traces(
        signs=_SIGNS,
        store=EDITOR,
        settings_names=(".cursor",),
        root_markers=(".cursorignore", ".cursor"),
        may_be_used=_may_be_used,
        is_absent=_is_absent,
    ),
    "cursor-cli": Traces(
        signs=(".cursor/cli.json",), store=CLI, settings_names=(".cursor",), is_absent=_is_absent
    ),
}
