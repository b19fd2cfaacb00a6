"""Codex's `config.toml` files, and which of them it trusts."""

import os
from typing import Any, NamedTuple

from seeit.assistants.instructions import folders_up_to
from seeit.assistants.settings import Settings
from seeit.parsers.records import text, texts
from seeit.workspace.environment import Environment
from seeit.workspace.files import UnreadableError
from seeit.workspace.text import decode_utf8
from seeit.workspace.toml import load_toml
from seeit.workspace.workspace import Workspace

PROJECT = ".codex/config.toml"
# Any entry of this name ends the search upwards, even an empty folder.
_ROOT_MARKERS = (".git",)
_MANAGED = "managed_config.toml"


class Config(NamedTuple):
    """The files in force, from the one that wins down; and the project's own, if it is not trusted."""

    files: list[Settings]
    untrusted: list[Settings]
    trust_level: str

    def value(self, key: str) -> Any:
        return next((file.values[key] for file in self.files if key in file.values), None)


def user_folder(environment: Environment) -> str:
    return environment.folder("CODEX_HOME", ".codex")


def user_file(workspace: Workspace) -> str:
    return workspace.label(os.path.join(user_folder(workspace.environment), "config.toml"))


def system_file(workspace: Workspace, name: str) -> str:
    folder = workspace.environment.system_folder(
        linux="etc/codex", darwin="etc/codex", win32="ProgramData/OpenAI/Codex"
    )
    return workspace.label(os.path.join(folder, name))


def read_config(workspace: Workspace) -> Config:
    """Trust is each user's own, so with only the repository to go by, the project is taken as trusted."""
    folders = folders_up_to(workspace, _ROOT_MARKERS)[::-1]
    project = [
        read_toml(workspace, folder + PROJECT)
        for folder in folders
        if folder + PROJECT != user_file(workspace)
    ]
    if workspace.isolated:
        if any("permissions" in file.values for file in project):
            workspace.add_notice(
                f"Codex loads {PROJECT} only for a user who has marked the project as trusted"
            )
        return Config(project, [], "trusted")
    outer = [
        read_toml(workspace, user_file(workspace)),
        read_toml(workspace, system_file(workspace, "config.toml")),
    ]
    places = [workspace.root, *([workspace.repository.top] if workspace.repository else [])]
    levels = (text(file.values, "projects", place, "trust_level") for place in places for file in outer)
    trust_level = next(filter(None, levels), "")
    managed = read_toml(workspace, _managed_file(workspace))
    if trust_level == "trusted":
        return Config([managed, *project, *outer], [], trust_level)
    return Config([managed, *outer], project, trust_level)


def project_folders(workspace: Workspace, config: Config) -> list[str]:
    """Those in which it looks for instruction files and skills, from the top down."""
    markers = config.value("project_root_markers")
    return folders_up_to(workspace, _ROOT_MARKERS if markers is None else texts(markers))


def _managed_file(workspace: Workspace) -> str:
    """An administrator's settings, which outrank all others."""
    if workspace.environment.platform == "win32":
        return workspace.label(os.path.join(user_folder(workspace.environment), _MANAGED))
    return system_file(workspace, _MANAGED)


def read_toml(workspace: Workspace, file: str) -> Settings:
    content = decode_utf8(workspace.read(file, "settings") or b"")
    try:
        return Settings(file, content, load_toml(file, content) if content else {})
    except UnreadableError as error:
        cause = f"it is not valid TOML, so Codex does not start ({error})"
        workspace.record_unreadable(file, "settings", cause)
        return Settings(file, content, {})
