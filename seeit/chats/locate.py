"""Paths as chats record them, turned into this workspace's labels."""

import os
import posixpath
import re

from seeit.chats.chat import Log
from seeit.chats.events import Event, FileEvent
from seeit.workspace.environment import Environment
from seeit.workspace.secrets import looks_secret
from seeit.workspace.tree import is_outside, split
from seeit.workspace.typed_paths import from_uri
from seeit.workspace.workspace import Workspace


def plain_path(raw: str, environment: Environment) -> str:
    """One spelling for a path or URI, with `/` and as this machine would reach it."""
    path = (from_uri(raw) if raw.startswith(("file://", "vscode-remote://")) else raw).replace("\\", "/")
    if path.startswith("//wsl"):
        path = "/" + "/".join(path.split("/")[4:])
    if ":" in path and (drive := re.match(r"/?([A-Za-z]):(?=/|$)", path)):
        under_wsl = "WSL_DISTRO_NAME" in environment.variables
        path = (f"/mnt/{drive[1].lower()}" if under_wsl else f"{drive[1].lower()}:") + path[drive.end() :]
    return posixpath.normpath(environment.expand_home(path).replace("\\", "/"))


def _is_absolute(path: str) -> bool:
    return path.startswith("/") or path[1:3] == ":/"


def _below(folder: str, path: str) -> str | None:
    fold = str.lower if folder[1:2] == ":" or re.match(r"/mnt/\w/", folder) else str
    prefix = folder.rstrip("/") + "/"
    return path[len(prefix) :] if fold(f"{path}/").startswith(fold(prefix)) else None


def is_root(raw: str, workspace: Workspace) -> bool:
    path = plain_path(raw, workspace.environment)
    if "\0" in path or not _is_absolute(path):
        return False
    root = plain_path(workspace.root, workspace.environment)
    return _below(root, path) == "" or (os.path.isdir(path) and os.path.samefile(path, workspace.root))


class Locator:
    """`recorded_root` stands for the root, when a chat was recorded in another copy of the project."""

    def __init__(self, workspace: Workspace, recorded_root: str = "") -> None:
        self._workspace = workspace
        self._root = plain_path(workspace.root, workspace.environment)
        self._recorded_root = recorded_root
        self._labels: dict[str, str] = {}

    def events(self, log: Log) -> list[Event]:
        located: list[Event] = []
        for event in log.events:
            if isinstance(event, FileEvent):
                located += self._file_events(event)
            else:
                located.append(event)
        return located

    def _file_events(self, event: FileEvent) -> list[FileEvent]:
        raw = event.path
        if "\0" in raw or not _is_encodable(raw):
            return []
        label = self._labels.get(raw) or self._labels.setdefault(raw, self._label(raw))
        if event.via == "folder":
            return [event._replace(path=f"{label}/" if label else "")]
        if event.guess and self._workspace.disk.kind(label) is None:
            return self._not_on_disk(event._replace(path=label))
        is_folder = not label or (event.guess and os.path.isdir(self._workspace.absolute(label)))
        return [] if is_folder else [event._replace(path=label)]

    def _not_on_disk(self, event: FileEvent) -> list[FileEvent]:
        """It may have been deleted. But a wrong guess is the chat's own text, which is never printed."""
        label = event.path
        if event.guess.endswith("glob") and re.search(r"[*?\[]", label):
            return [event._replace(path=path) for path in self._expand(label)]
        looks_like_a_file = re.fullmatch(r"(?:\w:)?[\w./@+-]+", label) and (
            re.search(r"[./]", label) or looks_secret(label)
        )
        if (
            event.guess == "if it exists"
            or not looks_like_a_file
            or (event.via == "search" and "." not in split(label)[1])
        ):
            return []
        return [event._replace(outcome="possible") if event.guess == "unchecked glob" else event]

    def _expand(self, pattern: str) -> list[str]:
        from glob import glob

        root = self._workspace.root
        paths = (os.path.join(root, path) for path in sorted(glob(pattern, root_dir=root)))
        return [self._workspace.label(path) for path in paths if os.path.isfile(path)]

    def _label(self, raw: str) -> str:
        workspace = self._workspace
        if raw.startswith(f"{self._root}/") and not re.search(r"\\|/[./]|/$", raw):
            return raw[len(self._root) + 1 :]
        path = plain_path(raw, workspace.environment)
        if not _is_absolute(path):
            first, _, rest = path.partition("/")
            if rest and first == posixpath.basename(self._root) and not workspace.disk.kind(path):
                path = rest if workspace.disk.kind(rest) or not workspace.disk.kind(first) else path
            path = posixpath.normpath(posixpath.join(self._root, path))
        for root in filter(None, (self._root, self._recorded_root)):
            if (inside := _below(root, path)) is not None:
                return inside
        if not os.path.isabs(path):
            return path
        through_links = workspace.label(os.path.realpath(path))
        return path if is_outside(through_links) else through_links


def foreign_folder(log: Log, workspace: Workspace) -> str:
    """Where a chat ran, if that is neither in this workspace nor around it."""
    if not log.folder or is_root(log.folder, workspace):
        return ""
    folder, root = (plain_path(path, workspace.environment) for path in (log.folder, workspace.root))
    return folder if _below(root, folder) is None and _below(folder, root) is None else ""


def _is_encodable(path: str) -> bool:
    try:
        os.fsencode(path)
    except UnicodeError:
        return False
    return True
