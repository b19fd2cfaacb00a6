"""`seeit.toml`, or `[tool.seeit]` in `pyproject.toml`."""

import os
from collections.abc import Collection
from typing import Any, NamedTuple

from seeit.model import SeeitError
from seeit.workspace.files import UnreadableError
from seeit.workspace.text import decode
from seeit.workspace.workspace import Workspace

_KEYS = {"expect": ("blocked", "findable", "assistants"), "check": ("exclude", "enable", "disable")}


class Config(NamedTuple):
    file: str = ""
    text: str = ""
    blocked: tuple[str, ...] = ()
    findable: tuple[str, ...] = ()
    assistants: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    enable: tuple[str, ...] = ()
    disable: tuple[str, ...] = ()

    def line_of(self, key: str, entry: str) -> int:
        start = max(self.text.find(f"\n{key}"), 0)
        found = [at for quote in "\"'" if (at := self.text.find(quote + entry + quote, start)) >= 0]
        return self.text.count("\n", 0, min(found, default=start + 1)) + 1


def load_config(workspace: Workspace, given: str | None = None) -> Config:
    if given is not None:
        environment = workspace.environment
        file = workspace.label(
            os.path.normpath(os.path.join(environment.cwd, environment.expand_home(given)))
        )
        text = _text(workspace, file)
        if text is None:
            raise SeeitError(f"the configuration {given} does not exist")
        return _parse(file, text)
    if (text := _text(workspace, "seeit.toml")) is not None:
        return _parse("seeit.toml", text)
    text = _text(workspace, "pyproject.toml")
    return _parse("pyproject.toml", text) if text and "seeit" in text else Config()


def _text(workspace: Workspace, file: str) -> str | None:
    try:
        data = workspace.tree.read(file)
    except UnreadableError as error:
        raise SeeitError(f"cannot read {file or '.'}: {error}") from None
    return None if data is None else decode(data)


def _parse(file: str, text: str) -> Config:
    import tomllib

    try:
        tables: Any = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise SeeitError(f"{file} is not valid TOML: {error}") from None
    if os.path.basename(file) == "pyproject.toml" or "tool" in tables:
        tables = _table(file, "tool.seeit", _table(file, "tool", tables.get("tool", {})).get("seeit", {}))
    values: dict[str, tuple[str, ...]] = {}
    for section, table in tables.items():
        require_known(section, _KEYS, f"{file}: unknown table")
        for key, value in _table(file, section, table).items():
            require_known(key, _KEYS[section], f"{file}: in [{section}], unknown key")
            if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
                raise SeeitError(f"{file}: {section}.{key} must be a list of strings")
            values[key] = tuple(value)
    return Config(file, text, **values)


def _table(file: str, name: str, value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise SeeitError(f"{file}: {name} must be a table")
    return value


def require_known(name: str, known: Collection[str], complaint: str) -> None:
    if name not in known:
        from difflib import get_close_matches

        raise SeeitError(f"{complaint} {name!r}; did you mean {get_close_matches(name, known, 1, 0)[0]!r}?")
