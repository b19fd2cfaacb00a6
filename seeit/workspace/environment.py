"""The machine, as a value, so that tests can stand in for any platform."""

import os
import sys
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from seeit.model import SeeitError


class Environment(NamedTuple):
    home: str
    cwd: str
    platform: str
    variables: Mapping[str, str]
    system_root: str = "/"

    @classmethod
    def current(cls) -> "Environment":
        try:
            cwd = os.getcwd()
        except FileNotFoundError:
            raise SeeitError("the current folder no longer exists") from None
        return cls(os.path.realpath(os.path.expanduser("~")), cwd, sys.platform, os.environ)

    def folder(self, variable: str, *below_home: str) -> str:
        """The folder that a variable names, or its default below the home folder."""
        return self.variables.get(variable) or os.path.join(self.home, *below_home)

    def expand_home(self, path: str) -> str:
        return self.home + path[1:] if path == "~" or path.startswith(("~/", "~\\")) else path

    @property
    def config_home(self) -> str:
        return self.folder("XDG_CONFIG_HOME", ".config")

    def program(self, name: str) -> str | None:
        """Where a program is. Unlike `shutil.which`, it never looks in the untrusted current folder."""
        file = f"{name}.exe" if os.name == "nt" else name
        paths = (os.path.join(folder, file) for folder in self.variables.get("PATH", "").split(os.pathsep))
        return next((path for path in paths if os.path.isabs(path) and os.path.isfile(path)), None)

    def has_program(self, name: str, folders: Iterable[str]) -> bool:
        """Whether one of some absolute folders holds a program."""
        paths = (os.path.join(self.system_root, folder.lstrip("/"), name) for folder in folders)
        return any(os.path.isfile(path) or os.path.isfile(f"{path}.exe") for path in paths)

    def system_folder(self, *, linux: str, darwin: str, win32: str) -> str:
        below_root = {"darwin": darwin, "win32": win32}.get(self.platform, linux)
        return os.path.abspath(os.path.join(self.system_root, below_root))

    def windows_homes(self) -> list[str]:
        """Under WSL, the Windows home folders that may hold the editor's data."""
        if "WSL_DISTRO_NAME" not in self.variables:
            return []
        # Windows puts the user's own folders on PATH, which tells whose profile is ours.
        entries = self.variables.get("PATH", "").split(os.pathsep)
        if own := {entry.partition("/AppData/")[0] for entry in entries if "/AppData/" in entry}:
            return sorted(own)
        users = os.path.join(self.system_root, "mnt", "c", "Users")
        try:
            return [os.path.join(users, name) for name in sorted(os.listdir(users))]
        except OSError:
            return []
