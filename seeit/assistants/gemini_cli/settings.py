"""Gemini CLI's settings."""

import os
from typing import Any

from seeit.assistants.settings import Settings, read_settings
from seeit.parsers.records import field
from seeit.workspace.environment import Environment
from seeit.workspace.workspace import Workspace

# It runs only an `rg` that is in one of these.
_SYSTEM_FOLDERS = ("/usr/bin", "/bin", "/usr/local/bin", "/opt/homebrew/bin")


def user_folder(environment: Environment) -> str:
    return os.path.join(environment.variables.get("GEMINI_CLI_HOME") or environment.home, ".gemini")


def all_settings(workspace: Workspace) -> list[Settings]:
    """From the one that wins down."""
    files = [".gemini/settings.json"]
    if not workspace.isolated:
        environment = workspace.environment
        system = environment.system_folder(
            linux="etc/gemini-cli",
            darwin="Library/Application Support/GeminiCli",
            win32="ProgramData/gemini-cli",
        )
        first, last = (os.path.join(each, "settings.json") for each in (system, user_folder(environment)))
        first = environment.variables.get("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or first
        files = [workspace.label(os.path.join(environment.cwd, first)), *files, workspace.label(last)]
    return [read_settings(workspace, file, lenient=True) for file in files]


def setting(files: list[Settings], *keys: str) -> tuple[Any, str]:
    """A value under `context`, and the file that sets it."""
    found = ((field(file.values, "context", *keys), file.file) for file in files)
    return next(((value, file) for value, file in found if value is not None), (None, ""))


def has_ripgrep(workspace: Workspace) -> bool:
    return not workspace.isolated and workspace.environment.has_program("rg", _SYSTEM_FOLDERS)
