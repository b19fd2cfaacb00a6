"""Stand-ins for what `seeit FILE` seldom needs. The module is imported when one is first called."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def imported_late(module: str, name: str) -> Callable[[], Any]:
    return lambda: getattr(import_module(module), name)


def called_late(module: str, name: str) -> Callable[..., Any]:
    return lambda *arguments: getattr(import_module(module), name)(*arguments)
