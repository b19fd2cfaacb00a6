"""The many ways that people and chats write one path, brought to the one that this machine uses."""

import os
import re

from seeit.workspace.environment import Environment

_URIS = ("file://", "vscode-remote://")
_DRIVE = r"/?([A-Za-z]):(?=/|$)"
# As Git Bash, Cygwin and WSL write a drive.
_MOUNTED_DRIVE = r"/(?:cygdrive/|mnt/)?([A-Za-z])(?=/|$)"
# Windows opens the same file without these: dots and spaces at a name's end, and its main stream's name.
_IDLE_ENDINGS = r"(?i)(?<=[^/. ])[. ]++(?=/|$)|::\$DATA$"


def from_uri(uri: str) -> str:
    """The path in a `file://` or `vscode-remote://` URI."""
    host, _, path = uri.partition("://")[2].partition("/")
    if "%" in path:
        from urllib.parse import unquote

        path = unquote(path, errors="surrogateescape")
    if path[1:2] == ":":
        return path
    is_share = uri.startswith("file:") and host not in ("", "localhost")
    return f"//{host}/{path}" if is_share else f"/{path}"


def local_path(written: str, environment: Environment) -> str:
    """With `/`, and with a drive's letter in lower case. `.` and `..` are left as they are."""
    path = from_uri(written) if written.startswith(_URIS) else environment.expand_home(written)
    path = path.replace("\\", "/")
    is_windows = environment.platform == "win32"
    if path.startswith(("//?/", "//./")):
        path = re.sub("(?i)^UNC/", "//", path[4:])
    if not is_windows:
        path = inside_wsl(path)
    drive = re.match(_DRIVE, path) if ":" in path else None
    if is_windows and (mounted := re.match(_MOUNTED_DRIVE, path)) and not os.path.isdir(mounted[0]):
        drive = mounted
    if drive:
        letter, is_wsl = drive[1].lower(), "WSL_DISTRO_NAME" in environment.variables and not is_windows
        path = (f"/mnt/{letter}" if is_wsl else f"{letter}:") + (path[drive.end() :] or "/")
    return re.sub(_IDLE_ENDINGS, "", path) if is_windows else path


def inside_wsl(path: str) -> str:
    """Windows reaches WSL's `/home` as `//wsl.localhost/NAME/home`."""
    return "/" + "/".join(path.split("/")[4:]) if path.startswith("//wsl") else path
