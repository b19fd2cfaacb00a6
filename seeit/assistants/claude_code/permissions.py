"""Claude Code's `Read(...)` rules, what its grep skips, and the entries that only seem to block."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from seeit.assistants.claude_code import sandbox
from seeit.assistants.claude_code.settings import (
    KNOWN_KEYS,
    LOCAL,
    PROJECT,
    SERVER_MANAGED,
    VOID,
    WHOLE_TOOL,
    all_settings,
    base_of,
    read_one,
    with_type_fault,
)
from seeit.assistants.pitfalls import unread_source
from seeit.assistants.settings import (
    Settings,
    SettingsFault,
    in_scope,
    meant_permission,
    note_hooks_in,
    read_permission,
    reads_own_settings,
    unknown_settings,
)
from seeit.core.files import names_if_possible
from seeit.core.records import field, texts
from seeit.core.tree import is_outside
from seeit.core.workspace import Workspace
from seeit.ignore.dialects import GIT, NPM_IGNORE, TooManyPatternsError, expand_braces, with_npm_quirks
from seeit.ignore.evaluator import built_in, one_entry
from seeit.ignore.pattern import NumberedLine
from seeit.ignore.rules import (
    AccessRules,
    Alternative,
    FixedOutcome,
    IgnoreList,
    IgnoreSource,
    Safeguard,
    dropping,
)
from seeit.ignore.tools import GITIGNORE

_VERSION_CONTROL = (".git/", ".svn/", ".hg/", ".bzr/", ".jj/", ".sl/")
_ONLY_MANAGED = "allowManagedPermissionRulesOnly"
_SYSTEM_FOLDERS = "home Users root etc mnt media Volumes var opt srv usr tmp proc dev run c C".split()  # noqa: SIM905
_WRONG_PLACES = (("permissions", "read", "deny"), ("permission", "deny"), ("deny",), ("ignorePatterns",))


def _as_gitignore(entry: str) -> list[str]:
    glob = read_permission(entry) or ""
    if glob.startswith(("/", "~/")):
        glob = "/" + glob.removeprefix("~").lstrip("/")
    glob = re.sub("//+", "/", glob.removeprefix("./"))
    # `x/**` is taken for `x`, which matches at any depth, and a file of that name too.
    if glob.removesuffix("/**").strip("!"):
        glob = glob.removesuffix("/**")
    return with_npm_quirks(f"\\{glob}" if glob.startswith(("#", " ", "\t")) else glob)


_DIALECT = NPM_IGNORE._replace(to_git_syntax=_as_gitignore)
# Its search is the shell's grep, which no rule stops.
_DENY = IgnoreSource(
    "permissions", "deny", "blocks", "tested", _DIALECT, independent=True, closes=("read", "mention")
)
_ASK = _DENY._replace(kind="ask", effect="asks", closes=())
_GITIGNORE = IgnoreSource(GITIGNORE, GITIGNORE, "hides", "tested", GIT, ".gitignore", nested="tested")
_BUILT_IN = IgnoreSource("builtin", "builtin", "hides", "tested", GIT)
_CLAUDEIGNORE = unread_source("claudeignore", "Claude Code", NPM_IGNORE)

_SIGNED_OUT = Alternative(
    "server-managed settings apply only while you are signed in to that organization",
    rewrite_matches=dropping(lambda match: match.layer.file.endswith(SERVER_MANAGED)),
)


def access_rules(workspace: Workspace) -> AccessRules:
    files = all_settings(workspace)
    _add_notices(workspace, files)
    managed = in_scope(files, "managed")
    only_managed = next((each.file for each in managed if each.values.get(_ONLY_MANAGED) is True), "")
    lists = [built_in(_BUILT_IN, _VERSION_CONTROL, "built-in list")]
    sound = []
    for file in files:
        if file.fault:
            lists += _rule_lists(workspace, _DENY.disabled(f"{file.fault}, {VOID}"), file)
        elif only_managed and file.scope != "managed":
            why = f"{_ONLY_MANAGED} in {only_managed} allows only managed rules"
            lists += _rule_lists(workspace, _DENY.disabled(why), file)
        else:
            sound.append(file)
            lists += [*_rule_lists(workspace, _DENY, file), *_rule_lists(workspace, _ASK, file)]
        lists += (_idle_list(workspace, file, idle) for idle in _idle_entries(workspace, file))
    if workspace.repository and workspace.prefix and reads_own_settings(workspace):
        above = read_one(workspace, workspace.folder_label(workspace.repository.top) + PROJECT)
        unloaded = _DENY.disabled("started below the repository's top, Claude Code does not load that file")
        lists += _rule_lists(workspace, unloaded, above)
    valid = [each for each in files if not each.fault]
    beyond = outside_root(valid, is_shell_closed=sandbox.closes_the_shell(workspace, valid))
    added = added_folders(workspace, valid, beyond)
    # A rule that starts with `**/` holds in an added folder too.
    lists += [
        each._replace(folder=folder, lines=tuple(line for line in each.lines if "(**/" in line[1]))
        for each in lists
        for folder in added
        if each.stage is _DENY and not each.folder
    ]
    return AccessRules(
        stages=(_DENY, _ASK, sandbox.STAGE, _GITIGNORE, _BUILT_IN, _CLAUDEIGNORE),
        lists=(*lists, *sandbox.lists(workspace, valid, sound)),
        alternatives=(_SIGNED_OUT,),
        outside_root=beyond,
        added_folders=added,
        unknown_settings=unknown_settings(workspace, valid, KNOWN_KEYS),
        safeguards=(*sandbox.safeguards(workspace, valid), *fence_safeguards(valid)),
    )


def _add_notices(workspace: Workspace, files: list[Settings]) -> None:
    for settings in files:
        if fault := settings.fault:
            consequence = "so Claude Code does not start" if settings.scope == "managed" else VOID
            workspace.add_notice(f"{settings.file}: {fault}, {consequence}")
    note_hooks_in(workspace, files)


def _rule_lists(workspace: Workspace, stage: IgnoreSource, file: Settings) -> list[IgnoreList]:
    """A file's deny or ask rules, in one list for each anchor, as a `!` lifts only relative rules."""
    anchors = {"//": workspace.top_folder(), "~/": workspace.home_folder(), "/": base_of(file)}
    by_anchor: dict[str, list[NumberedLine]] = {}
    for line, entry in file.strings("permissions", stage.kind):
        if (glob := read_permission(entry)) is not None:
            anchor = "//" if entry in WHOLE_TOOL else next(filter(glob.startswith, anchors), "")
            by_anchor.setdefault(anchor, []).append((line, entry))
    if not reads_own_settings(workspace):
        by_anchor.pop("~/", None)
    return [
        IgnoreList(stage, file.file, anchors.get(anchor, ""), tuple(lines))
        for anchor, lines in by_anchor.items()
    ]


