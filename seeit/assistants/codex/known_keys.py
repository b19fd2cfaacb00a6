"""The keys of Codex's config schema that seeit models, or that cannot change which files are seen."""

from collections.abc import Collection, Iterator

from seeit.assistants.settings import Settings, unknown_about, unknown_settings
from seeit.ignore.policy import UnknownSetting
from seeit.model import Channel
from seeit.parsers.records import mapping, text
from seeit.workspace.workspace import Workspace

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
