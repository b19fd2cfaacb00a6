"""Where an assistant keeps its files, and the one loader of layered settings.

No vendor's code asks about `--isolated`: this module leaves out whatever other clones do not have.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from itertools import product
from typing import Any, Literal, NamedTuple

from seeit.core.environment import Environment
from seeit.core.files import UnreadableError, names_in
from seeit.core.model import Channel, Severity, Source
from seeit.core.records import MalformedJsonError, field, mapping, numbered_strings, parse_object, texts
from seeit.core.text import decode, decode_utf8, line_at
from seeit.core.tree import is_outside, split
from seeit.core.workspace import Workspace
from seeit.ignore.pattern import NumberedLine
from seeit.ignore.rules import UnknownSetting

SettingsScope = Literal["managed", "project", "user"]


class Place(NamedTuple):
    """A file or a folder. A name that ends in `*.json` stands for all such files, in reverse order."""

    name: str
    # The folder that it is in, if that is outside the project.
    folder: Callable[[Environment], str] | None = None
    scope: SettingsScope = "project"
    # The folders in which it is looked for, if it is in the project.
    search: Callable[[Workspace], list[str]] = lambda workspace: [""]
    # It is in the project, but is not committed.
    is_local: bool = False
    # Few people have it, so it is not listed among the sources if it is absent.
    is_rare: bool = False


def home(environment: Environment) -> str:
    return environment.home


def in_home(name: str) -> Place:
    return Place(name, home, "user")


def root_and_above(workspace: Workspace) -> list[str]:
    """The root, and then the folders above it within the repository."""
    return ["", *reversed(workspace.ancestors(within_repository=True))]


def reads_own_settings(workspace: Workspace) -> bool:
    return not workspace.isolated


def own_variables(workspace: Workspace) -> Mapping[str, str]:
    return workspace.environment.variables if reads_own_settings(workspace) else {}


def labels_of(workspace: Workspace, *places: Place) -> list[str]:
    found: list[str] = []
    for name, folder, _, search, is_local, is_rare in places:
        if (folder or is_local) and not reads_own_settings(workspace):
            continue
        starts = [workspace.folder_label(folder(workspace.environment))] if folder else search(workspace)
        labels = [start + name for start in starts]
        if name.endswith("*.json"):
            labels = _json_files_in(split(labels[0])[0], workspace)
        found += filter(workspace.tree.kind, labels) if is_rare else labels
    return list(dict.fromkeys(found))


def _json_files_in(folder: str, workspace: Workspace) -> list[str]:
    try:
        return [
            folder + name for name in names_in(workspace.absolute(folder))[::-1] if name.endswith(".json")
        ]
    except UnreadableError as error:
        workspace.record_unreadable(folder, "settings", error)
        return []


def leaves_the_project(workspace: Workspace, path: str) -> bool:
    """Whether a path is a link to something that other clones lack. Such a link is not read."""
    is_link = not reads_own_settings(workspace) and workspace.tree.kind(path) == "link"
    return is_link and is_outside(workspace.tree.resolve(path) or "")


class Settings(NamedTuple):
    """One settings file. `values` is empty if it is absent or cannot be parsed."""

    file: str
    text: str
    values: dict[str, Any]
    scope: SettingsScope = "project"
    # Why the assistant rejects the whole file. Its values are then only what was meant.
    fault: MalformedJsonError | None = None

    def line_of(self, piece: str) -> int:
        return line_at(self.text, self.text.find(piece))

    def strings(self, *keys: str) -> list[NumberedLine]:
        return numbered_strings(self.text, keys[-1], field(self.values, *keys))


class SettingsFault(NamedTuple):
    """An entry of a settings file that does not do what it seems to."""

    severity: Severity
    file: str
    line: int
    entry: str
    message: str


def read_settings(workspace: Workspace, file: str, *, lenient: bool = False) -> Settings:
    """Reads one JSON file. If it cannot be parsed, it is recorded as unreadable and has no values."""
    text = (decode if lenient else decode_utf8)(workspace.read(file, "settings") or b"")
    try:
        return Settings(file, text, parse_object(text, lenient=lenient))
    except UnreadableError as error:
        workspace.record_unreadable(file, "settings", error)
        return Settings(file, text, {})


def read_lenient(workspace: Workspace, file: str) -> Settings:
    """Reads a JSON file that may have comments and trailing commas."""
    return read_settings(workspace, file, lenient=True)


def read_layers(
    workspace: Workspace, places: Iterable[Place], read: Callable[[Workspace, str], Settings] = read_settings
) -> list[Settings]:
    """Reads the settings in some places. Both the places and the result have the highest rank first."""
    return [
        read(workspace, file)._replace(scope=place.scope)
        for place in places
        for file in labels_of(workspace, place)
    ]


def in_scope(files: Iterable[Settings], *scopes: SettingsScope) -> list[Settings]:
    return [each for each in files if each.scope in scopes]


class KnownKeys(NamedTuple):
    """The keys of one table that seeit models, or that cannot change which files are seen."""

    # With `/` between the names of nested tables, and white space between the keys.
    table: str
    keys: str
    # The channels that an unknown key could reopen.
    may_open: tuple[Channel, ...] = ()
    # In a table with settings of all kinds, only the keys that match this regex count.
    topic: str = ""


def unknown_settings(
    workspace: Workspace, files: Iterable[Settings], tables: Iterable[KnownKeys]
) -> tuple[UnknownSetting, ...]:
    """The settings that seeit does not know. Each also gets a notice."""
    found = [
        UnknownSetting(file.file, ".".join([*path, key]), may_open)
        for file, (table, known, may_open, topic) in product(files, tables)
        for path in [table.split("/") if table else []]
        for key in mapping(file.values, *path)
        if key not in known.split() and re.search(topic, key, re.IGNORECASE)
    ]
    for file, key, _ in found:
        workspace.add_notice(f"seeit does not know the setting {key} in {file}, and ignores it")
    return tuple(found)


def first_set(files: Iterable[Settings], *keys: str) -> tuple[Any, str]:
    """A value from the first file that sets it, and that file."""
    found = ((field(file.values, *keys), file.file) for file in files)
    return next(((value, file) for value, file in found if value is not None), (None, ""))


def all_listed(files: Iterable[Settings], *keys: str) -> list[str]:
    """The strings of a list that every file adds to."""
    return [item for file in files for item in texts(file.values, *keys)]


def audit_syntax(
    workspace: Workspace, file: str, severity: Severity, consequence: str
) -> list[SettingsFault]:
    try:
        parse_object(decode_utf8(workspace.read(file, "settings") or b""))
    except MalformedJsonError as error:
        message = f"{error.cause} (it must be UTF-8, without comments or trailing commas), {consequence}"
        return [SettingsFault(severity, file, error.line, "syntax", message)]
    return []


def read_permission(entry: str) -> str | None:
    """The path in a `Read(path)` permission. A bare `Read` covers everything."""
    if entry in ("Read", "Read()"):
        return "**"
    return entry[len("Read(") : -1] if entry.startswith("Read(") and entry.endswith(")") else None


def meant_permission(entry: str) -> str | None:
    """The `Read(path)` that a mistyped entry was meant to be, such as one with a stray space or quote."""
    near = re.fullmatch(r"""(?i)\s*read\s*\(\s*(['"]?)(?P<glob>[^\s)].*?)\1(?:\)\s*)?""", entry)
    return meant if near and (meant := f"Read({near['glob']})") != entry else None


def note_hooks(workspace: Workspace, file: str) -> None:
    workspace.add_notice(f"the hook scripts in {file} may block more files; seeit does not run them")


def note_hooks_in(workspace: Workspace, files: Iterable[Settings]) -> None:
    for file in files:
        if file.values.get("hooks") and not file.fault:
            note_hooks(workspace, file.file)


def note_hooks_file(workspace: Workspace, file: str) -> None:
    is_there = workspace.tree.kind(file) is not None
    workspace.record(Source(file, "hooks", "found" if is_there else "absent"))
    if is_there:
        note_hooks(workspace, file)