class _Idle(NamedTuple):
    """An entry that does not stop a read, and the rule that would."""

    line: int
    entry: str
    why: str
    meant: str


def _idle_entries(workspace: Workspace, file: Settings) -> Iterator[_Idle]:
    for line, entry in file.strings("permissions", "deny") + file.strings("permissions", "ask"):
        tool, _, rest = entry.partition("(")
        glob = read_permission(entry)
        if rest and tool in ("Glob", "Grep", "Write", "Edit"):
            yield _Idle(line, entry, f"{tool}() stops no read", f"Read({rest}")
        elif meant := meant_permission(entry):
            yield _Idle(line, entry, "a space, quote, bracket or capital is amiss", meant)
        elif glob and _looks_absolute(glob, workspace):
            why = "a path with one leading / is relative, and only // makes it absolute"
            yield _Idle(line, entry, why, f"Read(/{glob})")
        elif glob and file.scope == "user" and re.match("/[^/]", glob):
            yield _Idle(line, entry, "in user settings a leading / means ~/.claude", f"Read(**{glob})")
        elif glob and len(globs := _globs_in(glob, file)) > 1:
            yield from (
                _Idle(line, entry, "a rule takes one glob, without braces", f"Read({each})") for each in globs
            )
        elif not rest and not entry.startswith("mcp__") and re.search(r"[./]", entry):
            yield _Idle(line, entry, "a path needs Read() around it", f"Read({entry})")
    for keys in _WRONG_PLACES:
        for line, entry in file.strings(*keys):
            why = f"Claude Code does not read {'.'.join(keys)}, only permissions.deny"
            yield _Idle(line, entry, why, f"Read({read_permission(entry) or entry})")


