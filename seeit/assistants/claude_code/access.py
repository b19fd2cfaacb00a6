"""Claude Code's `Read(...)` rules, what its grep skips, and the entries that only seem to block."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from seeit.assistants.claude_code import sandbox, settings
from seeit.assistants.claude_code.settings import LOCAL, ONLY_MANAGED, PROJECT, VOID, anchor_of, folder_at
from seeit.assistants.pitfalls import SettingsFault, meant_permission, unread_source
from seeit.assistants.settings import Layers, Settings, read_permission, reads_own_settings
from seeit.core.files import names_if_possible
from seeit.core.records import grouped, texts
from seeit.core.tree import is_outside
from seeit.core.workspace import Workspace
from seeit.ignore.dialects import GIT, NPM_IGNORE, TooManyPatternsError, expand_braces, with_npm_quirks
from seeit.ignore.evaluator import built_in, one_entry
from seeit.ignore.rules import AccessRules, FixedOutcome, IgnoreList, IgnoreSource, Safeguard
from seeit.ignore.tools import GITIGNORE

_VERSION_CONTROL = (".git/", ".svn/", ".hg/", ".bzr/", ".jj/", ".sl/")
_FENCE = "blockReadsOutsideWorkingDirectories"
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
_BUILT_IN = IgnoreSource("builtin", kind="builtin", effect="hides", evidence="tested", dialect=GIT)
_GITIGNORE = _BUILT_IN._replace(name=GITIGNORE, kind=GITIGNORE, file_name=".gitignore", nested="tested")
_CLAUDEIGNORE = unread_source("claudeignore", "Claude Code", NPM_IGNORE)


def access_rules(workspace: Workspace) -> AccessRules:
    files = settings.all_settings(workspace)
    lists = [built_in(_BUILT_IN, _VERSION_CONTROL, "built-in list")]
    obeyed = []
    only_managed = files.in_scope("managed").switched_on_by(ONLY_MANAGED)
    for file in files:
        if file.fault:
            consequence = "so Claude Code does not start" if file.scope == "managed" else VOID
            workspace.add_notice(f"{file.file}: {file.fault}, {consequence}")
            lists += _rule_lists(workspace, _DENY.disabled(f"{file.fault}, {VOID}"), file)
        elif only_managed and file.scope != "managed":
            why = f"{ONLY_MANAGED} in {only_managed} allows only managed rules"
            lists += _rule_lists(workspace, _DENY.disabled(why), file)
        elif file.values:
            obeyed.append(file)
            lists += _rule_lists(workspace, _DENY, file) + _rule_lists(workspace, _ASK, file)
        lists += (_idle_list(workspace, file, idle) for idle in _idle_entries(workspace, file))
    if workspace.repository and workspace.prefix and reads_own_settings(workspace):
        above = settings.read_one(workspace, workspace.folder_label(workspace.repository.top) + PROJECT)
        unloaded = _DENY.disabled("started below the repository's top, Claude Code does not load that file")
        lists += _rule_lists(workspace, unloaded, above)
    valid = Layers(file for file in files if file.values and not file.fault)
    valid.note_hooks(workspace)
    # No file can lift the fence that another one sets.
    fence = valid.switched_on_by("permissions", _FENCE)
    outside_root = _outside_root(fence, is_shell_closed=sandbox.closes_the_shell(workspace, valid))
    added = _added_folders(workspace, valid, outside_root)
    safeguards = list(sandbox.safeguards(workspace, valid))
    if fence:
        name = "Claude Code's ban on reads outside the project"
        safeguards.append(Safeguard(name, fence, setting=f"permissions.{_FENCE}"))
    return AccessRules(
        stages=(_DENY, _ASK, sandbox.STAGE, _GITIGNORE, _BUILT_IN, _CLAUDEIGNORE),
        lists=(*lists, *_in_added_folders(lists, added), *sandbox.lists(workspace, valid, obeyed)),
        alternatives=(settings.SIGNED_OUT,),
        outside_root=outside_root,
        added_folders=added,
        unknown_settings=valid.unknown_keys(workspace, *settings.KNOWN_KEYS),
        safeguards=tuple(safeguards),
    )


def _rule_lists(workspace: Workspace, stage: IgnoreSource, file: Settings) -> list[IgnoreList]:
    """A file's deny or ask rules, in one list for each anchor, as a `!` lifts only relative rules."""
    by_anchor = grouped(
        ("//" if entry in settings.WHOLE_TOOL else anchor_of(glob), (line, entry))
        for line, entry in file.strings("permissions", stage.kind)
        if (glob := read_permission(entry)) is not None
    )
    return [
        IgnoreList(stage, file.file, folder_at(workspace, file, anchor), tuple(lines))
        for anchor, lines in by_anchor.items()
        if anchor != "~/" or reads_own_settings(workspace)
    ]


