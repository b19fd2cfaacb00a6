"""Claude Code's sandbox, which enforces deny rules on the shell. It has its own way of matching them."""

import posixpath
import re
from collections.abc import Iterator

from seeit.assistants.claude_code.settings import PROJECT, WHOLE_TOOL, base_of
from seeit.assistants.settings import (
    Settings,
    all_listed,
    first_set,
    in_home,
    in_scope,
    labels_of,
    read_permission,
    reads_own_settings,
)
from seeit.core.records import field, items, text, texts
from seeit.core.workspace import Workspace
from seeit.ignore.dialects import GIT
from seeit.ignore.evaluator import built_in, one_entry
from seeit.ignore.matcher import Matcher
from seeit.ignore.pattern import NumberedLine
from seeit.ignore.rules import IgnoreList, IgnoreSource, Safeguard
from seeit.ignore.syntax import escape

STAGE = IgnoreSource("sandbox", "sandbox", "hides", "tested", GIT, closes=("search", "terminal"))
_LINUX_TOOLS = ("bwrap", "socat")
RETRY = "allowUnsandboxedCommands"
_PLATFORMS = {"linux": "linux", "darwin": "macos"}
# These two were seen to be hidden. Its docs list more.
_HIDDEN_BY_DEFAULT = ("/.ssh/id_*", "!/.ssh/*.pub", "/.aws/credentials")
_SHELLS = ("bash", "sh", "zsh")
# An entry of a settings file, the folder at which it is anchored, and its glob from there.
_Entry = tuple[Settings, NumberedLine, tuple[str, str]]


def lists(workspace: Workspace, files: list[Settings], with_rules: list[Settings]) -> list[IgnoreList]:
    """The paths that the sandbox denies, and those that `allowRead` reopens. `with_rules` adds deny rules."""
    if not is_on(workspace, files):
        return []
    denied = [each for file in with_rules for each in _deny_rules(workspace, file)]
    denied += _paths_under("denyRead", workspace, files)
    managed = in_scope(files, "managed")
    only_managed, _ = first_set(managed, "sandbox", "filesystem", "allowManagedReadPathsOnly")
    allowed = _paths_under("allowRead", workspace, managed if only_managed else files)
    stage = _stage(workspace, files)._replace(dialect=GIT._replace(files_only=bool(allowed)))
    top = workspace.top_folder()
    entries = [
        (file, entry, sign, _from_top(workspace, folder, glob))
        for sign, group in (("", denied), ("!", allowed))
        for file, entry, (folder, glob) in group
        # It does not search the whole file system for a glob.
        if not (folder == top and glob.startswith("*"))
    ]
    entries.sort(key=lambda each: _depth(each[3][0]))
    return [
        one_entry(stage, file.file, top, entry, [sign + line for line in lines])
        for file, entry, sign, lines in entries
    ] + _credentials(workspace, files, stage._replace(kind="credentials", dialect=GIT))


def _credentials(workspace: Workspace, files: list[Settings], stage: IgnoreSource) -> list[IgnoreList]:
    """The denied credential files. `allowRead` does not lift them, and a project cannot mask one."""
    homes = labels_of(workspace, in_home(""))
    lists = [built_in(stage, _HIDDEN_BY_DEFAULT, "sandbox's built-in list", folder) for folder in homes]
    for file in files:
        for entry in items(file.values, "sandbox", "credentials", "files"):
            path, mode = text(entry, "path"), text(entry, "mode")
            if path and (mode == "deny" or (mode == "mask" and file.scope != "project")):
                meaning = _from_top(workspace, *_of_a_path(workspace, file, path))
                lists.append(
                    one_entry(stage, file.file, workspace.top_folder(), (file.line_of(path), path), meaning)
                )
    return lists


def _depth(line: str) -> tuple[int, bool]:
    """A sort key, as the deepest entry decides. A glob is deeper than the plain path that it starts with."""
    start, *wild = re.split(r"/[^/]*[*?]", line.removesuffix("/**"), maxsplit=1)
    return start.count("/"), bool(wild)


def is_on(workspace: Workspace, files: list[Settings]) -> bool:
    own = in_scope(files, "managed", "user")
    if any(field(each.values, "sandbox", "filesystem", "disabled") is True for each in own):
        return False
    platforms = first_set(in_scope(files, "managed"), "sandbox", "enabledPlatforms")[0]
    if platforms is not None and _PLATFORMS.get(workspace.environment.platform) not in texts(platforms):
        return False
    return first_set(files, "sandbox", "enabled")[0] is True


def retry_ban(files: list[Settings]) -> str:
    """The settings file that forbids a retry outside the sandbox. A shared file cannot lift the ban."""
    counting = (
        each for each in files if each.file != PROJECT or field(each.values, "sandbox", RETRY) is False
    )
    allowed, file = first_set(counting, "sandbox", RETRY)
    return file if allowed is False else ""


