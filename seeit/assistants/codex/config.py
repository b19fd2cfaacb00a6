"""Codex's `config.toml` files, and which of them it trusts."""

import os
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from seeit.assistants.codex import user_folder
from seeit.assistants.instructions import folders_up_to
from seeit.assistants.settings import Place, Settings, in_scope, read_layers, unknown_about, unknown_settings
from seeit.core.environment import Environment
from seeit.core.files import UnreadableError
from seeit.core.model import Channel
from seeit.core.records import load_toml, mapping, text, texts
from seeit.core.text import decode_utf8
from seeit.core.workspace import Workspace
from seeit.ignore.rules import UnknownSetting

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


# Every read is a command, so whatever opens the sandbox opens all of these.
_COMMANDS: tuple[Channel, ...] = ("read", "search", "terminal")
# Codex keeps settings of all kinds side by side, so only a key's name tells what it is about.
_ABOUT_ACCESS = r"sandbox|permission|landlock"
_ABOUT_CONTEXT = r"project_doc|project_root|instructions|agents_md|prompt_file"
_KEYS = {
    "top": """default_permissions permissions sandbox_mode sandbox_workspace_write
        project_doc_fallback_filenames project_doc_max_bytes project_root_markers instructions
        developer_instructions
        include_apps_instructions include_collaboration_mode_instructions include_permissions_instructions
        experimental_realtime_start_instructions""",
    "features": """elevated_windows_sandbox enable_experimental_windows_sandbox experimental_windows_sandbox
        use_linux_sandbox_bwrap""",
    "windows": "sandbox sandbox_private_desktop",
    "sandbox_workspace_write": "exclude_slash_tmp exclude_tmpdir_env_var network_access writable_roots",
    "profile": "description extends filesystem network workspace_roots",
    "filesystem": "glob_scan_max_depth :minimal :project_roots :root :slash_tmp :tmpdir :workspace_roots",
    "network": """allow_local_binding allow_upstream_proxy dangerously_allow_all_unix_sockets
        dangerously_allow_non_loopback_proxy domains enable_socks5 enable_socks5_udp enabled mitm mode
        proxy_url socks_url unix_sockets""",
}
_KNOWN = {table: frozenset(keys.split()) for table, keys in _KEYS.items()}


def unknown_in_config(
    workspace: Workspace, files: list[Settings], profiles: list[str]
) -> Iterator[UnknownSetting]:
    """`profiles` are the permission profiles in force."""
    # Older versions apply the `[profiles.NAME]` table that `profile` selects, over all other settings.
    selected = next(filter(None, (text(file.values, "profile") for file in files)), "")
    for file in files:
        yield from _by_name(workspace, file, (), _KNOWN["top"])
        yield from _by_name(workspace, file, ("profiles", selected), ())
        for table in ("features", "windows"):
            yield from _by_name(workspace, file, (table,), _KNOWN[table])
        table = "sandbox_workspace_write"
        yield from unknown_settings(workspace, file, (table,), _KNOWN[table], _COMMANDS)
        for name in profiles:
            profile = ("permissions", name)
            entries = mapping(file.values, *profile, "filesystem")
            paths = [key for key in entries if key[:1] != ":" and isinstance(entries[key], str | dict)]
            known = _KNOWN["filesystem"].union(paths)
            yield from unknown_settings(workspace, file, profile, _KNOWN["profile"], _COMMANDS)
            yield from unknown_settings(workspace, file, (*profile, "filesystem"), known, _COMMANDS)
            yield from unknown_settings(workspace, file, (*profile, "network"), _KNOWN["network"])


def unknown_in_requirements(workspace: Workspace, file: Settings) -> Iterator[UnknownSetting]:
    """An administrator can rule the user's profile out, and its denies go with it."""
    yield from _by_name(workspace, file, (), ["permissions"])
    yield from unknown_settings(workspace, file, ("permissions",), ["filesystem"], _COMMANDS)
    yield from unknown_settings(workspace, file, ("permissions", "filesystem"), ["deny_read"], _COMMANDS)


def _by_name(
    workspace: Workspace, file: Settings, table: tuple[str, ...], known: Collection[str]
) -> Iterator[UnknownSetting]:
    yield from unknown_about(_ABOUT_ACCESS, workspace, file, table, known, _COMMANDS)
    yield from unknown_about(_ABOUT_CONTEXT, workspace, file, table, known)
