"""Gemini CLI's settings and policy files."""

import os
import stat
from collections.abc import Iterator

from seeit.assistants import settings
from seeit.assistants.gemini_cli import user_folder
from seeit.assistants.instructions import existing, files_below
from seeit.assistants.settings import KnownKeys, Layers, Place, labels_of, read_lenient, reads_own_settings
from seeit.core.environment import Environment
from seeit.core.files import names_if_possible, upwards
from seeit.core.records import field, items, mapping, text
from seeit.core.tree import is_inside
from seeit.core.workspace import Workspace, json_of
from seeit.ignore.rules import Safeguard

# It runs only an `rg` that is in one of these.
_SYSTEM_FOLDERS = ("/usr/bin", "/bin", "/usr/local/bin", "/opt/homebrew/bin")
PROJECT = ".gemini/settings.json"
USER = Place("settings.json", user_folder, "user")
EXTENSIONS_FOLDER = Place("extensions/", user_folder)
USER_POLICIES = Place("policies/", user_folder)
TOOL_SANDBOXING = ("security", "toolSandboxing")
IGNORE_LOCAL_ENV = ("advanced", "ignoreLocalEnv")
SANDBOX_STAGE = "sandbox"
_OF_ACCESS = "sandbox|permission|ignore"
KNOWN_KEYS = (
    KnownKeys(
        "context",
        """fileName fileFiltering importFormat includeDirectories includeDirectoryTree discoveryMaxDirs
        loadMemoryFromIncludeDirectories memoryBoundaryMarkers""",
        may_open=(),
    ),
    KnownKeys(
        "context/fileFiltering",
        """respectGitIgnore respectGeminiIgnore customIgnoreFilePaths enableFileWatcher
        enableRecursiveFileSearch enableFuzzySearch disableFuzzySearch""",
    ),
    KnownKeys("security/folderTrust", "enabled"),
    KnownKeys("security", "toolSandboxing", may_open=(), topic=_OF_ACCESS),
    KnownKeys("tools", "sandbox sandboxAllowedPaths sandboxNetworkAccess", may_open=(), topic=_OF_ACCESS),
)
system_folder = settings.for_the_system(
    linux="etc/gemini-cli", darwin="Library/Application Support/GeminiCli", win32="ProgramData/gemini-cli"
)


def home_folder(environment: Environment) -> str:
    """The folder that it takes for the user's home."""
    return os.path.dirname(user_folder(environment))


