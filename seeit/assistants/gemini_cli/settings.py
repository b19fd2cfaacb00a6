"""Gemini CLI's settings."""

import os
from collections.abc import Iterator
from typing import Any

from seeit.assistants.gemini_cli import user_folder
from seeit.assistants.instructions import folders_up_to
from seeit.assistants.settings import (
    KnownKeys,
    Place,
    Settings,
    first_set,
    in_scope,
    own_variables,
    read_layers,
    read_lenient,
    read_settings,
    reads_own_settings,
)
from seeit.core.environment import Environment
from seeit.core.model import EVERY_CHANNEL
from seeit.core.records import field, texts
from seeit.core.tree import is_inside
from seeit.core.workspace import Workspace
from seeit.ignore.rules import Safeguard

# It runs only an `rg` that is in one of these.
_SYSTEM_FOLDERS = ("/usr/bin", "/bin", "/usr/local/bin", "/opt/homebrew/bin")
PROJECT = ".gemini/settings.json"
KNOWN_KEYS = (
    KnownKeys(
        "context",
        """fileName fileFiltering importFormat includeDirectories includeDirectoryTree discoveryMaxDirs
        loadMemoryFromIncludeDirectories memoryBoundaryMarkers""",
    ),
    KnownKeys(
        "context/fileFiltering",
        """respectGitIgnore respectGeminiIgnore customIgnoreFilePaths enableFileWatcher
        enableRecursiveFileSearch enableFuzzySearch disableFuzzySearch""",
        EVERY_CHANNEL,
    ),
    KnownKeys("security/folderTrust", "enabled", EVERY_CHANNEL),
    KnownKeys("security", "toolSandboxing", topic="sandbox|permission|ignore"),
    KnownKeys("tools", "sandbox sandboxAllowedPaths sandboxNetworkAccess", topic="sandbox|permission|ignore"),
)


def _system_folder(environment: Environment) -> str:
    return environment.system_folder(
        linux="etc/gemini-cli", darwin="Library/Application Support/GeminiCli", win32="ProgramData/gemini-cli"
    )


def layers(workspace: Workspace) -> list[Settings]:
    """All the settings files, highest rank first, whether or not the project is trusted."""
    chosen = own_variables(workspace).get("GEMINI_CLI_SYSTEM_SETTINGS_PATH")
    system = Place("settings.json", _system_folder, "managed")
    if chosen:
        folder, name = os.path.split(os.path.join(workspace.environment.cwd, chosen))
        system = Place(name, lambda _: folder, "managed")
    return read_layers(
        workspace, (system, Place(PROJECT), Place("settings.json", user_folder, "user")), read_lenient
    )


def all_settings(workspace: Workspace) -> list[Settings]:
    """The settings files that are in force."""
    return in_scope(layers(workspace), "managed", "user") if why_untrusted(workspace) else layers(workspace)


def why_untrusted(workspace: Workspace) -> str:
    """Why the project's settings are not loaded. Empty if they are. The nearest marked folder decides."""
    variables = own_variables(workspace)
    stated = variables.get("GEMINI_CLI_TRUST_WORKSPACE")
    if not reads_own_settings(workspace) or stated == "true":
        return ""
    if stated == "false":
        return "GEMINI_CLI_TRUST_WORKSPACE marks the project as untrusted"
    path = variables.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or os.path.join(
        user_folder(workspace.environment), "trustedFolders.json"
    )
    if not os.path.lexists(path):
        return ""
    is_on, _ = first_set(in_scope(layers(workspace), "managed", "user"), "security", "folderTrust", "enabled")
    if is_on is False:
        return ""
    marks = read_settings(workspace, workspace.label(path), lenient=True)
    for folder in sorted(marks.values, key=len, reverse=True):
        real, mark = os.path.realpath(folder.replace("\0", "")), marks.values[folder]
        if is_inside(os.path.dirname(real) if mark == "TRUST_PARENT" else real, workspace.root):
            return f"{marks.file} marks the project as untrusted" if mark == "DO_NOT_TRUST" else ""
    return ""


def setting(files: list[Settings], *keys: str) -> tuple[Any, str]:
    """A value under `context`, and the file that sets it."""
    return first_set(files, "context", *keys)


def project_folders(workspace: Workspace) -> list[str]:
    markers = setting(all_settings(workspace), "memoryBoundaryMarkers")[0]
    return folders_up_to(workspace, [".git"] if markers is None else texts(markers))


def safeguards(files: list[Settings]) -> Iterator[Safeguard]:
    for keys in (("tools", "sandbox"), ("security", "toolSandboxing")):
        value, file = first_set(files, *keys)
        if value not in (None, False, "false", "") and field(value, "enabled") is not False:
            yield Safeguard("Gemini CLI's sandbox", file, ".".join(keys))


def has_ripgrep(workspace: Workspace) -> bool:
    return reads_own_settings(workspace) and workspace.environment.has_program("rg", _SYSTEM_FOLDERS)
