"""`seeit.toml`, or `[tool.seeit]` in `pyproject.toml`."""

import os
from collections.abc import Collection
from typing import Any, NamedTuple

from seeit.core.errors import SeeitError
from seeit.core.files import UnreadableError
from seeit.core.records import load_toml, texts
from seeit.core.text import decode, line_at
from seeit.core.typed_paths import given_path
from seeit.core.workspace import Workspace

OWN_FILE, SHARED_FILE = "seeit.toml", "pyproject.toml"
KEYS = {
    "expect": ("blocked", "findable", "assistants"),
    "check": ("exclude", "enable", "disable"),
    "secrets": ("add", "clear"),
}


class Config(NamedTuple):
    """The configuration. `file` is empty if there is none, and `table` is the path to it in that file."""

    file: str = ""
    text: str = ""
    table: tuple[str, ...] = ()
    blocked: tuple[str, ...] = ()
    findable: tuple[str, ...] = ()
    assistants: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    enable: tuple[str, ...] = ()
    disable: tuple[str, ...] = ()
    add: tuple[str, ...] = ()
    clear: tuple[str, ...] = ()
    # The tables that stand beside a [tool] table, and that seeit does not know.
    unknown: tuple[str, ...] = ()

    def line_of(self, key: str, entry: str) -> int:
        start = max(self.text.find(f"\n{key}"), 0)
        positions = [self.text.find(quote + entry + quote, start) for quote in "\"'"]
        return line_at(self.text, min((at for at in positions if at >= 0), default=start + 1))


def load_config(workspace: Workspace) -> Config:
    if (given := workspace.config_file) is not None:
        file = workspace.label(given_path(given, workspace.environment))
        # In a snapshot too, a file that was named is the one on the disk.
        text = _text(workspace.with_tree(workspace.disk), file)
        if text is None:
            raise SeeitError(f"the configuration {given} does not exist")
    elif (text := _text(workspace, OWN_FILE)) is not None:
        file = OWN_FILE
    elif (text := _text(workspace, SHARED_FILE)) and "seeit" in text:
        file = SHARED_FILE
    else:
        return Config()
    try:
        return _config_in(file, text)
    except SeeitError:
        # The message quotes a name from the file, and a link may lead to any file.
        if workspace.tree.kind(file) == "link" and not (workspace.tree.resolve(file) or "").endswith(".toml"):
            raise SeeitError(f"{file} is a symlink to a file that is not seeit's configuration") from None
        raise


def config_if_readable(workspace: Workspace) -> Config:
    """The configuration, or an empty one if it is faulty. A faulty `--config` file is an error."""
    try:
        return load_config(workspace)
    except SeeitError as error:
        if workspace.config_file is not None:
            raise
        workspace.add_notice(f"{error}; the secrets that it lists are not known")
        return Config()


def _text(workspace: Workspace, file: str) -> str | None:
    try:
        data = workspace.tree.read(file)
    except UnreadableError as error:
        raise SeeitError(f"cannot read {file or '.'}: {error}") from None
    return None if data is None else decode(data)


def _config_in(file: str, text: str) -> Config:
    try:
        document = load_toml(file, text)
    except UnreadableError as error:
        raise SeeitError(f"{file} is not valid TOML: {error}") from None
    tools = _table(file, "tool", document.get("tool", {}))
    tables = list(_table(file, "tool.seeit", tools.get("seeit", {})).items())
    place = ("tool", "seeit") if "seeit" in tools else ()
    unknown = []
    if os.path.basename(file) == SHARED_FILE:
        if not place:
            return Config()
    elif "tool" in document:
        # Other tools may have tables here, so one that is not known is no error.
        tables += ((name, table) for name, table in document.items() if name in KEYS)
        unknown = [name for name in document if name not in (*KEYS, "tool")]
    elif "seeit" in document:
        raise SeeitError(f"{file}: write [expect], [check] and [secrets] without `seeit.` before them")
    else:
        tables = list(document.items())
    return Config(file, text, table=place, unknown=tuple(unknown), **_lists(file, tables))


def _lists(file: str, tables: list[tuple[str, Any]]) -> dict[str, tuple[str, ...]]:
    lists: dict[str, tuple[str, ...]] = {}
    for section, table in tables:
        if home := next((name for name, keys in KEYS.items() if section in keys), None):
            raise SeeitError(f"{file}: {section} is a key of [{home}], and must stand below that line")
        require_known(section, KEYS, f"{file}: unknown table")
        for key, value in _table(file, section, table).items():
            require_known(key, KEYS[section], f"{file}: in [{section}], unknown key")
            if value != texts(value):
                raise SeeitError(f"{file}: {section}.{key} must be a list of strings")
            lists[key] = (*lists.get(key, ()), *value)
    return lists


def _table(file: str, name: str, value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise SeeitError(f"{file}: {name} must be a table")
    return value


def require_known(name: str, known: Collection[str], complaint: str) -> None:
    if name not in known:
        from difflib import get_close_matches

        close = get_close_matches(name, known, n=1, cutoff=0.4)
        hint = f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(known)}"
        raise SeeitError(f"{complaint} {name!r}; {hint}")
