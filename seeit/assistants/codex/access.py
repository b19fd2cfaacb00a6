"""Codex's permission profiles. The system enforces them, so a denied file is closed to every command."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from math import comb
from typing import Any, NamedTuple

from seeit.assistants.codex import settings
from seeit.assistants.codex.settings import NO_START, ROOTS, Config, chosen_profile, is_custom
from seeit.assistants.pitfalls import unread_source
from seeit.assistants.settings import Layers, Settings, note_hooks_file, read_layers
from seeit.core import limits
from seeit.core.model import EVERY_CHANNEL, Channels
from seeit.core.records import mapping, number, parse_record, texts
from seeit.core.tree import is_outside, split
from seeit.core.workspace import Workspace
from seeit.ignore.dialects import GIT, TooManyPatternsError, expand_braces
from seeit.ignore.evaluator import one_entry
from seeit.ignore.pattern import NumberedLine
from seeit.ignore.rules import AccessRules, Alternative, FixedOutcome, IgnoreList, IgnoreSource, Safeguard
from seeit.ignore.syntax import escape
from seeit.ignore.tools import ripgrep_sources

_WORD = r"""#.*|("(?:[^"\\]|\\.)*+"?)|'([^']*+)'?|([\w-]+)"""
_WILDCARD = r"[*?\[\]]"
_DENIALS = ("deny", "none")
# Each level up to `glob_scan_max_depth` takes a line of its own, so only this many are spelled out.
_DEEPEST_SPELLED = 32
_DEEPER = Alternative(
    "seeit does not follow glob_scan_max_depth this deep, so a deny glob may still reach the file",
    variant="any depth",
    only="blocked",
)
_PATHS = IgnoreSource("permissions", "paths", "blocks", "tested", GIT, closes=EVERY_CHANNEL)
# A glob stands for the files that it matches when Codex starts, and nothing reopens those.
_GLOBS = _PATHS._replace(kind="globs", dialect=GIT._replace(files_only=True))
# rg cannot get through a denied folder to one that is reopened below it.
_ON_THE_WAY = _PATHS._replace(kind="denied folders", effect="hides", closes=None)
_OUTSIDE = FixedOutcome("hides", "tested", "is outside the start folder: not searched, but readable")


class _Entry(NamedTuple):
    """One line of a profile. `path` starts from `folder`."""

    file: Settings
    key: str
    access: str
    folder: str
    path: str
    # Whether it stands in the table of a folder.
    is_nested: bool = False

    @property
    def line(self) -> NumberedLine:
        return _first_lines(self.file.text).get(self.key, 1), f'"{self.key}" = "{self.access}"'

    @property
    def is_glob(self) -> bool:
        return re.search(_WILDCARD, self.path) is not None


@lru_cache(maxsize=8)
def _first_lines(content: str) -> dict[str, int]:
    """The first line on which each word or string appears, outside comments."""
    lines: dict[str, int] = {}
    for line, written in enumerate(content.split("\n"), start=1):
        for double, single, bare in re.findall(_WORD, written):
            lines.setdefault(parse_record(double) or single or bare, line)
    return lines


def access_rules(workspace: Workspace) -> AccessRules:
    config = settings.read_config(workspace)
    config.files.note_hooks(workspace)
    for file in config.files:
        note_hooks_file(workspace, f"{split(file.file)[0]}hooks.json")
    lists = [*_profile_lists(workspace, config.files), *_untrusted_lists(workspace, config.untrusted)]
    unknown = config.files.unknown_keys(workspace, *settings.known_keys(config.files))
    requirements = read_layers(workspace, [settings.REQUIREMENTS], settings.read_one)
    unknown += requirements.unknown_keys(workspace, *settings.REQUIREMENT_KEYS)
    for required in requirements:
        for key in texts(required.values, "permissions", "filesystem", "deny_read"):
            lists += _entry_lists(workspace, [_full_path(workspace, required, key, "deny")])
    search_stages, search_lists = ripgrep_sources(workspace)
    return AccessRules(
        stages=(_PATHS, *search_stages, unread_source("codexignore", "Codex", GIT)),
        lists=(*lists, *search_lists),
        alternatives=(_DEEPER,),
        outside_root=_OUTSIDE,
        judges_link_names=False,
        channels=Channels(mention="no"),
        unknown_settings=unknown,
        safeguards=tuple(_safeguards(workspace, config)),
    )


