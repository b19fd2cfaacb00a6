"""Where Cursor keeps its user's data on each platform."""

import os

from seeit.core.environment import Environment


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
    """On a remote machine, the editor leaves only its server's folder."""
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