def closes_the_shell(workspace: Workspace, files: list[Settings]) -> bool:
    return is_on(workspace, files) and "terminal" in (_stage(workspace, files).closes or ())


def safeguards(workspace: Workspace, files: list[Settings]) -> Iterator[Safeguard]:
    if is_on(workspace, files):
        file = first_set(files, "sandbox", "enabled")[1]
        yield Safeguard("Claude Code's sandbox", file, "sandbox.enabled", STAGE.name)
        if ban := retry_ban(files):
            yield Safeguard("Claude Code's ban on commands outside its sandbox", ban, f"sandbox.{RETRY}")


def cannot_run(workspace: Workspace) -> bool:
    """Whether this machine lacks what the sandbox needs."""
    environment = workspace.environment
    lacks_tools = environment.platform == "linux" and not all(map(environment.has_on_its_path, _LINUX_TOOLS))
    return reads_own_settings(workspace) and (lacks_tools or environment.platform == "win32")


def _stage(workspace: Workspace, files: list[Settings]) -> IgnoreSource:
    if cannot_run(workspace):
        workspace.add_notice(
            "Claude Code's sandbox is switched on, but it works only on macOS, "
            "or on Linux with bwrap and socat"
        )
        return STAGE._replace(closes=(), may_close=("search", "terminal"))
    excluded = all_listed(files, "sandbox", "excludedCommands")
    programs = {each.replace(":", " ").partition(" ")[0].rpartition("/")[2] for each in excluded}
    if any(each.startswith(("grep", "rg", "*")) for each in programs):
        return STAGE._replace(effect="limits", closes=(), may_close=("terminal",))
    if not programs.isdisjoint(_SHELLS):
        return STAGE._replace(closes=(), may_close=("search", "terminal"))
    may_be_left = excluded or not retry_ban(files)
    return STAGE._replace(closes=("search",), may_close=("terminal",)) if may_be_left else STAGE


def _of_a_rule(workspace: Workspace, file: Settings, glob: str) -> tuple[str, str]:
    """The folder at which a deny rule is anchored, and its glob from there."""
    if glob.startswith("//"):
        return workspace.top_folder(), glob[2:]
    if glob.startswith("~/"):
        return workspace.home_folder(), glob[2:]
    return (base_of(file), glob[1:]) if glob.startswith("/") else ("", glob.removeprefix("./"))


def _deny_rules(workspace: Workspace, file: Settings) -> Iterator[_Entry]:
    for entry in file.strings("permissions", "deny"):
        if (glob := read_permission(entry[1])) and entry[1] not in WHOLE_TOOL:
            yield file, entry, _of_a_rule(workspace, file, glob)


def _paths_under(key: str, workspace: Workspace, files: list[Settings]) -> list[_Entry]:
    return [
        (file, entry, _of_a_path(workspace, file, entry[1]))
        for file in files
        for entry in file.strings("sandbox", "filesystem", key)
    ]


def _of_a_path(workspace: Workspace, file: Settings, path: str) -> tuple[str, str]:
    """The same for a sandbox path. Here `/x` is absolute, and `x` is relative to the settings file."""
    return _of_a_rule(workspace, file, path if path.startswith("~/") else f"/{path.removeprefix('./')}")


def _from_top(workspace: Workspace, folder: str, glob: str) -> list[str]:
    """Anchors a glob at the file system's root, so that `allowRead` lifts a deny in any spelling."""
    glob = posixpath.normpath(glob.strip("/") or ".")
    while glob.partition("/")[0] == "..":
        folder, glob = f"{folder}../", glob[3:] or "."
    start = escape(workspace.from_top(folder))
    start = start and f"/{start}"
    return [start + line for line in (["/**"] if glob == "." else _as_gitignore(glob))]


def _as_gitignore(glob: str) -> list[str]:
    """A sandbox glob as anchored gitignore lines. It has no escapes or `!`, and brackets may be literal."""
    glob = re.sub("//+", "/", glob).removesuffix("/**").strip("/")
    spellings = [escape(glob)] if "[]]" in glob else dict.fromkeys([glob.replace("\\", "\\\\"), escape(glob)])
    return [f"/{each}{below}" for each in spellings for below in ("", "/**")]


def holds(workspace: Workspace, files: list[Settings], path: str) -> bool:
    """Whether a deny rule stops the shell from reading a path, once the sandbox is on."""
    entries = (entry for file in files for entry in _deny_rules(workspace, file))
    lines = [line for *_, (folder, glob) in entries if glob for line in _from_top(workspace, folder, glob)]
    return Matcher(lines).covering(workspace.from_top(path)) is not None


def matches(glob: str, path: str) -> bool:
    """Whether the sandbox takes a glob from the start folder to cover a path."""
    return Matcher(_as_gitignore(glob)).covering(path) is not None
