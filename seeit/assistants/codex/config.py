"""Codex's `config.toml` files, and which of them it trusts."""

import os
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any, NamedTuple

from seeit.assistants.codex import user_folder
from seeit.assistants.instructions import folders_up_to
from seeit.assistants.settings import KnownKeys, Place, Settings, in_scope, read_layers
from seeit.core.environment import Environment
from seeit.core.files import UnreadableError
from seeit.core.model import EVERY_CHANNEL
from seeit.core.records import load_toml, text, texts
from seeit.core.text import decode_utf8
from seeit.core.workspace import Workspace

PROJECT = ".codex/config.toml"
# Any entry of this name ends the search upwards, even an empty folder.
_ROOT_MARKERS = (".git",)


class Config(NamedTuple):
    """The files in force, highest rank first. It also has the project's file if that is not trusted."""

    files: list[Settings]
    untrusted: list[Settings]
    trust_level: str

    def value(self, key: str) -> Any:
        return next((file.values[key] for file in self.files if key in file.values), None)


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
    """Reads the configuration. Under `--isolated` the project counts as trusted, as trust is personal."""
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
    """The folders in which Codex looks for instruction files and skills, from the top down."""
    markers = config.value("project_root_markers")
    return folders_up_to(workspace, _ROOT_MARKERS if markers is None else texts(markers))


# The same files are read again for each edit that is tried, and for each start folder.
_parsed = lru_cache(maxsize=16)(load_toml)


def read_toml(workspace: Workspace, file: str) -> Settings:
    content = decode_utf8(workspace.read(file, "settings") or b"")
    try:
        return Settings(file, content, _parsed(file, content) if content else {})
    except UnreadableError as error:
        cause = f"it is not valid TOML, so Codex does not start ({error})"
        workspace.record_unreadable(file, "settings", cause)
        return Settings(file, content, {})


# Codex keeps settings of all kinds side by side, so only a key's name tells what it is about. Every read is a
# command, so whatever opens the sandbox opens every channel.
_about_access = partial(KnownKeys, may_open=EVERY_CHANNEL, topic="sandbox|permission|landlock")
_KNOWN_KEYS = (
    _about_access(
        "",
        "default_permissions permissions sandbox_mode sandbox_workspace_write "
        "include_permissions_instructions",
    ),
    _about_access(
        "features",
        """elevated_windows_sandbox enable_experimental_windows_sandbox experimental_windows_sandbox
        use_linux_sandbox_bwrap""",
    ),
    _about_access("windows", "sandbox sandbox_private_desktop"),
    KnownKeys(
        "sandbox_workspace_write",
        "exclude_slash_tmp exclude_tmpdir_env_var network_access writable_roots",
        EVERY_CHANNEL,
    ),
    KnownKeys(
        "",
        """project_doc_fallback_filenames project_doc_max_bytes project_root_markers instructions
        developer_instructions include_apps_instructions include_collaboration_mode_instructions
        include_permissions_instructions experimental_realtime_start_instructions""",
        topic="project_doc|project_root|instructions|agents_md|prompt_file",
    ),
)
# An administrator can rule the user's profile out, and its denies go with it.
REQUIREMENT_KEYS = (
    _about_access("", "permissions"),
    KnownKeys("permissions", "filesystem", EVERY_CHANNEL),
    KnownKeys("permissions/filesystem", "deny_read", EVERY_CHANNEL),
)
_FILESYSTEM_KEYS = "glob_scan_max_depth :minimal :project_roots :root :slash_tmp :tmpdir :workspace_roots"


def known_keys(config: Config, profiles: list[str]) -> Iterator[KnownKeys]:
    """The keys that seeit knows, in the tables of the permission `profiles` that are in force."""
    yield from _KNOWN_KEYS
    # Older versions apply the `[profiles.NAME]` table that `profile` selects, over all other settings.
    yield _about_access(f"profiles/{config.value('profile')}", "")
    for name in profiles:
        yield KnownKeys(
            f"permissions/{name}", "description extends filesystem network workspace_roots", EVERY_CHANNEL
        )
        # Any other key there is a path.
        yield KnownKeys(f"permissions/{name}/filesystem", _FILESYSTEM_KEYS, EVERY_CHANNEL, r"^:|^\w+$")