def all_settings(workspace: Workspace) -> Layers:
    """All the settings files, whether or not the project is trusted."""
    variables, environment = settings.own_variables(workspace), workspace.environment

    def managed(path: str, *, is_rare: bool = False) -> Place:
        folder, name = os.path.split(os.path.join(environment.cwd, path))
        return Place(name, lambda _: folder, "managed", is_rare=is_rare)

    usual = os.path.join(system_folder(environment), "settings.json")
    system = variables.get("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or usual
    beside = os.path.join(os.path.dirname(system), "system-defaults.json")
    defaults = variables.get("GEMINI_CLI_SYSTEM_DEFAULTS_PATH") or beside
    # The highest rank comes first.
    places = (managed(system), Place(PROJECT), USER, managed(defaults, is_rare=True))
    files = Layers()
    for file in settings.read_layers(workspace, places, read_lenient):
        if file.scope == "managed" and file.values and not _is_protected(workspace, file.file):
            why = "others than root can change it or a folder above it"
            workspace.add_notice(f"Gemini CLI skips {file.file}, as {why}")
        else:
            files.append(file)
    return files


def _is_protected(workspace: Workspace, file: str) -> bool:
    """Whether only the owner of the file system can change a file. Windows' access lists are not checked."""
    if os.name == "nt":
        return True
    top, path = workspace.environment.system_root, workspace.absolute(file)
    steps = {*upwards(path), *upwards(os.path.realpath(path))}
    try:
        owner = os.stat(top).st_uid
        statuses = [os.stat(step) for step in steps if is_inside(top, step)]
    except OSError:
        return False
    shared = stat.S_IWGRP | stat.S_IWOTH
    return all(status.st_uid == owner and not status.st_mode & shared for status in statuses)


def in_force(workspace: Workspace) -> Layers:
    is_untrusted = why_untrusted(workspace)
    files = all_settings(workspace)
    return files.in_scope("managed", "user") if is_untrusted else files


def why_untrusted(workspace: Workspace) -> str:
    """Why the project's own files are not loaded. Empty if they are. The nearest marked folder decides."""
    variables = settings.own_variables(workspace)
    stated = variables.get("GEMINI_CLI_TRUST_WORKSPACE")
    if variables.get("GEMINI_RESTRICTED_MODE") == "true":
        return "GEMINI_RESTRICTED_MODE marks the project as untrusted"
    if not reads_own_settings(workspace) or stated == "true":
        return ""
    if stated == "false":
        return "GEMINI_CLI_TRUST_WORKSPACE marks the project as untrusted"
    usual = os.path.join(user_folder(workspace.environment), "trustedFolders.json")
    path = variables.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or usual
    if not os.path.lexists(path):
        return ""
    outside_the_project = all_settings(workspace).in_scope("managed", "user")
    if outside_the_project.value("security", "folderTrust", "enabled") is False:
        return ""
    marks = read_lenient(workspace, workspace.label(path))
    for folder in sorted(marks.values, key=len, reverse=True):
        mark = marks.values[folder]
        real = os.path.realpath(folder.replace("\0", ""))
        if is_inside(os.path.dirname(real) if mark == "TRUST_PARENT" else real, workspace.root):
            return f"{marks.file} marks the project as untrusted" if mark == "DO_NOT_TRUST" else ""
    return ""


def is_on(files: Layers, table: str, key: str, *, default: bool = False) -> bool:
    """Whether a switch is on. It takes the text "true" as well."""
    for file in files:
        if key in mapping(file.values, table):
            return file.values[table][key] in (True, "true")
    return default


def included_folders(workspace: Workspace, files: Layers) -> list[str]:
    return list(map(workspace.written_folder, files.listed("context", "includeDirectories")))


def extension_folders(workspace: Workspace) -> Iterator[str]:
    """The folder of each of the user's extensions. A linked extension stays where it was written."""
    for extensions in labels_of(workspace, EXTENSIONS_FOLDER):
        for name in names_if_possible(workspace.absolute(extensions)):
            install = json_of(workspace, f"{extensions}{name}/.gemini-extension-install.json")
            is_linked = text(install, "type") == "link"
            yield workspace.written_folder(text(install, "source")) if is_linked else f"{extensions}{name}/"


def note_policies(workspace: Workspace, files: Layers) -> None:
    """Names the policy files that have a deny rule. No rule in them opens a file that is blocked.

    A deny rule is a regex for the arguments that the model happens to write, and it stops no search or
    mention of the file. So it never counts as a block.
    """
    named = map(workspace.written_folder, files.listed("policyPaths") + files.listed("adminPolicyPaths"))
    places = [place for place in named if settings.may_follow(workspace, place)]
    places += labels_of(workspace, Place("policies/", system_folder), USER_POLICIES)
    places += [f"{folder}policies/" for folder in extension_folders(workspace)]
    loaded = [path for place in places for path in _denying(workspace, place)]
    for path in loaded:
        workspace.add_notice(f"the deny rules in {path} may stop more reads; seeit does not apply them")
    for path in _denying(workspace, ".gemini/policies/"):
        if path not in loaded:
            why = "Gemini CLI does not load a project's policy files"
            workspace.add_notice(f"the deny rules in {path} do nothing: {why}")


def _denying(workspace: Workspace, place: str) -> Iterator[str]:
    """The policy files that have a deny rule. A place is a folder or a single file."""
    for path in files_below(workspace, [place], "") or existing(workspace, [place.rstrip("/")]):
        rules = items(settings.read_toml(workspace, path).values, "rule") if path.endswith(".toml") else []
        if any(text(rule, "decision") == "deny" for rule in rules):
            yield path


def safeguards(files: Layers) -> Iterator[Safeguard]:
    container = files.value("tools", "sandbox")
    if container not in (None, False, "false", "") and field(container, "enabled") is not False:
        yield files.safeguard("Gemini CLI's sandbox", "tools.sandbox")
    if is_on(files, *TOOL_SANDBOXING):
        yield files.safeguard("Gemini CLI's sandbox", ".".join(TOOL_SANDBOXING), stage=SANDBOX_STAGE)
    if is_on(files, *IGNORE_LOCAL_ENV):
        yield files.safeguard("Gemini CLI's ban on loading .env into its shell", ".".join(IGNORE_LOCAL_ENV))


def has_ripgrep(workspace: Workspace, files: Layers) -> bool:
    """Whether its grep tool runs ripgrep."""
    is_installed = reads_own_settings(workspace) and workspace.environment.has_program("rg", _SYSTEM_FOLDERS)
    return is_installed and is_on(files, "tools", "useRipgrep", default=True)
