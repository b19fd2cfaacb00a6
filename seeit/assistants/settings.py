"""Settings files that hold rules."""

import re
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from seeit.assistants.base import SettingsFault
from seeit.ignore.matching.pattern import NumberedLine
from seeit.ignore.policy import UnknownSetting
from seeit.model import Channel, Severity, Source
from seeit.parsers.jsonc import MalformedJsonError, numbered_strings, parse_object
from seeit.parsers.records import field, mapping
from seeit.workspace.files import UnreadableError
from seeit.workspace.secret_contents import without_keys
from seeit.workspace.text import decode, decode_utf8
from seeit.workspace.workspace import Workspace


class Settings(NamedTuple):
    """One settings file. `values` is empty if it is absent or cannot be parsed."""

    file: str
    text: str
    values: dict[str, Any]

    def strings(self, *keys: str) -> list[NumberedLine]:
        return numbered_strings(self.text, keys[-1], field(self.values, *keys))


def read_settings(workspace: Workspace, file: str, *, lenient: bool = False) -> Settings:
    """A file that cannot be parsed is recorded as unreadable, and holds nothing."""
    text = (decode if lenient else decode_utf8)(workspace.read(file, "settings") or b"")
    try:
        return Settings(file, text, parse_object(text, lenient=lenient))
    except UnreadableError as error:
        workspace.record_unreadable(file, "settings", error)
        return Settings(file, text, {})


def unknown_settings(
    workspace: Workspace,
    settings: Settings,
    table: tuple[str, ...],
    known: Collection[str],
    may_open: tuple[Channel, ...] = (),
) -> list[UnknownSetting]:
    """The keys of one table that are not among the `known` ones. Each is named in a notice."""
    names = (name for name in mapping(settings.values, *table) if name not in known)
    keys = [without_keys(".".join([*table, name])) for name in names]
    for key in keys:
        workspace.add_notice(f"seeit does not know the setting {key} in {settings.file}, and leaves it out")
    return [UnknownSetting(settings.file, key, may_open) for key in keys]


def unknown_about(
    topic: str,
    workspace: Workspace,
    settings: Settings,
    table: tuple[str, ...],
    known: Collection[str],
    may_open: tuple[Channel, ...] = (),
) -> list[UnknownSetting]:
    """As `unknown_settings`, in a table with settings of all kinds: only names that match `topic` count."""
    others = {key for key in mapping(settings.values, *table) if not re.search(topic, key, re.IGNORECASE)}
    return unknown_settings(workspace, settings, table, {*known, *others}, may_open)


def first_set(files: Iterable[Settings], *keys: str) -> tuple[Any, str]:
    """A value from the first file that sets it, and that file."""
    found = ((field(file.values, *keys), file.file) for file in files)
    return next(((value, file) for value, file in found if value is not None), (None, ""))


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
    """The `Read(path)` that an entry misses by a space, a quote, a bracket or a capital."""
    near = re.fullmatch(r"""(?i)\s*read\s*\(\s*(['"]?)(?P<glob>[^\s)].*?)\1(?:\)\s*)?""", entry)
    return meant if near and (meant := f"Read({near['glob']})") != entry else None


def note_hooks(workspace: Workspace, file: str) -> None:
    workspace.add_notice(f"the hook scripts in {file} may block more files; seeit does not run them")


def note_hooks_file(workspace: Workspace, file: str) -> None:
    is_there = workspace.tree.kind(file) is not None
    workspace.record(Source(file, "hooks", "found" if is_there else "absent"))
    if is_there:
        note_hooks(workspace, file)