def _safeguards(workspace: Workspace, config: Config) -> Iterator[Safeguard]:
    """The protections that a change could remove. They include an untrusted project's."""
    files = Layers([*config.files[:1], *config.untrusted, *config.files[1:]])
    chosen = chosen_profile(files)
    setting = "default_permissions" if chosen else "sandbox_mode"
    mode = settings.sandbox_mode(files)
    if mode != "danger-full-access":
        yield files.safeguard("Codex's sandbox", setting, default=settings.PROJECT)
    if mode == "read-only":
        yield files.safeguard("Codex's read-only mode", setting)
    # A project's profile of the same name is merged with the user's, and does not replace it.
    users = settings.USER.label(workspace)
    if is_custom(chosen) and any(file.file == users and file.value(setting) == chosen for file in files):
        yield Safeguard(f"your own Codex profile, {chosen}", users, setting)


def _profile_lists(workspace: Workspace, files: Layers) -> Iterator[IgnoreList]:
    """The lists of the profiles that are in force, and then those of the others, which do nothing."""
    chosen = chosen_profile(files)
    if is_custom(chosen) and not any(mapping(file.values, "permissions", chosen) for file in files):
        workspace.add_notice(f"default_permissions chooses {chosen}, which no file defines, {NO_START}")
    active = settings.active_profiles(files)
    yield from _lists(workspace, files, active)
    for name in dict.fromkeys(name for file in files for name in mapping(file.values, "permissions")):
        if name not in active:
            why_not = settings.why_no_profile(files) or f"default_permissions does not choose {name}"
            yield from _lists(workspace, files, [name], why_not)


def _untrusted_lists(workspace: Workspace, files: Layers) -> Iterator[IgnoreList]:
    for file in files:
        if profiles := list(mapping(file.values, "permissions")):
            from seeit.core.editing import toml_key

            table = toml_key("projects", workspace.root)
            why_not = f'your own config.toml has no trust_level = "trusted" under [{table}]'
            yield from _lists(workspace, [file], profiles, why_not)


def _lists(
    workspace: Workspace, files: list[Settings], profiles: list[str], why_not: str = ""
) -> list[IgnoreList]:
    entries: dict[str, _Entry] = {}
    depth = None
    for name in profiles:
        for file in files:
            table = mapping(file.values, "permissions", name, "filesystem")
            depth = depth or number(table, "glob_scan_max_depth")
            for entry in _entries(workspace, file, table):
                entries.setdefault(workspace.from_top(entry.folder + entry.path), entry)
    if not why_not:
        for entry in entries.values():
            for fault in _what_codex_refuses(entry):
                workspace.add_notice(f"{entry.file.file}:{entry.line[0]} has {fault}, {NO_START}")
    if ":workspace" in profiles:
        writable_root = _Entry(Settings(file=""), key=":workspace", access="write", folder="", path=".")
        entries.setdefault(workspace.from_top(""), writable_root)
    return _entry_lists(workspace, list(entries.values()), depth, why_not)


def _entries(workspace: Workspace, file: Settings, table: dict[str, Any]) -> Iterator[_Entry]:
    for key, value in table.items():
        if key in (ROOTS, ":project_roots"):
            for below, access in mapping(value).items():
                yield _Entry(file, below, str(access), folder="", path=below.rstrip("/"))
        elif key.startswith(":"):
            continue
        elif isinstance(value, str):
            yield _full_path(workspace, file, key, value)
        else:
            for below, access in mapping(value).items():
                entry = _full_path(workspace, file, f"{key}/{below}", str(access))
                yield entry._replace(key=below, is_nested=True)


def _full_path(workspace: Workspace, file: Settings, key: str, access: str) -> _Entry:
    path = os.path.splitdrive(workspace.environment.expand_home(key))[1].replace(os.sep, "/")
    return _Entry(file, key, access, folder=workspace.top_folder(), path=path.strip("/"))


