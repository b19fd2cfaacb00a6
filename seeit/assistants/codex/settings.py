"""Codex's `config.toml` files, which of them it trusts, and the permission profile that they choose."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from seeit.assistants.codex import user_folder
from seeit.assistants.instructions import folders_up_to
from seeit.assistants.settings import (
    KnownKeys,
    Layers,
    Place,
    Settings,
    for_the_system,
    read_layers,
    read_toml,
)
from seeit.core.environment import Environment
from seeit.core.records import text, texts
from seeit.core.workspace import Workspace

PROJECT = ".codex/config.toml"
USER = Place("config.toml", user_folder, "user")
ROOTS = ":workspace_roots"
NO_START = "so Codex does not start"
# Any entry of this name ends the search upwards, even an empty folder.
_ROOT_MARKERS = (".git",)
_system_folder = for_the_system(linux="etc/codex", darwin="etc/codex", win32="ProgramData/OpenAI/Codex")


class Config(NamedTuple):
    """The files in force, and the project's files that are not, because the project is not trusted."""

    files: Layers
    untrusted: Layers
    trust_level: str


def _managed_folder(environment: Environment) -> str:
    return user_folder(environment) if environment.platform == "win32" else _system_folder(environment)


def _project_places(workspace: Workspace) -> list[str]:
    folders = folders_up_to(workspace, _ROOT_MARKERS)[::-1]
    return [folder for folder in folders if folder + PROJECT != USER.label(workspace)]


PLACES = (
    Place("managed_config.toml", _managed_folder, "managed"),
    Place(PROJECT, search=_project_places),
    USER,
    Place("config.toml", _system_folder, "user"),
)
REQUIREMENTS = Place("requirements.toml", _system_folder, "managed")
read_one = partial(read_toml, if_invalid=f", {NO_START}")


def read_config(workspace: Workspace) -> Config:
    """Reads the configuration. Under `--isolated` the project counts as trusted, as trust is personal."""
    files = read_layers(workspace, PLACES, read_one)
    projects, users = files.in_scope("project"), files.in_scope("user")
    if not users and any("permissions" in file.values for file in projects):
        workspace.add_notice(f"Codex ignores {PROJECT} until a user marks the project as trusted")
    places = [workspace.root, workspace.repository.top] if workspace.repository else [workspace.root]
    levels = (text(file.values, "projects", place, "trust_level") for place in places for file in users)
    trust_level = next(filter(None, levels), "") if users else "trusted"
    if trust_level == "trusted":
        return Config(files, untrusted=Layers(), trust_level=trust_level)
    return Config(files.in_scope("managed", "user"), untrusted=projects, trust_level=trust_level)


def project_folders(workspace: Workspace, files: Layers) -> list[str]:
    """The folders in which Codex looks for instruction files and skills, from the top down."""
    markers = files.value("project_root_markers")
    return folders_up_to(workspace, _ROOT_MARKERS if markers is None else texts(markers))


def chosen_profile(files: list[Settings]) -> str:
    """The profile in force, if there is one. The first file to choose a profile or a mode decides."""
    for file in files:
        name = text(file.values, "default_permissions")
        if name or "sandbox_mode" in file.values:
            return name
    return ""


def why_no_profile(files: Layers) -> str:
    if chosen_profile(files):
        return ""
    if file := files.origin("sandbox_mode"):
        return f"sandbox_mode in {file} takes the place of any profile"
    return "no default_permissions chooses a profile, and Codex then refuses to start"


def is_custom(profile: str) -> bool:
    """Whether a name is that of a profile that a file defines. A built-in one starts with a colon."""
    return bool(profile) and not profile.startswith(":")


def active_profiles(files: list[Settings]) -> list[str]:
    """The profile in force, and those that it extends."""
    names: list[str] = []
    name = chosen_profile(files)
    while name and name not in names:
        names.append(name)
        name = next(filter(None, (text(file.values, "permissions", name, "extends") for file in files)), "")
    return names


def sandbox_mode(files: Layers) -> str:
    """The sandbox mode, or the built-in profile that the chosen one extends."""
    profiles = active_profiles(files)
    return profiles[-1].removeprefix(":") if profiles else str(files.value("sandbox_mode"))


# Codex keeps settings of all kinds side by side, so only a key's name tells what it is about. Every read is a
# command, so whatever opens the sandbox opens every channel.
_about_access = partial(KnownKeys, topic="sandbox|permission|landlock")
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
        "sandbox_workspace_write", "exclude_slash_tmp exclude_tmpdir_env_var network_access writable_roots"
    ),
    KnownKeys(
        "",
        """project_doc_fallback_filenames project_doc_max_bytes project_root_markers instructions
        developer_instructions include_apps_instructions include_collaboration_mode_instructions
        include_permissions_instructions experimental_realtime_start_instructions""",
        may_open=(),
        topic="project_doc|project_root|instructions|agents_md|prompt_file",
    ),
)
# An administrator can rule the user's profile out, and its denies go with it.
REQUIREMENT_KEYS = (
    _about_access("", "permissions"),
    KnownKeys("permissions", "filesystem"),
    KnownKeys("permissions/filesystem", "deny_read"),
)
_FILESYSTEM_KEYS = "glob_scan_max_depth :minimal :project_roots :root :slash_tmp :tmpdir :workspace_roots"


def known_keys(files: Layers) -> Iterator[KnownKeys]:
    """The keys that seeit knows, with those in the tables of the permission profiles that are in force."""
    yield from _KNOWN_KEYS
    # Older versions apply the `[profiles.NAME]` table that `profile` selects, over all other settings.
    yield _about_access(f"profiles/{files.value('profile')}", "")
    for name in active_profiles(files):
        yield KnownKeys(f"permissions/{name}", "description extends filesystem network workspace_roots")
        # Any other key there is a path.
        yield KnownKeys(f"permissions/{name}/filesystem", _FILESYSTEM_KEYS, topic=r"^:|^\w+$")