def _globs_in(written: str, file: Settings) -> list[str]:
    """The globs that someone meant by a rule with braces or commas."""
    try:
        return [glob for choice in expand_braces(written) for glob in choice.split(", ")]
    except TooManyPatternsError:
        raise TooManyPatternsError(file.file) from None


def _looks_absolute(glob: str, workspace: Workspace) -> bool:
    """Whether a glob such as `/home/x` was meant as absolute. Not if the project has a folder `home`."""
    first = glob[1:].partition("/")[0] if glob.startswith("/") else ""
    tops = [*_SYSTEM_FOLDERS, workspace.from_top("").partition("/")[0]]
    if reads_own_settings(workspace):
        tops += names_if_possible(workspace.environment.system_root)
    return first in tops and "/" in glob[1:] and workspace.tree.kind(first) is None


def _idle_list(workspace: Workspace, file: Settings, idle: _Idle) -> IgnoreList:
    stage = _DENY.disabled(f"{idle.why}: write {idle.meant}")
    folder = workspace.top_folder() if idle.meant.startswith("Read(//") else ""
    if idle.meant.startswith("Read(~/"):
        folder = workspace.home_folder()
    return one_entry(stage, file.file, folder, (idle.line, idle.entry), _as_gitignore(idle.meant))


def audit(workspace: Workspace, paths: list[str]) -> Iterator[SettingsFault]:
    for path in paths:
        if not f"/{path}".endswith((f"/{PROJECT}", f"/{LOCAL}")):
            continue
        file = with_type_fault(read_one(workspace, path))
        if fault := file.fault:
            yield SettingsFault("error", path, fault.line, "syntax", f"{fault.cause}, {VOID}")
            continue
        for line, entry, why, meant in _idle_entries(workspace, file):
            said = f"does nothing, as {why}; write {meant}"
            if entry.startswith("Write("):
                said = f"does nothing; write Edit{meant.removeprefix('Read')}"
            # An Edit() rule does what it says.
            if not entry.startswith("Edit("):
                yield SettingsFault("warning", path, line, entry, said)


_FENCE = "blockReadsOutsideWorkingDirectories"
_ASKS = FixedOutcome(
    "hides",
    "tested",
    "is outside the start folder: not searched, but read if you or your settings allow it",
    asks=True,
)


def fence_file(files: list[Settings]) -> str:
    """The settings file that forbids reads outside the working folders. No other file can lift that."""
    return next((each.file for each in files if field(each.values, "permissions", _FENCE) is True), "")


def fence_safeguards(files: list[Settings]) -> list[Safeguard]:
    name = "Claude Code's ban on reads outside the project"
    return [Safeguard(name, file, f"permissions.{_FENCE}")] if (file := fence_file(files)) else []


def outside_root(files: list[Settings], *, is_shell_closed: bool) -> FixedOutcome:
    if not (file := fence_file(files)):
        return _ASKS
    message = f"is outside the start folder, and {_FENCE} in {file} refuses a read"
    return FixedOutcome("blocks", "tested", message, ("terminal",) if is_shell_closed else ())


def added_folders(
    workspace: Workspace, files: list[Settings], otherwise: FixedOutcome
) -> dict[str, FixedOutcome]:
    """The `additionalDirectories`. The docs allow them in shared settings, but a real run ignored those."""
    found: dict[str, FixedOutcome] = {}
    for file in sorted(files, key=lambda each: each.file == PROJECT):
        message = (
            f"is in a folder that additionalDirectories in {file.file} adds: "
            "read without asking, but not searched"
        )
        outcome = FixedOutcome("hides", "documented", message)
        if file.file == PROJECT and otherwise.effect == "blocks":
            outcome = otherwise._replace(
                doubt=f"additionalDirectories in {PROJECT} adds its folder once you trust the project"
            )
        for written in texts(file.values, "permissions", "additionalDirectories"):
            if is_outside(folder := workspace.written_folder(written)):
                found.setdefault(folder, outcome)
    return found