def _what_codex_refuses(entry: _Entry) -> Iterator[str]:
    is_full = entry.key.startswith(("/", "~")) or os.path.isabs(entry.key)
    if entry.access not in (*_DENIALS, "read", "write"):
        yield "an unknown access"
    if entry.is_glob and entry.access not in _DENIALS:
        yield "a glob that does not deny"
    if not entry.folder and entry.key.startswith(("/", "./")):
        yield f"a path under {ROOTS} that starts with / or ./"
    if entry.folder and not is_full and not entry.is_nested:
        yield f'a relative path outside the "{ROOTS}" table'
    if is_full and entry.path.startswith("*"):
        yield "a glob that starts at /"


def _entry_lists(
    workspace: Workspace, entries: list[_Entry], depth: int | None = None, why_not: str = ""
) -> list[IgnoreList]:
    """Entries as ignore lists. The deepest path decides, but only `write` reopens a denied subfolder."""

    def listed_as(stage: IgnoreSource, entry: _Entry, meaning: list[str]) -> IgnoreList:
        return one_entry(stage.disabled(why_not), entry.file.file, entry.folder, entry.line, meaning)

    globs = [entry for entry in entries if entry.is_glob and entry.access in _DENIALS]
    lists = [_glob_list(entry, depth, why_not) for entry in globs]
    # One anchor for all, so that they compare however they are spelt.
    paths = {
        workspace.from_top(entry.folder + entry.path): entry._replace(folder=workspace.top_folder())
        for entry in entries
        if not entry.is_glob
    }
    closed = [path for path, entry in paths.items() if entry.access in _DENIALS]
    folders = tuple(f"{path}/" if path else "" for path in closed)
    reopened = [path for path, entry in paths.items() if entry.access == "write" and path.startswith(folders)]
    stage = _PATHS._replace(dialect=GIT._replace(files_only=bool(reopened)))
    for path in sorted(closed + reopened, key=len):
        line = f"/{escape(path) or '*'}"
        if path in reopened:
            lists.append(listed_as(stage, paths[path], [f"!{line}", f"!{line}/**"]))
            continue
        lists.append(listed_as(stage, paths[path], [line, f"{line}/**"]))
        if not is_outside(workspace.label(workspace.absolute(workspace.top_folder() + path))):
            lists.append(listed_as(_ON_THE_WAY, paths[path], [line]))
    return lists


def _glob_list(entry: _Entry, depth: int | None, why_not: str) -> IgnoreList:
    """A deny glob as an ignore list. Below the levels that are spelled out, a file is open, and disputed."""
    stage = _GLOBS.disabled(why_not)
    try:
        at_any_depth = _glob_lines(entry.path, None)
    except TooManyPatternsError:
        raise TooManyPatternsError(entry.file.file) from None
    spelled = depth and _levels_to_spell(entry.path, depth)
    if spelled != depth:
        dialect = stage.dialect._replace(to_git_syntax=lambda _: at_any_depth)
        stage = stage._replace(variants=((_DEEPER.variant, dialect),))
    return one_entry(stage, entry.file.file, entry.folder, entry.line, _glob_lines(entry.path, spelled))


def _levels_to_spell(glob: str, depth: int) -> int:
    """How many levels of `depth` can be spelled out. Each further `**` multiplies the lines."""
    stars = glob.count("**")
    levels = min(depth, _DEEPEST_SPELLED)
    while levels > 1 and comb(levels + stars, stars) > limits.PATTERNS_FOR_A_LINE:
        levels -= 1
    return levels


def _glob_lines(path: str, depth: int | None) -> list[str]:
    """A glob as gitignore lines. `depth` counts from the first folder that has a wildcard."""
    start, _ = split(re.split(_WILDCARD, path)[0])
    globs = expand_braces(path[len(start) :])
    if depth:
        globs = [re.sub(r"(?:\*\*/)+", "**/", glob) for glob in globs]
        globs = ["/".join(levels) for glob in globs for levels in _within(glob.split("/"), depth) if levels]
    return [f"/{escape(start)}{glob}" for glob in globs]


def _within(levels: list[str], depth: int) -> Iterator[list[str]]:
    """The ways to spell a glob with no `**`, in at most so many levels."""
    if "**" not in levels:
        if len(levels) <= depth:
            yield levels
        return
    at = levels.index("**")
    least = 1 if at == len(levels) - 1 else 0
    for stars in range(least, depth - sum(level != "**" for level in levels) + 1):
        yield from _within([*levels[:at], *["*"] * stars, *levels[at + 1 :]], depth)
