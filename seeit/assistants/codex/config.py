"""Codex's `config.toml` files, and which of them it trusts."""

import os
from typing import Any, NamedTuple

from seeit.assistants.instructions import folders_up_to
from seeit.assistants.settings import Place, Settings, in_scope, read_layers
from seeit.parsers.records import text, texts
from seeit.workspace.environment import Environment
from seeit.workspace.files import UnreadableError
from seeit.workspace.text import decode_utf8
from seeit.workspace.toml import load_toml
from seeit.workspace.workspace import Workspace

PROJECT = ".codex/config.toml"
# Any entry of this name ends the search upwards, even an empty folder.
_ROOT_MARKERS = (".git",)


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


def _system_folder(environment: Environment) -> str:
    return environment.system_folder(linux="etc/codex", darwin="etc/codex", win32="ProgramData/OpenAI/Codex")


def _managed_folder(environment: Environment) -> str:
    return user_folder(environment) if environment.platform == "win32" else _system_folder(environment)


def _project_places(workspace: Workspace) -> list[str]:
    folders = folders_up_to(workspace, _ROOT_MARKERS)[::-1]
    return [folder for folder in folders if folder + PROJECT != user_file(workspace)]


SETTINGS = (
    Place("managed_config.toml", _managed_folder, "managed"),
    Place(PROJECT, search=_project_places),
    Place("config.toml", user_folder, "user"),
    Place("config.toml", _system_folder, "user"),
)
REQUIREMENTS = Place("requirements.toml", _system_folder, "managed")


def read_config(workspace: Workspace) -> Config:
    """Trust is each user's own, so with only the repository to go by, the project is taken as trusted."""
    files = read_layers(workspace, SETTINGS, read_toml)
    project, own = in_scope(files, "project"), in_scope(files, "user")
    if not own and any("permissions" in file.values for file in project):
        workspace.add_notice(f"Codex ignores {PROJECT} until a user marks the project as trusted")
    places = [workspace.root, *([workspace.repository.top] if workspace.repository else [])]
    levels = (text(file.values, "projects", place, "trust_level") for place in places for file in own)
    trust_level = next(filter(None, levels), "") if own else "trusted"
    if trust_level == "trusted":
        return Config(files, [], trust_level)
    return Config(in_scope(files, "managed", "user"), project, trust_level)


def project_folders(workspace: Workspace, config: Config) -> list[str]:
    """Those in which it looks for instruction files and skills, from the top down."""
    markers = config.value("project_root_markers")
    return folders_up_to(workspace, _ROOT_MARKERS if markers is None else texts(markers))


def read_toml(workspace: Workspace, file: str) -> Settings:
    content = decode_utf8(workspace.read(file, "settings") or b"")
    try:
        return Settings(file, content, load_toml(file, content) if content else {})
    except UnreadableError as error:
        cause = f"it is not valid TOML, so Codex does not start ({error})"
        workspace.record_unreadable(file, "settings", cause)
        return Settings(file, content, {})
