"""Claude Code's sandbox, which enforces deny rules on the shell. It has its own way of matching them."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from seeit.assistants.claude_code.settings import PROJECT, WHOLE_TOOL, anchor_of, folder_at
from seeit.assistants.settings import Layers, Settings, read_permission, reads_own_settings
from seeit.core.records import items, text, texts
from seeit.core.workspace import Workspace
from seeit.ignore.dialects import GIT
from seeit.ignore.evaluator import built_in, one_entry
from seeit.ignore.matcher import Matcher
from seeit.ignore.pattern import NumberedLine
from seeit.ignore.rules import IgnoreList, IgnoreSource, Safeguard
from seeit.ignore.syntax import escape

STAGE = IgnoreSource("sandbox", "sandbox", "hides", "tested", GIT, closes=("search", "terminal"))
RETRY = "allowUnsandboxedCommands"
AUTO_ALLOW = "autoAllowBashIfSandboxed"
_LINUX_TOOLS = ("bwrap", "socat")
_PLATFORMS = {"linux": "linux", "darwin": "macos"}
# These two were seen to be hidden. Its docs list more.
_HIDDEN_BY_DEFAULT = ("/.ssh/id_*", "!/.ssh/*.pub", "/.aws/credentials")


class _Entry(NamedTuple):
    """A line of a settings file. `glob` starts from `folder`, and `meaning` is in git's syntax."""

    file: str
    line: NumberedLine
    folder: str
    glob: str
    meaning: list[str]


def lists(workspace: Workspace, files: Layers, obeyed: list[Settings]) -> list[IgnoreList]:
    """What the sandbox denies, and what `allowRead` reopens. Only the deny rules of `obeyed` count."""
    if not is_on(workspace, files):
        return []
    denied = [*_deny_rules(workspace, obeyed), *_paths_under(workspace, files, "denyRead")]
    managed = files.in_scope("managed")
    allowing = managed if managed.value("sandbox", "filesystem", "allowManagedReadPathsOnly") else files
    reopening = _paths_under(workspace, allowing, "allowRead")
    allowed = [entry._replace(meaning=[f"!{line}" for line in entry.meaning]) for entry in reopening]
    stage = _stage(workspace, files)._replace(dialect=GIT._replace(files_only=bool(allowed)))
    top = workspace.top_folder()
    # It does not search the whole file system for a glob.
    entries = [entry for entry in denied + allowed if entry.folder != top or not entry.glob.startswith("*")]
    entries.sort(key=lambda entry: _depth(entry.meaning[0]))
    paths = [one_entry(stage, entry.file, top, entry.line, entry.meaning) for entry in entries]
    return [*paths, *_credentials(workspace, files, stage._replace(kind="credentials", dialect=GIT))]


def _credentials(workspace: Workspace, files: Layers, stage: IgnoreSource) -> Iterator[IgnoreList]:
    """The denied credential files. `allowRead` does not lift them, and a project cannot mask one."""
    if reads_own_settings(workspace):
        yield built_in(stage, _HIDDEN_BY_DEFAULT, "sandbox's built-in list", workspace.home_folder())
    for file in files:
        for credential in items(file.values, "sandbox", "credentials", "files"):
            path, mode = text(credential, "path"), text(credential, "mode")
            if path and (mode == "deny" or (mode == "mask" and file.scope != "project")):
                entry = _of_a_path(workspace, file, (file.line_of(path), path))
                yield one_entry(stage, file.file, workspace.top_folder(), entry.line, entry.meaning)


def _depth(line: str) -> tuple[int, bool]:
    """A sort key, as the deepest entry decides. A glob is deeper than the plain path that it starts with."""
    start, *wild = re.split(r"/[^/]*[*?]", line.removesuffix("/**"), maxsplit=1)
    return start.count("/"), bool(wild)


def is_on(workspace: Workspace, files: Layers) -> bool:
    is_disabled = files.in_scope("managed", "user").switched_on_by("sandbox", "filesystem", "disabled")
    if is_disabled or files.value("sandbox", "enabled") is not True:
        return False
    platforms = files.in_scope("managed").value("sandbox", "enabledPlatforms")
    return platforms is None or _PLATFORMS.get(workspace.environment.platform) in texts(platforms)


def retry_ban(files: Layers) -> str:
    """The settings file that forbids a retry outside the sandbox. A shared file cannot lift the ban."""
    counting = Layers(file for file in files if file.file != PROJECT or file.value("sandbox", RETRY) is False)
    return counting.origin("sandbox", RETRY) if counting.value("sandbox", RETRY) is False else ""