def _outside_root(fence: str, *, is_shell_closed: bool) -> FixedOutcome:
    """`fence` is the settings file that forbids reads outside the working folders, if one does."""
    if not fence:
        message = "is outside the start folder: not searched, but read if you or your settings allow it"
        return FixedOutcome("hides", "tested", message, asks=True)
    message = f"is outside the start folder, and {_FENCE} in {fence} refuses a read"
    return FixedOutcome("blocks", "tested", message, also_closes=("terminal",) if is_shell_closed else ())


def _added_folders(workspace: Workspace, files: Layers, otherwise: FixedOutcome) -> dict[str, FixedOutcome]:
    """The `additionalDirectories`. The docs allow them in shared settings, but a real run ignored those."""
    outcomes: dict[str, FixedOutcome] = {}
    for file in sorted(files, key=lambda file: file.file == PROJECT):
        if file.file == PROJECT and otherwise.effect == "blocks":
            doubt = f"additionalDirectories in {PROJECT} adds its folder once you trust the project"
            outcome = otherwise._replace(doubt=doubt)
        else:
            where = f"is in a folder that additionalDirectories in {file.file} adds"
            outcome = FixedOutcome("hides", "documented", f"{where}: read without asking, but not searched")
        for written in texts(file.values, "permissions", "additionalDirectories"):
            if is_outside(folder := workspace.written_folder(written)):
                outcomes.setdefault(folder, outcome)
    return outcomes


def _in_added_folders(lists: list[IgnoreList], folders: Collection[str]) -> Iterator[IgnoreList]:
    """A deny rule that starts with `**/` holds in an added folder too."""
    for rules in lists:
        if rules.stage is _DENY and not rules.folder:
            floating = tuple((line, entry) for line, entry in rules.lines if "(**/" in entry)
            yield from (rules._replace(folder=folder, lines=floating) for folder in folders)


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
            for one_glob in globs:
                yield _Idle(line, entry, "a rule takes one glob, without braces", f"Read({one_glob})")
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
    if not glob.startswith("/") or "/" not in glob[1:]:
        return False
    first = glob.split("/")[1]
    tops = [*_SYSTEM_FOLDERS, workspace.from_top("").partition("/")[0]]
    if reads_own_settings(workspace):
        tops += names_if_possible(workspace.environment.system_root)
    return first in tops and workspace.tree.kind(first) is None


def _idle_list(workspace: Workspace, file: Settings, idle: _Idle) -> IgnoreList:
    stage = _DENY.disabled(f"{idle.why}: write {idle.meant}")
    anchor = anchor_of(idle.meant.removeprefix("Read("))
    folder = "" if anchor == "/" else folder_at(workspace, file, anchor)
    return one_entry(stage, file.file, folder, (idle.line, idle.entry), _as_gitignore(idle.meant))


def audit(workspace: Workspace, paths: list[str]) -> Iterator[SettingsFault]:
    for path in paths:
        if not f"/{path}".endswith((f"/{PROJECT}", f"/{LOCAL}")):
            continue
        file = settings.with_type_fault(settings.read_one(workspace, path))
        if fault := file.fault:
            yield SettingsFault("error", path, fault.line, entry="syntax", message=f"{fault.cause}, {VOID}")
            continue
        for line, entry, why, meant in _idle_entries(workspace, file):
            message = f"does nothing, as {why}; write {meant}"
            if entry.startswith("Write("):
                message = f"does nothing; write Edit{meant.removeprefix('Read')}"
            # An Edit() rule does what it says.
            if not entry.startswith("Edit("):
                yield SettingsFault("warning", path, line, entry, message)