def closes_the_shell(workspace: Workspace, files: Layers) -> bool:
    return is_on(workspace, files) and "terminal" in (_stage(workspace, files).closes or ())


def safeguards(workspace: Workspace, files: Layers) -> Iterator[Safeguard]:
    if is_on(workspace, files):
        yield files.safeguard("Claude Code's sandbox", "sandbox.enabled", stage=STAGE.name)
        if ban := retry_ban(files):
            yield Safeguard("Claude Code's ban on commands outside its sandbox", ban, f"sandbox.{RETRY}")


def cannot_run(workspace: Workspace) -> bool:
    environment = workspace.environment
    if not reads_own_settings(workspace):
        return False
    if environment.platform == "linux":
        return not workspace.cached(_LINUX_TOOLS, lambda: all(map(environment.has_on_its_path, _LINUX_TOOLS)))
    return environment.platform == "win32"


def _stage(workspace: Workspace, files: Layers) -> IgnoreSource:
    if cannot_run(workspace):
        where = "on macOS, or on Linux with bwrap and socat"
        workspace.add_notice(f"Claude Code's sandbox is switched on, but it works only {where}")
        return STAGE._replace(closes=(), may_close=("search", "terminal"))
    excluded = files.listed("sandbox", "excludedCommands")
    programs = {command.replace(":", " ").partition(" ")[0].rpartition("/")[2] for command in excluded}
    if any(program.startswith(("grep", "rg", "*")) for program in programs):
        return STAGE._replace(effect="limits", closes=(), may_close=("terminal",))
    if programs & {"bash", "sh", "zsh"}:
        return STAGE._replace(closes=(), may_close=("search", "terminal"))
    may_be_left = excluded or not retry_ban(files)
    return STAGE._replace(closes=("search",), may_close=("terminal",)) if may_be_left else STAGE


def _deny_rules(workspace: Workspace, files: list[Settings]) -> Iterator[_Entry]:
    for file in files:
        for number, rule in file.strings("permissions", "deny"):
            if (glob := read_permission(rule)) and rule not in WHOLE_TOOL:
                yield _of_a_rule(workspace, file, (number, rule), glob)


def _paths_under(workspace: Workspace, files: Layers, key: str) -> Iterator[_Entry]:
    for file in files:
        for line in file.strings("sandbox", "filesystem", key):
            yield _of_a_path(workspace, file, line)


def _of_a_rule(workspace: Workspace, file: Settings, line: NumberedLine, glob: str) -> _Entry:
    anchor = anchor_of(glob)
    folder, below = folder_at(workspace, file, anchor), glob.removeprefix(anchor or "./")
    return _Entry(file.file, line, folder, below, meaning=_from_top(workspace, folder, below))


def _of_a_path(workspace: Workspace, file: Settings, line: NumberedLine) -> _Entry:
    """Unlike in a rule, `/x` is absolute in a sandbox path, and `x` is relative to the settings file."""
    _, path = line
    return _of_a_rule(workspace, file, line, path if path.startswith("~/") else f"/{path.removeprefix('./')}")


def _from_top(workspace: Workspace, folder: str, glob: str) -> list[str]:
    """Anchors an entry at the file system's root, so that `allowRead` lifts a deny in any spelling."""
    glob = posixpath.normpath(glob.strip("/") or ".")
    while glob.partition("/")[0] == "..":
        folder += "../"
        glob = glob[3:] or "."
    start = f"/{escape(workspace.from_top(folder))}".removesuffix("/")
    lines = ["/**"] if glob == "." else _as_gitignore(glob)
    return [start + line for line in lines]


def _as_gitignore(glob: str) -> list[str]:
    """A sandbox glob as anchored gitignore lines. It has no escapes or `!`, and brackets may be literal."""
    glob = re.sub("//+", "/", glob).removesuffix("/**").strip("/")
    spellings = [escape(glob)] if "[]]" in glob else dict.fromkeys([glob.replace("\\", "\\\\"), escape(glob)])
    return [f"/{spelling}{below}" for spelling in spellings for below in ("", "/**")]


def holds(workspace: Workspace, files: Layers, path: str) -> bool:
    """Whether a deny rule stops the shell from reading a path, once the sandbox is on."""
    lines = [line for entry in _deny_rules(workspace, files) if entry.glob for line in entry.meaning]
    return Matcher(lines).covering(workspace.from_top(path)) is not None


def matches(glob: str, path: str) -> bool:
    """Whether the sandbox takes a glob from the start folder to cover a path."""
    return Matcher(_as_gitignore(glob)).covering(path) is not None
